package calls

import (
	"time"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/console"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/numbers"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/prelude"
	"github.com/filbert/filbert/glue/internal/printing"
	"github.com/filbert/filbert/glue/internal/tasks"
	"github.com/filbert/filbert/glue/internal/values"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/internal/crossing"
	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/internal/gojaprivate/core"
	"github.com/filbert/filbert/storage/diag"
)

// InstallRegistry is Install with the calls of a *glue.Registry, which may be nil. Package glue
// sets it and package seam calls it, so that glue need not export a function for the purpose.
var InstallRegistry func(vm *goja.Runtime, world *engine.World, host Host, registry any) *Runtime

// CategoriesOf gives the calls of a *glue.Registry, which may be nil. It is set and called as InstallRegistry is.
var CategoriesOf func(registry any) []*Category

// Simulates reports whether such a registry has a Simulated call. It is set in the same way.
var Simulates func(registry any) bool

// Install sets a fresh runtime up, with the module, the globals, and a clock and
// a random stream that follow the world. Date shows epoch when play begins.
func Install(vm *goja.Runtime, world *engine.World, host Host, categories []*Category, epoch time.Time) *Runtime {
	r := &Runtime{Module: vm.CreateObject(nil), VM: vm, World: world, Host: host, Objects: objects.NewRealm(vm)}
	r.StopClock = func() func() { return func() {} }                              // for a runtime that has no budget
	r.Locate = func(problem *diag.Diagnostic) *diag.Diagnostic { return problem } // for one that has no source maps
	r.Stack = func() []diag.Frame { return nil }
	r.Printer = printing.New(r.Objects)
	r.Gate = gate.New(r.Objects, world, host)
	r.Vectors = vectors.NewMaker(r.Objects, r.Printer)
	r.Handles = handles.NewTable(r.Objects, r.Gate, r.Vectors, world)
	r.Values = &values.Converter{Realm: r.Objects, Printer: r.Printer, Gate: r.Gate, Vectors: r.Vectors, Handles: r.Handles, Host: host, World: world}
	r.Tasks = tasks.NewScheduler(r.Values, host)
	r.Console = console.New(r.Values, host)

	vm.SetRandSource(func() float64 { return r.Gate.Random().Float64() })
	vm.SetTimeSource(func() time.Time {
		return epoch.Add(time.Duration(r.Gate.Milliseconds()*1e3+0.5) * time.Microsecond)
	})

	r.defineLater(r.Module, "InternalCalls", true, func() goja.Value { return r.internalCalls(categories) })
	for _, c := range categories {
		r.installCategory(c)
	}
	r.installHostClasses(categories)
	for kind := range vectors.Kinds {
		r.Vectors.Prototypes[kind] = r.Objects.Prototypes[kind.String()]
	}
	r.installComponents()
	numbers.Install(r.Objects)
	r.installPrelude()
	return r
}

// defineLater adds a property whose value is made when it is first used, as most never are.
func (r *Runtime) defineLater(object *goja.Object, name string, enumerable bool, value func() goja.Value) {
	gojaprivate.MakeLazy(object).Define(name, func(holder *goja.Object) {
		objects.Must(holder.DefineDataProperty(name, value(), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.ToFlag(enumerable)))
	})
}

func (r *Runtime) installCategory(c *Category) {
	namespace := func() goja.Value { return r.installMembers(c, r.VM.NewObject(), nil) }
	switch c.Form {
	case ClassForm:
		class := r.class(c)
		prototype := class.Get("prototype").(*goja.Object)
		r.Objects.Prototypes[c.Exported] = prototype
		objects.Must(prototype.DefineDataPropertySymbol(goja.SymToStringTag, r.VM.ToValue(c.Exported), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		objects.Define(r.Module, c.Exported, r.installMembers(c, class, prototype))
	case MethodsForm:
		prototype := r.VM.NewObject()
		r.Objects.Prototypes[c.Exported] = r.installMembers(c, prototype, prototype)
	case NamespaceForm:
		r.defineLater(r.Module, c.Exported, true, namespace)
	case FunctionsForm:
		r.installMembers(c, r.Module, nil)
	case GlobalsForm:
		r.installMembers(c, r.VM.GlobalObject(), nil)
	case GlobalForm:
		r.defineLater(r.VM.GlobalObject(), c.Exported, false, namespace)
	}
}

// installMembers gives holder back. Members with a receiver go on prototype.
func (r *Runtime) installMembers(c *Category, holder, prototype *goja.Object) *goja.Object {
	for _, m := range c.Members {
		if c.HasReceiver(m) {
			r.installMember(prototype, m)
		} else {
			r.installMember(holder, m)
		}
	}
	return holder
}

func (r *Runtime) installMember(target *goja.Object, m *Member) {
	gojaprivate.MakeLazy(target).Define(m.Name, func(holder *goja.Object) {
		if m.Run != nil {
			objects.DefineHidden(holder, m.Name, r.function(m.Run))
		} else {
			objects.Must(holder.DefineAccessorProperty(m.Name, r.function(m.Get), r.function(m.Set), goja.FLAG_TRUE, goja.FLAG_FALSE))
		}
	})
}

func (r *Runtime) internalCalls(categories []*Category) *goja.Object {
	table := r.VM.CreateObject(nil)
	for _, c := range categories {
		for _, m := range c.Members {
			for _, d := range m.Definitions() {
				r.defineLater(table, d.Name, true, func() goja.Value { return r.internalCall(d, c.HasReceiver(m)) })
			}
		}
	}
	return table
}

// internalCall is a call as InternalCalls offers it, with the receiver as its first argument.
func (r *Runtime) internalCall(d *Definition, takesSelf bool) goja.Value {
	return r.Objects.NewFunction(d.Name, func(fc goja.FunctionCall) goja.Value {
		if takesSelf && len(fc.Arguments) > 0 {
			fc.This, fc.Arguments = fc.Arguments[0], fc.Arguments[1:]
		}
		r.Gate.Permit(d.access, d.label)
		result := d.run(r.newCall(fc, d))
		r.Gate.Pass()
		return result
	})
}

// function gives nil for a nil definition, such as the setter of a read-only property.
func (r *Runtime) function(d *Definition) goja.Value {
	if d == nil {
		return nil
	}
	body := r.body(d)
	if d.shortcut != nil {
		body = (&core.QuickNative{Usual: body, Shortcut: d.shortcut(r)}).Call
	}
	return r.Objects.NewFunction(d.label, body)
}

func (r *Runtime) body(d *Definition) func(goja.FunctionCall) goja.Value {
	run := d.run
	if d.access == gate.Pure {
		return func(fc goja.FunctionCall) goja.Value { return run(r.newCall(fc, d)) }
	}
	return func(fc goja.FunctionCall) goja.Value {
		r.Gate.Permit(d.access, d.label)
		result := run(r.newCall(fc, d))
		r.Gate.Pass()
		return result
	}
}

func (r *Runtime) class(c *Category) *goja.Object {
	d := &Definition{label: "new " + c.Exported}
	if c.Constructor != "" {
		d.params = parameterNames(c.Constructor)
	}
	return r.Objects.NewFunction(c.Exported, func(cc goja.ConstructorCall) *goja.Object {
		if c.Construct == nil {
			r.Objects.ThrowType("a %s cannot be made with new; the engine hands them out", c.Exported)
		}
		return c.Construct(r.newCall(goja.FunctionCall{This: cc.This, Arguments: cc.Arguments}, d), cc.This.Prototype())
	})
}

// installComponents gives Entity a property for each component, a host's own too.
func (r *Runtime) installComponents() {
	r.components = r.World.Options().Registry.Components()
	prototype := r.Objects.Prototypes["Entity"]
	for _, schema := range r.components {
		if _, taken := r.Objects.Property(prototype, schema.Name); taken {
			continue
		}
		get := &Definition{label: "Entity." + schema.Name, access: gate.Reads, run: func(c Call) goja.Value {
			return r.Values.Component(c.ThisEntity(), schema)
		}}
		r.installMember(prototype, &Member{Name: schema.Name, Get: get})
	}
}

func (r *Runtime) installPrelude() {
	exports, err := prelude.Run(r.VM)
	objects.Must(err) // it is embedded, and no script has run yet
	for _, name := range prelude.Exports {
		objects.Define(r.Module, name, exports.Get(name))
	}
	r.Tasks.CancelledClass = exports.Get("Cancelled").(*goja.Object)
	r.Objects.Prototypes["Cancelled"] = r.Tasks.CancelledClass.Get("prototype").(*goja.Object)
	r.metadata = r.VM.Get("Symbol").(*goja.Object).Get("metadata").(*goja.Symbol)
	r.Stringify, _ = goja.AssertFunction(r.VM.Get("JSON").(*goja.Object).Get("stringify"))
}

func (r *Runtime) installHostClasses(categories []*Category) {
	r.Values.HostClasses = crossing.Classes{}
	for _, c := range categories {
		if c.Class != nil {
			r.Values.HostClasses[c.Class.Go] = c.Class
		}
	}
	if tape := crossing.TapeOf(r.World); tape != nil {
		tape.Ledger().Classes = r.Values.HostClasses
	}
}
