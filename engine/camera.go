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
	camera, pointer := componentOf[Camera](eye), w.input.sample.Pointer
	half := camera.halfHeightAt(1)
	through := mgl64.Vec3{(2*pointer.X - 1) * half * pointer.Aspect, (1 - 2*pointer.Y) * half, -1}
	if camera.Orthographic {
		aside := eye.WorldRotation().Rotate(mgl64.Vec3{through.X(), through.Y(), 0})
		return eye.WorldPosition().Add(aside), eye.WorldRotation().Rotate(mgl64.Vec3{0, 0, -1}), true
	}
	return eye.WorldPosition(), eye.WorldRotation().Rotate(through.Normalize()), true
}

// WorldToScreen gives the place at which the entity's camera shows a point, from 0 to 1 inside the view.
// ok is false if the point is not in front of the camera, or if the entity has none.
func (e *Entity) WorldToScreen(point mgl64.Vec3) (place mgl64.Vec2, ok bool) {
	camera := componentOf[Camera](e)
	seen := e.WorldRotation().Conjugate().Rotate(point.Sub(e.WorldPosition()))
	// An orthographic camera has a place for the points beside it too, such as the origin of a PointerRay.
	const rounding = 1e-6
	if camera == nil || seen.Z() > rounding || seen.Z() >= 0 && !camera.Orthographic {
		return place, false
	}
	height := 2 * camera.halfHeightAt(-seen.Z())
	return mgl64.Vec2{0.5 + seen.X()/(height*e.world.viewAspect()), 0.5 - seen.Y()/height}, true
}

// viewAspect gives a step the recorded shape of the view, so that it replays the same in any window.
// A frame gets the present one, since what it draws must fit the window that shows it.
func (w *World) viewAspect() float64 {
	if w.run.rendering || !w.run.playing {
		return w.input.Pointer().Aspect
	}
	return w.input.sample.Pointer.Aspect
}

// halfHeightAt gives how far the view reaches above its middle, at some distance in front of the camera.
func (c *Camera) halfHeightAt(depth float64) float64 {
	if c.Orthographic {
		return c.Height / 2
	}
	return depth * math.Tan(mgl64.DegToRad(c.FieldOfView)/2)
}
