package arcade

import (
	"math"
	"slices"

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
	center     vec
	pieces     []piece
	with       []physics.ID // the bodies that it passes through
	shoved     bool         // it is a dynamic body that is being pushed, which others of its kind do not stop
	stepHeight float64
	minUp      float64 // the least Y of a ground normal
}

// piece is one of the colliders that keep a character out of things.
type piece struct {
	collider *body
	shape    convex // see character.place
}

// obstacle is what stopped a character.
type obstacle struct {
	body  *body
	gap   gap
	piece *piece // the one that met it
}

func (w *world) newCharacter(b *body, options physics.CharacterOptions) character {
	w.flush()
	w.pieces = w.pieces[:0]
	for _, c := range b.colliders {
		// A trigger that is a part senses things, but a character that is itself a trigger still walks.
		if c.filed && (c == b || !c.spec.Trigger) {
			w.pieces = append(w.pieces, piece{collider: c, shape: c.shape})
		}
	}
	return character{
		tree: &w.tree, center: b.shape.center, pieces: w.pieces,
		stepHeight: options.StepHeight, minUp: max(math.Cos(options.MaxSlope)-1e-9, 1e-3),
	}
}

func (w *world) MoveCharacter(id physics.ID, delta mgl64.Vec3, options physics.CharacterOptions) physics.CharacterMove {
	b := w.bodies[id]
	if !b.is(physics.Kinematic) {
		return physics.CharacterMove{Position: b.shape.center.public()}
	}
	c := w.newCharacter(b, options)
	c.move(toVec(delta))
	position := c.center.public()
	w.Glide(id, physics.Pose{Position: position, Rotation: b.spec.Pose.Rotation})
	_, grounded := c.footing()
	return physics.CharacterMove{Position: position, Moved: true, Grounded: grounded}
}

func (w *world) Ground(id physics.ID, options physics.CharacterOptions) (ground []physics.Touch) {
	c := w.newCharacter(w.bodies[id], options)
	c.nearby(touchGap, func(hit obstacle) {
		if !c.standsOn(hit) {
			return
		}
		touch := physics.Touch{
			A: hit.piece.collider.id, B: hit.body.id,
			Point: contactPoint(&hit.piece.shape, &hit.body.shape, hit.gap).public(), Normal: hit.gap.normal.public(),
		}
		if touch.A > touch.B {
			touch.A, touch.B, touch.Normal = touch.B, touch.A, touch.Normal.Mul(-1)
		}
		ground = append(ground, touch)
	})
	slices.SortFunc(ground, compareTouches)
	return ground
}

func (w *world) Carry(id physics.ID, delta mgl64.Vec3, with []physics.ID, options physics.CharacterOptions) mgl64.Vec3 {
	b := w.bodies[id]
	c := w.newCharacter(b, options)
	c.with = with
	c.slide(vec{y: max(delta.Y(), 0)})
	c.walk(toVec(delta).level())
	c.slide(vec{y: min(delta.Y(), 0)})
	w.Glide(id, physics.Pose{Position: c.center.public(), Rotation: b.spec.Pose.Rotation})
	return c.center.public()
}

// move goes up, across and then down, so that gravity never drags on a walk.
func (c *character) move(delta vec) {
	c.escape()
	level, standing := 0.0, false
	if delta.y > 0 {
		c.slide(vec{y: delta.y})
	} else {
		level, standing = c.footing()
	}
	start := c.center
	blocked := c.walk(delta.level())
	if blocked && standing && c.stepHeight > 0 {
		c.climb(start, delta.level(), level)
	}
	landed := delta.y < 0 && c.slide(vec{y: delta.y})
	if landed || !standing {
		return
	}
	slope := delta.level().length() * min(math.Sqrt(1-c.minUp*c.minUp)/c.minUp, steepestFollowed)
	if delta.y < 0 && c.descend(slope, func(hit obstacle) bool { return hit.gap.normal.y >= c.minUp }) {
		return
	}
	if _, grounded := c.footing(); c.stepHeight == 0 || grounded && delta.y == 0 {
		return
	}
	// A long stride passes several stairs, but never goes down more than twice what their slope gives.
	drop := max(c.stepHeight, slope+min(slope, c.stepHeight)) + touchGap
	c.descend(drop, func(hit obstacle) bool { return c.standsOn(hit) && level-c.levelOf(hit) <= drop })
}

// descend follows a slope or a step down instead of skipping off it, if it finds ground within a drop.
func (c *character) descend(drop float64, isGround func(obstacle) bool) bool {
	before := c.center
	_, hit, found := c.advance(vec{y: -drop})
	if found && isGround(hit) {
		return true
	}
	c.center = before
	return false
}

// place gives a piece's shape where the character now is.
func (c *character) place(p *piece) *convex {
	p.shape.center = c.center.add(p.collider.offset)
	return &p.shape
}

// sole gives the height of a piece's lowest point.
func (c *character) sole(p *piece) float64 { return c.place(p).center.y - p.shape.reach(up) }

// levelOf gives the height of the ground at which the character has just met an obstacle.
func (c *character) levelOf(hit obstacle) float64 {
	if hit.piece.shape.isBox {
		return c.sole(hit.piece)
	}
	return hit.body.shape.center.y + hit.gap.point.y
}

func (c *character) blocks(other *body, p *piece) bool {
	if c.shoved && other.is(physics.Dynamic) {
		return false
	}
	return !other.spec.Trigger && p.collider.notices(other) && !slices.Contains(c.with, other.whole.id)
}

// advance moves in a straight line until something is in the way, and gives the
// fraction that it went.
func (c *character) advance(travel vec) (fraction float64, hit obstacle, found bool) {
	fraction = 1
	for i := range c.pieces {
		p := &c.pieces[i]
		shape := c.place(p)
		c.tree.along(shape, travel, &fraction, func(other *body) {
			if !c.blocks(other, p) {
				return
			}
			offset := shape.center.sub(other.shape.center)
			if time, g, hits := cast(shape, &other.shape, offset, travel, fraction, graze); hits && (!found || time < fraction) {
				fraction, hit, found = time, obstacle{other, g, p}, true
			}
		})
	}
	if closing := -travel.dot(hit.gap.normal); found && closing > 0 {
		fraction = max(0, fraction+hit.gap.distance/closing)
	}
	c.center = c.center.add(travel.scale(fraction))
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
// Ground is the height of what it stands on. A round foot on the edge of a narrow stair hangs below that.
func (c *character) climb(start, across vec, ground float64) {
	walked := c.center
	c.center = start
	feet := math.Inf(1)
	for i := range c.pieces {
		feet = min(feet, c.sole(&c.pieces[i]))
	}
	c.advance(vec{y: c.stepHeight})
	c.walk(across)
	_, hit, landed := c.advance(vec{y: start.y - c.center.y})

	better := c.center.sub(walked).dot(across.unit()) > graze
	if landed {
		better = better && c.standsOn(hit) && c.levelOf(hit)-max(feet, ground) <= c.stepHeight+slop
	}
	if !better {
		c.center = walked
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
	normal, foot, box := hit.gap.normal, &hit.piece.shape, &hit.body.shape
	if normal.y >= c.minUp {
		return true
	}
	if foot.isBox || !box.isBox || normal.y < 1e-3 || foot.radius*(1-normal.y) > c.stepHeight+slop {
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
	for i := range c.pieces {
		p := &c.pieces[i]
		shape := c.place(p)
		c.tree.root.overlapping(around(shape.center, p.collider.extent), func(other *body) {
			if !c.blocks(other, p) {
				return
			}
			if g := other.gapTo(shape); g.distance < distance {
				visit(obstacle{other, g, p})
			}
		})
	}
}

// footing gives the height of the lowest ground that the character stands on, if there is any.
func (c *character) footing() (level float64, grounded bool) {
	level = math.Inf(1)
	c.nearby(touchGap, func(hit obstacle) {
		if c.standsOn(hit) {
			level, grounded = min(level, c.levelOf(hit)), true
		}
	})
	return level, grounded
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
	start := c.center
	for range 2 * maxSlides {
		worst := c.deepest()
		if worst.distance == 0 {
			return
		}
		c.center = c.center.sub(worst.normal.scale(worst.distance))
	}
	wedged, depth := c.center, -c.deepest().distance
	if depth < releaseGap {
		return
	}
	// Two obstacles push it into each other. Look for free space, but only so
	// near that it cannot come out on the far side of a wall.
	var size vec
	for _, p := range c.pieces {
		size = size.most(p.collider.extent)
	}
	for _, part := range [...]float64{0.125, 0.25, 0.5, 0.75, 1} {
		for _, way := range [...]vec{{y: 2 * size.y}, {x: size.x}, {x: -size.x}, {z: size.z}, {z: -size.z}} {
			c.center = start.add(way.scale(part))
			if c.deepest().distance > -graze {
				c.advance(way.scale(-part))
				return
			}
		}
	}
	c.center = wedged
}
