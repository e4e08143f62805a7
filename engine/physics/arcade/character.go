package arcade

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
)

const (
	// graze is how deep a move must cut into a surface to be stopped by it.
	graze     = 1e-5
	maxSlides = 8
	// steepestFollowed is a gradient beyond which a character falls, whatever it may stand on.
	steepestFollowed = 2
)

// character is a kinematic body during one move.
type character struct {
	tree       *tree
	body       *body
	shape      convex
	stepHeight float64
	minUp      float64 // the least Y of a ground normal
}

// obstacle is what stopped a character.
type obstacle struct {
	body *body
	gap  gap
}

func (w *world) MoveCharacter(id physics.ID, delta mgl64.Vec3, options physics.CharacterOptions) physics.CharacterMove {
	b := w.bodies[id]
	if !b.is(physics.Kinematic) {
		return physics.CharacterMove{Position: b.shape.center.public()}
	}
	w.flush()
	c := character{
		tree: &w.tree, body: b, shape: b.shape,
		stepHeight: options.StepHeight, minUp: max(math.Cos(options.MaxSlope)-1e-9, 1e-3),
	}
	c.move(toVec(delta))
	position := c.shape.center.public()
	w.Move(id, physics.Pose{Position: position, Rotation: b.spec.Pose.Rotation})
	return physics.CharacterMove{Position: position, Moved: true, Grounded: c.grounded()}
}

// move goes up, across and then down, so that gravity never drags on a walk.
func (c *character) move(delta vec) {
	c.escape()
	standing := delta.y <= 0 && c.grounded()
	if delta.y > 0 {
		c.slide(vec{y: delta.y})
	}
	start := c.shape.center
	blocked := c.walk(delta.level())
	if blocked && standing && c.stepHeight > 0 {
		c.climb(start, delta.level())
	}
	if delta.y >= 0 {
		return
	}
	landed := c.slide(vec{y: delta.y})
	if !landed && standing {
		// Follow a slope down instead of skipping off it.
		drop := delta.level().length() * min(math.Sqrt(1-c.minUp*c.minUp)/c.minUp, steepestFollowed)
		before := c.shape.center
		_, hit, found := c.advance(vec{y: -drop})
		if !found || hit.gap.normal.y < c.minUp {
			c.shape.center = before
		}
	}
}

func (c *character) blockedBy(other *body) bool {
	return c.body.filed && !other.spec.Trigger && c.body.notices(other)
}

// advance moves in a straight line until something is in the way, and gives the
// fraction that it went.
func (c *character) advance(travel vec) (fraction float64, hit obstacle, found bool) {
	fraction = 1
	c.tree.along(&c.shape, travel, &fraction, func(other *body) {
		if !c.blockedBy(other) {
			return
		}
		offset := c.shape.center.sub(other.shape.center)
		if time, g, hits := cast(&c.shape, &other.shape, offset, travel, fraction, graze); hits && (!found || time < fraction) {
			fraction, hit, found = time, obstacle{other, g}, true
		}
	})
	if closing := -travel.dot(hit.gap.normal); found && closing > 0 {
		fraction = max(0, fraction+hit.gap.distance/closing)
	}
	c.shape.center = c.shape.center.add(travel.scale(fraction))
	return fraction, hit, found
}

// walk moves across, following gentle slopes up and treating all else as upright
// walls. It says whether it met one of those.
func (c *character) walk(left vec) (blocked bool) {
	wanted, ground := left, up
	var lastWall vec
	for range maxSlides {
		if left.dot(wanted) <= 0 || left.length() < coincident {
			break
		}
		travel := vec{left.x, max(0, -left.dot(ground)/ground.y), left.z}
		fraction, hit, found := c.advance(travel.unit().scale(left.length()))
		if !found {
			break
		}
		left = left.scale(1 - fraction)
		if hit.gap.normal.y >= c.minUp {
			ground = hit.gap.normal
			continue
		}
		blocked = true
		wall := hit.gap.normal.level().unit()
		if left.dot(wall) >= 0 {
			// Only the rise ran into it, so it is a ceiling over a slope.
			wall = ground.level().unit()
		}
		left = left.across(wall)
		if left.dot(lastWall) < -coincident {
			break
		}
		lastWall = wall
	}
	return blocked
}

// climb tries a blocked walk again from a step higher, and keeps the better result.
func (c *character) climb(start, across vec) {
	walked := c.shape.center
	feet := start.y - c.shape.reach(up)
	c.shape.center = start
	c.advance(vec{y: c.stepHeight})
	c.walk(across)
	_, hit, landed := c.advance(vec{y: start.y - c.shape.center.y})

	better := c.shape.center.sub(walked).dot(across.unit()) > graze
	if landed {
		top := c.shape.center.y - c.shape.reach(up)
		if !c.shape.isBox {
			top = hit.body.shape.center.y + hit.gap.point.y
		}
		better = better && c.standsOn(hit) && top-feet <= c.stepHeight+slop
	}
	if !better {
		c.shape.center = walked
	}
}

// slide moves up or down, slipping off whatever cannot be stood on. It says
// whether it landed.
func (c *character) slide(left vec) bool {
	wanted := left
	var last vec
	for range maxSlides {
		fraction, hit, found := c.advance(left)
		if !found {
			break
		}
		if wanted.y < 0 && c.standsOn(hit) {
			return true
		}
		left = left.scale(1 - fraction).across(hit.gap.normal)
		if left.dot(last) < 0 {
			crease := last.cross(hit.gap.normal).unit()
			left = crease.scale(left.dot(crease))
		}
		if left.dot(wanted) <= 0 || left.length() < coincident {
			break
		}
		last = hit.gap.normal
	}
	return false
}

// standsOn says whether an obstacle is ground. A round foot on the edge of a step
// meets it at a steep angle, so there the step's own top decides.
func (c *character) standsOn(hit obstacle) bool {
	normal, box := hit.gap.normal, &hit.body.shape
	if normal.y >= c.minUp {
		return true
	}
	if c.shape.isBox || !box.isBox || normal.y < 1e-3 || c.shape.radius*(1-normal.y) > c.stepHeight+slop {
		return false
	}
	for _, axis := range box.axes {
		if side := axis.dot(normal); math.Abs(side) > 1e-4 && towards(axis, side).y >= c.minUp {
			return true
		}
	}
	return false
}

// nearby visits the obstacles that are closer than a distance, which may be negative.
func (c *character) nearby(distance float64, visit func(obstacle)) {
	c.tree.root.overlapping(around(c.shape.center, c.body.extent), func(other *body) {
		if !c.blockedBy(other) {
			return
		}
		if g := other.gapTo(&c.shape); g.distance < distance {
			visit(obstacle{other, g})
		}
	})
}

func (c *character) grounded() (found bool) {
	c.nearby(touchGap, func(hit obstacle) { found = found || c.standsOn(hit) })
	return found
}

// deepest leaves out dynamic bodies, since it is they that must give way.
func (c *character) deepest() (worst gap) {
	c.nearby(-coincident, func(hit obstacle) {
		if hit.gap.distance < worst.distance && !hit.body.is(physics.Dynamic) {
			worst = hit.gap
		}
	})
	return worst
}

// escape gets the character out of whatever it overlaps.
func (c *character) escape() {
	start := c.shape.center
	for range 2 * maxSlides {
		worst := c.deepest()
		if worst.distance == 0 {
			return
		}
		c.shape.center = c.shape.center.sub(worst.normal.scale(worst.distance))
	}
	wedged, depth := c.shape.center, -c.deepest().distance
	if depth < releaseGap {
		return
	}
	// Two obstacles push it into each other. Look for free space, but only so
	// near that it cannot come out on the far side of a wall.
	size := c.body.extent
	for _, part := range [...]float64{0.125, 0.25, 0.5, 0.75, 1} {
		for _, way := range [...]vec{{y: 2 * size.y}, {x: size.x}, {x: -size.x}, {z: size.z}, {z: -size.z}} {
			c.shape.center = start.add(way.scale(part))
			if c.deepest().distance > -graze {
				c.advance(way.scale(-part))
				return
			}
		}
	}
	c.shape.center = wedged
}
