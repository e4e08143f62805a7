package rapier

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
)

// Rapier's own enumerations.
const (
	combineMean = 0
	combineMax  = 3
	massIsGiven = 1
	// allButStaticPairs adds the pairs without a dynamic body, which Rapier leaves out by default.
	allButStaticPairs = 60943
	collisionEvents   = 1
	wakeUp            = 1
)

var bodyTypes = [...]float64{physics.Dynamic: 0, physics.Static: 1, physics.Kinematic: 3}

// body is a body with its own collider, or one of a body's parts.
type body struct {
	id       physics.ID
	spec     physics.Body // with the live pose, and a kinematic body's live velocities
	handle   handle
	collider handle // if it collides
	readAt   uint64 // the last step in which it was awake
	shoved   bool   // in this step, so it has moved even if Rapier leaves it where it is

	whole *body // itself, unless it is a part
	parts []*body
	index int          // of a part, in the whole body's parts
	local physics.Pose // of a part, in the whole body's space
	// massStale is true if parts have changed since the mass was shared among the colliders.
	massStale bool

	joint    handle
	joinedTo *body // nil without a joint
}

func (b *body) hasShape() bool { return b.spec.Shape.Kind != physics.NoShape }

// collides says whether Rapier is given the shape. Its broad phase would pair up even those that meet nothing.
func (b *body) collides() bool { return b.hasShape() && b.spec.Mask != 0 }

func (b *body) hasVelocity() bool {
	return b.spec.Velocity != (mgl64.Vec3{}) || b.spec.AngularVelocity != (mgl64.Vec3{})
}

// Put changes a body in place, so that its joints survive.
func (w *world) Put(id physics.ID, spec physics.Body) {
	defer w.release()
	if spec.Mass <= 0 {
		spec.Mass = 1
	}
	zero, identity := w.vector(mgl64.Vec3{}), w.rotation(mgl64.QuatIdent())
	b := w.bodies[id]
	if b == nil {
		b = &body{id: id}
		b.whole = b
		b.handle = w.call("rawrigidbodyset_createRigidBody", w.rawBodies, 1, w.vector(spec.Pose.Position), w.rotation(spec.Pose.Rotation),
			1, 0, 0, zero, zero, zero, zero, identity, // gravity scale, mass properties and velocities
			1, 1, 1, 1, 1, 1, 0, 0, // free axes and damping
			bodyTypes[spec.Type], 1, 0, 0, 0, 0, 0, 0) // may sleep, and no extras
		w.bodies[id], w.byHandle[b.handle] = b, b
	} else {
		w.removeCollider(b)
		w.call("rawrigidbodyset_rbSetBodyType", w.rawBodies, b.handle, bodyTypes[spec.Type], wakeUp)
	}
	b.spec = spec
	w.call("rawrigidbodyset_rbSetGravityScale", w.rawBodies, b.handle, spec.GravityScale, wakeUp)
	w.call("rawrigidbodyset_rbSetLinearDamping", w.rawBodies, b.handle, spec.Damping)
	w.call("rawrigidbodyset_rbLockRotations", w.rawBodies, b.handle, flag(spec.LockRotation), wakeUp)
	w.call("rawrigidbodyset_rbEnableCcd", w.rawBodies, b.handle, flag(spec.Continuous))
	w.place(b, spec.Pose)

	// Mass comes from the collider, whose shape gives the inertia, if there is one.
	ownMass := spec.Mass
	if b.collides() {
		ownMass = 0
	}
	w.addCollider(b, physics.Pose{Rotation: mgl64.QuatIdent()})
	w.setOwnMass(b, ownMass)
	// Rapier looks at a pair again only if a collider is new, and the type decides which pairs there are.
	for _, part := range b.parts {
		w.removeCollider(part)
		w.addCollider(part, part.local)
		w.partsChanged(b)
	}
	w.SetVelocity(id, spec.Velocity, spec.AngularVelocity)
	w.walkway.Put(id, spec)
}

func (w *world) addCollider(b *body, local physics.Pose) {
	if !b.collides() {
		if b.hasShape() {
			w.aloof[b.id] = b
		}
		return
	}
	zero, identity := w.vector(mgl64.Vec3{}), w.rotation(mgl64.QuatIdent())
	own, shared := &b.spec, &b.whole.spec
	b.collider = w.callForHandle("rawcolliderset_createCollider", w.rawColliders, 1, w.shape(own.Shape), w.vector(local.Position), w.rotation(local.Rotation),
		massIsGiven, own.Mass, zero, zero, identity, 1,
		shared.Friction, shared.Bounce, combineMean, combineMax, flag(own.Trigger),
		float64(uint32(own.Layer)<<16|uint32(own.Mask)), 1<<32-1, allButStaticPairs,
		0, collisionEvents, 0, 0, 1, b.handle, w.rawBodies)
	w.byCollider[b.collider] = b
}

// setOwnMass sets the mass that a body has besides that of its colliders.
func (w *world) setOwnMass(b *body, mass float64) {
	w.call("rawrigidbodyset_rbSetAdditionalMassProperties", w.rawBodies, b.handle,
		mass, w.vector(mgl64.Vec3{}), w.vector(mgl64.Vec3{mass, mass, mass}), w.rotation(mgl64.QuatIdent()), wakeUp)
	w.call("rawrigidbodyset_rbRecomputeMassPropertiesFromColliders", w.rawBodies, b.handle, w.rawColliders)
}

func (w *world) shape(shape physics.Shape) pointer {
	var raw pointer
	switch {
	case shape.Kind == physics.Box:
		raw = w.call("rawshape_cuboid", shape.Size[0]/2, shape.Size[1]/2, shape.Size[2]/2)
	case shape.Kind == physics.Capsule && shape.HalfHeight > 0:
		raw = w.call("rawshape_capsule", shape.HalfHeight, shape.Radius)
	default:
		raw = w.call("rawshape_ball", shape.Radius)
	}
	return w.keep("__wbg_rawshape_free", raw)
}

func (w *world) removeCollider(b *body) {
	delete(w.aloof, b.id)
	if b.collides() {
		w.call("rawcolliderset_remove", w.rawColliders, b.collider, w.rawIslands, w.rawBodies, w.rawSoftBodies, wakeUp)
		delete(w.byCollider, b.collider)
		w.lostCollider = true
	}
}

func (w *world) Remove(id physics.ID) {
	b := w.bodies[id]
	if b == nil {
		return
	}
	w.removeCollider(b)
	if b.whole == b {
		w.call("rawrigidbodyset_remove", w.rawBodies, b.handle, w.rawIslands, w.rawColliders, w.rawSoftBodies, w.rawJoints, w.rawMultibodies)
		delete(w.byHandle, b.handle)
	} else {
		w.detach(b)
	}
	delete(w.bodies, id)
	delete(w.unindexed, id)
	w.walkway.Remove(id)
}

func (w *world) Move(id physics.ID, pose physics.Pose) {
	if b := w.bodies[id]; pose != b.spec.Pose {
		w.place(b, pose)
		w.walkway.Move(id, pose)
	}
}

func (w *world) place(b *body, pose physics.Pose) {
	p, q := pose.Position, pose.Rotation
	w.call("rawrigidbodyset_rbSetTranslation", w.rawBodies, b.handle, p[0], p[1], p[2], wakeUp)
	w.call("rawrigidbodyset_rbSetRotation", w.rawBodies, b.handle, q.V[0], q.V[1], q.V[2], q.W, wakeUp)
	b.setPose(pose)
	w.unindexed[b.id] = b
	for _, part := range b.parts {
		w.unindexed[part.id] = part
	}
}

func (w *world) Velocity(id physics.ID) (linear, angular mgl64.Vec3) {
	b := w.bodies[id]
	if b.spec.Type != physics.Dynamic {
		return b.spec.Velocity, b.spec.AngularVelocity
	}
	w.call("rawrigidbodyset_rbLinvel", w.rawBodies, b.handle, jsScratch)
	linear = w.scratchVector(0)
	w.call("rawrigidbodyset_rbAngvel", w.rawBodies, b.handle, jsScratch)
	return linear, w.scratchVector(0)
}

func (w *world) SetVelocity(id physics.ID, linear, angular mgl64.Vec3) {
	defer w.release()
	b := w.bodies[id]
	if b.spec.Type == physics.Static {
		linear = mgl64.Vec3{}
	}
	if b.spec.Type == physics.Static || b.spec.LockRotation {
		angular = mgl64.Vec3{}
	}
	b.spec.Velocity, b.spec.AngularVelocity = linear, angular
	w.call("rawrigidbodyset_rbSetLinvel", w.rawBodies, b.handle, w.vector(linear), wakeUp)
	w.call("rawrigidbodyset_rbSetAngvel", w.rawBodies, b.handle, w.vector(angular), wakeUp)
}

func (w *world) Push(id physics.ID, impulse, angularImpulse mgl64.Vec3) {
	defer w.release()
	if b := w.bodies[id]; b.spec.Type == physics.Dynamic {
		w.shareMass(b)
		w.call("rawrigidbodyset_rbApplyImpulse", w.rawBodies, b.handle, w.vector(impulse), wakeUp)
		w.call("rawrigidbodyset_rbApplyTorqueImpulse", w.rawBodies, b.handle, w.vector(angularImpulse), wakeUp)
	}
}
