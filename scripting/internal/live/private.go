package live

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
)

// This file makes hidden properties behave as #private members do. rewrite/classes.go says why they are properties.

// keySeparator comes between a name and what tells it from others of that name. No script's own key has one.
const keySeparator = "\x00"

func keySuffix(serial int) string { return keySeparator + strconv.Itoa(serial) }

// displayName gives the name as written for the key of a hidden property, and any other key as it is.
func displayName(key string) string {
	name, _, _ := strings.Cut(key, keySeparator)
	return name
}

func isHidden(key string) bool {
	return strings.HasPrefix(key, "#") && strings.Contains(key, keySeparator)
}

// isMark reports whether a key is that of a brand, or of the mark for static #private methods. Neither is state.
func isMark(key string) bool {
	return isHidden(key) && (displayName(key) == rewrite.BrandMark || displayName(key) == rewrite.StaticMark)
}

// defineField defines a field as a class would.
func defineField(object *goja.Object, key string, value goja.Value) error {
	return object.DefineDataProperty(key, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.ToFlag(!isHidden(key)))
}

func (r *Runtime) slotKey(c hookCall) goja.Value {
	r.hasPrivates = true
	return r.VM.ToValue(c.Argument(0).String() + c.Argument(1).String())
}

func (r *Runtime) addField(c hookCall) goja.Value {
	object, key, value := c.Argument(0).ToObject(r.VM), c.Argument(1), c.Argument(2)
	r.fieldDefined(object, key)
	if symbol, ok := key.(*goja.Symbol); ok {
		must(object.DefineDataPropertySymbol(symbol, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
	} else {
		must(object.DefineDataProperty(key.String(), value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
	}
	return nil
}

// hasSlot is false for a proxy, which would pass its target's off as its own.
func (r *Runtime) hasSlot(value, key goja.Value) bool {
	object, ok := value.(*goja.Object)
	if !ok || object.ExportType() == proxyType {
		return false
	}
	if r.collections.hasOwn(goja.FunctionCall{This: object, Arguments: []goja.Value{key}}).ToBoolean() {
		return true
	}
	return r.hasLateField(object, key.String())
}

func (r *Runtime) addPrivate(c hookCall) goja.Value {
	object, key := c.Argument(0).ToObject(r.VM), c.Argument(1)
	r.fieldDefined(object, key)
	// A reload runs constructors on old objects.
	if r.reloading == nil && r.collections.hasOwn(goja.FunctionCall{This: object, Arguments: []goja.Value{key}}).ToBoolean() {
		panic(r.VM.NewTypeError("the private member %s cannot be added to an object twice", displayName(key.String())))
	}
	must(defineField(object, key.String(), c.Argument(2)))
	return nil
}

func (r *Runtime) brand(c hookCall) goja.Value {
	must(defineField(c.Argument(0).ToObject(r.VM), c.Argument(1).String(), c.Argument(0)))
	return nil
}

func (r *Runtime) checkPrivate(c hookCall) goja.Value {
	if r.hasSlot(c.Argument(0), c.Argument(1)) {
		return c.Argument(0)
	}
	if key := c.Argument(1).String(); !isMark(key) {
		panic(r.VM.NewTypeError("the private member %s cannot be used on an object whose class did not declare it", displayName(key)))
	}
	panic(r.VM.NewTypeError("a private method cannot be used on an object whose class did not declare it"))
}

// The rest stand in for esbuild's helpers, which take (object, slot, ...). Decorators and private setters come this way.

func (r *Runtime) hasPrivate(c hookCall) goja.Value {
	if !isAnObject(c.Argument(1)) {
		panic(r.VM.NewTypeError("`#name in value` needs an object"))
	}
	return r.VM.ToValue(r.hasSlot(c.Argument(1), c.Argument(0)))
}

func (r *Runtime) privateMethod(c hookCall) goja.Value {
	r.checkPrivate(c)
	return c.Argument(2)
}

func (r *Runtime) getPrivate(c hookCall) goja.Value {
	object := r.checkPrivate(c).(*goja.Object)
	if getter := c.Argument(2); !goja.IsUndefined(getter) {
		return invoke(getter, object)
	}
	return object.Get(r.fieldKey(c, "has no getter"))
}

func (r *Runtime) setPrivate(c hookCall) goja.Value {
	object, value := r.checkPrivate(c).(*goja.Object), c.Argument(2)
	if setter := c.Argument(3); !goja.IsUndefined(setter) {
		invoke(setter, object, value)
	} else {
		must(object.Set(r.fieldKey(c, "cannot be assigned to"), value))
	}
	return value
}

// fieldKey throws if the slot is not a field's, but the mark of a method or an accessor.
func (r *Runtime) fieldKey(c hookCall, fault string) string {
	key := c.Argument(1).String()
	if isMark(key) {
		panic(r.VM.NewTypeError("the private member %s", fault))
	}
	return key
}

var proxyType = reflect.TypeFor[goja.Proxy]()

// hidePrivates keeps hidden properties from the built-ins that would list or freeze them.
func (r *Runtime) hidePrivates() {
	withoutHidden := func(call goja.FunctionCall, original builtIn) goja.Value {
		keys := original(call)
		if !r.hasPrivates {
			return keys
		}
		var shown []any
		for _, key := range r.read(keys.(*goja.Object)).items {
			if !goja.IsString(key) || !isHidden(key.String()) {
				shown = append(shown, key)
			}
		}
		return r.VM.NewArray(shown...)
	}
	r.replaceBuiltIn("Object.getOwnPropertyNames", withoutHidden)
	r.replaceBuiltIn("Reflect.ownKeys", withoutHidden)
	r.replaceBuiltIn("Object.getOwnPropertyDescriptors", func(call goja.FunctionCall, original builtIn) goja.Value {
		descriptors := original(call).(*goja.Object)
		for _, key := range descriptors.Keys() {
			if isHidden(key) {
				must(descriptors.Delete(key))
			}
		}
		return descriptors
	})
	r.replaceBuiltIn("Object.freeze", func(call goja.FunctionCall, original builtIn) goja.Value {
		object, slots := r.withSlots(call.Argument(0))
		if !slots {
			return original(call)
		}
		r.collections.preventExtensions(call)
		for _, slot := range r.slotsOf(object) {
			if !isHidden(slot.name) {
				slot.configurable, slot.Writable = false, false
				must(slot.install(object))
			}
		}
		return object
	})
	for _, name := range []string{"Object.isFrozen", "Object.isSealed"} {
		r.replaceBuiltIn(name, func(call goja.FunctionCall, original builtIn) goja.Value {
			object, slots := r.withSlots(call.Argument(0))
			if !slots {
				return original(call)
			}
			return r.VM.ToValue(!r.extensible(object) && !slices.ContainsFunc(r.slotsOf(object), func(slot slot) bool {
				return !isHidden(slot.name) && (slot.configurable || slot.Writable && name == "Object.isFrozen")
			}))
		})
	}
}

// withSlots reports whether a value is an object with a #private member.
func (r *Runtime) withSlots(value goja.Value) (*goja.Object, bool) {
	object, ok := value.(*goja.Object)
	return object, ok && r.hasPrivates && object.ExportType() != proxyType && slices.ContainsFunc(object.GetOwnPropertyNames(), isHidden)
}

type builtIn = func(goja.FunctionCall) goja.Value

// replaceBuiltIn puts a function in the place of one such as "Object.freeze", with its name and length.
func (r *Runtime) replaceBuiltIn(path string, replacement func(call goja.FunctionCall, original builtIn) goja.Value) {
	names := strings.Split(path, ".")
	gojaprivate.MakeLazy(r.VM.GlobalObject()).WhenMade(names[0], func(global goja.Value) {
		holder := global.(*goja.Object)
		for _, name := range names[1 : len(names)-1] {
			holder = holder.Get(name).(*goja.Object)
		}
		old := holder.Get(names[len(names)-1]).(*goja.Object)
		original := direct(old)
		made := r.VM.ToValue(func(call goja.FunctionCall) goja.Value { return replacement(call, original) }).(*goja.Object)
		copyNameAndLength(old, made)
		must(holder.Set(names[len(names)-1], made))
	})
}

func copyNameAndLength(from, to *goja.Object) {
	for _, name := range []string{"name", "length"} {
		if value := from.Get(name); value != nil {
			must(to.DefineDataProperty(name, value, goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		}
	}
}
