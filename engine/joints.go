package engine

import (
	"errors"
	"fmt"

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
	described := physics.Joint{Other: physics.ID(joint.Other.id), Anchor: times(joint.Anchor, e.WorldScale()), Axis: joint.Axis.Normalize()}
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
		p.world.run.store.warnOnce(warnOfJoint(diag.Place{}, e, err))
	}
}

// jointProblem says why an entity's joint can do nothing, or is nil. An end that is only inactive or destroyed is no mistake.
func (e *Entity) jointProblem() error {
	isPhysical := func(end *Entity) bool { return end.HasComponent("body") || end.HasComponent("collider") }
	switch joint := componentOf[Joint](e); {
	case joint == nil:
		return nil
	case !isPhysical(e):
		return errors.New("that entity has no body or collider")
	case joint.Other == nil:
		return errNoOther
	case joint.Other == e:
		return errors.New("its other is the entity itself")
	case joint.Other.Valid() && !isPhysical(joint.Other):
		return fmt.Errorf("its other, %q, has no body or collider; for a fixed point, give that a static body", joint.Other.name)
	}
	return nil
}

var errNoOther = errors.New("it has no other")

func warnOfJoint(at diag.Place, e *Entity, problem error) *diag.Diagnostic {
	return diag.Warnf(at, "the joint on entity %q does nothing: %v", e.name, problem)
}

// checkNewJoints waits for a step, since a script may give a joint and its two ends their components in any order.
func (p *physicsLink) checkNewJoints() {
	for _, e := range p.newJoints {
		problem := e.jointProblem()
		// A saved game has no other for a joint whose other was destroyed.
		if problem != nil && e.Valid() && (!errors.Is(problem, errNoOther) || p.world.run.loadedGame == nil) {
			p.world.run.store.warnOnce(warnOfJoint(diag.Place{}, e, problem))
		}
	}
	p.newJoints = nil
}

// jointChanged takes the values that were set, or nil if the joint came or went. To set other to null is to let go on purpose.
func (p *physicsLink) jointChanged(e *Entity, values Fields) {
	p.unjoin(e)
	joint := componentOf[Joint](e)
	if joint != nil && (values == nil || joint.Other != nil) && p.world.options.Physics != nil && p.failure == nil {
		p.newJoints = append(p.newJoints, e)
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
