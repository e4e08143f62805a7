package glue

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/vectors"
)

func cameraCalls() *category {
	// The module exports no class for it, since Camera is a name that hosts and scripts give their own.
	camera := &category{Name: "CameraComponent", Exported: "CameraComponent", Form: calls.MethodsForm, GivesWay: true, Doc: "The methods of `entity.camera`."}
	camera.Method("worldToScreen(point: Vec3): Vec2 | null", gate.Reads,
		"Gives a point's place on the screen, as Draw takes it, or null if it is not in front of the camera.",
		func(c call, point arg) goja.Value {
			owner := c.Values.ComponentOwner(c.This)
			if owner == nil {
				c.WrongThis("a camera")
			}
			_, err := owner.ComponentField("camera", "fov") // it may have been removed since
			c.Check(err)
			place, inFront := owner.WorldToScreen(c.FiniteVec3(point))
			if !inFront {
				return goja.Null()
			}
			return c.Vectors.New(vectors.Vec2, vectors.Parts{place[0], place[1]})
		})
	return camera
}
