package arcade

import (
	"slices"

	"github.com/filbert/filbert/engine/physics"
)

// shoveDepth is the overlap that Shove leaves to the caller's own solver, in which resting bodies sink a little.
const shoveDepth = 5e-3

// Shove moves the dynamic bodies that a kinematic one overlaps out of its way, and then those in theirs.
// It leaves velocities alone, and passes over the pairs of bodies that are joined.
//
// A step does as much for this back end. Rapier's parts an overlap so slowly that a lift would rise through its load.
func (w *world) Shove(id physics.ID, joined func(a, b physics.ID) bool) (moved []physics.Motion) {
	queue := []*body{w.bodies[id]}
	for i := 0; i < len(queue); i++ { // the queue grows meanwhile
		for _, collider := range queue[i].colliders {
			for _, other := range w.dynamicNear(collider) {
				// One that has had its turn is not pushed back.
				if slices.Contains(queue[:i], other.whole) || joined(queue[i].id, other.whole.id) {
					continue
				}
				g := collider.gapTo(&other.shape)
				if g.distance >= -shoveDepth {
					continue
				}
				w.giveWay(other.whole, g.normal.scale(-g.distance), id)
				if !slices.Contains(queue[i:], other.whole) {
					queue = append(queue, other.whole)
				}
			}
		}
	}
	for _, b := range queue[1:] {
		moved = append(moved, physics.Motion{ID: b.id, Pose: b.pose()})
	}
	return moved
}

// dynamicNear lists the solid colliders of dynamic bodies that a solid one may overlap.
func (w *world) dynamicNear(collider *body) (near []*body) {
	w.flush()
	if collider.filed && !collider.spec.Trigger {
		w.tree.root.overlapping(around(collider.shape.center, collider.extent), func(other *body) {
			if other.is(physics.Dynamic) && !other.spec.Trigger && collider.notices(other) {
				near = append(near, other)
			}
		})
	}
	return near
}

// giveWay slides a body as far as walls allow, so that nothing is squeezed through one.
func (w *world) giveWay(b *body, by vec, pusher physics.ID) {
	c := w.newCharacter(b, physics.CharacterOptions{})
	c.with, c.shoved = []physics.ID{pusher}, true
	c.pieces = slices.DeleteFunc(c.pieces, func(p piece) bool { return p.collider.spec.Trigger })
	c.escape() // from the floor that it has sunk into, or each seam there would stop it
	c.slide(by)
	w.Glide(b.id, physics.Pose{Position: c.center.public(), Rotation: b.spec.Pose.Rotation})
}
