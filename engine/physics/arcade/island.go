package arcade

import (
	"math"

	"github.com/filbert/filbert/engine/physics"
)

const (
	maxRounds     = 6
	maxIterations = 32

	stillSpeed = 0.01
	sleepAfter = 0.5 // seconds
	// asleep is the stillFor of a body whose whole island has stopped.
	asleep = math.MaxFloat64
)

// island is a group of dynamic bodies that press on each other, solved together.
//
// A pair becomes a contact only once the planned travel would really make it
// collide. Solving changes the plan, so the two alternate for a few rounds. That
// stops fast bodies without the false hits that come from guessing contacts.
type island struct {
	stamp       uint64
	firstOfStep uint64 // every island of this step has a later stamp
	bodies      []*body
	contacts    []contact
}

func (s *island) solved(b *body) bool { return b.island > s.firstOfStep }

func (w *world) solveIsland(seed *body, dt float64) {
	s := &w.island
	w.stamp++
	s.stamp, s.bodies, s.contacts = w.stamp, append(s.bodies[:0], seed), s.contacts[:0]
	seed.island = s.stamp

	for round := 0; w.findContacts(round == 0, dt); round++ {
		s.solveVelocities()
		s.solveTravel(dt)
		for _, b := range s.bodies {
			w.makeRoom(b)
		}
		if round == maxRounds {
			break
		}
	}
	for _, b := range s.bodies {
		s.stopShort(b)
	}
	s.rebound()
	s.rest(dt)
}

// makeRoom finds the neighbours of a body that a collision sent somewhere new.
func (w *world) makeRoom(b *body) {
	for _, c := range b.colliders {
		if c.filed && !c.leaf.box.contains(c.needs()) {
			w.file(c, c.leaf.box.union(c.roomy()))
		}
	}
}

// findContacts grows the island, and says whether it found anything.
func (w *world) findContacts(firstRound bool, dt float64) bool {
	s := &w.island
	known, members := len(s.contacts), len(s.bodies)
	for i := 0; i < len(s.bodies); i++ { // the island grows meanwhile
		w.findContactsOf(s.bodies[i], firstRound || i >= members, dt)
	}
	// Warm starts wait until now, so that every contact saw the speeds before them.
	for i := known; i < len(s.contacts); i++ {
		c := &s.contacts[i]
		c.apply(c.normal.scale(c.push).add(c.drag))
	}
	return len(s.contacts) > known
}

// findContactsOf adds what the body already rests against or, failing that, its
// earliest collision. Later ones lie on a path that it will not take.
func (w *world) findContactsOf(b *body, firstLook bool, dt float64) {
	s := &w.island
	open := func(p *pair, other *body) bool {
		return p.solid() && p.inContact != s.stamp && (other.island == s.stamp || !s.solved(other))
	}
	if firstLook {
		known := len(s.contacts)
		for p, other := range b.allPairs {
			if open(p, other) && p.rests() {
				w.addContact(p, p.measure().normal, dt)
			}
		}
		if len(s.contacts) > known {
			return
		}
	}
	var earliest *pair
	var normal vec
	soonest := math.Inf(1)
	for p, other := range b.allPairs {
		if !open(p, other) {
			continue
		}
		if time, hit, found := p.collision(); found && time < soonest {
			earliest, normal, soonest = p, hit.normal, time
		}
	}
	if earliest != nil {
		w.addContact(earliest, normal, dt)
	}
}

func (w *world) addContact(p *pair, normal vec, dt float64) {
	s := &w.island
	for _, b := range [2]*body{p.a.whole, p.b.whole} {
		if b.is(physics.Dynamic) && b.island != s.stamp {
			w.enlist(b, dt)
		}
	}
	p.inContact = s.stamp
	s.contacts = append(s.contacts, newContact(p, normal, w.gravity, dt))
}

func (w *world) enlist(b *body, dt float64) {
	if !w.awake.has(b) {
		b.stillFor = sleepAfter / 2
		w.awake.add(b)
		w.accelerate(b, dt)
	}
	b.island = w.island.stamp
	w.island.bodies = append(w.island.bodies, b)
}

// rests says whether the pair is in contact before any travel. If it has come
// apart or turned, it forgets the last step's impulses.
func (p *pair) rests() bool {
	now := p.measure()
	if p.pressed && now.distance <= releaseGap && now.normal.dot(p.normal) > 0.9 {
		return true
	}
	p.pressed, p.push, p.drag = false, 0, vec{}
	return now.distance < -2*slop || p.leans()
}

// leans says whether a pair rests together and would block if pressed. Finding
// those at once saves a round for each storey of a stack.
func (p *pair) leans() bool {
	now := p.measure()
	if now.distance > touchGap || p.travel().length() > releaseGap {
		return false
	}
	pressed := p.offset().sub(now.normal.scale(now.distance + 4*slop))
	return measure(&p.a.shape, &p.b.shape, pressed).distance < -2*slop
}

// stopShort ends a body's travel at any collision that the rounds left unsolved.
// It keeps its velocity, and the next step solves that collision.
func (s *island) stopShort(b *body) {
	for p, other := range b.allPairs {
		if !p.solid() || p.inContact == s.stamp || other.island == s.stamp {
			continue
		}
		if time, hit, found := p.collision(); found {
			b.travel = b.travel.scale(time)
			p.pressed, p.normal, p.push, p.drag = true, hit.normal, 0, vec{}
		}
	}
}

// rest puts the island to sleep once all of it has been still for a while.
func (s *island) rest(dt float64) {
	limit := stillSpeed
	if len(s.contacts) == 0 {
		limit = 1e-6 // nothing would stop a slow drift
	}
	least := math.Inf(1)
	for _, b := range s.bodies {
		b.stillFor += dt
		if b.velocity.length() > limit || b.travel.length() > limit*dt {
			b.stillFor = 0
		}
		least = min(least, b.stillFor)
	}
	if least >= sleepAfter {
		for _, b := range s.bodies {
			b.stillFor = asleep
		}
	}
}
