package rapier

import (
	"math"
	"slices"

	"github.com/filbert/filbert/engine/physics"
)

func (w *world) PutPart(id physics.ID, part physics.Part) {
	defer w.release()
	b := w.bodies[id]
	spec := physics.Body{Shape: part.Shape, Trigger: part.Trigger, Layer: part.Layer, Mask: part.Mask}
	switch {
	case b == nil:
		whole := w.bodies[part.Body]
		b = &body{id: id, spec: spec, handle: whole.handle, whole: whole, index: len(whole.parts)}
		w.bodies[id], whole.parts = b, append(whole.parts, b)
		w.addCollider(b, part.Pose)
	case b.collides() && b.spec.Shape == spec.Shape && b.spec.Trigger == spec.Trigger && b.spec.Layer == spec.Layer && b.spec.Mask == spec.Mask:
		// A part may be animated, and each new collider costs memory for good.
		p, q := part.Pose.Position, part.Pose.Rotation
		w.call("rawcolliderset_coSetTranslationWrtParent", w.rawColliders, b.collider, p[0], p[1], p[2])
		w.call("rawcolliderset_coSetRotationWrtParent", w.rawColliders, b.collider, q.V[0], q.V[1], q.V[2], q.W)
	default:
		w.removeCollider(b)
		b.spec = spec
		w.addCollider(b, part.Pose)
	}
	b.local = part.Pose
	b.follow()
	w.unindexed[id] = b
	w.partsChanged(b.whole)
	w.walkway.PutPart(id, part)
}

// detach takes a part off its body's list. The last one fills the gap.
func (w *world) detach(part *body) {
	whole := part.whole
	end := len(whole.parts) - 1
	last := whole.parts[end]
	whole.parts[part.index], last.index = last, part.index
	whole.parts = slices.Delete(whole.parts, end, end+1)
	w.partsChanged(whole)
}

// setPose notes where a whole body is, and so where its parts are.
func (b *body) setPose(pose physics.Pose) {
	b.spec.Pose = pose
	for _, part := range b.parts {
		part.follow()
	}
}

func (b *body) follow() {
	b.spec.Pose = physics.Pose{Position: b.whole.toWorld(b.local.Position), Rotation: b.whole.spec.Pose.Rotation.Mul(b.local.Rotation)}
}

// partsChanged puts the sharing of mass off, so that adding many parts costs one pass over them.
func (w *world) partsChanged(b *body) {
	if b.spec.Type == physics.Dynamic && !b.massStale {
		b.massStale, w.reweigh = true, append(w.reweigh, b)
	}
}

// shareMass divides a body's mass among its solid colliders by their volumes, which gives it its centre of mass.
func (w *world) shareMass(b *body) {
	if !b.massStale {
		return
	}
	defer w.release()
	b.massStale = false
	colliders := append([]*body{b}, b.parts...)
	total := 0.0
	for _, c := range colliders {
		total += c.solidVolume()
	}
	ownMass := b.spec.Mass
	for _, c := range colliders {
		mass := 0.0
		if total > 0 {
			mass = b.spec.Mass * c.solidVolume() / total
		} else if c == b {
			mass = b.spec.Mass
		}
		if c.collides() {
			w.call("rawcolliderset_coSetMass", w.rawColliders, c.collider, mass)
			// Rapier reuses resting contacts, which it holds relative to the old centre of mass, until a shape is set.
			w.call("rawcolliderset_coSetShape", w.rawColliders, c.collider, w.shape(c.spec.Shape))
		}
	}
	if total > 0 || b.collides() {
		ownMass = 0
	}
	w.setOwnMass(b, ownMass)
	w.call("rawrigidbodyset_rbWakeUp", w.rawBodies, b.handle)
}

func (b *body) solidVolume() float64 {
	switch shape := b.spec.Shape; {
	case b.spec.Trigger || !b.collides():
		return 0
	case shape.Kind == physics.Box:
		return shape.Size[0] * shape.Size[1] * shape.Size[2]
	default:
		return math.Pi * shape.Radius * shape.Radius * (shape.Radius*4/3 + 2*shape.HalfHeight)
	}
}
