package glue

import (
	"math/rand/v2"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/prelude"
	"github.com/filbert/filbert/glue/internal/tasks"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file keeps the goja seam of the first release working, on top of the
// packages under internal. Its types cannot be aliases of theirs, since apidiff
// counts a type that moves to another package as changed.

// Host is what the calls need from the runtime around them.
//
// Deprecated: package scripting is the runtime.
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

// Bindings is the "filbert" module and the globals, installed in one runtime.
//
// Deprecated: use package scripting, which makes and owns the runtime.
type Bindings struct {
	Context Context
	Seal    Seal
	// Module is the object that importing "filbert" gives.
	Module *goja.Object

	runtime *calls.Runtime
}

// Install sets a fresh runtime up.
//
// Deprecated: give the Registry to package scripting, in Options.Calls.
func Install(vm *goja.Runtime, world *engine.World, host Host, registry *Registry) *Bindings {
	b := &Bindings{}
	b.runtime = calls.InstallRegistry(vm, world, hostAdapter{host, b}, registry)
	b.Module = b.runtime.Module
	return b
}

// hostAdapter makes a calls.Host of a Host and of the fields that it assigns in Bindings.
type hostAdapter struct {
	Host
	b *Bindings
}

func (h hostAdapter) Context() tasks.Context { return h.b.Context.inward() }

func (h hostAdapter) Seal() *gate.Seal {
	seal := &gate.Seal{Where: h.b.Seal.Where, Random: h.b.Seal.Random}
	if seal.Random != nil {
		seal.Mode = gate.Loading
	}
	return seal
}

func (h hostAdapter) ScriptOf(behavior engine.Behavior) *handles.Script {
	if script, ok := behavior.(ScriptBehavior); ok {
		return script.Script().inward()
	}
	return nil
}

func (h hostAdapter) Run(context tasks.Context, fn goja.Callable, this goja.Value, args ...goja.Value) (goja.Value, bool) {
	outward := Context{Origin: context.Origin, rest: context}
	outward.rest.Script, outward.rest.Origin = nil, 0 // so that equal contexts stay ==
	if context.Script != nil {
		outward.Script = context.Script.Wrapper.(*Script)
	}
	return h.Host.Run(outward, fn, this, args...)
}

// Context says whose code is running. It follows that code across awaits.
//
// Deprecated: a Call learns who is calling from a [Caller].
type Context struct {
	Script *Script // nil for the console and a file's top level
	// Origin is the hook that this code, or the timer that runs it, started from.
	Origin engine.Hook

	rest tasks.Context // for its unexported fields
}

func (c Context) inward() tasks.Context {
	context := c.rest
	context.Script, context.Origin = c.Script.inward(), c.Origin
	return context
}

// Fail pauses the script that the context belongs to, and reports false if there is none.
func (c Context) Fail(err error) bool { return c.inward().Fail(err) }

// Seal cuts code off from the world: a constructor, or a file's top level.
//
// Deprecated: package scripting seals what needs it.
type Seal struct {
	Where string // for the message; "" is no seal
	// Random, if set, replaces the world's stream, and the clock then stands at zero.
	Random *rand.Rand
}

// Script ties a script's object to its instance.
//
// Deprecated: use a scripting.Handle.
type Script struct {
	Object   *goja.Object
	Instance *engine.Instance

	inner handles.Script
}

// inward copies the fields each time, since their owner may assign them at any moment.
func (s *Script) inward() *handles.Script {
	if s == nil {
		return nil
	}
	s.inner.Object, s.inner.Instance, s.inner.Wrapper = s.Object, s.Instance, s
	return &s.inner
}

// ScriptType is implemented by the behaviour types that scripts define.
//
// Deprecated: use the type's storage.Schema.
type ScriptType interface {
	Prototype() *goja.Object
}

// ScriptBehavior is implemented by the behaviours that scripts define.
//
// Deprecated: use a scripting.Handle.
type ScriptBehavior interface {
	Script() *Script
}

// ObjectKind sorts objects by how they can be read without running script code.
//
// Deprecated: it serves only [Bindings].
type ObjectKind uint8

// The kinds of object.
//
// Deprecated: they serve only [Bindings].
const (
	OtherObject    = ObjectKind(objects.OtherObject)
	PlainObject    = ObjectKind(objects.PlainObject)
	ClassInstance  = ObjectKind(objects.ClassInstance)
	ArrayObject    = ObjectKind(objects.ArrayObject)
	MapObject      = ObjectKind(objects.MapObject)
	SetObject      = ObjectKind(objects.SetObject)
	FunctionObject = ObjectKind(objects.FunctionObject)
	VectorObject   = ObjectKind(objects.VectorObject)
	EngineObject   = ObjectKind(objects.EngineObject)
)

// Property is one own property of an object.
//
// Deprecated: it serves only [Bindings].
type Property struct {
	Name       string
	Value      goja.Value // nil for an accessor
	Get, Set   goja.Value
	Enumerable bool
	Writable   bool
}

// Decorated is what @field and @transient have recorded on a class and its bases.
//
// Deprecated: use the type's storage.Schema.
type Decorated struct {
	Name      string
	Static    bool
	Transient bool
	Options   *goja.Object // of @field
}

// OwnNames are the properties that Script puts on each instance, or that a field must not hide.
//
// Deprecated: it serves only [Bindings].
var OwnNames = slices.Clone(handles.OwnNames)

// PreludeName is the file name that stack frames in the module's own code have.
//
// Deprecated: diagnostics leave those frames out.
const PreludeName = prelude.FileName

// BackingName is the hidden property that holds the value of a @field with a setter.
//
// Deprecated: it serves only [Bindings].
func BackingName(field string) string { return objects.BackingName(field) }

// IsVector reports whether scripts hold values of a type as vector objects.
//
// Deprecated: it serves only [Bindings].
func IsVector(t storage.DataType) bool {
	_, isVector := vectors.KindOf(t)
	return isVector
}

// AsPromise gives the promise that a value is, or nil.
//
// Deprecated: it serves only [Bindings].
func AsPromise(value goja.Value) *goja.Promise { return objects.AsPromise(value) }

// Kind says what sort of object this is.
func (b *Bindings) Kind(object *goja.Object) ObjectKind {
	return ObjectKind(b.runtime.Objects.Kind(object))
}

// Properties reads an object's own string-keyed properties, without calling its getters.
func (b *Bindings) Properties(object *goja.Object) []Property {
	properties := []Property{}
	for _, property := range b.runtime.Objects.Properties(object) {
		properties = append(properties, Property(property))
	}
	return properties
}

// Property reads one own property, without calling a getter.
func (b *Bindings) Property(object *goja.Object, name string) (Property, bool) {
	property, found := b.runtime.Objects.Property(object, name)
	return Property(property), found
}

// Each goes through a Map's keys and values, or a Set's values as both.
func (b *Bindings) Each(collection *goja.Object, visit func(key, value goja.Value)) {
	b.runtime.Objects.Each(collection, visit)
}

// FunctionText gives a function's source.
func (b *Bindings) FunctionText(function *goja.Object) string {
	return b.runtime.Objects.FunctionText(function)
}

// ClassName gives the name of an object's class, or "".
func (b *Bindings) ClassName(object *goja.Object) string { return b.runtime.Objects.ClassName(object) }

// Format shows a value as a console does.
func (b *Bindings) Format(value goja.Value) string { return b.runtime.Printer.Format(value) }

// Message gives the text of whatever was thrown, without running its toString.
func (b *Bindings) Message(thrown goja.Value) string { return b.runtime.Printer.Message(thrown) }

// ResetLog gives a console line or a reload the whole of a step's allowance.
func (b *Bindings) ResetLog() { b.runtime.Console.ResetLimit() }

// Detached gives a copy of a live view, and any other value as it is.
func (b *Bindings) Detached(value goja.Value, depth int) goja.Value {
	return b.runtime.Vectors.Detached(value, depth)
}

// Entity gives an entity's script object, or null.
func (b *Bindings) Entity(entity *engine.Entity) goja.Value { return b.runtime.Handles.Entity(entity) }

// PrepareConstruction lets the next script constructor run, on existing if that is not nil.
func (b *Bindings) PrepareConstruction(existing *goja.Object) {
	b.runtime.Handles.PrepareConstruction(existing)
}

// Attach makes a constructed object the script of an instance.
func (b *Bindings) Attach(script *Script) error { return b.runtime.Handles.Attach(script.inward()) }

// Detach forgets a script that is gone. Its object can still be read, but not used.
func (b *Bindings) Detach(script *Script) { b.runtime.Detach(script.inward()) }

// IsScriptPrototype reports whether a class with this prototype extends Script.
func (b *Bindings) IsScriptPrototype(prototype *goja.Object) bool {
	return b.runtime.Handles.ExtendsScript(prototype)
}

// FirstScript is the console's `$`: the first script on the entity with an id or name.
func (b *Bindings) FirstScript(fc goja.FunctionCall) goja.Value { return b.runtime.FirstScript(fc) }

// Decorations lists a class's decorated members, a base's first.
func (b *Bindings) Decorations(class *goja.Object) (members []Decorated) {
	for _, member := range b.runtime.Decorations(class) {
		members = append(members, Decorated(member))
	}
	return members
}

// DescribeField reads a @field's options, and infers its type from its default if they give none.
func (b *Bindings) DescribeField(name string, options *goja.Object, initial goja.Value, maxDepth int) (field storage.Field, err error) {
	return b.runtime.DescribeField(name, options, initial, maxDepth)
}

// FromScript reads a script's value as a stored one. It may run getters, and so may throw.
func (b *Bindings) FromScript(t storage.Type, value goja.Value) (storage.Value, error) {
	return b.runtime.Values.FromScript(t, value)
}

// ToScript makes a script's value from a stored one that fits t, in the class of like, which may be nil.
func (b *Bindings) ToScript(t storage.Type, value storage.Value, like goja.Value) (goja.Value, error) {
	return b.runtime.Values.ToScript(t, value, like)
}

// Payload wraps a script's value so that other scripts get the value itself, and Go code a copy.
func (b *Bindings) Payload(value goja.Value) engine.Exporter { return b.runtime.Values.Payload(value) }

// ToGo copies a value that has no declared type.
func (b *Bindings) ToGo(value goja.Value) any { return b.runtime.Values.ToGo(value) }

// FromGo copies a Go value for a script.
func (b *Bindings) FromGo(value any) goja.Value { return b.runtime.Values.FromGo(value) }

// ToJSON gives any value as nearly as JSON can hold it.
func (b *Bindings) ToJSON(value goja.Value) *jsonc.Node { return b.runtime.Values.ToJSON(value) }

// FromJSON gives parsed JSON as plain script values.
func (b *Bindings) FromJSON(node *jsonc.Node) goja.Value { return b.runtime.Values.FromJSON(node) }

// Contact gives a collision's contact as scripts see it.
func (b *Bindings) Contact(contact engine.Contact) goja.Value {
	return b.runtime.Values.Contact(contact)
}

// IsCancelled reports whether a thrown value is the silent end of a coroutine.
func (b *Bindings) IsCancelled(thrown goja.Value) bool { return b.runtime.Tasks.IsCancelled(thrown) }

// EndCall marks the end of an outermost call, after which no await belongs to the last wait.
func (b *Bindings) EndCall() { b.runtime.EndCall() }

// NoteAwait records that the async function at site is about to await, so that a reload can name it.
func (b *Bindings) NoteAwait(site string) { b.runtime.Tasks.NoteAwait(site) }

// NoteHeld looks, before a reload, at the functions that a script has scheduled.
func (b *Bindings) NoteHeld(script *Script) { b.runtime.Tasks.NoteHeld(script.inward()) }

// FollowHeld points a script's scheduled methods at its new class, and names the tasks that it restarts.
func (b *Bindings) FollowHeld(script *Script) (restarted []string) {
	return b.runtime.Tasks.FollowHeld(script.inward())
}

// HeldCode gives the texts of the functions that some jobs will call, and the sites of the async calls suspended on them.
func (b *Bindings) HeldCode(jobs []*engine.Job) (texts, sites []string) {
	return b.runtime.Tasks.HeldCode(jobs)
}
