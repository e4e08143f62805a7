package live

import (
	"maps"
	"strconv"
	"weak"

	"github.com/dop251/goja"
)

// This file is for a value of play's that an edit has made equal to its default, so that it looks untouched:
//
//	hp = 100; // play takes it to 50
//	hp = 50;  // by chance
//	hp = 60;  // it is still play's 50

// spot is one member of one live object. It does not keep the object alive.
type spot struct {
	container weak.Pointer[goja.Object]
	name      string
}

// coincidence is a value of play's that equals its default. It is empty for a whole row, and for a member that play removed.
type coincidence struct {
	value *shape
}

// spotOf gives the place in the live state that part of an old default describes.
func (m *merger) spotOf(container *shape, name string) spot {
	object := m.holder
	if container != nil && m.holders != nil {
		object = m.holders[container]
	} else if container != nil && container.value != nil {
		object = container.value.(*goja.Object)
	}
	return spot{weak.Make(object), name}
}

// noteCoincidence records that the member called next.name holds play's value, which is also its new default.
func (m *merger) noteCoincidence(container, next *shape) {
	if len(next.members) == 0 {
		put(m.reload, m.coincidences, m.spotOf(container, next.name), &coincidence{detached(next)})
	}
}

// detached copies a shape without what is above or below it, so that keeping it does not keep a whole old default.
func detached(s *shape) *shape {
	if s == nil {
		return nil
	}
	return &shape{kind: s.kind, made: s.made, value: s.value, class: s.class, text: s.text, values: s.values}
}

// isCoincidence is asked of a value that equals its old default. It reports whether that value is play's all the same.
func (m *merger) isCoincidence(old *shape) bool {
	return len(m.coincidences) > 0 && len(old.members) == 0 && m.isCoincidenceAt(m.spotOf(old.parent, old.name), old)
}

// isCoincidenceAt also forgets the coincidence, since the default is about to differ from the value again.
func (m *merger) isCoincidenceAt(at spot, old *shape) bool {
	known := m.coincidences[at]
	return known != nil && m.takeCoincidence(at) && !m.edited(known.value, detached(old))
}

// notePlaysRow records that an edit has added to a table the very row that play had added.
func (m *merger) notePlaysRow(row goja.Value) {
	put(m.reload, m.coincidences, spot{weak.Make(row.(*goja.Object)), wholeRow}, &coincidence{})
}

// wholeRow is the name in the spot of a row itself. No script writes such a key.
const wholeRow = "\x00"

// wasPlaysRow reports whether notePlaysRow was told of a row, and forgets it.
func (m *merger) wasPlaysRow(row goja.Value) bool {
	object, ok := row.(*goja.Object)
	return ok && len(m.coincidences) > 0 && m.takeCoincidence(spot{weak.Make(object), wholeRow})
}

func (m *merger) takeCoincidence(at spot) bool {
	if m.coincidences[at] == nil {
		return false
	}
	put(m.reload, m.coincidences, at, nil)
	return true
}

// noteRemovedByBoth records the members that an edit deletes and that play had removed already, so that an undo does not put them back.
func (m *merger) noteRemovedByBoth(v versions, predecessors []int, isLive func(was int) bool) {
	survives := survivors(predecessors, len(v.old.members))
	for was, old := range v.old.members {
		if !survives[was] && !isLive(was) {
			put(m.reload, m.coincidences, m.spotOfRemoved(v, old.shape), &coincidence{})
		}
	}
}

// staysRemoved reports whether an added member is one that noteRemovedByBoth was told of.
func (m *merger) staysRemoved(v versions, added *shape) bool {
	if len(m.coincidences) == 0 || !m.takeCoincidence(m.spotOfRemoved(v, added)) {
		return false
	}
	m.noteKept(added, RemovedByPlay)
	m.withheld = append(m.withheld, v.live)
	return true
}

// spotOfRemoved knows a member that is not there by its content, and by its key if it has one.
func (m *merger) spotOfRemoved(v versions, part *shape) spot {
	name := wholeRow + strconv.FormatUint(m.digest(part, acrossEdit), 16)
	if v.old.kind != list {
		name += part.name
	}
	return spot{weak.Make(v.live.(*goja.Object)), name}
}

// forgetCoincidences drops those of objects that are gone.
func (r *Runtime) forgetCoincidences() {
	maps.DeleteFunc(r.coincidences, func(at spot, _ *coincidence) bool { return at.container.Value() == nil })
}
