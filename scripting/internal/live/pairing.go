package live

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/rows"
)

// This file finds which live object stands for each fresh one, so that what names the fresh one can be given the live one.

func pairable(old, next *shape) bool {
	return old != nil && next.kind != primitive && next.kind != reference && next.value != nil && (alike(old, next) || isReclass(old, next))
}

// walkPairs visits each object of a new default that an object of the old one has become, a container before its members.
func (m *merger) walkPairs(old, next *shape, visit func(old, next *shape)) {
	var queue [][2]*shape
	enter := func(old, next *shape) {
		if pairable(old, next) {
			visit(old, next)
		} else if !m.isRecast(old, next) {
			return
		}
		queue = append(queue, [2]*shape{old, next})
	}
	for enter(old, next); len(queue) > 0; queue = queue[1:] {
		old, next := queue[0][0], queue[0][1]
		for i, predecessor := range m.pairMembers(old, next) {
			if predecessor != rows.None {
				enter(old.members[predecessor].shape, next.members[i].shape)
			}
		}
	}
}

// takesEdits reports whether an object can follow an edit and remain the same object.
func (m *merger) takesEdits(old *shape) bool {
	switch {
	case old.kind == whole:
		return refillable(old)
	case old.kind == function && !swappable(old.value) && len(old.members) == 0:
		return false
	}
	return m.extensible(old.value.(*goja.Object))
}

// pairShapes settles, before any module variable is merged, which old object
// stands for each new one, wherever play may have moved it.
func (m *merger) pairShapes(old, next *shape) {
	// Every part is paired at first, since whether one was edited depends on the others that it refers to.
	var doubtful [][2]*shape
	m.walkPairs(old, next, func(old, next *shape) {
		m.kept[next.value.(*goja.Object)] = old.value.(*goja.Object)
		if old.kind == whole && len(next.members) > 0 || !m.takesEdits(old) {
			doubtful = append(doubtful, [2]*shape{old, next})
		}
	})
	var replaced [][2]*shape
	for _, pair := range doubtful {
		if m.edited(pair[0], pair[1]) && !m.fitsInside(pair[0].value.(*goja.Object), pair[0], pair[1]) {
			replaced = append(replaced, pair)
		}
	}
	for _, pair := range replaced {
		old, next := pair[0], pair[1]
		fresh := next.value.(*goja.Object)
		if m.kept[fresh] == nil {
			continue // it went with its container
		}
		// Nothing inside a whole is merged, so it stays with all its parts or with none.
		if old.kind == whole {
			for _, part := range next.members {
				m.unpair(part.shape)
			}
		}
		if !m.takesEdits(old) {
			delete(m.kept, fresh)
		}
	}
	if len(replaced) > 0 {
		m.edits = map[[2]*shape]bool{} // what refers to a replaced object has been edited after all
	}
}

// unpair records that no old object stands for a fresh one, nor for any of its parts.
func (m *merger) unpair(next *shape) {
	next.walk(func(part *shape) {
		if made, ok := part.value.(*goja.Object); ok && part.kind != reference {
			delete(m.kept, made)
		}
	})
}

// pairLive is pairShapes for an instance, whose objects can be found only by looking.
func (m *merger) pairLive(field versions) {
	if m.holders == nil || !m.linked {
		return
	}
	// Containers are entered in the order in which they were found, and all the members of one are found together.
	// So the rows of a grid are known before the lists in them that refer to other rows.
	var queue []versions
	find := func(v versions) {
		if !pairable(v.old, v.next) {
			return
		}
		if _, ok := m.stillLike(v.live, v.old); ok && (!m.edited(v.old, v.next) || m.canOpen(v) || m.canCopy(v)) {
			m.keep(v)
			queue = append(queue, v)
		}
	}
	find(field)
	for ; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if v.old.kind == whole || len(v.old.members) == 0 {
			continue
		}
		held, fresh := m.read(v.live.(*goja.Object)), m.contentsOf(v.fresh)
		lives, freshes := held.byID(unchanged), fresh.byID(unchanged)
		var places []int
		if v.old.kind == list {
			places = m.findRows(v, held.items)
		}
		for i, predecessor := range m.pairMembers(v.old, v.next) {
			if predecessor == rows.None {
				continue
			}
			was, now := v.old.members[predecessor], v.next.members[i]
			if v.old.kind != list {
				find(versions{lives[was.id(unchanged)].Value, was.shape, now.shape, freshes[now.id(unchanged)].Value})
			} else {
				find(versions{held.item(places[predecessor]), was.shape, now.shape, fresh.item(i)})
			}
		}
	}
}
