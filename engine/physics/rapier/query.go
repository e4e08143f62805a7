package rapier

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
)

// Every query has two stages. Rapier's broad phase names the colliders on its way
// to a predicate that refuses them all; then each is tested alone, along with the
// unindexed ones. That needs no step, so asking never disturbs the simulation.

// surface is the depth to which single precision cannot tell inside from touching.
const surface = 1e-5

// MaxLength keeps the fourth power of a length within single precision. Beyond that a sweep gives NaN, or traps.
func (w *world) MaxLength() float64 { return 1e9 }

// reach is the space that a query covers: a segment with a radius.
type reach struct {
	origin, direction mgl64.Vec3
	length, radius    float64
}

func (r reach) mayMeet(b *body) bool {
	shape := b.spec.Shape
	size := shape.Size.Len()/2 + shape.Radius + shape.HalfHeight
	offset := b.spec.Pose.Position.Sub(r.origin)
	along := max(0, min(offset.Dot(r.direction), r.length))
	return offset.Sub(r.direction.Mul(along)).Len() <= size+r.radius+surface
}

// candidates gives the bodies that the last call recorded and those that it cannot know of, in order of ID.
func (w *world) candidates(r reach, filter physics.Filter) []*body {
	var found []*body
	consider := func(b *body) {
		if b != nil && b.hasShape() && b.spec.Layer&filter.Layers != 0 && (filter.Triggers || !b.spec.Trigger) &&
			r.mayMeet(b) && !slices.Contains(filter.Exclude, b.id) {
			found = append(found, b)
		}
	}
	for _, collider := range w.recorded {
		consider(w.byCollider[collider])
	}
	for _, b := range w.unindexed {
		consider(b)
	}
	for _, b := range w.aloof {
		consider(b)
	}
	slices.SortFunc(found, func(a, b *body) int { return cmp.Compare(a.id, b.id) })
	return slices.Compact(found)
}

func (w *world) candidatesAround(center mgl64.Vec3, radius float64, filter physics.Filter) []*body {
	w.call("rawbroadphase_collidersWithAabbIntersectingAabb", w.rawBroadPhase, w.rawNarrowPhase, w.rawBodies, w.rawColliders,
		w.vector(center), w.vector(mgl64.Vec3{radius, radius, radius}), jsGatherer)
	return w.candidates(reach{origin: center, radius: radius}, filter)
}

// placed is a shape that Rapier can test. Tests are centred on the body, which
// keeps single precision from failing far from the origin.
type placed struct{ shape, position, rotation pointer }

func (w *world) ownShape(b *body) placed {
	return placed{w.shape(b.spec.Shape), w.vector(mgl64.Vec3{}), w.rotation(b.spec.Pose.Rotation)}
}

// project gives the body's nearest point, at a negative distance from inside it.
func (w *world) project(b *body, point mgl64.Vec3) physics.Hit {
	own, offset := w.ownShape(b), point.Sub(b.spec.Pose.Position)
	projection := w.keep("__wbg_rawpointprojection_free",
		w.call("rawshape_projectPoint", own.shape, own.position, own.rotation, w.vector(offset), 0))
	w.call("rawpointprojection_point", projection, jsScratch)
	nearest := w.scratchVector(0)
	if math.IsNaN(nearest.Len()) {
		// The centre of a ball is equally near to all of it.
		nearest = mgl64.Vec3{0, b.spec.Shape.Radius, 0}
	}
	hit := physics.Hit{ID: b.id, Point: b.spec.Pose.Position.Add(nearest), Normal: b.normalAt(nearest), Distance: offset.Sub(nearest).Len()}
	if w.call("rawpointprojection_isInside", projection) != 0 {
		hit.Distance = -hit.Distance
	} else if hit.Distance > 100*surface {
		hit.Normal = offset.Sub(nearest).Normalize()
	}
	return hit
}

// normalAt gives the normal at a point of the surface, measured from the body's centre.
func (b *body) normalAt(offset mgl64.Vec3) mgl64.Vec3 {
	shape, rotation := b.spec.Shape, b.spec.Pose.Rotation
	local := rotation.Conjugate().Rotate(offset)
	switch shape.Kind {
	case physics.Box:
		face, outmost := mgl64.Vec3{}, math.Inf(-1)
		for axis, value := range local {
			if beyond := math.Abs(value) - shape.Size[axis]/2; beyond > outmost {
				face, outmost = mgl64.Vec3{}, beyond
				face[axis] = math.Copysign(1, value)
			}
		}
		local = face
	case physics.Capsule:
		local[1] -= mgl64.Clamp(local[1], -shape.HalfHeight, shape.HalfHeight)
	case physics.Sphere, physics.NoShape:
	}
	if local.Len() == 0 {
		return rotation.Rotate(mgl64.Vec3{1, 0, 0})
	}
	return rotation.Rotate(local.Normalize())
}

// atStart says whether a cast that begins at this signed distance from a body has hit it.
func atStart(hit physics.Hit, direction mgl64.Vec3) (physics.Hit, bool) {
	found := hit.Distance < -surface || hit.Normal.Dot(direction) < -surface
	hit.Distance = 0
	return hit, found
}

func (w *world) castRay(b *body, r reach) (physics.Hit, bool) {
	own, offset := w.ownShape(b), r.origin.Sub(b.spec.Pose.Position)
	distance := w.call("rawshape_castRay", own.shape, own.position, own.rotation, w.vector(offset), w.vector(r.direction), r.length, 1)
	switch {
	case distance < 0:
		return physics.Hit{}, false
	case distance == 0:
		return atStart(w.project(b, r.origin), r.direction)
	}
	travel := r.direction.Mul(distance)
	return physics.Hit{ID: b.id, Point: r.origin.Add(travel), Normal: b.normalAt(offset.Add(travel)), Distance: distance}, true
}

// gather gives the hits on some bodies, nearest first and then by ID.
func (w *world) gather(bodies []*body, test func(*body) (physics.Hit, bool)) []physics.Hit {
	var hits []physics.Hit
	for _, b := range bodies {
		if hit, found := test(b); found {
			hits = append(hits, hit)
		}
	}
	w.release()
	if w.err != nil {
		return nil
	}
	slices.SortStableFunc(hits, func(a, b physics.Hit) int { return cmp.Compare(a.Distance, b.Distance) })
	return hits
}

func first(hits []physics.Hit) (physics.Hit, bool) {
	if len(hits) == 0 {
		return physics.Hit{}, false
	}
	return hits[0], true
}

func (w *world) Raycast(origin, direction mgl64.Vec3, maxDistance float64, filter physics.Filter) (physics.Hit, bool) {
	return first(w.RaycastAll(origin, direction, maxDistance, filter))
}

func (w *world) RaycastAll(origin, direction mgl64.Vec3, maxDistance float64, filter physics.Filter) []physics.Hit {
	w.call("rawbroadphase_castRay", w.rawBroadPhase, w.rawNarrowPhase, w.rawBodies, w.rawColliders,
		w.vector(origin), w.vector(direction), maxDistance, 1, 0, absent, 0, 0, 0, 0, jsRecorder)
	r := reach{origin: origin, direction: direction, length: maxDistance}
	return w.gather(w.candidates(r, filter), func(b *body) (physics.Hit, bool) { return w.castRay(b, r) })
}

func (w *world) Sweep(origin mgl64.Vec3, radius, halfHeight float64, direction mgl64.Vec3, maxDistance float64, filter physics.Filter) (physics.Hit, bool) {
	shape := w.shape(physics.Shape{Kind: physics.Capsule, Radius: radius, HalfHeight: halfHeight})
	w.call("rawbroadphase_castShape", w.rawBroadPhase, w.rawNarrowPhase, w.rawBodies, w.rawColliders,
		w.vector(origin), w.rotation(mgl64.QuatIdent()), w.vector(direction), shape, 0, maxDistance, 1, 0, absent, 0, 0, 0, 0, jsRecorder)
	r := reach{origin: origin, direction: direction, length: maxDistance, radius: radius + halfHeight}
	return first(w.gather(w.candidates(r, filter), func(b *body) (physics.Hit, bool) { return w.castShape(b, shape, r) }))
}

func (w *world) within(point mgl64.Vec3, radius float64, filter physics.Filter) []physics.Hit {
	return w.gather(w.candidatesAround(point, radius, filter), func(b *body) (physics.Hit, bool) {
		hit := w.project(b, point)
		hit.Distance = max(0, hit.Distance)
		return hit, hit.Distance <= radius
	})
}

func (w *world) OverlapSphere(center mgl64.Vec3, radius float64, filter physics.Filter) []physics.ID {
	var ids []physics.ID
	for _, hit := range w.within(center, radius, filter) {
		ids = append(ids, hit.ID)
	}
	slices.Sort(ids)
	return ids
}

// ClosestPoint widens its search by stages, so that a generous limit does not test every body.
func (w *world) ClosestPoint(point mgl64.Vec3, maxDistance float64, filter physics.Filter) (physics.Hit, bool) {
	for radius := 1.0; radius < min(maxDistance, 1e4); radius *= 4 {
		if hit, found := first(w.within(point, radius, filter)); found {
			return hit, true
		}
	}
	return first(w.within(point, maxDistance, filter))
}
