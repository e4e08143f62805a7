package engine

import (
	"cmp"
	"slices"

	"github.com/filbert/filbert/engine/physics"
)

// The offsets of a touch's hooks from OnTriggerEnter and from OnCollisionEnter.
const (
	touchEnters Hook = iota
	touchStays
	touchExits
)

// announce compares this step's touches with the last step's, and calls enter, stay and exit.
// Both lists are sorted by pair, so it walks them side by side.
func (p *physicsLink) announce(current []physics.Touch) {
	before := p.touches
	// While the hooks run, p.touches holds only the pairs that have been announced.
	p.touches, p.pending, p.spare = p.spare[:0], before, nil
	for _, touch := range current {
		for len(p.pending) > 0 && comparePairs(p.pending[0], touch) < 0 {
			p.exitPending()
		}
		moment := touchEnters
		if len(p.pending) > 0 && comparePairs(p.pending[0], touch) == 0 {
			if p.pending[0].Trigger == touch.Trigger {
				moment, p.pending = touchStays, p.pending[1:]
			} else {
				p.exitPending()
			}
		}
		a, b := p.entity(touch.A), p.entity(touch.B)
		if moment == touchEnters {
			if !a.Valid() || !b.Valid() {
				continue // an earlier hook destroyed it
			}
			a.body.touches++
			b.body.touches++
		}
		p.touches = append(p.touches, touch)
		if a.Valid() && b.Valid() {
			p.tell(a, b, touch, moment)
		}
	}
	for len(p.pending) > 0 {
		p.exitPending()
	}
	p.spare = before
}

func comparePairs(a, b physics.Touch) int {
	return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B))
}

func (p *physicsLink) exitPending() {
	touch := p.pending[0]
	p.pending = p.pending[1:]
	p.exit(touch)
}

func (p *physicsLink) exit(touch physics.Touch) {
	if a, b := p.entity(touch.A), p.entity(touch.B); a != nil && b != nil {
		a.body.touches--
		b.body.touches--
		p.tell(a, b, touch, touchExits)
	}
}

// tell calls the hook on a, and then on b, for which the normal points the other way.
func (p *physicsLink) tell(a, b *Entity, touch physics.Touch, moment Hook) {
	hook := OnCollisionEnter + moment
	if touch.Trigger {
		hook = OnTriggerEnter + moment
	}
	normal := touch.Normal
	for range 2 {
		for _, in := range a.inHookOrder() {
			if in.hooks.Has(hook) && in.Running() && b.state != dead {
				p.args = HookArgs{Other: b, Contact: Contact{Point: touch.Point, Normal: normal}}
				p.world.run.store.call(in, hook, &p.args)
			}
		}
		a, b, normal = b, a, normal.Mul(-1)
	}
}

// endTouches ends the touches of entities that are about to die, while the other side can still ask who they were.
func (p *physicsLink) endTouches(entities []*Entity) {
	if !slices.ContainsFunc(entities, func(e *Entity) bool { return e.body != nil && e.body.touches > 0 }) {
		return
	}
	var ended []physics.Touch
	ends := func(touch physics.Touch) bool {
		if p.entity(touch.A).Valid() && p.entity(touch.B).Valid() {
			return false
		}
		ended = append(ended, touch)
		return true
	}
	p.touches, p.pending = slices.DeleteFunc(p.touches, ends), slices.DeleteFunc(p.pending, ends)
	for _, touch := range ended {
		p.exit(touch)
	}
}
