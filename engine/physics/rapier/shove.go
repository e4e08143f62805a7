package rapier

import (
	"slices"

	"github.com/filbert/filbert/engine/physics"
)

// shove clears the way for the kinematic bodies that have been placed since the last step.
//
// Giving each a velocity for the step would push too, but would fling whatever it was teleported into.
func (w *world) shove() {
	var pushers []physics.ID
	for _, b := range w.unindexed {
		if b.whole.spec.Type == physics.Kinematic {
			pushers = append(pushers, b.whole.id)
		}
	}
	slices.Sort(pushers)
	for _, id := range slices.Compact(pushers) {
		for _, motion := range w.walkway.Shove(id, w.areJoined) {
			b := w.bodies[motion.ID]
			w.place(b, motion.Pose)
			b.shoved = true
			w.active = append(w.active, b.handle)
		}
	}
}

func (w *world) areJoined(a, b physics.ID) bool {
	return w.bodies[a].holds(w.bodies[b]) || w.bodies[b].holds(w.bodies[a])
}

// holds reports whether a body or one of its parts has a joint to another.
func (b *body) holds(other *body) bool {
	return b.joinedTo != nil && b.joinedTo.whole == other || slices.ContainsFunc(b.parts, func(part *body) bool { return part.holds(other) })
}
