package glue

import (
	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/gate"
)

func bodyCalls() *category {
	b := &category{Name: "RigidBodyComponent", Exported: "Body", Doc: "How physics moves an entity. The forces work on a dynamic body."}
	owner := func(c call) *engine.Entity {
		entity := c.Values.ComponentOwner(c.This)
		if entity == nil {
			c.WrongThis("a Body")
		}
		return entity
	}
	var none mgl64.Vec3
	b.Method("applyImpulse(impulse: Vec3): void", gate.Writes, "Changes its momentum at once.",
		func(c call, impulse arg) goja.Value {
			return c.Done(c.World.Physics().ApplyImpulse(owner(c), c.Vec3(impulse), none))
		})
	b.Method("applyForce(force: Vec3): void", gate.Writes, "Pushes it for the next physics step.",
		func(c call, force arg) goja.Value {
			return c.Done(c.World.Physics().ApplyForce(owner(c), c.Vec3(force), none))
		})
	b.Method("applyAngularImpulse(impulse: Vec3): void", gate.Writes, "Changes its spin at once. Needs a back end with spin.",
		func(c call, impulse arg) goja.Value {
			return c.Done(c.World.Physics().ApplyImpulse(owner(c), none, c.Vec3(impulse)))
		})
	b.Method("applyTorque(torque: Vec3): void", gate.Writes, "Twists it for the next physics step. Needs a back end with spin.",
		func(c call, torque arg) goja.Value {
			return c.Done(c.World.Physics().ApplyForce(owner(c), none, c.Vec3(torque)))
		})
	return b
}
