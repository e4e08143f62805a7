package rapier

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
)

// Where a cast or a contact has its parts among the numbers that it writes to jsScratch.
const (
	distanceIndex = 0
	pointIndex    = 1
	normalIndex   = 7
)

// castShape sweeps an upright shape against one body.
func (w *world) castShape(whole *body, shape pointer, r reach) (physics.Hit, bool) {
	b, enter, near := whole.partNear(r)
	if !near {
		return physics.Hit{}, false
	}
	own, upright := w.ownShape(&b), w.rotation(mgl64.QuatIdent())
	start := w.vector(r.origin.Sub(b.spec.Pose.Position).Add(r.direction.Mul(enter)))
	still := own.position
	cast := w.keep("__wbg_rawshapecasthit_free", w.call("rawshape_castShape", own.shape, own.position, own.rotation, still,
		shape, start, upright, w.vector(r.direction), 0, r.length-enter, 1))
	if cast == 0 {
		return physics.Hit{}, false
	}
	w.call("rawshapecasthit_getComponents", cast, jsScratch)
	hit := physics.Hit{
		ID: b.id, Distance: enter + w.scratch[distanceIndex],
		Point: b.toWorld(w.scratchVector(pointIndex)), Normal: b.spec.Pose.Rotation.Rotate(w.scratchVector(normalIndex)),
	}
	if hit.Distance > 0 {
		return hit, true
	}

	// A cast that starts in contact has no reliable point or normal.
	if centre := w.project(whole, r.origin); centre.Distance < 0 {
		return atStart(centre, r.direction)
	}
	contact := w.keep("__wbg_rawshapecontact_free", w.call("rawshape_contactShape", own.shape, own.position, own.rotation,
		shape, start, upright, math.MaxFloat32))
	if contact == 0 {
		return hit, true
	}
	w.call("rawshapecontact_getComponents", contact, jsScratch)
	hit.Distance, hit.Point, hit.Normal = w.scratch[distanceIndex], b.spec.Pose.Position.Add(w.scratchVector(pointIndex)), w.scratchVector(normalIndex)
	return atStart(hit, r.direction)
}

// partNear cuts a box down to the part that a sweep passes, and gives the distance
// at which it comes near. Rapier's error grows with the size of the shapes: on a
// whole floor of 1,000 units it exceeds a tenth of a unit.
func (b *body) partNear(r reach) (part body, enter float64, near bool) {
	part = *b
	if b.spec.Shape.Kind != physics.Box {
		return part, 0, true
	}
	inverse, half, margin := b.spec.Pose.Rotation.Conjugate(), b.spec.Shape.Size.Mul(0.5), 3*r.radius
	origin, direction := inverse.Rotate(r.origin.Sub(b.spec.Pose.Position)), inverse.Rotate(r.direction)
	leave := r.length
	for axis, speed := range direction {
		side := math.Copysign(half[axis]+margin/2, speed)
		if speed != 0 {
			enter, leave = max(enter, (-side-origin[axis])/speed), min(leave, (side-origin[axis])/speed)
		} else if math.Abs(origin[axis]) > math.Abs(side) {
			return part, 0, false
		}
	}
	if enter > leave {
		return part, 0, false
	}
	var center mgl64.Vec3
	for axis, speed := range direction {
		from, to := origin[axis]+enter*speed, origin[axis]+leave*speed
		low, high := max(-half[axis], min(from, to)-margin), min(half[axis], max(from, to)+margin)
		center[axis], part.spec.Shape.Size[axis] = (low+high)/2, high-low
	}
	part.spec.Pose.Position = b.toWorld(center)
	return part, enter, true
}
