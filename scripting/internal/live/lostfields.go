package live

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// This file is for the fields that a helper class has lost. Play's objects keep them, unless the value has moved or is in the way.

func helperHome(known *class, object *goja.Object, key string, value goja.Value) *home {
	return &home{holder: object, key: key, name: key, path: known.newest().Name + "." + displayName(key), value: value, owner: object, bound: true}
}

func (t *reload) listLostFields(known *class) {
	old, inherited := t.previous[known.identity]
	if !inherited {
		return
	}
	for _, field := range fieldsOf(old.entry.(*resolve.Class)) {
		if slices.ContainsFunc(t.ancestry(known.constructor), func(each *class) bool { return fieldOf(each.newest(), field.Name) != nil }) {
			continue
		}
		key, listed := known.keyOf(field.Name), map[*goja.Object]*home{}
		for _, h := range t.deletedHomes { // the merge has met those that are part of a default
			if h.key == key {
				listed[h.holder] = h
			}
		}
		for _, object := range t.instancesOf(known) {
			property, _ := t.b.Objects.Property(object, key)
			if property.Value == nil {
				continue
			}
			h := listed[object]
			if h == nil {
				h = helperHome(known, object, key, property.Value)
				h.vacate = func() { t.removeKey(object, key) }
				t.deleteHome(h)
			}
			if t.inherits(object, key) && !known.late[key] {
				h.leave = func() { t.uncover(known, h) }
			}
		}
	}
}

// inherits reports whether an object's class has a getter or a method of some name.
func (t *reload) inherits(object *goja.Object, key string) bool {
	constructor, _ := t.constructorOf(object).(*goja.Object)
	return slices.ContainsFunc(t.ancestry(constructor), func(each *class) bool {
		_, has := each.written[each.prototype][slotKey{name: key}]
		return has
	})
}

// uncover takes away a field that would hide the getter or the method that has replaced it. An undo brings its value back.
func (t *reload) uncover(known *class, h *home) {
	if !t.removeKey(h.holder, h.key) {
		t.note("%s: a frozen %s hides the new %s with a field of the same name", known.identity.place(), known.newest().Name, displayName(h.key))
		return
	}
	if t.typeName(h.value) == "a function" {
		return
	}
	if t.shelves[h.key] == nil {
		t.shelves[h.key] = goja.NewSymbol(h.key)
	}
	t.onFailure(func() { must(h.holder.DeleteSymbol(t.shelves[h.key])) })
	must(h.holder.DefineDataPropertySymbol(t.shelves[h.key], h.value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	t.noteSetAside(known.newest().Name+"."+displayName(h.key), "a getter or a method has replaced")
}

// takeShelved gives the value that uncover has kept, or nil.
func (t *reload) takeShelved(object *goja.Object, key string) goja.Value {
	shelf := t.shelves[key]
	if shelf == nil {
		return nil
	}
	value := object.GetSymbol(shelf)
	if value != nil && object.DeleteSymbol(shelf) == nil {
		t.onFailure(func() {
			must(object.DefineDataPropertySymbol(shelf, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		})
	}
	return value
}
