package glue

import (
	"strings"

	"github.com/dop251/goja"
)

// Access says what a call does to the world, and so where scripts may make it.
type Access uint8

// The kinds of access.
const (
	Writes Access = iota // only from hooks, timers and the console
	Reads                // from onRender too
	Pure                 // from constructors and a file's top level too
)

// form is how a category appears in the module.
type form uint8

const (
	classForm     form = iota // a class; only its own constructor can make one
	namespaceForm             // an object of functions and properties
	functionsForm             // functions of the module itself
	globalsForm               // functions of the global object
	globalForm                // a global object of functions
)

// category is the ClassName of a group of calls.
type category struct {
	name     string
	exported string
	form     form
	doc      string
	// construct, if set, makes `new` work; constructor is its signature.
	construct   func(c call, prototype *goja.Object) *goja.Object
	constructor string
	declared    []string // members that need no call, as TypeScript
	members     []*member
}

type native func(c call) goja.Value

// member is a method, or a property with a getter and perhaps a setter.
type member struct {
	name      string
	signature string // in TypeScript, starting with the name
	doc       string
	static    bool
	run       *definition
	get, set  *definition
}

// definition is one internal call.
type definition struct {
	name   string // ClassName_MethodName
	label  string // as an author writes it, for messages
	params []string
	access Access
	run    native
}

func (c *category) add(signature, doc string) *member {
	m := &member{doc: doc}
	m.signature, m.static = strings.CutPrefix(signature, "static ")
	m.name = m.signature[:strings.IndexAny(m.signature, "(<:")]
	c.members = append(c.members, m)
	return m
}

func (c *category) define(m *member, method string, access Access, run native) *definition {
	d := &definition{name: c.name + "_" + method, label: m.name, access: access, run: run}
	if c.exported != "" {
		d.label = c.exported + "." + m.name
	}
	return d
}

// method registers ClassName_MethodName, where MethodName is the member's name with a capital.
func (c *category) method(signature string, access Access, doc string, run native) {
	m := c.add(signature, doc)
	m.run = c.define(m, upperFirst(m.name), access, run)
	m.run.params = parameterNames(m.signature)
}

// property registers ClassName_GetName and, if set is not nil, ClassName_SetName.
func (c *category) property(signature, doc string, get, set native) {
	name, _, _ := strings.Cut(strings.TrimPrefix(signature, "static "), ":")
	c.propertyAs(upperFirst(name), signature, Reads, doc, get, set)
}

func (c *category) propertyAs(method, signature string, access Access, doc string, get, set native) {
	m := c.add(signature, doc)
	m.get = c.define(m, "Get"+method, access, get)
	if set != nil {
		m.set = c.define(m, "Set"+method, Writes, set)
		m.set.params = []string{"the value"}
	}
}

func upperFirst(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

func lowerFirst(name string) string { return strings.ToLower(name[:1]) + name[1:] }

// splitSignature cuts "name<T>(a: A, b?: B): R" into its generics, its parameters and its result.
func splitSignature(signature string) (generics string, parameters []string, result string) {
	open := strings.IndexAny(signature, "(<")
	depth, from := 0, -1
	for i := open; i < len(signature); i++ {
		switch char := signature[i]; {
		case char == '(' && depth == 0:
			generics, from = signature[open:i], i+1
			depth++
		case strings.IndexByte("(<[{", char) >= 0:
			depth++
		case char == ',' && depth == 1 && from >= 0:
			parameters, from = append(parameters, strings.TrimSpace(signature[from:i])), i+1
		case char == ')' && depth == 1 && from >= 0:
			if last := strings.TrimSpace(signature[from:i]); last != "" {
				parameters = append(parameters, last)
			}
			return generics, parameters, strings.TrimPrefix(signature[i+1:], ": ")
		case strings.IndexByte(")]}", char) >= 0 || char == '>' && signature[i-1] != '=':
			depth--
		}
	}
	return generics, parameters, ""
}

func parameterNames(signature string) []string {
	_, names, _ := splitSignature(signature)
	for i, parameter := range names {
		names[i] = strings.Trim(parameter[:strings.IndexByte(parameter, ':')], "?.")
	}
	return names
}

// builtIn lists the categories in the order of the reference.
func builtIn() []*category {
	return []*category{
		scriptCalls(), timerCalls(), entityCalls(), transformCalls(), bodyCalls(), sceneCalls(), timeCalls(), inputCalls(),
		physicsCalls(), vectorCalls(vec2), vectorCalls(vec3), vectorCalls(vec4), quatCalls(), colorCalls(), randomCalls(),
		assetCalls(), audioCalls(), soundCalls(), drawCalls(), saveCalls(), moduleCalls(), globalCalls(), logCalls(), performanceCalls(),
	}
}
