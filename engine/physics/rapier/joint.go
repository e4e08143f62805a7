package rapier

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
)

// Join also stops the two bodies colliding, since they usually overlap at the anchor.
func (w *world) Join(id physics.ID, joint physics.Joint) error {
	defer w.release()
	a, b := w.bodies[id], w.bodies[joint.Other]
	switch {
	case a == nil || b == nil:
		return errors.New("a joint needs two bodies")
	case a.whole == b.whole:
		return errors.New("a body cannot be joined to itself")
	case joint.Kind == physics.Hinge && joint.Axis.Len() == 0:
		return errors.New("a hinge needs an axis that is not zero")
	}
	if a.whole != a {
		joint.Anchor, joint.Axis = a.local.Position.Add(a.local.Rotation.Rotate(joint.Anchor)), a.local.Rotation.Rotate(joint.Axis)
	}
	poseA, poseB := a.whole.spec.Pose, b.whole.spec.Pose
	intoB := poseB.Rotation.Conjugate()
	fromAToB := intoB.Mul(poseA.Rotation)
	anchorA := w.vector(joint.Anchor)
	anchorB := w.vector(intoB.Rotate(poseA.Position.Sub(poseB.Position)).Add(fromAToB.Rotate(joint.Anchor)))

	var raw pointer
	switch joint.Kind {
	case physics.Fixed:
		raw = w.call("rawgenericjoint_fixed", anchorA, w.rotation(mgl64.QuatIdent()), anchorB, w.rotation(fromAToB))
	case physics.Hinge:
		axis := joint.Axis.Normalize()
		raw = w.call("rawgenericjoint_revoluteWithAxes", anchorA, anchorB, w.vector(axis), w.vector(fromAToB.Rotate(axis)))
	default:
		return fmt.Errorf("joint kind %d: %w", joint.Kind, physics.ErrUnsupported)
	}
	w.keep("__wbg_rawgenericjoint_free", raw)
	if raw == 0 {
		return cmp.Or(w.err, fmt.Errorf("the hinge axis %v has no direction", joint.Axis))
	}
	w.Unjoin(id)
	a.joint = w.call("rawimpulsejointset_createJoint", w.rawJoints, raw, a.handle, b.handle, wakeUp)
	a.joinedTo = b
	w.call("rawimpulsejointset_jointSetContactsEnabled", w.rawJoints, a.joint, 0)
	return w.err
}

func (w *world) Unjoin(id physics.ID) {
	a := w.bodies[id]
	if a == nil || a.joinedTo == nil {
		return
	}
	// If the other body was removed, the joint went with it.
	if w.bodies[a.joinedTo.id] == a.joinedTo {
		w.call("rawimpulsejointset_remove", w.rawJoints, a.joint, wakeUp)
	}
	a.joinedTo = nil
}
