package glue

import (
	"fmt"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// componentObject is a live view of one component, built from its schema.
type componentObject struct {
	b      *Bindings
	entity *engine.Entity
	schema *storage.Schema
}

func (o *componentObject) Get(key string) goja.Value {
	if key == selfKey {
		o.b.found = o
		return goja.Undefined()
	}
	index := o.schema.Index(key)
	if index < 0 {
		return nil
	}
	return o.b.liveField(o.schema.Fields[index].Type,
		func() (storage.Value, error) { return o.entity.ComponentField(o.schema.Name, key) },
		func(value storage.Value) error { return o.store(key, value) })
}

func (o *componentObject) store(key string, value any) error {
	if !o.entity.HasComponent(o.schema.Name) {
		_, err := o.entity.ComponentField(o.schema.Name, key)
		return err
	}
	return o.entity.SetComponent(o.schema.Name, engine.Fields{key: value})
}

func (o *componentObject) Set(key string, value goja.Value) bool {
	o.b.permit(Writes, "changing a component")
	o.b.throwIf(o.store(key, engine.FieldSource(func(t storage.Type) (storage.Value, error) { return o.b.FromScript(t, value) })))
	return true
}

func (o *componentObject) Has(key string) bool { return o.schema.Index(key) >= 0 }
func (o *componentObject) Delete(string) bool  { return false }
func (o *componentObject) Keys() []string      { return o.schema.FieldNames() }

// fieldView is a live vector inside a component or a native behaviour.
type fieldView struct {
	b     *Bindings
	kind  vectorKind
	read  func() (storage.Value, error)
	write func(storage.Value) error
}

func (v *fieldView) load() components {
	value, err := v.read()
	v.b.throwIf(err)
	return vectorComponents(value)
}

func (v *fieldView) store(value components) {
	v.b.permit(Writes, "changing a component")
	v.b.throwIf(v.write(vectorValue(v.kind, value)))
}

// liveField gives a Go-side value to a script: a vector as a live view, and anything else as a copy.
func (b *Bindings) liveField(t storage.Type, read func() (storage.Value, error), write func(storage.Value) error) goja.Value {
	b.permit(Reads, "a component")
	if kind, isVector := vectorKindOf(t.Kind); isVector {
		return b.newView(kind, &fieldView{b, kind, read, write})
	}
	value, err := read()
	b.throwIf(err)
	converted, err := b.ToScript(t, value, nil)
	b.throwIf(err)
	return converted
}

func (c call) componentSchema(name string) *storage.Schema {
	var names []string
	for _, schema := range c.components {
		if schema.Name == name {
			return schema
		}
		names = append(names, schema.Name)
	}
	c.fail(fmt.Errorf("no component is called %q%s", name, diag.Hint(name, names)))
	return nil
}

func (c call) component(name string) goja.Value {
	owner, schema := c.entityObject(c.selfEntity()), c.componentSchema(name)
	if !owner.entity.HasComponent(name) {
		return goja.Null()
	}
	if owner.components[name] == nil {
		if owner.components == nil {
			owner.components = map[string]*goja.Object{}
		}
		prototype := c.objectPrototype
		if name == "body" {
			prototype = c.prototypes["Body"]
		}
		owner.components[name] = c.wrap(&componentObject{c.Bindings, owner.entity, schema}, prototype)
	}
	return owner.components[name]
}

// installComponents gives Entity a property for each component, a host's own too.
func (b *Bindings) installComponents() {
	b.components = b.world.Options().Registry.Components()
	for _, schema := range b.components {
		if _, taken := b.Property(b.prototypes["Entity"], schema.Name); !taken {
			get := b.function(&definition{label: "Entity." + schema.Name, access: Reads, run: func(c call) goja.Value { return c.component(schema.Name) }})
			must(b.prototypes["Entity"].DefineAccessorProperty(schema.Name, get, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
		}
	}
}

func componentCalls(e *category) {
	e.method("getComponent<K extends keyof Components>(name: K): Components[K] | null", Reads,
		"Gives a live view of a component. `entity.mesh` is short for `entity.getComponent(\"mesh\")`.",
		func(c call) goja.Value { return c.component(c.text(0)) })
	e.method("addComponent<K extends keyof Components>(name: K, values?: Partial<Components[K]>): Components[K]", Writes,
		"Adds a component, or changes the one that is there.", func(c call) goja.Value {
			c.check(c.selfEntity().SetComponent(c.text(0), c.fields(1)))
			return c.component(c.text(0))
		})
	e.method("removeComponent(name: keyof Components): void", Writes, "Takes a component off, if it is there.",
		func(c call) goja.Value {
			return c.done(c.selfEntity().RemoveComponent(c.componentSchema(c.text(0)).Name))
		})
}

func bodyCalls() *category {
	b := &category{name: "RigidBodyComponent", exported: "Body", doc: "How physics moves an entity. The forces work on a dynamic body."}
	push := func(signature, doc string, angular bool, apply func(engine.Physics, *engine.Entity, mgl64.Vec3, mgl64.Vec3) error) {
		b.method(signature, Writes, doc, func(c call) goja.Value {
			body, ok := c.unwrap(c.This).(*componentObject)
			if !ok {
				c.wrong(-1, "a Body")
			}
			if angular {
				return c.done(apply(c.world.Physics(), body.entity, mgl64.Vec3{}, c.vec3(0)))
			}
			return c.done(apply(c.world.Physics(), body.entity, c.vec3(0), mgl64.Vec3{}))
		})
	}
	push("applyImpulse(impulse: Vec3): void", "Changes its momentum at once.", false, engine.Physics.ApplyImpulse)
	push("applyForce(force: Vec3): void", "Pushes it for the next physics step.", false, engine.Physics.ApplyForce)
	push("applyAngularImpulse(impulse: Vec3): void", "Changes its spin at once. Needs a back end with spin.", true, engine.Physics.ApplyImpulse)
	push("applyTorque(torque: Vec3): void", "Twists it for the next physics step. Needs a back end with spin.", true, engine.Physics.ApplyForce)
	return b
}
