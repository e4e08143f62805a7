package live

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/internal/rows"
)

// This file applies the merge rule to the members of a record, a Map or a table.

// mergeKeyed gives the object the new default's members in its order, and then play's own.
func (m *merger) mergeKeyed(v versions) {
	object := v.live.(*goja.Object)
	held := m.read(object)
	merged := contents{kind: held.kind}
	lives, freshes := held.byID(unchanged), m.contentsOf(v.fresh).byID(m.canonical)
	predecessors := m.pairMembers(v.old, v.next)
	m.noteRemovedByBoth(v, predecessors, func(was int) bool {
		_, present := lives[v.old.members[was].id(unchanged)]
		return present
	})
	var added []entry
	for i, predecessor := range predecessors {
		now := v.next.members[i]
		id := now.id(m.canonical)
		made := freshes[id]
		current, present := lives[id]
		delete(lives, id)
		var was *shape
		if predecessor != rows.None {
			was = v.old.members[predecessor].shape
			if oldID := v.old.members[predecessor].id(unchanged); oldID != id && present {
				was = nil // the key was renamed to one that play uses already
			} else if oldID != id {
				current, present = lives[oldID]
				current.Name, current.key = made.Name, m.canonical(made.key)
				delete(lives, oldID)
			}
		}
		switch {
		case was == nil && !present && m.staysRemoved(v, now.shape):
			continue
		case was == nil && !present: // the edit added it
			m.joinCalls(v, made)
			current = made
			current.key, current.Value = m.canonical(made.key), m.adopt(now.shape, made.Value)
			if now.key == nil && current.Value != nil && held.kind != seam.FunctionObject {
				m.addHome(m.memberHome(object, now.shape, current.Value))
				added = append(added, current)
			}
		case !present:
			m.mergeRemoved(versions{nil, was, now.shape, made.Value})
			continue
		case was == nil: // play added it first
			if m.alreadyThere(current.Value, now.shape) && !isReclass(v.old, v.next) { // or it was a variable of its closures
				m.noteCoincidence(v.old, now.shape)
			}
		case now.value == nil && m.edited(was, now.shape): // a getter or setter
			m.joinCalls(v, made)
			current = made
		case current.Value != nil:
			current.Value = m.decide(versions{current.Value, was, now.shape, made.Value})
		}
		merged.entries = append(merged.entries, current)
	}
	if len(added) > 0 && len(v.old.members) > 0 && m.holders == nil && held.kind == seam.PlainObject {
		m.grownRows = append(m.grownRows, grownRow{v.old, m.nameOf(v.next), added})
	}
	var strays []goja.Value
	gains := slices.Contains(predecessors, rows.None)
	for _, current := range held.entries {
		if _, left := lives[current.id()]; !left {
			continue
		}
		was := v.old.member(current.id())
		stays := was == nil || m.outlivesDeletion(current.Value, was)
		if stays {
			merged.entries, strays = append(merged.entries, current), append(strays, current.Value)
		}
		switch {
		case was == nil:
		case current.key == nil && current.Value != nil && held.kind != seam.FunctionObject:
			m.deleteMember(m.memberHome(object, was, current.Value), stays, gains)
		default:
			m.noteDeletion(current.Value, was, stays, gains)
		}
	}
	m.watchStrays(v, strays)
	m.rewriteOrReport(object, held, merged, v.next)
}

// outlivesDeletion reports whether a member that the edit deleted stays, as it does if play has changed it.
// Either way the member itself is left as it was, for whoever holds it.
func (m *merger) outlivesDeletion(live goja.Value, old *shape) bool {
	return !m.untouched(live, old) || m.isCoincidence(old) || m.wasPlaysRow(live)
}

// noteDeletion is told of each deleted member. If the container gains members in the same edit, the author may have meant it to live on in one of those.
func (m *merger) noteDeletion(live goja.Value, old *shape, stays, gains bool) {
	if stays {
		m.noteOutlived(old)
	} else if gains {
		m.abandon(live, old)
	}
}

// deleteMember is noteDeletion for a member whose value may turn out to have moved.
func (m *merger) deleteMember(h *home, stays, gains bool) {
	h.leave = func() { m.noteDeletion(h.value, h.defaults, stays, gains) }
	h.vacate = func() { m.removeKey(h.holder, h.key) }
	m.deleteHome(h)
}

// removeKey reports whether the object let go of it.
func (t *reload) removeKey(object *goja.Object, key string) bool {
	held := t.read(object)
	return t.rewrite(object, held, contents{kind: held.kind, entries: slices.DeleteFunc(slices.Clone(held.entries), func(e entry) bool { return e.Name == key })})
}

// mergeRemoved is for a member that play has taken out, such as a card that was drawn. It is not put back.
// A module variable's default knows the very object, so the edit reaches it wherever it is now.
func (m *merger) mergeRemoved(v versions) {
	if !m.edited(v.old, v.next) {
		return
	}
	if m.holders == nil && pairable(v.old, v.next) {
		v.live = v.old.value
		if same(m.decide(v), v.live) {
			return
		}
	}
	m.noteKept(v.next, RemovedByPlay)
}

// placedRow is a row of a merged table, with its index in the live table and in the new default. Either may be rows.None.
type placedRow struct {
	value      goja.Value
	live, next int
}

// mergeRows merges each row with the row that it was, wherever the edit and play have put it.
//
//	quests = [{ name: "rats", done: false }];                                 // play has set done
//	quests = [{ name: "wolf", done: false }, { name: "rats", done: false }]; // the rats are still done
func (m *merger) mergeRows(v versions) {
	object := v.live.(*goja.Object)
	held, fresh := m.read(object), m.contentsOf(v.fresh)
	predecessors, places := m.pairMembers(v.old, v.next), m.findRows(v, held.items)
	table := make([]placedRow, len(held.items))
	for i, item := range held.items {
		table[i] = placedRow{item, i, rows.None}
	}
	var added []placedRow
	survives := survivors(predecessors, len(v.old.members))
	for i, was := range predecessors {
		now := v.next.members[i].shape
		if was == rows.None {
			if !m.staysRemoved(v, now) {
				added = append(added, placedRow{fresh.item(i), rows.None, i})
			}
			continue
		}
		row := versions{nil, v.old.members[was].shape, now, fresh.item(i)}
		if at := places[was]; at == rows.None {
			m.mergeRemoved(row)
		} else {
			row.live = held.items[at]
			table[at] = placedRow{m.decide(row), at, i}
		}
	}
	m.noteRemovedByBoth(v, predecessors, func(was int) bool { return places[was] != rows.None })
	added = m.addRows(v.next, added, table, places)
	deleted := make([]bool, len(table))
	for was, at := range places {
		if at != rows.None && !survives[was] {
			deleted[at] = !m.outlivesDeletion(held.items[at], v.old.members[was].shape)
			m.noteDeletion(held.items[at], v.old.members[was].shape, !deleted[at], len(added) > 0)
		}
	}
	table = slices.DeleteFunc(table, func(row placedRow) bool { return deleted[row.live] })
	var strays []goja.Value
	for _, row := range table {
		if row.next == rows.None {
			strays = append(strays, row.value)
		}
	}
	m.watchStrays(v, strays)
	if ascending(places) {
		standIn(table, predecessors, places)
		table = inOrderOfEdit(table, added)
	} else {
		// Play has shuffled or sorted the table, so the order is play's, and new rows go last.
		table = append(table, added...)
		if len(added) > 0 {
			m.note("play has reordered %s, so it gains %s at its end", m.nameOf(v.next), plural.Count(len(added), "row"))
		}
		if !ascending(predecessors) {
			m.noteKept(v.next, ReorderedByPlay)
		}
	}
	merged := contents{kind: held.kind, items: make([]goja.Value, len(table))}
	origins := make([]int, len(table))
	for i, row := range table {
		merged.items[i], origins[i] = row.value, row.live
	}
	m.moveRows(object, v.next, origins, len(held.items))
	m.rewriteOrReport(object, held, merged, v.next)
}

// addRows adopts the rows that the edit added, but for any that play has in the table already, under the same name.
// That is what undoing the deletion of a row finds, if the row outlived it.
func (m *merger) addRows(next *shape, added, table []placedRow, places []int) (adopted []placedRow) {
	if len(added) == 0 {
		return nil
	}
	fromDefault := make([]bool, len(table))
	for _, at := range places {
		if at != rows.None {
			fromDefault[at] = true
		}
	}
	var playsValues []goja.Value
	var playsPlaces []int
	for at, row := range table {
		if !fromDefault[at] {
			playsValues, playsPlaces = append(playsValues, row.value), append(playsPlaces, at)
		}
	}
	shapes := make([]member, len(added))
	for i, row := range added {
		shapes[i] = next.members[row.next]
	}
	for i, twin := range rows.ByName(m.liveTable(playsValues), m.table(shapes, acrossPlay)) {
		row, now := added[i], shapes[i].shape
		if twin == rows.None {
			row.value = m.adopt(now, row.value)
			adopted = append(adopted, row)
			continue
		}
		table[playsPlaces[twin]].next = row.next
		if made, ok := row.value.(*goja.Object); ok {
			m.kept[made] = playsValues[twin].(*goja.Object)
		}
		if !m.untouched(playsValues[twin], now) {
			m.noteKept(now, ChangedByPlay)
		} else {
			m.notePlaysRow(playsValues[twin])
		}
	}
	return adopted
}

// survivors says of each of an old default's members whether it has a successor.
func survivors(predecessors []int, count int) []bool {
	survives := make([]bool, count)
	for _, was := range predecessors {
		if was != rows.None {
			survives[was] = true
		}
	}
	return survives
}

// ascending reports whether paired rows are in the same order on both sides.
func ascending(pairs []int) bool {
	return slices.IsSorted(slices.DeleteFunc(slices.Clone(pairs), func(row int) bool { return row == rows.None }))
}

// standIn gives a row that play has put in the place of one of the default's that row's place in the order.
// So a substitute stays ahead of a row that the edit appends.
func standIn(table []placedRow, predecessors, places []int) {
	for was, at := range places {
		if at != rows.None && at != was {
			return // rows have shifted, so an index says nothing
		}
	}
	for i, was := range predecessors {
		if was == rows.None || places[was] != rows.None {
			continue
		}
		if at, found := slices.BinarySearchFunc(table, was, func(row placedRow, index int) int { return row.live - index }); found && table[at].next == rows.None {
			table[at].next = i
		}
	}
}

// inOrderOfEdit puts the default's rows in the order that the edit gives them.
// Each of play's own rows stays behind the row that it followed, and those at either end stay at that end.
func inOrderOfEdit(table, added []placedRow) []placedRow {
	end := len(table)
	for end > 0 && table[end-1].next == rows.None {
		end--
	}
	ordered := slices.Concat(table[:end], added)
	for i := 1; i < end; i++ {
		if ordered[i].next == rows.None {
			ordered[i].next = ordered[i-1].next
		}
	}
	slices.SortStableFunc(ordered, func(a, b placedRow) int { return a.next - b.next })
	return append(ordered, table[end:]...)
}
