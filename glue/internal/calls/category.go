package calls

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/internal/crossing"
	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// Form is how a category appears to scripts.
type Form uint8

// The forms.
const (
	ClassForm     Form = iota // a class of the module
	NamespaceForm             // an object of functions and properties
	FunctionsForm             // functions of the module itself
	GlobalsForm               // functions of the global object
	GlobalForm                // a global object of functions
	MethodsForm               // methods of a component's view, whose name is only that of a type
)

// Category is a group of calls.
type Category struct {
	Name     string // the ClassName in its calls' names
	Exported string // the name that scripts use, if its form has one
	Form     Form
	Doc      string
	// GivesWay lets a host add calls under the same Name, which replace those that they collide with.
	// Each category that is new since the first release needs it, since a host may have had the name before.
	GivesWay bool
	// Construct, if set, makes `new` work. Constructor is its signature.
	Construct   func(c Call, prototype *goja.Object) *goja.Object
	Constructor string
	Declared    []string // members that need no call, as TypeScript
	Members     []*Member
	// Class is set for a host's class.
	Class *crossing.Class
}

// HasReceiver reports whether a member is called on an object, which its internal call then takes first.
func (c *Category) HasReceiver(m *Member) bool {
	return (c.Form == ClassForm || c.Form == MethodsForm) && !m.Static
}

// Member is a method, or a property with a getter and perhaps a setter.
type Member struct {
	Name      string
	Signature string // in TypeScript, starting with the name
	Doc       string
	Static    bool
	Run       *Definition
	Get, Set  *Definition
}

// Definitions lists the member's internal calls.
func (m *Member) Definitions() []*Definition {
	return slices.DeleteFunc([]*Definition{m.Run, m.Get, m.Set}, func(d *Definition) bool { return d == nil })
}

// Definition is one internal call.
type Definition struct {
	Name     string // ClassName_MethodName
	label    string // as an author writes it, for messages
	params   []string
	access   gate.Access
	run      Indexed
	shortcut func(*Runtime) core.Shortcut // nil for most
}

// Writes reports whether the call may change anything.
func (d *Definition) Writes() bool { return d.access == gate.Writes }

// Body is the Go function of a method. It takes a [Call], then an [Arg] for each
// parameter of the signature, and gives a goja.Value:
//
//	"rect(x: number, y: number, color?: Color): void"
//	func(c Call, x, y, color Arg) goja.Value
//
// A parameter that takes the rest has no Arg; see [Call.Rest].
type Body any

// Indexed is a Body whose parameters are not known when it is written. It reads them with [Call.Arg].
type Indexed func(c Call) goja.Value

// Getter is the Go function that reads a property.
type Getter func(c Call) goja.Value

// Setter is the Go function that assigns a property.
type Setter func(c Call, value Arg)

// Method registers ClassName_MethodName, where MethodName is the member's name with a capital.
// It panics if the body does not fit the signature, so that any test finds the mistake.
func (c *Category) Method(signature string, access gate.Access, doc string, body Body) {
	m := c.add(signature, doc)
	run, arity := adapt(body)
	m.Run = c.define(m, UpperFirst(m.Name), access, run)
	m.Run.params = parameterNames(m.Signature)
	if _, indexed := body.(Indexed); !indexed && arity != len(m.Run.params) {
		panic(fmt.Sprintf("%s: a %T does not fit %s", m.Run.Name, body, signature))
	}
}

// Shortcut gives the method that was registered last a faster way in, for compiled code.
func (c *Category) Shortcut(shortcut func(*Runtime) core.Shortcut) {
	c.Members[len(c.Members)-1].Run.shortcut = shortcut
}

// HostMethod is Method for a host's call. Its signature holds the host's own names, which
// may have brackets and commas in them, so the parameters are given and not read from it.
func (c *Category) HostMethod(signature string, params []string, access gate.Access, doc string, run Indexed) {
	m := c.add(signature, doc)
	m.Run = c.define(m, UpperFirst(m.Name), access, run)
	m.Run.params = params
}

// adapt gives a body in the one form that is run, and how many arguments it names. That is -1 if it is no Body.
func adapt(body Body) (run Indexed, arity int) {
	switch f := body.(type) {
	case Indexed:
		return f, 0
	case func(Call) goja.Value:
		return f, 0
	case func(Call, Arg) goja.Value:
		return func(c Call) goja.Value { return f(c, c.Arg(0)) }, 1
	case func(Call, Arg, Arg) goja.Value:
		return func(c Call) goja.Value { return f(c, c.Arg(0), c.Arg(1)) }, 2
	case func(Call, Arg, Arg, Arg) goja.Value:
		return func(c Call) goja.Value { return f(c, c.Arg(0), c.Arg(1), c.Arg(2)) }, 3
	case func(Call, Arg, Arg, Arg, Arg) goja.Value:
		return func(c Call) goja.Value { return f(c, c.Arg(0), c.Arg(1), c.Arg(2), c.Arg(3)) }, 4
	case func(Call, Arg, Arg, Arg, Arg, Arg) goja.Value:
		return func(c Call) goja.Value { return f(c, c.Arg(0), c.Arg(1), c.Arg(2), c.Arg(3), c.Arg(4)) }, 5
	case func(Call, Arg, Arg, Arg, Arg, Arg, Arg) goja.Value:
		return func(c Call) goja.Value { return f(c, c.Arg(0), c.Arg(1), c.Arg(2), c.Arg(3), c.Arg(4), c.Arg(5)) }, 6
	}
	return nil, -1
}

// Property registers ClassName_GetName and, if set is not nil, ClassName_SetName.
func (c *Category) Property(signature, doc string, get Getter, set Setter) {
	name, _, _ := strings.Cut(strings.TrimPrefix(signature, "static "), ":")
	c.PropertyAs(UpperFirst(name), signature, gate.Reads, doc, get, set)
}

// PropertyAs is Property with another Name in the calls' names, or another access for the getter.
func (c *Category) PropertyAs(name, signature string, access gate.Access, doc string, get Getter, set Setter) {
	m := c.add(signature, doc)
	m.Get = c.define(m, "Get"+name, access, Indexed(get))
	if set != nil {
		m.Set = c.define(m, "Set"+name, gate.Writes, func(call Call) goja.Value {
			set(call, call.Arg(0))
			return goja.Undefined()
		})
		m.Set.params = []string{"the value"}
	}
}

// Setting is a Property that code can also read and assign at a file's top level.
func (c *Category) Setting(signature, doc string, get Getter, set Setter) {
	c.Property(signature, doc, get, set)
	for _, d := range c.Members[len(c.Members)-1].Definitions() {
		d.access = gate.Pure
	}
}

func (c *Category) add(signature, doc string) *Member {
	m := &Member{Doc: doc}
	m.Signature, m.Static = strings.CutPrefix(signature, "static ")
	m.Name = m.Signature[:strings.IndexAny(m.Signature, "(<:")]
	c.Members = append(c.Members, m)
	return m
}

func (c *Category) define(m *Member, method string, access gate.Access, run Indexed) *Definition {
	d := &Definition{Name: c.Name + "_" + method, label: m.Name, access: access, run: run}
	if c.Exported != "" {
		d.label = c.Exported + "." + m.Name
	}
	return d
}
