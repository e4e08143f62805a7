package engine

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/storage/diag"
)

// This file makes a collider with no body of its own a part of the nearest body above it.

// wholeOf gives the body that an entity should be a part of, or nil.
func (p *physicsLink) wholeOf(e *Entity) *Entity {
	if e.parent == nil || !e.activeInHierarchy || e.HasComponent("body") || !e.HasComponent("collider") {
		return nil
	}
	whole := e.parent
	for whole != nil && !whole.HasComponent("body") {
		whole = whole.parent
	}
	if _, supported := p.backend.(physics.Parts); supported || whole == nil {
		return whole
	}
	if componentOf[Body](whole).Type != "static" && p.world.run.store.faults.firstWarning("no parts") {
		p.world.Report(diag.Warnf(diag.Place{}, "the collider on entity %q is scenery, and no part of the body on %q: this physics back end has no parts", e.name, whole.name))
	}
	return nil
}

// regroupBelow follows a body that came or went, since the colliders below it now belong elsewhere.
func (p *physicsLink) regroupBelow(e *Entity) {
	for _, child := range e.children {
		if !child.HasComponent("body") {
			p.moved(child)
			p.regroupBelow(child)
		}
	}
}

func (p *physicsLink) handOverPart(e, whole *Entity) {
	p.handOver(whole)
	link := e.body
	if !whole.body.present {
		return // it has no finite place
	}
	local := e.placedIn(whole)
	like := p.describe(componentOf[Collider](e), nil, physics.Pose{Position: local.position, Rotation: local.rotation}, local.scale)
	part := physics.Part{Body: physics.ID(whole.id), Shape: like.Shape, Pose: like.Pose, Trigger: like.Trigger, Layer: like.Layer, Mask: like.Mask}
	if whole.body.waiting {
		part.Mask = 0
	}
	link.rebuild = false
	if link.present && part == link.part {
		return // it has only moved with its body
	}
	if link.whole == nil {
		if whole.body.parts == nil {
			whole.body.parts = newEntitySet()
		}
		whole.body.parts.Add(e)
	}
	link.whole, link.part = whole, part
	p.appear(e)
	p.backend.(physics.Parts).PutPart(physics.ID(e.id), part)
	whole.body.gaugeBy(e, like.Shape, like.Layer&like.Mask != 0)
	p.mingle(whole)
}

// placedIn gives a placement relative to an ancestor's place and rotation, but with its scale applied.
// It leaves the ancestor's pose out of the sums, so that it comes out the same wherever that goes.
func (e *Entity) placedIn(ancestor *Entity) placement {
	if e == ancestor {
		return placement{rotation: mgl64.QuatIdent(), scale: e.WorldScale()}
	}
	outer := e.parent.placedIn(ancestor)
	return e.local.within(&outer)
}

// detach takes a part off its body's list.
func (p *physicsLink) detach(e *Entity) {
	if whole := e.body.whole; whole != nil {
		whole.body.parts.Remove(e)
		whole.body.gaugeBy(e, physics.Shape{}, false)
		e.body.whole = nil
	}
}

// bodyOf gives the entity whose body moves a collider.
func (p *physicsLink) bodyOf(collider physics.ID) *Entity {
	e := p.entity(collider)
	return cmp.Or(e.body.whole, e)
}
