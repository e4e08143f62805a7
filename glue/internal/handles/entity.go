package handles

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/objects"
)

// Entity is the Go value behind an entity's object.
type Entity struct {
	objects.NoOwnProperties
	Entity *engine.Entity
	// Components and Natives keep the objects that scripts have been given for
	// its components and native behaviours. Each is nil until the first.
	Components map[string]*goja.Object
	Natives    map[*engine.Instance]*goja.Object

	table     *Table
	object    *goja.Object
	transform *goja.Object
}

// Get implements goja.DynamicObject.
func (e *Entity) Get(key string) goja.Value {
	if key == objects.SelfKey {
		return e.table.realm.Identify(e)
	}
	return nil
}

// Owns implements core.Fixed.
func (e *Entity) Owns(string) bool { return false }

// Set implements goja.DynamicObject.
func (e *Entity) Set(key string, _ goja.Value) bool {
	e.table.throwNoProperty("Entity", key)
	return false
}

// Label implements printing.Labelled.
func (e *Entity) Label() string {
	if !e.Entity.Valid() {
		return "Entity(" + e.Entity.Name() + ", destroyed)"
	}
	return "Entity(" + e.Entity.Name() + ")"
}

// Transform gives the object of its transform.
func (e *Entity) Transform() *goja.Object {
	if e.transform == nil {
		realm := e.table.realm
		made := &Transform{table: e.table, Entity: e.Entity}
		e.transform = made.wrapper.Wrap(realm.VM, made, realm.Prototypes["Transform"])
	}
	return e.transform
}

// Of gives an entity's handle, and makes it the first time.
func (t *Table) Of(entity *engine.Entity) *Entity {
	// After a full reload, the entity still holds the old runtime's handle.
	if known, ok := entity.Binding.(*Entity); ok && known.table == t {
		return known
	}
	made := &Entity{table: t, Entity: entity}
	made.object = t.realm.Wrap(made, t.realm.Prototypes["Entity"])
	entity.Binding = made
	return made
}

// Entity gives an entity's object, or null.
func (t *Table) Entity(entity *engine.Entity) goja.Value {
	if entity == nil {
		return goja.Null()
	}
	return t.Of(entity).object
}

// Native is implemented by the Go value behind a native behaviour's object.
type Native interface{ Instance() *engine.Instance }

// EntityOf gives the entity that a value is, or that it is a script or a native behaviour on. Otherwise it gives nil.
func (t *Table) EntityOf(value goja.Value) *engine.Entity {
	object, isObject := value.(*goja.Object)
	if !isObject {
		return nil
	}
	if script := t.scripts[object]; script != nil {
		return script.Instance.Entity()
	}
	switch found := t.realm.Unwrap(object).(type) {
	case *Entity:
		return found.Entity
	case Native:
		return found.Instance().Entity()
	}
	if t.ExtendsScript(object) { // a script that is gone still has this property
		if own, _ := t.realm.Property(object, "entity"); own.Value != nil {
			return t.EntityOf(own.Value)
		}
	}
	return nil
}
