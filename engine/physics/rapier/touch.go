package rapier

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
)

// touchList turns Rapier's start and stop events into the pairs that touch now.
type touchList struct {
	pairs   []pair // ordered as the touches are
	stopped map[[2]handle]bool
	result  []physics.Touch
}

type pair struct {
	touch     physics.Touch
	a, b      *body
	colliders [2]handle
	fresh     bool // it began in this step, so its contact has not been read
}

func (w *world) readTouches() []physics.Touch {
	l := &w.touches
	w.readEvents()
	l.result = l.result[:0]
	for i := range l.pairs {
		p := &l.pairs[i]
		if !p.touch.Trigger && (p.fresh || w.stirred(p.a) || w.stirred(p.b)) {
			w.readContact(p)
		}
		p.fresh = false
		l.result = append(l.result, p.touch)
	}
	return l.result
}

// stirred says whether a body may have moved since its contacts were last read.
func (w *world) stirred(b *body) bool { return b.whole.readAt == w.steps || w.unindexed[b.id] != nil }

func (w *world) readEvents() {
	l := &w.touches
	w.call("raweventqueue_drainCollisionEvents", w.rawEvents, jsGatherer)
	if len(w.recorded) == 0 && !w.lostCollider {
		return
	}
	if l.stopped == nil {
		l.stopped = map[[2]handle]bool{}
	}
	// An event is three numbers: two colliders, and whether they started or stopped touching.
	for event := range slices.Chunk(w.recorded, 3) {
		a, b, started := w.byCollider[event[0]], w.byCollider[event[1]], event[2] != 0
		if a == nil || b == nil {
			continue
		}
		if a.id > b.id {
			a, b = b, a
		}
		colliders := [2]handle{a.collider, b.collider}
		l.stopped[colliders] = !started
		if started {
			touch := physics.Touch{A: a.id, B: b.id, Trigger: a.spec.Trigger || b.spec.Trigger}
			l.pairs = append(l.pairs, pair{touch: touch, a: a, b: b, colliders: colliders, fresh: true})
		}
	}
	l.pairs = slices.DeleteFunc(l.pairs, func(p pair) bool {
		return l.stopped[p.colliders] || w.byCollider[p.colliders[0]] == nil || w.byCollider[p.colliders[1]] == nil
	})
	slices.SortFunc(l.pairs, func(x, y pair) int { return cmp.Or(cmp.Compare(x.a.id, y.a.id), cmp.Compare(x.b.id, y.b.id)) })
	l.pairs = slices.CompactFunc(l.pairs, func(x, y pair) bool { return x.colliders == y.colliders })
	clear(l.stopped)
	w.lostCollider = false
}

// readContact gives a touch the normal and the deepest point of its manifold.
func (w *world) readContact(p *pair) {
	defer w.release()
	contact := w.keep("__wbg_rawcontactpair_free", w.call("rawnarrowphase_contact_pair", w.rawNarrowPhase, p.colliders[0], p.colliders[1]))
	if contact == 0 {
		return
	}
	manifold := w.keep("__wbg_rawcontactmanifold_free", w.call("rawcontactpair_contactManifold", contact, 0))
	if manifold == 0 {
		return
	}
	// Rapier's normal points from its first collider to its second.
	sign, pointOnB := 1.0, "rawcontactmanifold_contact_local_p1"
	if w.call("rawcontactpair_collider1", contact) == p.colliders[0] {
		sign, pointOnB = -1, "rawcontactmanifold_contact_local_p2"
	}
	w.call("rawcontactmanifold_normal", manifold, jsScratch)
	p.touch.Normal = w.scratchVector(0).Mul(sign)

	deepest, least := 0.0, math.Inf(1)
	for i := range int(w.call("rawcontactmanifold_num_contacts", manifold)) {
		if distance := w.call("rawcontactmanifold_contact_dist", manifold, float64(i)); distance < least {
			deepest, least = float64(i), distance
		}
	}
	if w.call(pointOnB, manifold, deepest, jsScratch) != 0 {
		p.touch.Point = p.b.toWorld(w.scratchVector(0))
	}
}

func (b *body) toWorld(point mgl64.Vec3) mgl64.Vec3 {
	return b.spec.Pose.Position.Add(b.spec.Pose.Rotation.Rotate(point))
}
