package glue

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
)

func (c call) filter(i int) (filter engine.Filter) {
	options := c.options(i, "exclude", "triggers", "layers")
	if options.has(0) {
		list := options.list(0)
		for i, value := range list.Arguments {
			// A destroyed entity is out of every query already.
			if filter.Exclude = append(filter.Exclude, c.entityOf(value)); filter.Exclude[i] == nil && !isAbsent(value) {
				list.wrong(i, "an Entity")
			}
		}
	}
	filter.Triggers = options.has(1) && options.flag(1)
	if options.has(2) {
		filter.Layers = options.texts(2)
	}
	return filter
}

func (c call) hitValue(hit engine.Hit) goja.Value {
	return c.record("entity", c.Entity(hit.Entity), "point", c.newVec3(hit.Point), "normal", c.newVec3(hit.Normal), "distance", hit.Distance)
}

func (c call) hit(hit *engine.Hit, err error) goja.Value {
	if c.check(err); hit == nil {
		return goja.Null()
	}
	return c.hitValue(*hit)
}

// Contact gives a collision's contact as scripts see it.
func (b *Bindings) Contact(contact engine.Contact) goja.Value {
	return b.record("point", b.newVec3(contact.Point), "normal", b.newVec3(contact.Normal))
}

func physicsCalls() *category {
	p := &category{name: "Physics", exported: "Physics", form: namespaceForm, doc: "Queries and character movement. They see every change made so far, and leave triggers out unless asked."}
	p.method("raycast(origin: Vec3, direction: Vec3, maxDistance: number, filter?: Filter): Hit | null", Reads, "Gives the nearest hit along a ray.",
		func(c call) goja.Value {
			return c.hit(c.world.Physics().Raycast(c.vec3(0), c.vec3(1), c.number(2), c.filter(3)))
		})
	p.method("raycastAll(origin: Vec3, direction: Vec3, maxDistance: number, filter?: Filter): Hit[]", Reads, "Gives a hit for each entity along a ray, nearest first.",
		func(c call) goja.Value {
			hits, err := c.world.Physics().RaycastAll(c.vec3(0), c.vec3(1), c.number(2), c.filter(3))
			c.check(err)
			return arrayOf(c.Bindings, hits, c.hitValue)
		})
	p.method("overlapSphere(center: Vec3, radius: number, filter?: Filter): Entity[]", Reads, "Gives the entities that a sphere touches.", func(c call) goja.Value {
		entities, err := c.world.Physics().OverlapSphere(c.vec3(0), c.number(1), c.filter(2))
		c.check(err)
		return arrayOf(c.Bindings, entities, c.Entity)
	})
	p.method("sweepSphere(origin: Vec3, radius: number, direction: Vec3, maxDistance: number, filter?: Filter): Hit | null", Reads, "Moves a sphere until it touches something.",
		func(c call) goja.Value {
			return c.hit(c.world.Physics().Sweep(c.vec3(0), c.number(1), 0, c.vec3(2), c.number(3), c.filter(4)))
		})
	p.method("sweepCapsule(origin: Vec3, radius: number, halfHeight: number, direction: Vec3, maxDistance: number, filter?: Filter): Hit | null", Reads,
		"Moves an upright capsule until it touches something.",
		func(c call) goja.Value {
			return c.hit(c.world.Physics().Sweep(c.vec3(0), c.number(1), c.number(2), c.vec3(3), c.number(4), c.filter(5)))
		})
	p.method("closestPoint(point: Vec3, maxDistance: number, filter?: Filter): Hit | null", Reads, "Gives the nearest point on any collider.",
		func(c call) goja.Value {
			return c.hit(c.world.Physics().ClosestPoint(c.vec3(0), c.number(1), c.filter(2)))
		})
	p.method("moveCharacter(entity: Entity, delta: Vec3): { moved: boolean; grounded: boolean }", Writes,
		"Moves a kinematic body as far as it fits, sliding and climbing steps. For any other entity, `moved` is false.", func(c call) goja.Value {
			moved, grounded, err := c.world.Physics().MoveCharacter(c.entity(0), c.vec3(1))
			c.check(err)
			return c.record("moved", moved, "grounded", grounded)
		})
	p.property("gravity: Vec3", "The acceleration of falling bodies, as a live view.",
		func(c call) goja.Value { return c.newView(vec3, gravityView{c.Bindings}) },
		func(c call) goja.Value { return c.done(c.world.Physics().SetGravity(c.vec3(0))) })
	return p
}

type gravityView struct{ b *Bindings }

func (g gravityView) load() components { return fromVec3(g.b.world.Physics().Gravity()) }

func (g gravityView) store(value components) {
	g.b.permit(Writes, "changing Physics.gravity")
	g.b.throwIf(g.b.world.Physics().SetGravity(value.vec3()))
}
