package engine

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// ActiveCamera gives the first active entity with a camera, or nil.
func (w *World) ActiveCamera() *Entity {
	for _, e := range w.run.entities.byComponent.Under("camera").All() {
		if e.activeInHierarchy {
			return e
		}
	}
	return nil
}

// PointerRay gives the ray from the active camera through the pointer, if there is a camera.
func (w *World) PointerRay() (origin, direction mgl64.Vec3, ok bool) {
	eye := w.ActiveCamera()
	if eye == nil {
		return origin, direction, false
	}
	pointer := w.input.sample.Pointer
	half := math.Tan(mgl64.DegToRad(componentOf[Camera](eye).FieldOfView) / 2)
	through := mgl64.Vec3{(2*pointer.X - 1) * half * pointer.Aspect, (1 - 2*pointer.Y) * half, -1}
	return eye.WorldPosition(), eye.WorldRotation().Rotate(through.Normalize()), true
}
