package live

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// scriptType is one version of an exported class that extends Script.
type scriptType struct {
	runtime   *Runtime
	module    *module
	class     *goja.Object
	prototype *goja.Object
	construct goja.Callable
	schema    *storage.Schema
	fields    []fieldSlot
	transient []string
	// readsPlay holds the keys of the fields whose defaults have been seen to rest on what play changes.
	readsPlay []string
	// defaults is the shape of an instance that play has not touched.
	defaults *shape
	// made is what making that instance called and read.
	made *record
	// carried holds the names that it had earlier in this run, under "", and those that each field had.
	carried map[string][]string

	hooks     engine.HookSet
	methods   [engine.HookCount]*goja.Object
	callables [engine.HookCount]goja.Callable
	bodies    int // the runtime's count when callables were made
}

// fieldSlot is where a @field lives on an instance.
type fieldSlot struct {
	key string
	// shared is true if the default names an object that each instance needs its own copy of.
	shared bool
	// get and set, for a type with vectors in it, make an assigned live view a copy.
	get, set goja.Value
}

func (k *scriptType) Schema() *storage.Schema { return k.schema }
func (k *scriptType) Prototype() *goja.Object { return k.prototype }

// Extends reports whether the class is the script of some name, or inherits from it.
func (k *scriptType) Extends(script string) bool {
	base := k.runtime.typeNamed(script)
	return base != nil && seam.Inherits(k.prototype, base.prototype)
}

// make runs the constructor: on existing if that is not nil.
func (k *scriptType) make(context seam.Context, existing *goja.Object) (*goja.Object, error) {
	k.runtime.b.Handles.PrepareConstruction(existing)
	made, err := k.runtime.Call(context, k.construct, nil)
	if err != nil {
		return nil, err
	}
	object, ok := made.(*goja.Object)
	if !ok || object.Prototype() != k.prototype {
		return nil, diag.Errorf(k.place(), "the constructor of %s must not return another object", k.schema.Name)
	}
	return object, nil
}

func (k *scriptType) place() diag.Place {
	if id := identityOf(k.class); id != nil {
		return id.place()
	}
	return diag.Place{File: k.module.path}
}

// declaration finds where a class or one of its bases declares a field, or gives nil.
func (k *scriptType) declaration(key string) (*class, *resolve.Field) {
	for _, known := range k.runtime.ancestry(k.class) {
		if field := fieldOf(known.newest(), displayName(key)); field != nil && known.keyOf(field.Name) == key {
			return known, field
		}
	}
	return nil, nil
}

func (k *scriptType) fieldPlace(key string) diag.Place {
	if known, field := k.declaration(key); field != nil {
		return known.identity.version.file.PlaceOf(field)
	}
	return k.place()
}

// callable gives the way to call one of its hooks, which is made again once any function has taken a new body.
func (k *scriptType) callable(hook engine.Hook) goja.Callable {
	if k.bodies != k.runtime.bodies {
		k.bodies, k.callables = k.runtime.bodies, [engine.HookCount]goja.Callable{}
	}
	if k.callables[hook] == nil && k.methods[hook] != nil {
		k.callables[hook] = k.runtime.Direct(k.methods[hook])
	}
	return k.callables[hook]
}

func (k *scriptType) addField(field storage.Field, key string) {
	r, slot := k.runtime, fieldSlot{key: key}
	if initial := k.defaults.member(key); initial != nil {
		initial.walk(func(part *shape) { slot.shared = slot.shared || part.kind == reference })
		if field.Type.Contains(r.b.Vectors.Holds) {
			backing, depth := seam.BackingName(key), typeDepth(field.Type)
			slot.get = r.VM.ToValue(func(call goja.FunctionCall) goja.Value { return call.This.ToObject(r.VM).Get(backing) })
			slot.set = r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
				must(call.This.ToObject(r.VM).Set(backing, r.b.Vectors.Detached(call.Argument(0), depth)))
				return goja.Undefined()
			})
		}
	}
	if i := k.schema.Index(field.Name); i >= 0 { // a subclass has declared it again
		k.schema.Fields[i], k.fields[i] = field, slot
		return
	}
	k.schema.Fields, k.fields = append(k.schema.Fields, field), append(k.fields, slot)
}

func typeDepth(t storage.Type) (depth int) {
	if t.Elem != nil {
		return typeDepth(*t.Elem) + 1
	}
	for _, field := range t.Fields {
		depth = max(depth, typeDepth(field.Type)+1)
	}
	return depth
}

func (k *scriptType) copySharedDefaults(object *goja.Object) {
	for i, slot := range k.fields {
		if !slot.shared {
			continue
		}
		must(object.Set(slot.key, mustValue(k.runtime.b.Values.Copy(k.schema.Fields[i].Type, object.Get(slot.key)))))
	}
}

// guardVectors turns the fields that hold vectors into accessors.
func (k *scriptType) guardVectors(object *goja.Object) {
	for _, slot := range k.fields {
		if slot.get != nil {
			must(object.DefineDataProperty(seam.BackingName(slot.key), object.Get(slot.key), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
			must(object.DefineAccessorProperty(slot.key, slot.get, slot.set, goja.FLAG_TRUE, goja.ToFlag(!isHidden(slot.key))))
		}
	}
}
