package live

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// merge is the one rule of a live reload, for fields, statics and module variables alike:
//
//	What play has changed is kept. What play has not changed follows the edit.
//
// The author wants to see the edit, and the player must not lose the game so far. Three values tell the two apart:
// live is the value now, and old and next are the default before and after the edit.
//
//	stats = { hp: 10, armor: 1 }; // old
//	stats = { hp: 20, armor: 2 }; // next, saved when play has taken hp down to 7
//	// stats, the same object, is now { hp: 7, armor: 2 }, and the report names stats.hp
//
// fresh is a value just made from next, or nil if only primitives differ. merge gives what the holder should hold.
func (m *merger) merge(live goja.Value, old, next *shape, fresh goja.Value) goja.Value {
	m.pairLive(versions{live, old, next, fresh})
	merged := m.decide(versions{live, old, next, fresh})
	// A queue takes the place of recursion, since a default may be a chain of a million objects.
	for i := 0; i < len(m.opened); i++ {
		v := m.opened[i]
		m.noteMerged(v)
		m.noteShift(v.old, v.next)
		switch {
		case isReclass(v.old, v.next):
			m.mergeReclassed(v)
		case v.old.made != v.next.made:
			m.mergeRecast(v)
		case v.old.kind == list:
			m.mergeRows(v)
		default:
			m.mergeKeyed(v)
		}
	}
	m.opened = m.opened[:0]
	m.freezeCopies()
	return merged
}

// versions is one place in the state, as merge describes it.
type versions struct {
	live      goja.Value
	old, next *shape
	fresh     goja.Value
}

// decide applies the rule to one place, and gives what it should hold.
func (m *merger) decide(v versions) goja.Value {
	switch {
	case !m.edited(v.old, v.next) || m.keepsObjectOfRow(v):
		return v.live
	case m.canOpen(v): // the object stays, for whoever holds it, and the rule applies to each member
		m.keep(v)
		m.opened = append(m.opened, v)
		return v.live
	case m.canCopy(v):
		return m.openCopy(v)
	case m.canRecast(v): // the rows stay, in another kind of container
		m.opened = append(m.opened, v)
		return v.fresh
	case !m.untouched(v.live, v.old) || m.isCoincidence(v.old):
		if m.moveItems(v) || m.wrapValue(v) { // play's value lives on inside the new default
			return m.adopt(v.next, v.fresh)
		}
		m.conflict(v)
		return v.live
	case m.keepsRow(v) || m.takeBody(v) || m.refill(v):
		return v.live
	}
	m.abandon(v.live, v.old)
	return m.adopt(v.next, v.fresh)
}

// byMember reports whether a default is merged member by member. A vector, a colour or a list of
// plain values is not: its parts mean something only together, so it is one value.
//
//	tint = new Color(0, 0, 1); // blue, and play has made it green
//	tint = new Color(1, 0, 0); // red: merged part by part, it would be yellow, which no one chose
func byMember(old, next *shape) bool {
	return isReclass(old, next) || alike(old, next) && (old.kind == keyed || old.kind == function && old.text == next.text || old.kind == list && len(old.values)+len(next.values) == 0)
}

// canOpen reports whether the edit can be merged into the live object member by member.
func (m *merger) canOpen(v versions) bool {
	object, ok := m.stillLike(v.live, v.old)
	return ok && !v.old.varies && byMember(v.old, v.next) && (m.extensible(object) || alike(v.old, v.next) && m.fitsInside(object, v.old, v.next))
}

// refill gives an untouched vector, list or Set its new contents in the same object, for whoever holds it.
func (m *merger) refill(v versions) bool {
	if !refillable(v.old) || !alike(v.old, v.next) {
		return false
	}
	object := v.live.(*goja.Object)
	held := m.read(object)
	wanted := contents{kind: held.kind}
	switch {
	case held.kind == seam.VectorObject:
		for i, e := range held.entries {
			e.Value = v.next.values[i]
			wanted.entries = append(wanted.entries, e)
		}
	case !m.extensible(object) && held.kind == seam.ArrayObject:
		return false
	case len(v.next.members) == 0:
		wanted.items = v.next.values
		if held.kind == seam.ArrayObject {
			m.moveValues(object, v.next, held.items, wanted.items)
		}
	default:
		for _, item := range m.contentsOf(v.fresh).items {
			wanted.items = append(wanted.items, m.adoptPart(v.next, item))
		}
	}
	m.keep(v)
	m.rewriteOrReport(object, held, wanted, v.next)
	return true
}

func refillable(s *shape) bool {
	return s.made == seam.VectorObject || s.made == seam.ArrayObject || s.made == seam.SetObject
}
