package glue

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/prelude"
	"github.com/filbert/filbert/glue/internal/typings"
	"github.com/filbert/filbert/internal/crossing"
)

// Call is a Go function that scripts can call.
type Call struct {
	// Name is ClassName_MethodName. Scripts reach Weather_WindAt as
	// Weather.windAt, imported from "filbert".
	Name string
	Doc  string
	// Func is the function. Its arguments are checked before it runs. They and its result may be booleans,
	// numbers, strings, vectors, entities, times, objects of a class from [AddClass], and slices, arrays, maps,
	// structs and pointers of these. It may return an error last, which is thrown in the script.
	//
	// Three kinds of parameter are special:
	//   - A [Caller] says who is calling.
	//   - A func whose last result is an error takes a script's function. See [ErrEnded].
	//   - A context.Context makes the call asynchronous: it runs on its own goroutine, where it must not use
	//     the world, and the script gets a promise. The context is cancelled when the script or its task ends.
	Func any
	// Params names the parameters that scripts give, for the declaration and for messages. A script
	// may leave out one whose name ends in "?", or a pointer at the end. Func then gets the zero value.
	Params []string
	// MayGiveNull makes the declaration say so, for a result that is an object of a class.
	MayGiveNull bool
	Access      Access
	// Simulated says that the call depends on, and changes, nothing but the world, its systems
	// and its HostState. A rewind or a replay then makes it again. Otherwise it gets the recorded result.
	Simulated bool
}

// Access says what a call does to the world, and so where scripts may make it.
type Access uint8

// The kinds of access.
const (
	Writes = Access(gate.Writes) // only from hooks, timers and the console
	Reads  = Access(gate.Reads)  // from onRender too
	Pure   = Access(gate.Pure)   // from constructors and a file's top level too
)

// Caller says who is making a Call. Script is nil when no script is running.
type Caller struct {
	World  *engine.World
	Script *engine.Instance
}

// Data gives what the host put in the world's options. Any goroutine may call it.
func (c Caller) Data() any { return c.World.Options().Data }

// Registry holds a host's own calls. The zero value has only the built-in ones.
// Fill it before making a ScriptEngine.
type Registry struct {
	added   []*category
	classes crossing.Classes
	calls   []*hostCall
}

func (r *Registry) categories() []*category {
	if r == nil {
		return builtInCategories()
	}
	categories := slices.Concat(builtInCategories(), r.added)
	for _, own := range r.added {
		i := slices.IndexFunc(categories, func(c *category) bool { return c.GivesWay && c.Name == own.Name })
		if i < 0 {
			continue
		}
		left := *categories[i] // a copy, since all registries share the built-in
		left.Members = slices.DeleteFunc(slices.Clone(left.Members), func(m *calls.Member) bool { return hasMember(own, m.Name) })
		categories[i] = &left
		if left.Form == own.Form { // scripts import one object, which has the calls of both
			left.Members = append(left.Members, own.Members...)
			categories = slices.DeleteFunc(categories, func(c *category) bool { return c == own })
		}
	}
	return categories
}

func hasMember(c *category, name string) bool {
	return slices.ContainsFunc(c.Members, func(m *calls.Member) bool { return m.Name == name })
}

var callName = regexp.MustCompile(`^([A-Z][A-Za-z0-9]*)_([A-Z][A-Za-z0-9]*)$`)

// Add registers calls. Most of Filbert's own class names are refused, but calls
// named UI_… join the built-in UI, and replace those of the same name.
func (r *Registry) Add(calls ...Call) error {
	for _, call := range calls {
		if err := r.add(call); err != nil {
			return fmt.Errorf("internal call %q: %w", call.Name, err)
		}
	}
	return nil
}

func (r *Registry) add(call Call) error {
	parts := callName.FindStringSubmatch(call.Name)
	if parts == nil {
		return errors.New("the name must have the form ClassName_MethodName")
	}
	class, method := parts[1], strings.ToLower(parts[2][:1])+parts[2][1:]
	named := func(c *category) bool { return c.Name == class || c.Exported == class }
	reserves := func(c *category) bool { return named(c) && !c.GivesWay }
	if slices.ContainsFunc(builtInCategories(), reserves) || slices.Contains(prelude.Exports, class) {
		return fmt.Errorf("%s is one of Filbert's own names", class)
	}
	if slices.ContainsFunc(r.added, func(c *category) bool { return named(c) && hasMember(c, method) }) {
		return errors.New("it is already registered")
	}
	own := &category{Name: class, Exported: class, Form: calls.NamespaceForm, Doc: "Calls that the host provides."}
	known := slices.IndexFunc(r.added, named)
	if known >= 0 {
		own = r.added[known]
	}
	bound, err := newHostCall(call, own.Class, r.classes)
	if err != nil {
		return err
	}
	if own.Class == nil && bound.looksLikeMethodOf(class) {
		return fmt.Errorf("it would get a copy of the %s, and not the object itself; call glue.AddClass first", class)
	}
	if known < 0 {
		r.added = append(r.added, own)
	}
	signature := method + bound.declaration()
	if own.Class != nil && bound.receiver == nil {
		if slices.Contains([]string{"name", "length", "prototype"}, method) {
			return fmt.Errorf("every class has a %q of its own", method)
		}
		signature = "static " + signature
	}
	if own.Class != nil && method == "constructor" {
		return errors.New("a class's objects cannot be made with new; give the call another name")
	}
	own.HostMethod(signature, bound.names(), gate.Access(call.Access), call.Doc, bound.run)
	r.calls = append(r.calls, bound)
	return nil
}

// CallNames lists every internal call as ClassName_MethodName.
func (r *Registry) CallNames() (names []string) {
	for _, c := range r.categories() {
		for _, m := range c.Members {
			for _, d := range m.Definitions() {
				names = append(names, d.Name)
			}
		}
	}
	return names
}

// Exports lists what the "filbert" module exports. For an export whose members are fixed, it lists those too.
func (r *Registry) Exports() map[string][]string {
	exports := map[string][]string{"InternalCalls": r.CallNames()}
	for _, name := range prelude.Exports {
		exports[name] = nil
	}
	for _, c := range r.categories() {
		if c.Form == calls.ClassForm {
			exports[c.Exported] = nil
		}
		for _, m := range c.Members {
			switch c.Form {
			case calls.NamespaceForm:
				exports[c.Exported] = append(exports[c.Exported], m.Name)
			case calls.FunctionsForm:
				exports[m.Name] = nil
			}
		}
	}
	return exports
}

// Declarations gives the typings of the "filbert" module and the globals, with
// the host's own calls and the components of components, which may be nil.
func (r *Registry) Declarations(components *engine.Registry) string {
	return typings.Declarations(r.categories(), cmp.Or(components, &engine.Registry{}))
}

// Reference gives the API reference as Markdown, with the host's own calls and
// the components of components, which may be nil.
func (r *Registry) Reference(components *engine.Registry) string {
	return typings.Reference(r.categories(), cmp.Or(components, &engine.Registry{}))
}
