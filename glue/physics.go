package glue

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
)

func physicsCalls() *category {
	p := &category{Name: "Physics", Exported: "Physics", Form: calls.NamespaceForm, Doc: "Queries and character movement. They see every change made so far, and leave triggers out unless asked."}
	p.Method("raycast(origin: Vec3, direction: Vec3, maxDistance: number, filter?: Filter): Hit | null", gate.Reads, "Gives the nearest hit along a ray.",
		func(c call, origin, direction, maxDistance, filter arg) goja.Value {
			hit, err := c.World.Physics().Raycast(c.Vec3(origin), c.Vec3(direction), c.Number(maxDistance), readFilter(c, filter))
			c.Check(err)
			return hitValue(c, hit)
		})
	p.Method("raycastAll(origin: Vec3, direction: Vec3, maxDistance: number, filter?: Filter): Hit[]", gate.Reads, "Gives a hit for each entity along a ray, nearest first.",
		func(c call, origin, direction, maxDistance, filter arg) goja.Value {
			hits, err := c.World.Physics().RaycastAll(c.Vec3(origin), c.Vec3(direction), c.Number(maxDistance), readFilter(c, filter))
			c.Check(err)
			return objects.ArrayOf(c.Objects, hits, func(hit engine.Hit) goja.Value { return hitValue(c, &hit) })
		})
	p.Method("overlapSphere(center: Vec3, radius: number, filter?: Filter): Entity[]", gate.Reads, "Gives the entities that a sphere touches.", func(c call, center, radius, filter arg) goja.Value {
		entities, err := c.World.Physics().OverlapSphere(c.Vec3(center), c.Number(radius), readFilter(c, filter))
		c.Check(err)
		return objects.ArrayOf(c.Objects, entities, c.Handles.Entity)
	})
	p.Method("sweepSphere(origin: Vec3, radius: number, direction: Vec3, maxDistance: number, filter?: Filter): Hit | null", gate.Reads, "Moves a sphere until it touches something.",
		func(c call, origin, radius, direction, maxDistance, filter arg) goja.Value {
			hit, err := c.World.Physics().Sweep(c.Vec3(origin), c.Number(radius), 0, c.Vec3(direction), c.Number(maxDistance), readFilter(c, filter))
			c.Check(err)
			return hitValue(c, hit)
		})
	p.Method("sweepCapsule(origin: Vec3, radius: number, halfHeight: number, direction: Vec3, maxDistance: number, filter?: Filter): Hit | null", gate.Reads,
		"Moves an upright capsule until it touches something.",
		func(c call, origin, radius, halfHeight, direction, maxDistance, filter arg) goja.Value {
			hit, err := c.World.Physics().Sweep(c.Vec3(origin), c.Number(radius), c.Number(halfHeight), c.Vec3(direction), c.Number(maxDistance), readFilter(c, filter))
			c.Check(err)
			return hitValue(c, hit)
		})
	p.Method("closestPoint(point: Vec3, maxDistance: number, filter?: Filter): Hit | null", gate.Reads, "Gives the nearest point on any collider.",
		func(c call, point, maxDistance, filter arg) goja.Value {
			hit, err := c.World.Physics().ClosestPoint(c.Vec3(point), c.Number(maxDistance), readFilter(c, filter))
			c.Check(err)
			return hitValue(c, hit)
		})
	p.Method("moveCharacter(entity: Entity, delta: Vec3): { moved: boolean; grounded: boolean }", gate.Writes,
		"Moves a kinematic body as far as it fits, sliding and climbing steps. For any other entity, `moved` is false.", func(c call, entity, delta arg) goja.Value {
			moved, grounded, err := c.World.Physics().MoveCharacter(c.Entity(entity), c.Vec3(delta))
			c.Check(err)
			return c.Objects.NewRecord("moved", moved, "grounded", grounded)
		})
	p.Property("gravity: Vec3", "The acceleration of falling bodies, as a live view.",
		func(c call) goja.Value { return c.Vectors.NewView(vectors.Vec3, gravitySource{c.Runtime}) },
		func(c call, value arg) { c.Check(c.World.Physics().SetGravity(c.Vec3(value))) })
	return p
}

func readFilter(c call, options arg) (filter engine.Filter) {
	chosen := c.Options(options, "exclude", "triggers", "layers")
	if exclude := chosen.Get("exclude"); exclude.Given() {
		for _, item := range c.List(exclude) {
			// Not c.Entity, which refuses a destroyed one. That is out of every query already.
			entity := c.Handles.EntityOf(item.Value)
			if entity == nil && item.Given() {
				c.Wrong(item, "an Entity")
			}
			filter.Exclude = append(filter.Exclude, entity)
		}
	}
	filter.Triggers = c.OptionalFlag(chosen.Get("triggers"))
	if layers := chosen.Get("layers"); layers.Given() {
		filter.Layers = c.Texts(layers)
	}
	return filter
}

// hitValue gives null for no hit.
func hitValue(c call, hit *engine.Hit) goja.Value {
	if hit == nil {
		return goja.Null()
	}
	return c.Objects.NewRecord("entity", c.Handles.Entity(hit.Entity),
		"point", c.Vectors.NewVec3(hit.Point), "normal", c.Vectors.NewVec3(hit.Normal), "distance", hit.Distance)
}

type gravitySource struct{ *calls.Runtime }

func (g gravitySource) Load() vectors.Parts { return vectors.FromVec3(g.World.Physics().Gravity()) }

func (g gravitySource) Store(value vectors.Parts) {
	g.Gate.Permit(gate.Writes, "changing Physics.gravity")
	g.Objects.ThrowIf(g.World.Physics().SetGravity(value.Vec3()))
}

func (gravitySource) Entity() *engine.Entity { return nil }
