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
)

// Call is a Go function that scripts can call.
type Call struct {
	// Name is ClassName_MethodName. Scripts reach Weather_WindAt as
	// Weather.windAt, imported from "filbert".
	Name string
	Doc  string
	// Func is the function. Its parameters and its result may be of any type that
	// [engine.FieldTag] allows, and are checked before it runs. It may take a
	// [Caller] first and return an error last; the error is thrown in the script.
	Func any
	// Params names the parameters, for the declaration and for messages.
	Params []string
	Access Access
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

// Registry holds a host's own calls. The zero value has only the built-in ones.
// Fill it before making a ScriptEngine.
type Registry struct {
	added []*category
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
	bound, err := newHostCall(call)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(r.added, named) {
		r.added = append(r.added, &category{Name: class, Exported: class, Form: calls.NamespaceForm, Doc: "Calls that the host provides."})
	}
	signature := method + bound.signature()
	r.added[slices.IndexFunc(r.added, named)].HostMethod(signature, bound.paramNames(), gate.Access(call.Access), call.Doc, bound.run)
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
	return typings.Declarations(r.categories(), cmp.Or(components, &engine.Registry{}).Components())
}

// Reference gives the API reference as Markdown, with the host's own calls and
// the components of components, which may be nil.
func (r *Registry) Reference(components *engine.Registry) string {
	return typings.Reference(r.categories(), cmp.Or(components, &engine.Registry{}).Components())
}
