package arcade

import (
	"slices"

	"github.com/filbert/filbert/engine/physics"
)

// crossings finds the triggers that continuous bodies pass right through between two steps.
type crossings struct {
	steps      uint64
	travellers roster // the whole bodies that have moved since the last step, other than by a jump
	found      []physics.Touch
}

// setOut is called before a body moves.
func (c *crossings) setOut(b *body) {
	if !c.travellers.has(b) {
		b.start = b.shape.center
		c.travellers.add(b)
	}
}

// appear is called for a body that gets to its place without passing anything.
func (c *crossings) appear(b *body) {
	b.appearedAt = c.steps + 1
	c.travellers.remove(b)
}

func (c *crossings) hasJustAppeared(b *body) bool { return b.whole.appearedAt > c.steps }

// journey gives how far a collider's body has come since the last step.
func (c *crossings) journey(b *body) vec {
	if !c.travellers.has(b.whole) {
		return vec{}
	}
	return b.whole.shape.center.sub(b.whole.start)
}

// Glide is Move for a body that has come the whole way. The Rapier back end calls it too.
func (w *world) Glide(id physics.ID, pose physics.Pose) {
	if b := w.bodies[id]; pose != b.pose() {
		w.crossings.setOut(b)
		w.place(b, pose)
	}
}

// WithCrossings ends a step: it gives the step's sorted touches with the crossings among them.
// The Rapier back end calls it too.
func (w *world) WithCrossings(touches []physics.Touch) []physics.Touch {
	c := &w.crossings
	c.found = c.found[:0]
	for _, b := range c.travellers.bodies {
		if b.spec.Continuous && !b.is(physics.Static) {
			w.flush()
			for _, collider := range b.colliders {
				w.findCrossings(collider)
			}
		}
	}
	c.travellers.empty()
	c.steps++
	if len(c.found) == 0 {
		return touches
	}
	c.found = append(c.found, touches...)
	slices.SortFunc(c.found, compareTouches)
	c.found = slices.CompactFunc(c.found, func(x, y physics.Touch) bool { return compareTouches(x, y) == 0 })
	return c.found
}

func (w *world) findCrossings(b *body) {
	if !b.filed {
		return
	}
	c := &w.crossings
	own := c.journey(b)
	length := own.length()
	// The other may have moved too. If it went further, it either jumped or is swept in its own turn.
	path := around(b.shape.center, b.extent.add(uniform(length))).sweep(own.scale(-1))
	w.tree.root.overlapping(path, func(other *body) {
		if !b.spec.Trigger && !other.spec.Trigger || !b.notices(other) {
			return
		}
		travel := own
		if others := c.journey(other); others.length() <= length {
			travel = own.sub(others)
		} else if other.whole.spec.Continuous && !other.is(physics.Static) {
			return
		}
		offset := b.shape.center.sub(other.shape.center).sub(travel)
		// A pair that overlapped at the start has been reported already, unless one of the two is new there.
		crossed := c.hasJustAppeared(b) || c.hasJustAppeared(other)
		if measure(&b.shape, &other.shape, offset).distance > 0 {
			_, _, crossed = cast(&b.shape, &other.shape, offset, travel, 1, 0)
		}
		if crossed {
			c.found = append(c.found, physics.Touch{A: min(b.id, other.id), B: max(b.id, other.id), Trigger: true})
		}
	})
}
