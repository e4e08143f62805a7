package live

import "slices"

// This file is for a value whose move takes two saves, as when an author saves one file and then the other:
//
//	let gold = 100;    // one save deletes this
//	static gold = 100; // and the next adds this, or the other way round

// looseHomes are those that the last save left unpaired.
type looseHomes struct{ deleted, added []*home }

// finishSplitMoves pairs this save's unpaired homes with the last one's, and keeps the rest for the next.
func (m *merger) finishSplitMoves() {
	anywhere := func(h *home) (any, bool) { return nil, !h.bound }
	var added []*home
	for _, h := range m.loose.added {
		if m.VM.Try(func() { h.value = h.holder.Get(h.key) }) == nil && h.value != nil { // play has gone on since
			added = append(added, h)
		}
	}
	for _, pair := range slices.Concat(m.onlyPairs(m.loose.deleted, m.addedHomes, anywhere), m.onlyPairs(m.deletedHomes, added, anywhere)) {
		from, to := pair[0], pair[1]
		// Only play's value is worth moving, and only to where play has put none.
		if from.defaults != nil && to.defaults != nil && !m.untouched(from.value, from.defaults) && m.untouched(to.value, to.defaults) {
			m.onFailure(func() { from.moved, to.moved = false, false })
			m.moveValue(from, to)
		}
	}
	set(m.reload, &m.loose, looseHomes{stillLoose(m.deletedHomes), stillLoose(m.addedHomes)})
}

// stillLoose copies what is needed of the unpaired homes. The rest of each belongs to its reload, which must not be kept alive.
func stillLoose(homes []*home) (loose []*home) {
	for _, h := range homes {
		if !h.moved && !h.bound {
			loose = append(loose, &home{holder: h.holder, key: h.key, name: h.name, path: h.path, value: h.value, defaults: h.defaults})
		}
	}
	return loose
}
