package arcade

import "github.com/filbert/filbert/engine/physics"

// Step works only on the bodies that are awake or were changed.
func (w *world) Step(dt float64) (physics.StepResult, error) {
	w.flush()
	for _, b := range w.changed.bodies {
		w.disturb(b)
	}
	w.plan(dt)

	w.stamp++
	w.island.firstOfStep = w.stamp
	// Solving wakes more bodies, but those are solved with the island that woke them.
	for _, b := range w.awake.bodies {
		if b.is(physics.Dynamic) && !w.island.solved(b) {
			w.solveIsland(b, dt)
		}
	}

	w.advance()
	w.stamp++
	for _, b := range w.changed.bodies {
		for _, p := range b.pairs {
			if p.reviewed != w.stamp {
				p.reviewed = w.stamp
				w.touches.review(p)
			}
		}
	}
	w.changed.empty()
	return physics.StepResult{Moved: w.moved, Touches: w.WithCrossings(w.touches.settle())}, nil
}

// disturb wakes what a body rested against, now touches or is about to hit.
func (w *world) disturb(b *body) {
	for _, p := range b.pairs {
		other := p.other(b)
		if !other.is(physics.Dynamic) || !p.solid() && !p.pressed {
			continue
		}
		p.pressed = p.pressed && p.solid()
		if _, _, hits := p.collision(); hits || p.listed || p.measure().distance <= touchGap {
			w.wake(other)
		}
	}
}

// plan gives every awake body the travel that it would make if nothing were in its way.
func (w *world) plan(dt float64) {
	for i := 0; i < len(w.awake.bodies); i++ { // the roster grows meanwhile
		b := w.awake.bodies[i]
		w.accelerate(b, dt)
		for _, c := range b.colliders {
			if w.fit(c) {
				w.prune(c)
			}
			if c.is(physics.Kinematic) {
				w.disturb(c)
			}
		}
	}
}

func (w *world) accelerate(b *body, dt float64) {
	if b.is(physics.Dynamic) {
		b.velocity = b.velocity.add(w.gravity.scale(b.spec.GravityScale * dt)).scale(1 / (1 + dt*b.spec.Damping))
	}
	b.travel = b.velocity.scale(dt)
}

// advance carries out the travel, and retires the bodies that have stopped.
func (w *world) advance() {
	w.moved = w.moved[:0]
	for _, b := range w.awake.bodies {
		if next := b.shape.center.add(b.travel); next != b.shape.center {
			w.crossings.setOut(b)
			for _, c := range b.colliders {
				c.shape.center = next.add(c.offset)
				c.version++
			}
			w.moved = append(w.moved, physics.Motion{ID: b.id, Pose: b.pose()})
		}
		b.travel = vec{}
		for _, c := range b.colliders {
			w.changed.add(c)
		}
	}
	for i := len(w.awake.bodies) - 1; i >= 0; i-- {
		b := w.awake.bodies[i]
		if b.stillFor == asleep || b.is(physics.Kinematic) && b.velocity == (vec{}) {
			b.velocity = vec{}
			w.awake.remove(b)
		}
	}
}
