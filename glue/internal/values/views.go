package values

import (
	"reflect"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/storage"
)

// This file shows Go structs to scripts: components and native behaviours. Each
// read or write of a property goes through to the struct.

// Component gives the view of an entity's component, or null if it has none.
func (c *Converter) Component(entity *engine.Entity, schema *storage.Schema) goja.Value {
	owner := c.Handles.Of(entity)
	if !entity.HasComponent(schema.Name) {
		return goja.Null()
	}
	if owner.Components[schema.Name] == nil {
		if owner.Components == nil {
			owner.Components = map[string]*goja.Object{}
		}
		prototype := c.Realm.ObjectPrototype
		switch schema.Name {
		case "body":
			prototype = c.Realm.Prototypes["Body"]
		case "camera":
			prototype = c.Realm.Prototypes["CameraComponent"]
		}
		owner.Components[schema.Name] = c.Realm.Wrap(&componentView{c, entity, schema}, prototype)
	}
	return owner.Components[schema.Name]
}

// ComponentOwner gives the entity whose component a value is a view of, or nil.
func (c *Converter) ComponentOwner(value goja.Value) *engine.Entity {
	if view, ok := c.Realm.Unwrap(value).(*componentView); ok {
		return view.entity
	}
	return nil
}

// GoneTest gives a test for whether the entity, component or native behaviour that a value is a part of has since been removed.
func (c *Converter) GoneTest(value goja.Value) func() bool {
	entity := c.Handles.EntityOf(value)
	switch part := c.Realm.Unwrap(value).(type) {
	case *componentView:
		return func() bool { return !part.entity.Valid() || !part.entity.HasComponent(part.schema.Name) }
	case *nativeView:
		return func() bool { return !part.instance.Valid() }
	case *handles.Transform:
		entity = part.Entity
	case *vectors.Vector:
		entity = part.Entity()
		if source, inStruct := part.Source().(*fieldSource); inStruct {
			return func() bool {
				_, err := source.read()
				return err != nil || !entity.Valid()
			}
		}
	}
	return func() bool { return entity != nil && !entity.Valid() }
}

// HoldsWholeNumbers reports whether a member of a component, a native behaviour or a script is a field of an integer type.
func (c *Converter) HoldsWholeNumbers(object *goja.Object, key string) bool {
	var schema *storage.Schema
	switch view := c.Realm.Unwrap(object).(type) {
	case *componentView:
		schema = view.schema
	case *nativeView:
		schema = view.instance.Type().Schema()
	default:
		script := c.Handles.Script(object)
		if script == nil || script.Instance.Type() == nil {
			return false
		}
		schema = script.Instance.Type().Schema()
	}
	if index := schema.Index(key); index >= 0 {
		switch schema.Fields[index].Type.Zero().(type) {
		case int64, uint64:
			return true
		}
	}
	return false
}

type componentView struct {
	c      *Converter
	entity *engine.Entity
	schema *storage.Schema
}

func (v *componentView) Get(key string) goja.Value {
	if key == objects.SelfKey {
		return v.c.Realm.Identify(v)
	}
	index := v.schema.Index(key)
	if index < 0 {
		return nil
	}
	return v.c.field(v.entity, v.schema, index,
		func() (storage.Value, error) { return v.entity.ComponentField(v.schema.Name, key) },
		func(value storage.Value) error { return v.store(key, value) })
}

func (v *componentView) store(key string, value any) error {
	// SetComponent would bring back a component that has been removed. Reading gives the right error.
	if !v.entity.HasComponent(v.schema.Name) {
		_, err := v.entity.ComponentField(v.schema.Name, key)
		return err
	}
	return v.entity.SetComponent(v.schema.Name, engine.Fields{key: value})
}

func (v *componentView) Set(key string, value goja.Value) bool {
	v.c.Gate.Permit(gate.Writes, "changing a component")
	v.c.assigned(v.schema, key)
	v.c.Realm.ThrowIf(v.store(key, v.c.Source(value)))
	return true
}

func (v *componentView) Has(key string) bool { return v.schema.Index(key) >= 0 }
func (v *componentView) Delete(string) bool  { return false }
func (v *componentView) Keys() []string      { return v.schema.FieldNames() }

// Instance gives a script's object or a native behaviour's view, or nil if the instance has no running code.
func (c *Converter) Instance(instance *engine.Instance) goja.Value {
	if !handles.HasCode(instance) {
		return nil
	}
	if script := c.Host.ScriptOf(instance.Behavior()); script != nil {
		return script.Object
	}
	owner := c.Handles.Of(instance.Entity())
	if owner.Natives[instance] == nil {
		if owner.Natives == nil {
			owner.Natives = map[*engine.Instance]*goja.Object{}
		}
		prototype := c.Realm.ObjectPrototype
		if class := c.HostClasses[reflect.TypeOf(instance.Native())]; class != nil {
			prototype = c.Realm.Prototypes[class.Name]
		}
		owner.Natives[instance] = c.Realm.Wrap(&nativeView{c, instance}, prototype)
	}
	return owner.Natives[instance]
}

// nativeView is a Go behaviour as scripts see it: its fields, enabled and entity, and the methods of its class if it is one.
type nativeView struct {
	c        *Converter
	instance *engine.Instance
}

// Instance implements handles.Native.
func (v *nativeView) Instance() *engine.Instance { return v.instance }

func (v *nativeView) Get(key string) goja.Value {
	switch key {
	case objects.SelfKey:
		return v.c.Realm.Identify(v)
	case "entity":
		return v.c.Handles.Entity(v.instance.Entity())
	case "enabled":
		return v.c.Realm.VM.ToValue(v.instance.Enabled())
	}
	schema := v.instance.Type().Schema()
	index := schema.Index(key)
	if index < 0 {
		return nil
	}
	return v.c.field(v.instance.Entity(), schema, index,
		func() (storage.Value, error) { return v.instance.Field(key) },
		func(value storage.Value) error { return v.instance.SetField(key, value) })
}

func (v *nativeView) Set(key string, value goja.Value) bool {
	v.c.Gate.Permit(gate.Writes, "changing a behaviour")
	if flag, ok := objects.AsBool(value); key == "enabled" && ok {
		v.c.Realm.ThrowIf(v.instance.SetEnabled(flag))
	} else {
		v.c.assigned(v.instance.Type().Schema(), key)
		v.c.Realm.ThrowIf(v.instance.SetField(key, v.c.Source(value)))
	}
	return true
}

func (v *nativeView) Has(key string) bool { return v.instance.Type().Schema().Index(key) >= 0 }
func (v *nativeView) Delete(string) bool  { return false }
func (v *nativeView) Keys() []string      { return v.instance.Type().Schema().FieldNames() }

// field gives a struct's field to a script: a vector as a view, and anything else as a copy.
func (c *Converter) field(entity *engine.Entity, schema *storage.Schema, index int, read func() (storage.Value, error), write func(storage.Value) error) goja.Value {
	c.Gate.Permit(gate.Reads, "a component")
	t := schema.Fields[index].Type
	if kind, isVector := vectors.KindOf(t.Kind); isVector {
		return c.Vectors.NewView(kind, &fieldSource{c, entity, kind, read, write})
	}
	value, err := read()
	c.Realm.ThrowIf(err)
	converted, err := c.ToScript(t, value, nil)
	c.Realm.ThrowIf(err)
	c.watchCopy(schema, index, converted)
	return converted
}

// fieldSource is a vector inside a component or a native behaviour.
type fieldSource struct {
	c      *Converter
	entity *engine.Entity
	kind   vectors.Kind
	read   func() (storage.Value, error)
	write  func(storage.Value) error
}

func (s *fieldSource) Entity() *engine.Entity { return s.entity }

func (s *fieldSource) Load() vectors.Parts {
	value, err := s.read()
	s.c.Realm.ThrowIf(err)
	return vectors.FromStored(value)
}

func (s *fieldSource) Store(value vectors.Parts) {
	s.c.Gate.Permit(gate.Writes, "changing a component")
	s.c.Realm.ThrowIf(s.write(value.Stored(s.kind)))
}
