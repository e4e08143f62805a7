package glue

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
)

// Host is what the calls need from the runtime around them.
type Host interface {
	// Run calls script code under the time budget. If it fails, the script at fault is paused and ok is false.
	Run(context Context, fn goja.Callable, this goja.Value, args ...goja.Value) (result goja.Value, ok bool)
	// ScriptName gives the type name of a script class, or "" for anything else.
	ScriptName(class *goja.Object) string
	// ScriptClass gives the class of a script type, or nil.
	ScriptClass(name string) *goja.Object
	// OnUnload registers a function with the file that is loading.
	OnUnload(fn *goja.Object) error
	Log(level, text string)
}

// Context says whose code is running. It follows that code across awaits.
type Context struct {
	Script *Script // nil for the console and a file's top level
	// Origin is the hook that this code, or the timer that runs it, started from.
	Origin engine.Hook
	task   *task
	// deferred is true inside a timer, a listener or a task, whose failure is not its Origin's.
	deferred bool
}

func (c Context) instance() *engine.Instance {
	if c.Script == nil {
		return nil
	}
	return c.Script.Instance
}

// Fail pauses the script that the context belongs to, and reports false if there is none.
func (c Context) Fail(err error) bool {
	if c.task != nil {
		c.task.failed = true
	}
	if c.Script == nil || c.Script.Instance == nil {
		return false
	}
	if c.deferred {
		c.Origin = engine.NoHook
	}
	c.Script.Instance.Fail(c.Origin, err)
	return true
}

// Seal cuts code off from the world: a constructor, or a file's top level.
type Seal struct {
	Where string // for the message; "" is no seal
	// Random, if set, replaces the world's stream, and the clock then stands at zero.
	Random *rand.Rand
}

// Bindings is the "filbert" module and the globals, installed in one runtime.
type Bindings struct {
	Context Context
	Seal    Seal
	// Module is the object that importing "filbert" gives.
	Module *goja.Object

	vm    *goja.Runtime
	world *engine.World
	host  Host

	components []*storage.Schema
	prototypes map[string]*goja.Object
	vectors    [vectorKinds]*goja.Object
	intrinsics
	metadata  *goja.Symbol
	stringify goja.Value
	found     any // see unwrap

	scripts       map[*goja.Object]*Script
	constructing  *construction
	onConstructed func(*Script)
	timeouts      timeouts
	lastWait      *wait
	logged        logBudget
	labels        logLabels
	overfilled    []string // the record types that have been warned of
}

// Epoch is what Date shows when play begins.
var Epoch = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Install sets a fresh runtime up.
func Install(vm *goja.Runtime, world *engine.World, host Host, registry *Registry) *Bindings {
	b := &Bindings{
		vm: vm, world: world, host: host, Module: vm.CreateObject(nil),
		prototypes: map[string]*goja.Object{}, scripts: map[*goja.Object]*Script{},
	}
	b.intrinsics.capture(vm)
	vm.SetRandSource(func() float64 { return b.random().Float64() })
	vm.SetTimeSource(func() time.Time { return Epoch.Add(time.Duration(b.milliseconds()*1e3+0.5) * time.Microsecond) })
	internal := vm.CreateObject(nil)
	b.constant(b.Module, "InternalCalls", internal)
	for _, c := range registry.categories() {
		b.installCategory(c, internal)
	}
	for kind := range vectorKinds {
		b.vectors[kind] = b.prototypes[vectorNames[kind]]
	}
	b.installComponents()
	must(b.runPrelude())
	return b
}

func (b *Bindings) random() *rand.Rand {
	if b.Seal.Random != nil {
		return b.Seal.Random
	}
	return b.world.Random()
}

func (b *Bindings) milliseconds() float64 {
	if b.Seal.Random != nil {
		return 0
	}
	return b.world.Time().UnscaledElapsed * 1000
}

// must is for operations on objects that this package has just made, which cannot fail.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (b *Bindings) constant(object *goja.Object, name string, value goja.Value) {
	must(object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

func (b *Bindings) hidden(object *goja.Object, name string, value goja.Value) {
	must(object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

func (b *Bindings) installCategory(c *category, internal *goja.Object) {
	holder, prototype := b.vm.NewObject(), (*goja.Object)(nil)
	switch c.form {
	case classForm:
		holder = b.class(c)
		prototype = holder.Get("prototype").(*goja.Object)
		b.prototypes[c.exported] = prototype
		must(prototype.DefineDataPropertySymbol(goja.SymToStringTag, b.vm.ToValue(c.exported), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		b.constant(b.Module, c.exported, holder)
	case namespaceForm:
		b.constant(b.Module, c.exported, holder)
	case functionsForm:
		holder = b.Module
	case globalsForm:
		holder = b.vm.GlobalObject()
	case globalForm:
		b.hidden(b.vm.GlobalObject(), c.exported, holder)
	}
	for _, m := range c.members {
		target, takesSelf := holder, c.form == classForm && !m.static
		if takesSelf {
			target = prototype
		}
		if m.run != nil {
			b.hidden(target, m.name, b.function(m.run))
		} else {
			must(target.DefineAccessorProperty(m.name, b.function(m.get), b.function(m.set), goja.FLAG_TRUE, goja.FLAG_FALSE))
		}
		for _, d := range m.definitions() {
			b.installInternal(internal, d, takesSelf)
		}
	}
}

// installInternal offers a call under its ClassName_MethodName, with the receiver as its first argument.
func (b *Bindings) installInternal(internal *goja.Object, d *definition, takesSelf bool) {
	b.constant(internal, d.name, b.named(d.name, func(fc goja.FunctionCall) goja.Value {
		if takesSelf && len(fc.Arguments) > 0 {
			fc.This, fc.Arguments = fc.Arguments[0], fc.Arguments[1:]
		}
		b.permit(d.access, d.label)
		return d.run(call{fc, b, d})
	}))
}

func (b *Bindings) function(d *definition) goja.Value {
	if d == nil {
		return nil
	}
	run := d.run
	if d.access == Pure {
		return b.named(d.label, func(fc goja.FunctionCall) goja.Value { return run(call{fc, b, d}) })
	}
	return b.named(d.label, func(fc goja.FunctionCall) goja.Value {
		b.permit(d.access, d.label)
		return run(call{fc, b, d})
	})
}

// named hides the Go name that goja gives a function.
func (b *Bindings) named(name string, function any) *goja.Object {
	object := b.vm.ToValue(function).(*goja.Object)
	must(object.DefineDataProperty("name", b.vm.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return object
}

func (b *Bindings) class(c *category) *goja.Object {
	d := &definition{label: "new " + c.exported}
	if c.constructor != "" {
		d.params = parameterNames(c.constructor)
	}
	return b.named(c.exported, func(cc goja.ConstructorCall) *goja.Object {
		if c.construct == nil {
			b.throwType("a %s cannot be made with new; the engine hands them out", c.exported)
		}
		return c.construct(call{goja.FunctionCall{This: cc.This, Arguments: cc.Arguments}, b, d}, cc.This.Prototype())
	})
}

// permit throws unless the running code may use the world in this way.
func (b *Bindings) permit(access Access, what string) {
	if access != Pure && (b.Seal.Where != "" || access == Writes && b.world.Rendering()) {
		b.refuse(what)
	}
}

func (b *Bindings) refuse(what string) {
	if b.Seal.Where != "" {
		b.throw(fmt.Sprintf("%s cannot be used in %s, which must not touch the world; do this in onCreate", what, b.Seal.Where))
	}
	b.throw(what + " cannot be used in onRender, which may only read the world and draw; do this in onUpdate")
}

func (b *Bindings) throw(message string) {
	thrown, err := b.vm.New(b.errorClass, b.vm.ToValue(message))
	if err != nil {
		panic(err)
	}
	panic(thrown)
}

func (b *Bindings) throwType(format string, args ...any) {
	panic(b.vm.NewTypeError("%s", fmt.Sprintf(format, args...)))
}

func (b *Bindings) throwIf(err error) {
	if err != nil {
		b.throw(err.Error())
	}
}

// selfKey is the property that asks one of this package's objects to identify itself.
const selfKey = ""

// unwrap gives the Go value behind one of this package's objects, or nil.
// Export would allocate, and would copy the whole of any other object.
func (b *Bindings) unwrap(value goja.Value) any {
	object, ok := value.(*goja.Object)
	if !ok {
		return nil
	}
	b.found = nil
	object.Get(selfKey)
	return b.found
}

func (b *Bindings) wrap(value goja.DynamicObject, prototype *goja.Object) *goja.Object {
	object := b.vm.NewDynamicObject(value)
	must(object.SetPrototype(prototype))
	return object
}

// opaque is the base of objects whose members are all on their prototype.
type opaque struct{}

func (opaque) Has(string) bool             { return false }
func (opaque) Set(string, goja.Value) bool { return false }
func (opaque) Delete(string) bool          { return true }
func (opaque) Keys() []string              { return nil }
