package arcade

import "github.com/filbert/filbert/engine/physics"

// body is a body with its own collider, or one of a body's parts.
type body struct {
	id      physics.ID
	spec    physics.Body // as given; shape and velocity hold the live values
	shape   convex
	extent  vec
	version uint64 // changes with the shape or its place

	whole     *body        // itself, unless it is a part
	colliders []*body      // of a whole body: itself, and then its parts
	local     physics.Pose // of a part, in the whole body's space
	index     int          // of a part, in the whole body's colliders
	offset    vec          // of a part, from the whole body's centre

	// Only a whole body has these.
	velocity    vec
	travel      vec // the displacement planned for this step
	inverseMass float64
	stillFor    float64 // seconds
	start       vec     // where it was after the last step, if it is among the travellers
	appearedAt  uint64  // the number of the first step after it was last put or teleported

	leaf      node
	filed     bool // leaf is in the tree
	pairs     []*pair
	positions [rosterCount]int // 1 + its index in each roster, or 0
	seen      uint64           // the last search that found it already paired
	island    uint64           // the last island that it was part of
}

func (b *body) is(kind physics.BodyType) bool { return b.spec.Type == kind }

func (b *body) pose() physics.Pose {
	return physics.Pose{Position: b.shape.center.public(), Rotation: b.spec.Pose.Rotation}
}

// notices says whether the layers let two bodies act on each other.
func (b *body) notices(other *body) bool {
	return b.whole != other.whole && b.spec.Layer&other.spec.Mask != 0 && other.spec.Layer&b.spec.Mask != 0
}

// meets says whether two bodies can be a pair.
func (b *body) meets(other *body) bool {
	return b.notices(other) && (!b.is(physics.Static) || !other.is(physics.Static))
}

// needs is the space in which the body can touch anything during this step.
func (b *body) needs() bounds {
	return around(b.shape.center, b.extent.add(uniform(releaseGap))).sweep(b.whole.travel)
}

// maxAhead is how far a box may reach, along each axis, to where its body is heading.
const maxAhead = 1

// roomy leaves space to move in, so that the tree changes only now and then.
func (b *body) roomy() bounds {
	if b.is(physics.Static) {
		return b.needs()
	}
	margin := min(0.1, max(b.extent.x, b.extent.y, b.extent.z)/2)
	ahead := b.whole.travel.scale(15).within(uniform(maxAhead))
	return b.needs().grow(uniform(margin)).sweep(ahead)
}

const (
	unfiledRoster = iota
	changedRoster
	awakeRoster
	travellerRoster
	rosterCount
)

// roster is a set of bodies in a repeatable order, changed in constant time.
type roster struct {
	kind   int
	bodies []*body
}

func (r *roster) has(b *body) bool { return b.positions[r.kind] != 0 }

func (r *roster) add(b *body) {
	if !r.has(b) {
		r.bodies = append(r.bodies, b)
		b.positions[r.kind] = len(r.bodies)
	}
}

func (r *roster) remove(b *body) {
	if !r.has(b) {
		return
	}
	// The last body fills the gap.
	position, end := b.positions[r.kind], len(r.bodies)-1
	last := r.bodies[end]
	r.bodies[position-1] = last
	last.positions[r.kind] = position
	b.positions[r.kind] = 0
	r.bodies[end] = nil
	r.bodies = r.bodies[:end]
}

func (r *roster) empty() {
	for _, b := range r.bodies {
		b.positions[r.kind] = 0
	}
	clear(r.bodies)
	r.bodies = r.bodies[:0]
}
