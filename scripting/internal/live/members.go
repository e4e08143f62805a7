package live

import (
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/rows"
)

// This file says which member is which, between two defaults and between a default and a live table.

// pairMembers gives, for each member of next, the index of the member of old that it was, or rows.None.
func (m *merger) pairMembers(old, next *shape) []int {
	key := [2]*shape{old, next}
	if old.made != next.made {
		if m.rowPairs[key] == nil {
			m.rowPairs[key] = m.pairRecast(old, next)
		}
		return m.rowPairs[key]
	}
	if old.kind == list && len(next.members) > 0 {
		if m.rowPairs[key] == nil {
			m.rowPairs[key] = rows.AcrossEdit(m.table(old.members, acrossEdit), m.table(next.members, acrossEdit))
		}
		return m.rowPairs[key]
	}
	pairs := make([]int, len(next.members))
	paired := 0
	for i, now := range next.members {
		if i < len(old.members) && now.key == nil && old.members[i].name == now.name {
			pairs[i] = i
		} else {
			pairs[i] = old.indexOf(now.id(m.canonical))
		}
		if pairs[i] != rows.None {
			paired++
		}
	}
	if old.kind == keyed && paired < min(len(old.members), len(next.members)) {
		m.pairRenamedKeys(old, next, pairs)
	}
	return pairs
}

// pairRenamedKeys pairs a key that has gone with one that has come, if they hold the same row and no other such key does.
//
//	{ sword: { id: "sword", power: 9 } }
//	{ blade: { id: "blade", power: 9 } }
func (m *merger) pairRenamedKeys(old, next *shape, pairs []int) {
	survives := make([]bool, len(old.members))
	gone, come := map[uint64][]int{}, map[uint64][]int{}
	note := func(byDigest map[uint64][]int, index int, row *shape) {
		if row.kind != keyed && row.kind != list || len(row.members)+len(row.values) == 0 {
			return // too little to know it by
		}
		digest := m.digestOfSort(row)
		for _, cell := range m.cells(row, acrossEdit) {
			if cell.Digest != digestOfText(row.name) { // a row may repeat its key
				digest = mix(mix(digest, digestOfText(cell.Column)), cell.Digest)
			}
		}
		byDigest[digest] = append(byDigest[digest], index)
	}
	for i, was := range pairs {
		if was == rows.None {
			note(come, i, next.members[i].shape)
		} else {
			survives[was] = true
		}
	}
	for i, was := range old.members {
		if !survives[i] {
			note(gone, i, was.shape)
		}
	}
	for digest, now := range come {
		if was := gone[digest]; len(was) == 1 && len(now) == 1 {
			pairs[now[0]] = was[0]
		}
	}
}

// findRows gives, for each row of a default, its index in the live table, or rows.None.
// Where the very object is known, that settles it. Otherwise, as for an instance's own rows, it is found by what it holds.
func (m *merger) findRows(v versions, items []goja.Value) []int {
	table := livePart{v.live, v.old}
	if m.rowPlaces[table] == nil {
		m.rowPlaces[table] = m.searchRows(v.old, items)
	}
	return m.rowPlaces[table]
}

func (m *merger) searchRows(old *shape, items []goja.Value) []int {
	places := make(map[*goja.Object][]int, len(items))
	for at, item := range items {
		if object, ok := item.(*goja.Object); ok {
			places[object] = append(places[object], at)
		}
	}
	known := slices.Repeat([]int{rows.None}, len(old.members))
	found := 0
	for i, was := range old.members {
		object, _ := was.value.(*goja.Object)
		if was.target != nil {
			object = m.holders[was.target]
		}
		if at := places[object]; len(at) > 0 {
			known[i], places[object] = at[0], at[1:]
			found++
		}
	}
	if found == min(len(known), len(items)) {
		return known
	}
	known = rows.AcrossPlay(m.table(old.members, acrossPlay), m.liveTable(items), known)
	m.placeVaryingRows(old, items, known)
	// A row of another table that play has put in a row's place, as in a transfer, follows its own default.
	for was, at := range known {
		if row := old.members[was]; m.holders == nil && at != rows.None && row.kind != reference && m.isOtherRow(items[at], row.shape) {
			known[was] = rows.None
		}
	}
	return known
}

// isOtherRow reports whether a live value is the object of some other part of a module variable's default.
func (m *merger) isOtherRow(live goja.Value, old *shape) bool {
	object, isObject := live.(*goja.Object)
	return isObject && object != old.value && m.owned[object] != nil
}

// comparison is what digests are taken for.
type comparison struct {
	// depth is how many levels of a row count. It keeps nested tables from costing more than a fixed number of passes.
	depth int
	// live is true if one side is live data, which may lead anywhere, and so is read only a little way.
	live bool
}

var (
	acrossEdit = comparison{depth: 16}
	acrossPlay = comparison{depth: 3, live: true}
)

func (m *merger) table(members []member, c comparison) rows.Table {
	digests := make([]uint64, len(members))
	for i, row := range members {
		digests[i] = m.digest(row.shape, c)
	}
	return rows.Table{Digests: digests, Cells: func(row int) []rows.Cell { return m.cells(members[row].shape, c) }}
}

// liveTable reads live rows. It stops at the objects found so far, so that a row that refers back to its table does not bring in all of it.
func (m *merger) liveTable(items []goja.Value) rows.Table {
	reader := m.newReaderOutside(func(object *goja.Object) bool { return m.found[object] })
	reader.deepest = uint8(acrossPlay.depth)
	table := &shape{kind: list, members: make([]member, len(items))}
	for i, item := range items {
		table.members[i].shape = newShape(item, table, "")
	}
	reader.grow(table)
	return m.table(table.members, acrossPlay)
}

func (m *merger) cells(row *shape, c comparison) []rows.Cell {
	c.depth--
	cells := make([]rows.Cell, 0, len(row.values)+len(row.members))
	for i, value := range row.values {
		cells = append(cells, rows.Cell{Column: strconv.Itoa(i), Digest: digestOfValue(value), Naming: goja.IsString(value)})
	}
	for _, cell := range row.members {
		if cell.varies {
			continue
		}
		naming := cell.kind == reference || goja.IsString(cell.value)
		cells = append(cells, rows.Cell{Column: cell.name, Digest: m.digest(cell.shape, c), Naming: naming})
	}
	return cells
}

// digest sums up a shape. It is evidence for pairing only: edited has the last word on what differs.
func (m *merger) digest(s *shape, c comparison) uint64 {
	switch {
	case s.varies:
		return 0
	case s.kind == primitive:
		return digestOfValue(s.value)
	case c.depth == 0:
		return 0
	case s.kind == reference:
		return m.digestOfReference(s, c)
	}
	c.depth--
	digest := m.digestOfSort(s)
	for _, value := range s.values {
		digest = mix(digest, digestOfValue(value))
	}
	for _, part := range s.members {
		digest = mix(mix(digest, digestOfText(part.name)), m.digest(part.shape, c))
	}
	return digest
}

func (m *merger) digestOfSort(s *shape) uint64 {
	digest := mix(uint64(s.made), digestOfText(s.text))
	if s.kind == keyed {
		digest = mix(digest, digestOfValue(s.class))
	}
	return digest
}

// digestOfReference sums up what a reference names. An object that each run makes anew may not have
// been paired yet, so it goes by its key, or as a row by its first string.
func (m *merger) digestOfReference(s *shape, c comparison) uint64 {
	object := s.value.(*goja.Object)
	named := s.target
	switch {
	case c.live && m.owned[object] == nil && m.classes[object] == nil:
		return 0 // each instance has its own
	case named == nil && m.holders == nil && !c.live:
		named = m.owned[object]
	}
	if named == nil {
		return digestOfValue(m.canonical(object))
	}
	if named.parent == nil || named.parent.kind != list {
		return digestOfText(named.name)
	}
	const firstFew = 8
	for _, cell := range named.members[:min(firstFew, len(named.members))] {
		if goja.IsString(cell.value) {
			return digestOfValue(cell.value)
		}
	}
	return 0
}

var digestSeed = maphash.MakeSeed()

func mix(a, b uint64) uint64 { return maphash.Comparable(digestSeed, [2]uint64{a, b}) }

func digestOfText(text string) uint64 { return maphash.String(digestSeed, text) }

func digestOfValue(value goja.Value) uint64 {
	if goja.IsString(value) {
		return digestOfText(value.String())
	}
	return maphash.Comparable(digestSeed, mapKey(value))
}
