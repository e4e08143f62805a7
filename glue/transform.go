package glue

import (
	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage/diag"
)

// transformPart is one of the six live vectors of a transform.
type transformPart struct {
	method, name, doc string
	kind              vectorKind
	load              func(*engine.Entity) components
	store             func(*engine.Entity, components) error
}

func vectorPart(method, name, doc string, get func(*engine.Entity) mgl64.Vec3, set func(*engine.Entity, mgl64.Vec3) error) transformPart {
	return transformPart{method, name, doc, vec3,
		func(e *engine.Entity) components { return fromVec3(get(e)) },
		func(e *engine.Entity, v components) error { return set(e, v.vec3()) }}
}

func rotationPart(method, name, doc string, get func(*engine.Entity) mgl64.Quat, set func(*engine.Entity, mgl64.Quat) error) transformPart {
	return transformPart{method, name, doc, quat,
		func(e *engine.Entity) components { return fromQuat(get(e)) },
		func(e *engine.Entity, v components) error { return set(e, v.quat()) }}
}

var transformParts = [...]transformPart{
	vectorPart("Translation", "position", "The position relative to the parent.", (*engine.Entity).Position, (*engine.Entity).SetPosition),
	rotationPart("Rotation", "rotation", "The rotation relative to the parent.", (*engine.Entity).Rotation, (*engine.Entity).SetRotation),
	vectorPart("Scale", "scale", "The scale relative to the parent.", (*engine.Entity).Scale, (*engine.Entity).SetScale),
	vectorPart("WorldTranslation", "worldPosition", "The position in the world.", (*engine.Entity).WorldPosition, (*engine.Entity).SetWorldPosition),
	rotationPart("WorldRotation", "worldRotation", "The rotation in the world.", (*engine.Entity).WorldRotation, (*engine.Entity).SetWorldRotation),
	vectorPart("WorldScale", "worldScale", "The scale in the world.", (*engine.Entity).WorldScale, (*engine.Entity).SetWorldScale),
}

type transformView struct {
	b      *Bindings
	entity *engine.Entity
	part   *transformPart
}

func (v *transformView) load() components {
	v.b.permit(Reads, "a transform")
	v.b.throwIf(v.entity.Err())
	return v.part.load(v.entity)
}

func (v *transformView) store(value components) {
	v.b.permit(Writes, "changing a transform")
	v.b.throwIf(v.part.store(v.entity, value))
}

type transformObject struct {
	opaque
	b      *Bindings
	entity *engine.Entity
	views  [len(transformParts)]*goja.Object
}

func (t *transformObject) Get(key string) goja.Value {
	switch key {
	case selfKey:
		t.b.found = t
		return goja.Undefined()
	case "position": // the hottest property of all skips its getter
		return t.view(0)
	}
	return nil
}

func (t *transformObject) Set(key string, _ goja.Value) bool {
	t.b.noSuchProperty("Transform", key)
	return false
}

func (b *Bindings) noSuchProperty(class, key string) {
	b.throwType("%s has no property %q%s", class, key, diag.Hint(key, b.prototypes[class].GetOwnPropertyNames()))
}

func (t *transformObject) view(index int) *goja.Object {
	t.b.throwIf(t.entity.Err())
	if t.views[index] == nil {
		part := &transformParts[index]
		t.views[index] = t.b.newView(part.kind, &transformView{t.b, t.entity, part})
	}
	return t.views[index]
}

func (c call) transform() *transformObject {
	t, ok := c.unwrap(c.This).(*transformObject)
	if !ok {
		c.wrong(-1, "a Transform")
	}
	c.check(t.entity.Err())
	return t
}

func transformCalls() *category {
	t := &category{name: "TransformComponent", exported: "Transform",
		doc: "Where an entity is. Its vectors are live views: `position.x += 1` moves the entity, and `clone()` gives a plain value."}
	for i := range transformParts {
		part := &transformParts[i]
		t.propertyAs(part.method, part.name+": "+vectorNames[part.kind], Reads, part.doc,
			func(c call) goja.Value { return c.transform().view(i) },
			func(c call) goja.Value { return c.done(part.store(c.transform().entity, c.vector(0, part.kind))) })
	}
	direction := func(name string, axis mgl64.Vec3) {
		t.property(name+": Vec3", "The entity's own "+name+" direction, in the world.",
			func(c call) goja.Value { return c.newVec3(c.transform().entity.WorldRotation().Rotate(axis)) }, nil)
	}
	direction("forward", mgl64.Vec3{0, 0, -1})
	direction("right", mgl64.Vec3{1, 0, 0})
	direction("up", mgl64.Vec3{0, 1, 0})
	t.method("translate(x: number | Vec3, y?: number, z?: number): void", Writes, "Adds three numbers, or a vector, to the position.", func(c call) goja.Value {
		e := c.transform().entity
		if _, isObject := c.Argument(0).(*goja.Object); isObject && len(c.Arguments) == 1 {
			return c.done(e.SetPosition(e.Position().Add(c.vec3(0))))
		}
		return c.done(e.SetPosition(e.Position().Add(mgl64.Vec3{c.number(0), c.number(1), c.number(2)})))
	})
	t.method("rotate(by: number | Vec3 | Quat, yawOrAngle?: number, roll?: number): void", Writes,
		"Turns about the entity's own axes: by pitch, yaw and roll, by an axis and an angle, or by a Quat. Angles are in radians.", func(c call) goja.Value {
			var turn mgl64.Quat
			switch _, isObject := c.Argument(0).(*goja.Object); {
			case !isObject:
				turn = eulerRotation(c.finite(0), c.finite(1), c.finite(2))
			case len(c.Arguments) > 1:
				turn = c.axisAngle(0)
			default:
				turn = c.vector(0, quat).quat()
			}
			e := c.transform().entity
			return c.done(e.SetRotation(e.Rotation().Mul(turn)))
		})
	t.method("lookAt(target: Vec3 | Entity): void", Writes, "Turns forward towards a point in the world, or an entity.", func(c call) goja.Value {
		if c.entityOf(c.Argument(0)) != nil {
			return c.done(c.transform().entity.LookAt(c.entity(0).WorldPosition()))
		}
		return c.done(c.transform().entity.LookAt(c.vec3(0)))
	})
	return t
}
