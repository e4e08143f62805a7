package arcade

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
)

func (b *body) passes(filter physics.Filter) bool {
	return b.spec.Layer&filter.Layers != 0 && (filter.Triggers || !b.spec.Trigger) && !slices.Contains(filter.Exclude, b.id)
}

func (b *body) hit(distance float64, g gap) physics.Hit {
	return physics.Hit{ID: b.id, Point: b.shape.center.add(g.point).public(), Normal: g.normal.public(), Distance: distance}
}

// sweptBy gives where a moving shape first touches the body.
func (b *body) sweptBy(shape *convex, direction vec, limit float64) (physics.Hit, bool) {
	offset := shape.center.sub(b.shape.center)
	if g := measure(shape, &b.shape, offset); g.distance < -coincident {
		return b.hit(0, g), true
	}
	distance, g, found := cast(shape, &b.shape, offset, direction, limit, 0)
	return b.hit(distance, g), found
}

func compareHits(a, b physics.Hit) int {
	return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.ID, b.ID))
}

// closest keeps the nearest of the hits that it is offered.
type closest struct {
	hit   physics.Hit
	found bool
	limit float64
}

func (c *closest) offer(hit physics.Hit) {
	if hit.Distance <= c.limit && (!c.found || compareHits(hit, c.hit) < 0) {
		c.hit, c.found, c.limit = hit, true, hit.Distance
	}
}

func (w *world) Raycast(origin, direction mgl64.Vec3, maxDistance float64, filter physics.Filter) (physics.Hit, bool) {
	return w.Sweep(origin, 0, 0, direction, maxDistance, filter)
}

func (w *world) Sweep(origin mgl64.Vec3, radius, halfHeight float64, direction mgl64.Vec3, maxDistance float64, filter physics.Filter) (physics.Hit, bool) {
	w.flush()
	shape, best := upright(toVec(origin), radius, halfHeight), closest{limit: maxDistance}
	w.tree.along(&shape, toVec(direction), &best.limit, func(b *body) {
		if !b.passes(filter) {
			return
		}
		if hit, found := b.sweptBy(&shape, toVec(direction), best.limit); found {
			best.offer(hit)
		}
	})
	return best.hit, best.found
}

func (w *world) RaycastAll(origin, direction mgl64.Vec3, maxDistance float64, filter physics.Filter) []physics.Hit {
	w.flush()
	var hits []physics.Hit
	point := upright(toVec(origin), 0, 0)
	w.tree.along(&point, toVec(direction), &maxDistance, func(b *body) {
		if !b.passes(filter) {
			return
		}
		if hit, found := b.sweptBy(&point, toVec(direction), maxDistance); found {
			hits = append(hits, hit)
		}
	})
	slices.SortFunc(hits, compareHits)
	return hits
}

func (w *world) OverlapSphere(center mgl64.Vec3, radius float64, filter physics.Filter) []physics.ID {
	w.flush()
	var ids []physics.ID
	sphere := upright(toVec(center), radius, 0)
	w.tree.root.overlapping(around(sphere.center, uniform(radius)), func(b *body) {
		if b.passes(filter) && b.gapTo(&sphere).distance <= 0 {
			ids = append(ids, b.id)
		}
	})
	slices.Sort(ids)
	return ids
}

func (w *world) ClosestPoint(point mgl64.Vec3, maxDistance float64, filter physics.Filter) (physics.Hit, bool) {
	w.flush()
	probe, best := upright(toVec(point), 0, 0), closest{limit: maxDistance}
	w.tree.root.nearest(&best.limit, func(box bounds) float64 { return box.distanceTo(probe.center) }, func(b *body) {
		if b.passes(filter) {
			g := b.gapTo(&probe)
			best.offer(b.hit(max(0, g.distance), g))
		}
	})
	return best.hit, best.found
}

func (b *body) gapTo(shape *convex) gap {
	return measure(shape, &b.shape, shape.center.sub(b.shape.center))
}
