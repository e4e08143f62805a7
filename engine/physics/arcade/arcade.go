// Package arcade is the embedded physics back end, in pure Go. It has rotated
// boxes, spheres and capsules, exact queries, a character mover, and dynamic
// bodies that slide, bounce and stack but do not spin. It has no joints.
package arcade

import (
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
)

// Tolerances, in world units.
const (
	// slop is the overlap that does not count as a collision, which is what lets
	// a body slide over the seam between two floor boxes.
	slop = 1e-4
	// A touch starts within touchGap and lasts until releaseGap, so it cannot flicker.
	touchGap   = 2e-3
	releaseGap = 1e-2
)

// world finds collisions in three stages. Each body is filed in a tree, under a box
// with some room to move in. Two bodies whose boxes overlap are a pair. A pair that
// would collide in this step is a contact, and contacts are solved island by island.
type world struct {
	bodies  map[physics.ID]*body
	gravity vec
	tree    tree

	unfiled roster // changed since the tree last saw them
	changed roster // changed since the last step
	awake   roster

	crossings crossings
	pieces    []piece // a buffer for MoveCharacter

	sparePairs []*pair
	touches    touchList
	moved      []physics.Motion
	island     island
	// stamp goes up for each pass over bodies or pairs. A pass marks what it has
	// visited with the stamp, so no mark ever has to be cleared.
	stamp uint64
}

var (
	_ physics.Parts     = (*world)(nil)
	_ physics.Platforms = (*world)(nil)
)

// New makes an empty world with a gravity of (0, -9.81, 0).
func New() physics.Backend {
	return &world{
		bodies:  map[physics.ID]*body{},
		gravity: vec{y: -9.81},
		unfiled: roster{kind: unfiledRoster},
		changed: roster{kind: changedRoster},
		awake:   roster{kind: awakeRoster},

		crossings: crossings{travellers: roster{kind: travellerRoster}},
	}
}

// LacksSpin has a world warn of a torque or an angular velocity.
func (w *world) LacksSpin() {}

func (w *world) Close() error { return nil }

func (w *world) Put(id physics.ID, spec physics.Body) {
	b := w.bodies[id]
	if b == nil {
		b = &body{id: id}
		b.leaf.body, b.whole, b.colliders = b, b, []*body{b}
		w.bodies[id] = b
	}
	b.spec, b.velocity, b.inverseMass = spec, toVec(spec.Velocity), 0
	switch spec.Type {
	case physics.Static:
		b.velocity = vec{}
		w.awake.remove(b)
	case physics.Dynamic:
		b.inverseMass = 1
		if spec.Mass > 0 {
			b.inverseMass = 1 / spec.Mass
		}
	case physics.Kinematic:
	}
	// Whom it meets may have changed, so its pairs must be sought again.
	for _, c := range b.colliders {
		c.inherit()
		w.unfile(c)
	}
	w.crossings.appear(b)
	w.place(b, spec.Pose)
}

func (w *world) PutPart(id physics.ID, part physics.Part) {
	b := w.bodies[id]
	if b == nil {
		b = &body{id: id, whole: w.bodies[part.Body]}
		b.index = len(b.whole.colliders)
		b.leaf.body, b.whole.colliders = b, append(b.whole.colliders, b)
		w.bodies[id] = b
	}
	b.spec = physics.Body{Shape: part.Shape, Trigger: part.Trigger, Layer: part.Layer, Mask: part.Mask}
	b.local = part.Pose
	b.inherit()
	w.unfile(b)
	w.placePart(b)
	w.wake(b)
}

// inherit gives a part the values that it shares with its body.
func (b *body) inherit() {
	from := &b.whole.spec
	b.spec.Type, b.spec.Bounce, b.spec.Friction = from.Type, from.Bounce, from.Friction
}

func (w *world) Remove(id physics.ID) {
	b := w.bodies[id]
	if b == nil {
		return
	}
	w.unfile(b)
	w.prune(b)
	w.unfiled.remove(b)
	w.changed.remove(b)
	w.awake.remove(b)
	w.crossings.travellers.remove(b)
	if whole := b.whole; whole != b {
		// The last part fills the gap.
		end := len(whole.colliders) - 1
		last := whole.colliders[end]
		whole.colliders[b.index], last.index = last, b.index
		whole.colliders = slices.Delete(whole.colliders, end, end+1)
	}
	delete(w.bodies, id)
}

func (w *world) Move(id physics.ID, pose physics.Pose) {
	b := w.bodies[id]
	if pose == b.pose() {
		return
	}
	// Being moved is how the other types get about, but for a dynamic body it is a jump.
	if b.is(physics.Dynamic) || w.crossings.hasJustAppeared(b) {
		w.crossings.appear(b)
	} else {
		w.crossings.setOut(b)
	}
	w.place(b, pose)
}

func (w *world) place(b *body, pose physics.Pose) {
	w.placeShape(b, pose)
	for _, part := range b.colliders[1:] {
		w.placePart(part)
	}
	w.wake(b)
}

func (w *world) placePart(b *body) {
	rotation := b.whole.spec.Pose.Rotation
	b.offset = toVec(rotation.Rotate(b.local.Position))
	w.placeShape(b, physics.Pose{Position: b.whole.shape.center.add(b.offset).public(), Rotation: rotation.Mul(b.local.Rotation)})
}

func (w *world) placeShape(b *body, pose physics.Pose) {
	b.spec.Pose = pose
	b.shape = newConvex(b.spec.Shape, pose)
	b.extent = b.shape.extent()
	b.version++
	w.unfiled.add(b)
	w.changed.add(b)
}

func (w *world) wake(b *body) {
	b = b.whole
	if b.is(physics.Dynamic) || b.velocity != (vec{}) {
		b.stillFor = 0
		w.awake.add(b)
	}
}

func (w *world) Velocity(id physics.ID) (linear, angular mgl64.Vec3) {
	return w.bodies[id].velocity.public(), mgl64.Vec3{}
}

func (w *world) SetVelocity(id physics.ID, linear, _ mgl64.Vec3) {
	if b := w.bodies[id]; !b.is(physics.Static) && b.velocity != toVec(linear) {
		b.velocity = toVec(linear)
		w.wake(b)
	}
}

func (w *world) Push(id physics.ID, impulse, _ mgl64.Vec3) {
	b := w.bodies[id]
	w.SetVelocity(id, b.velocity.add(toVec(impulse).scale(b.inverseMass)).public(), mgl64.Vec3{})
}

func (w *world) SetGravity(gravity mgl64.Vec3) {
	if w.gravity == toVec(gravity) {
		return
	}
	w.gravity = toVec(gravity)
	for _, id := range slices.Sorted(maps.Keys(w.bodies)) {
		w.wake(w.bodies[id])
	}
}
