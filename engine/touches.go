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
func (p *physicsLink) announce(current []physics.Touch) {
	before := p.touches
	// While the hooks run, p.touches holds only the pairs that have been announced.
	p.touches, p.pending, p.spare = p.spare[:0], before, nil
	for _, touch := range current {
		for len(p.pending) > 0 && comparePairs(p.pending[0], touch) < 0 {
			p.exitPending()
		}
		stage := touchEnters
		if len(p.pending) > 0 && comparePairs(p.pending[0], touch) == 0 {
			if p.pending[0].Trigger == touch.Trigger {
				stage, p.pending = touchStays, p.pending[1:]
			} else {
				p.exitPending()
			}
		}
		a, b := p.world.run.entities.byID[EntityID(touch.A)], p.world.run.entities.byID[EntityID(touch.B)]
		if stage == touchEnters {
			if !a.Valid() || !b.Valid() {
				continue // an earlier hook destroyed it
			}
			a.body.touches++
			b.body.touches++
		}
		p.touches = append(p.touches, touch)
		if a.Valid() && b.Valid() {
			p.tell(a, b, touch, stage)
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
	if a, b := p.world.run.entities.byID[EntityID(touch.A)], p.world.run.entities.byID[EntityID(touch.B)]; a != nil && b != nil {
		a.body.touches--
		b.body.touches--
		p.tell(a, b, touch, touchExits)
	}
}

func (p *physicsLink) tell(a, b *Entity, touch physics.Touch, stage Hook) {
	hook := OnCollisionEnter + stage
	if touch.Trigger {
		hook = OnTriggerEnter + stage
	}
	normal := touch.Normal
	for range 2 {
		for _, in := range a.inHookOrder() {
			if in.hooks.Has(hook) && in.Running() && b.state != dead {
				p.args = HookArgs{Other: b, Contact: Contact{touch.Point, normal}}
				p.world.run.store.call(in, hook, &p.args)
			}
		}
		a, b, normal = b, a, normal.Mul(-1)
	}
}

// part ends the touches of entities that are about to die, while the other side can still ask who they were.
func (p *physicsLink) part(entities []*Entity) {
	if !slices.ContainsFunc(entities, func(e *Entity) bool { return e.body != nil && e.body.touches > 0 }) {
		return
	}
	var ended []physics.Touch
	ends := func(touch physics.Touch) bool {
		if p.world.Entity(EntityID(touch.A)) != nil && p.world.Entity(EntityID(touch.B)) != nil {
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
