package engine

import (
	"errors"

	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/storage/diag"
)

// join gives the back end an entity's joint, if both its ends are there.
func (p *physicsLink) join(e *Entity) {
	if e.body.joined || !e.body.present {
		return
	}
	joint := componentOf[Joint](e)
	if joint == nil || !joint.Other.Valid() || joint.Other == e {
		p.hold(e, nil)
		return
	}
	p.hold(e, joint.Other)
	if joint.Other.body == nil || !joint.Other.body.present {
		return
	}
	described := physics.Joint{Other: physics.ID(joint.Other.id), Anchor: joint.Anchor, Axis: joint.Axis.Normalize()}
	if joint.Type == "hinge" {
		described.Kind = physics.Hinge
	}
	err := physics.ErrUnsupported
	if joints, ok := p.backend.(physics.Joints); ok {
		err = joints.Join(physics.ID(e.id), described)
	}
	e.body.joined = err == nil
	if errors.Is(err, physics.ErrUnsupported) {
		p.world.run.store.warnOnce(diag.Warnf(diag.Place{}, "a joint does nothing: %v; Rapier does", err))
	} else if err != nil {
		p.world.run.store.warnOnce(diag.Warnf(diag.Place{}, "the joint on entity %q does nothing: %v", e.name, err))
	}
}

// hold files an entity under the one that its joint holds on to, which may be nil.
func (p *physicsLink) hold(e, other *Entity) {
	old := e.body.holds
	if old == other {
		return
	}
	if old != nil {
		p.holders[old].Remove(e)
		if p.holders[old].Len() == 0 {
			delete(p.holders, old)
		}
	}
	e.body.holds = other
	if other != nil {
		if p.holders[other] == nil {
			p.holders[other] = newEntitySet()
		}
		p.holders[other].Add(e)
	}
}

func (p *physicsLink) unjoin(e *Entity) {
	if e.body.joined {
		p.backend.(physics.Joints).Unjoin(physics.ID(e.id))
		e.body.joined = false
	}
}

// dropJoints comes before an entity leaves the back end. That takes a body's joints with it, but not a part's.
func (p *physicsLink) dropJoints(e *Entity) {
	p.hold(e, nil)
	for _, end := range append([]*Entity{e}, p.holders[e].All()...) {
		if e.body.whole != nil {
			p.unjoin(end)
		}
		end.body.joined = false
	}
}
