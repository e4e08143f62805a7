package live

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
)

// This file covers the helper objects that no search can find, such as one that only a promise
// holds. An accessor on the prototype gives them an added or renamed field when it is first used.

// addLate takes a function that gives the field's value, or nil.
func (t *reload) addLate(known *class, key string, valueFor func(*goja.Object) goja.Value) {
	r := t.Runtime
	get := func(call goja.FunctionCall) goja.Value {
		object, ok := call.This.(*goja.Object)
		if !ok || r.lasting[object] { // a prototype
			return nil
		}
		value := valueFor(object)
		if value != nil {
			_ = defineField(object, key, value) // a frozen object gets a new one each time
		}
		return value
	}
	assign := func(call goja.FunctionCall) goja.Value {
		must(defineField(call.This.ToObject(r.VM), key, call.Argument(0)))
		return nil
	}
	// `this.hp = 3` in a constructor may be meant for a setter, which must not be hidden.
	isLate := slices.ContainsFunc(t.ancestry(known.constructor), func(each *class) bool { return each.late[key] })
	for prototype := known.prototype; prototype != nil && !isLate; prototype = prototype.Prototype() {
		if _, taken := t.b.Objects.Property(prototype, key); taken {
			return
		}
	}
	t.preserve(known.prototype)
	if known.prototype.DefineAccessorProperty(key, r.VM.ToValue(get), r.VM.ToValue(assign), goja.FLAG_TRUE, goja.FLAG_FALSE) == nil { // it may be frozen
		put(t, known.late, key, true)
		t.guard.accept(known.prototype)
	}
}

// dropLate takes away the accessors of fields that a class no longer has.
func (t *reload) dropLate(known *class) {
	for _, key := range slices.Sorted(maps.Keys(known.late)) {
		_, isMethod := known.written[known.prototype][slotKey{name: key}]
		declared := isMark(key) || slices.ContainsFunc(t.ancestry(known.constructor), func(each *class) bool { return fieldOf(each.newest(), displayName(key)) != nil })
		if declared && !isMethod {
			continue
		}
		put(t, known.late, key, false)
		if !isMethod {
			t.preserve(known.prototype)
			_ = known.prototype.Delete(key) // one that has been frozen since keeps it, which does no harm
			t.guard.accept(known.prototype)
		}
	}
}

// giveBrand lets the objects of a class use the #private members that it, or a new base, has gained.
func (t *reload) giveBrand(known, owner *class, objects []*goja.Object) {
	if owner.newest().Brand == nil {
		return
	}
	key := rewrite.BrandMark + owner.suffix
	for _, object := range objects {
		if _, branded := t.b.Objects.Property(object, key); !branded {
			t.preserve(object)
			_ = defineField(object, key, object) // a frozen object has the late one
			t.guard.accept(object)
		}
	}
	t.addLate(known, key, func(object *goja.Object) goja.Value { return object })
}

func (r *Runtime) hasLateField(object *goja.Object, key string) bool {
	constructor, _ := r.constructorOf(object).(*goja.Object)
	return !r.lasting[object] && slices.ContainsFunc(r.ancestry(constructor), func(known *class) bool { return known.late[key] })
}
