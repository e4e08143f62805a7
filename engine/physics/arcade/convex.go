package arcade

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
)

// convex is a placed shape: a box, or a segment along its own Y thickened by a
// radius. Spheres and points are segments of no length.
type convex struct {
	center vec
	axes   [3]vec
	half   vec
	radius float64
	isBox  bool
}

var worldAxes = [3]vec{{x: 1}, {y: 1}, {z: 1}}

func upright(center vec, radius, halfHeight float64) convex {
	return convex{center: center, axes: worldAxes, half: vec{y: halfHeight}, radius: radius}
}

func newConvex(shape physics.Shape, pose physics.Pose) convex {
	c := convex{center: toVec(pose.Position)}
	for i, axis := range [3]mgl64.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
		c.axes[i] = toVec(pose.Rotation.Rotate(axis)).unit()
	}
	switch shape.Kind {
	case physics.Box:
		c.isBox, c.half = true, toVec(shape.Size).scale(0.5)
	case physics.Sphere:
		c.radius = shape.Radius
	case physics.Capsule:
		c.radius, c.half.y = shape.Radius, shape.HalfHeight
	case physics.NoShape:
	}
	return c
}

func (c *convex) toLocal(v vec) vec {
	return vec{v.dot(c.axes[0]), v.dot(c.axes[1]), v.dot(c.axes[2])}
}

func (c *convex) toWorld(v vec) vec {
	return c.axes[0].scale(v.x).add(c.axes[1].scale(v.y)).add(c.axes[2].scale(v.z))
}

// reach is how far the shape extends from its centre along a unit direction.
func (c *convex) reach(direction vec) float64 {
	return c.toLocal(direction).abs().dot(c.half) + c.radius
}

func (c *convex) extent() vec {
	return vec{c.reach(worldAxes[0]), c.reach(worldAxes[1]), c.reach(worldAxes[2])}
}

// clearance is the gap between two shapes when both are flattened onto a normal
// that points from b to a. Offset is a's centre less b's.
func clearance(a, b *convex, offset, normal vec) float64 {
	return offset.dot(normal) - a.reach(normal) - b.reach(normal)
}

// cast moves a from offset by up to limit lengths of direction, and gives the
// first moment at which it is depth deep in b and not on its way out.
//
// The gap is convex in time, so Newton's method closes in from one side and
// cannot step over a contact.
func cast(a, b *convex, offset, direction vec, limit, depth float64) (float64, gap, bool) {
	time := 0.0
	for range 100 {
		g := measure(a, b, offset.add(direction.scale(time)))
		left, closing := g.distance+depth, -g.normal.dot(direction)
		if closing <= 1e-12*direction.abs().dot(uniform(1)) {
			return time, g, time > 0 && left <= 0
		}
		next := time + left/closing
		if left <= 1e-12 || next == time {
			return time, g, true
		}
		if next > limit || math.IsInf(next, 0) {
			break
		}
		time = next
	}
	return 0, gap{}, false
}
