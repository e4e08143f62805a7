package arcade

import (
	"math"
	"slices"
)

// gap is how a shape a stands to a shape b. It is worked out around b's centre,
// so that it stays precise far from the origin.
type gap struct {
	distance float64 // negative by the depth of an overlap
	normal   vec     // from b towards a
	point    vec     // on b, from b's centre; not set for two boxes
}

// coincident is the distance below which two points give no usable direction.
const coincident = 1e-9

// measure gives the gap with a's centre at offset from b's. It is exact, except
// that boxes apart at their corners get the gap across the best separating plane.
func measure(a, b *convex, offset vec) gap {
	switch {
	case a.isBox && b.isBox:
		return boxToBox(a, b, offset)
	case b.isBox:
		return roundToBox(a, b, offset)
	case a.isBox:
		g := roundToBox(b, a, offset.scale(-1))
		return gap{g.distance, g.normal.scale(-1), offset.add(g.point).add(g.normal.scale(g.distance))}
	}
	return roundToRound(a, b, offset)
}

// contactPoint gives the world point on b for a gap between the shapes as they stand.
func contactPoint(a, b *convex, g gap) vec {
	if !a.isBox || !b.isBox {
		return b.center.add(g.point)
	}
	// Projecting to and fro converges on the patch that the boxes share.
	offset := a.center.sub(b.center)
	point := offset
	if b.half.dot(b.half) < a.half.dot(a.half) {
		point = vec{}
	}
	for range 16 {
		onA := offset.add(a.toWorld(a.toLocal(point.sub(offset)).within(a.half)))
		onB := b.toWorld(b.toLocal(onA).within(b.half))
		settled := onB.sub(point).length() < 1e-6
		point = onB
		if settled {
			break
		}
	}
	return b.center.add(point)
}

func roundToRound(a, b *convex, offset vec) gap {
	axisA, axisB := a.axes[1], b.axes[1]
	cosine := axisA.dot(axisB)
	skew := axisA.cross(axisB)
	alongA := 0.0
	if sine2 := skew.dot(skew); sine2 > 1e-20 {
		alongA = clamp(axisB.cross(skew).dot(offset)/-sine2, -a.half.y, a.half.y)
	}
	alongB := clamp(offset.dot(axisB)+alongA*cosine, -b.half.y, b.half.y)
	alongA = clamp(alongB*cosine-offset.dot(axisA), -a.half.y, a.half.y)

	onB := axisB.scale(alongB)
	between := offset.add(axisA.scale(alongA)).sub(onB)
	distance, normal := between.length(), between.unit()
	if distance < coincident {
		switch {
		case a.half.y == 0 && b.half.y == 0:
			normal = up
		case skew.length() > 1e-6:
			normal = skew.unit()
		default:
			normal = b.axes[0]
		}
	}
	return gap{distance - a.radius - b.radius, normal, onB.add(normal.scale(b.radius))}
}

func roundToBox(round, box *convex, offset vec) gap {
	center, axis := box.toLocal(offset), box.toLocal(round.axes[1])
	nearest := center
	if round.half.y > 0 {
		nearest = center.add(axis.scale(nearestAlong(center, axis, round.half.y, box.half)))
	}
	point := nearest.within(box.half)
	between := nearest.sub(point)
	distance, normal := between.length(), between.unit()
	if distance < coincident {
		distance, normal = wayOut(center, axis, round.half.y, box.half)
		if lean := axis.dot(normal); math.Abs(lean) > 1e-6 {
			nearest = center.sub(axis.scale(math.Copysign(round.half.y, lean)))
		}
		point = nearest.sub(normal.scale(distance)).within(box.half)
		for _, face := range worldAxes {
			if side := normal.dot(face); math.Abs(side) > 1e-6 {
				point = point.across(face).add(towards(face, side).scale(box.half.dot(face)))
			}
		}
	}
	return gap{distance - round.radius, box.toWorld(normal), box.toWorld(point)}
}

// nearestAlong gives the place on a segment that is nearest to a box. The slope of
// the squared distance is linear between the crossings of the box's face planes.
func nearestAlong(center, axis vec, halfLength float64, half vec) float64 {
	slope := func(along float64) float64 {
		point := center.add(axis.scale(along))
		return point.sub(point.within(half)).dot(axis)
	}
	stops := append(make([]float64, 0, 7), halfLength)
	for _, face := range worldAxes {
		from, speed, side := center.dot(face), axis.dot(face), half.dot(face)
		for _, along := range [2]float64{(side - from) / speed, (-side - from) / speed} {
			if math.Abs(along) < halfLength {
				stops = append(stops, along)
			}
		}
	}
	slices.Sort(stops)
	last, lastSlope := -halfLength, slope(-halfLength)
	if lastSlope >= 0 {
		return last
	}
	for _, stop := range stops {
		stopSlope := slope(stop)
		if stopSlope >= 0 {
			return last + (stop-last)*lastSlope/(lastSlope-stopSlope)
		}
		last, lastSlope = stop, stopSlope
	}
	return last
}

// wayOut gives the shortest way out for a segment that is inside a box.
func wayOut(center, axis vec, halfLength float64, half vec) (distance float64, normal vec) {
	distance = math.Inf(-1)
	try := func(direction vec) {
		side := center.dot(direction)
		apart := math.Abs(side) - direction.abs().dot(half) - halfLength*math.Abs(axis.dot(direction))
		if apart > distance {
			distance, normal = apart, towards(direction, side)
		}
	}
	for _, face := range upFirst {
		try(worldAxes[face])
	}
	if halfLength > 0 {
		for _, edge := range worldAxes {
			if direction := edge.cross(axis); direction.dot(direction) > 1e-12 {
				try(direction.unit())
			}
		}
	}
	return distance, normal
}

// upFirst orders the axes so that a tie lifts a body instead of shoving it aside.
var upFirst = [3]int{1, 0, 2}

func towards(direction vec, side float64) vec {
	if side < 0 {
		return direction.scale(-1)
	}
	return direction
}

func boxToBox(a, b *convex, offset vec) gap {
	best := gap{distance: math.Inf(-1)}
	try := func(direction vec) {
		direction = towards(direction, offset.dot(direction))
		if apart := clearance(a, b, offset, direction); apart > best.distance {
			best.distance, best.normal = apart, direction
		}
	}
	for _, face := range upFirst {
		try(b.axes[face])
	}
	if a.axes == b.axes {
		return best
	}
	for _, face := range upFirst {
		try(a.axes[face])
		for _, edge := range b.axes {
			if direction := a.axes[face].cross(edge); direction.dot(direction) > 1e-12 {
				try(direction.unit())
			}
		}
	}
	return best
}
