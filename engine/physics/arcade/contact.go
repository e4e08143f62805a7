package arcade

import "github.com/filbert/filbert/engine/physics"

const (
	// bounceSpeed is the slowest collision that bounces, so that bouncing ends.
	bounceSpeed = 0.5
	// maxLoad is how many times heavier a resting body may feel than the one below
	// it. Beyond that the iterations would not converge, and it would sink.
	maxLoad = 10
)

// contact keeps a pair on either side of a plane. Without spin, one is enough.
type contact struct {
	pair           *pair
	a, b           *body // the whole bodies
	normal         vec
	room           float64 // clearance at the start of the step
	target         float64 // the least speed apart
	approach       float64 // the speed together before solving
	yieldA, yieldB float64 // the inverse masses that this contact uses
	mass           float64
	friction       float64
	push           float64 // the impulse so far along the normal
	drag           vec     // and across it
}

func newContact(p *pair, normal, gravity vec, dt float64) contact {
	a, b := p.a.whole, p.b.whole
	yieldA, yieldB := a.inverseMass, b.inverseMass
	if p.pressed && yieldA > 0 && yieldB > 0 {
		switch onTop := -normal.dot(gravity.unit()); {
		case onTop > 0.5:
			yieldA = max(yieldA, yieldB/maxLoad)
		case onTop < -0.5:
			yieldB = max(yieldB, yieldA/maxLoad)
		}
	}
	room := clearance(&p.a.shape, &p.b.shape, p.offset(), normal)
	return contact{
		pair: p, a: a, b: b, normal: normal, room: room,
		target:   -max(room, 0) / dt,
		approach: b.velocity.sub(a.velocity).dot(normal),
		yieldA:   yieldA,
		yieldB:   yieldB,
		mass:     1 / (yieldA + yieldB),
		friction: (p.a.spec.Friction + p.b.spec.Friction) / 2,
		push:     p.push,
		drag:     p.drag.across(normal),
	}
}

func (c *contact) apply(impulse vec) {
	c.a.velocity = c.a.velocity.add(impulse.scale(c.yieldA))
	c.b.velocity = c.b.velocity.sub(impulse.scale(c.yieldB))
}

// relax corrects the pair's velocities, and gives the square of the change.
func (c *contact) relax() float64 {
	relative := c.a.velocity.sub(c.b.velocity)
	push := max(0, c.push+(c.target-relative.dot(c.normal))*c.mass)
	drag := c.drag.sub(relative.across(c.normal).scale(c.mass))
	if grip := c.friction * push; drag.dot(drag) > grip*grip {
		drag = drag.scale(grip / drag.length())
	}
	impulse := c.normal.scale(push - c.push).add(drag.sub(c.drag))
	c.push, c.drag = push, drag
	c.apply(impulse)
	return impulse.dot(impulse) / (c.mass * c.mass)
}

// separate corrects the pair's travel, and gives the overlap that it removed.
// Leaving velocity alone keeps an overlap from turning into a launch.
func (c *contact) separate() float64 {
	overlap := -c.room - c.a.travel.sub(c.b.travel).dot(c.normal)
	if overlap <= 1e-9 {
		return 0
	}
	shift := c.normal.scale(overlap * c.mass)
	c.a.travel = c.a.travel.add(shift.scale(c.yieldA))
	c.b.travel = c.b.travel.sub(shift.scale(c.yieldB))
	return overlap
}

func (s *island) solveVelocities() {
	for range maxIterations {
		worst := 0.0
		for i := range s.contacts {
			worst = max(worst, s.contacts[i].relax())
		}
		if worst < 1e-12 {
			return
		}
	}
}

func (s *island) solveTravel(dt float64) {
	for _, b := range s.bodies {
		b.travel = b.velocity.scale(dt)
	}
	// Static bodies get the last word, so that nothing is squeezed through a wall.
	for _, staticOnly := range [2]bool{false, true} {
		for range maxIterations {
			worst := 0.0
			for i := range s.contacts {
				if c := &s.contacts[i]; !staticOnly || c.a.is(physics.Static) || c.b.is(physics.Static) {
					worst = max(worst, c.separate())
				}
			}
			if worst < slop/100 {
				break
			}
		}
	}
}

// rebound gives the velocities after the collisions, now that the travel has
// brought the bodies together, and saves each contact for the next step.
func (s *island) rebound() {
	impact, closed := false, false
	for i := range s.contacts {
		c := &s.contacts[i]
		if c.push == 0 {
			continue
		}
		closed = closed || c.target < -1e-6
		c.target = 0
		if c.approach > bounceSpeed && !c.pair.pressed || c.approach > 4*bounceSpeed {
			impact, c.pair.struck = true, true
			c.target = c.approach * max(c.a.spec.Bounce, c.b.spec.Bounce)
		}
	}
	if impact || closed {
		s.solveVelocities()
	}
	for i := range s.contacts {
		c := &s.contacts[i]
		p := c.pair
		p.pressed = c.push > 0 && c.target == 0
		p.normal, p.push, p.drag = c.normal, c.push, c.drag
		if impact {
			// A blow is no guide to the load in the next step.
			p.push, p.drag = 0, vec{}
		}
	}
}
