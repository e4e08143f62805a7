package live

import (
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/rows"
)

// This file is for a table that an edit recasts in another container: an array, a record or a Map.
// The container is a new object, but the rows in it are the ones that the game is using.
//
//	const MONSTERS = [{ id: "rat", hp: 3 }];
//	const MONSTERS = { rat: { hp: 3 } }; // the same rat

// isRecast reports whether two defaults are one table in different containers.
func (m *merger) isRecast(old, next *shape) bool {
	if old == nil || old.made == next.made {
		return false
	}
	if isDictionary(old) && isDictionary(next) {
		return m.extensible(next.value.(*goja.Object))
	}
	return holdsRows(old) && holdsRows(next) && m.extensible(next.value.(*goja.Object)) &&
		slices.ContainsFunc(m.pairMembers(old, next), func(was int) bool { return was != rows.None })
}

// isDictionary reports whether a default is a record or a Map of plain values under strings. It may be empty.
func isDictionary(s *shape) bool {
	return s.kind == keyed && (s.made == seam.PlainObject || s.made == seam.MapObject) &&
		!slices.ContainsFunc(s.members, func(m member) bool { return m.kind != primitive || m.key != nil && !goja.IsString(m.key) })
}

// fitsEitherDictionary reports whether an entry means the same in a record and in a Map.
// A record's "7" does not, since the new code may look for it under the number.
func fitsEitherDictionary(e entry) bool {
	if e.key != nil {
		return goja.IsString(e.key)
	}
	_, notNumber := strconv.ParseFloat(e.Name, 64)
	return e.Value != nil && notNumber != nil
}

// pairRecast pairs rows by their ids, and then by equal content. A row's key stands for any id that the row does not repeat.
func (m *merger) pairRecast(old, next *shape) []int {
	table := func(s *shape) rows.Table {
		return rows.Table{Digests: make([]uint64, len(s.members)), Cells: func(index int) []rows.Cell {
			row := s.members[index]
			cells := m.cells(row.shape, acrossEdit)
			if s.kind == list {
				return cells
			}
			key := digestOfText(row.name)
			if row.key != nil {
				key = digestOfValue(row.key)
			}
			for _, column := range rows.Identifiers {
				if row.member(column) == nil {
					cells = append(cells, rows.Cell{Column: column, Digest: key, Naming: true})
				}
			}
			return cells
		}}
	}
	pairs := rows.ByName(table(old), table(next))
	m.pairEqualRows(old, next, pairs)
	return pairs
}

// pairEqualRows pairs the rows that are left, where just one on each side has some content.
// Between a record and a Map the keys have the last word.
func (m *merger) pairEqualRows(old, next *shape, pairs []int) {
	if old.kind != list && next.kind != list {
		return
	}
	gone, come := map[uint64][]int{}, map[uint64][]int{}
	for was, survives := range survivors(pairs, len(old.members)) {
		if !survives {
			digest := m.digest(old.members[was].shape, acrossEdit)
			gone[digest] = append(gone[digest], was)
		}
	}
	for now, was := range pairs {
		if was == rows.None {
			digest := m.digest(next.members[now].shape, acrossEdit)
			come[digest] = append(come[digest], now)
		}
	}
	for digest, now := range come {
		if was := gone[digest]; len(was) == 1 && len(now) == 1 {
			pairs[now[0]] = was[0]
		}
	}
}

// canRecast reports whether the live rows can move into the fresh container. Each of play's own needs a key there.
func (m *merger) canRecast(v versions) bool {
	object, ok := m.stillLike(v.live, v.old)
	if !ok || !isAnObject(v.fresh) || !m.isRecast(v.old, v.next) {
		return false
	}
	held := m.read(object)
	if isDictionary(v.old) {
		return !slices.ContainsFunc(held.entries, func(e entry) bool { return !fitsEitherDictionary(e) })
	}
	if v.old.kind != list || v.next.kind == list {
		return true
	}
	strays, _ := m.straysOfRecast(v, held)
	return !slices.ContainsFunc(strays, func(row entry) bool { return m.keyFor(v.next, row) == nil })
}

// rowsOf lists a container's rows as entries, whatever its kind.
func rowsOf(c contents) []entry {
	listed := slices.Clone(c.entries)
	for _, item := range c.items {
		listed = append(listed, entry{Property: seam.Property{Value: item}})
	}
	return listed
}

// straysOfRecast gives the live rows that must stay though the new default lacks them, and the index of each old row among the live ones.
func (m *merger) straysOfRecast(v versions, held contents) (strays []entry, places []int) {
	live := rowsOf(held)
	if v.old.kind == list {
		places = m.findRows(v, held.items)
	} else {
		places = slices.Repeat([]int{rows.None}, len(v.old.members))
		for at, row := range live {
			if was := v.old.indexOf(row.id()); was != rows.None {
				places[was] = at
			}
		}
	}
	survives, settled := survivors(m.pairMembers(v.old, v.next), len(places)), make([]bool, len(live))
	for was, at := range places {
		if at != rows.None {
			settled[at] = survives[was] || m.untouched(live[at].Value, v.old.members[was].shape)
		}
	}
	for at, row := range live {
		if !settled[at] && row.Value != nil {
			strays = append(strays, row)
		}
	}
	return strays, places
}

// keyFor gives the key under which a row of play's goes into a record or a Map, or nil if that cannot be known.
func (m *merger) keyFor(table *shape, row entry) goja.Value {
	if row.key != nil {
		return row.key
	}
	if row.Name != "" {
		return m.VM.ToValue(row.Name)
	}
	object, ok := row.Value.(*goja.Object)
	if !ok {
		return nil
	}
	for _, column := range rows.Identifiers {
		differs := func(other member) bool {
			cell := other.member(column)
			return cell == nil || cell.kind != primitive || !same(cell.value, other.key) && cell.value.String() != other.name
		}
		id, _ := m.b.Objects.Property(object, column)
		if id.Value != nil && !isAnObject(id.Value) && !slices.ContainsFunc(table.members, differs) {
			return id.Value
		}
	}
	return nil
}

// mergeRecast fills the fresh container with the live rows, each merged with the row that it was.
func (m *merger) mergeRecast(v versions) {
	held, fresh := m.read(v.live.(*goja.Object)), m.contentsOf(v.fresh)
	live, made := rowsOf(held), rowsOf(fresh)
	strays, places := m.straysOfRecast(v, held)
	paired := make([]bool, len(places))
	var table []entry
	for i, was := range m.pairMembers(v.old, v.next) {
		row, now := made[i], v.next.members[i].shape
		if was == rows.None {
			row.Value = m.adopt(now, row.Value)
			table = append(table, row)
			continue
		}
		paired[was] = true
		each := versions{nil, v.old.members[was].shape, now, row.Value}
		if places[was] == rows.None {
			m.mergeRemoved(each)
			continue
		}
		each.live = live[places[was]].Value
		if _, ok := m.stillLike(each.live, each.old); ok && alike(each.old, now) {
			m.keep(each)
		}
		row.Value = m.decide(each)
		table = append(table, row)
	}
	// A row with no pair may have been deleted, or may only have had no id to know it by.
	for was, at := range places {
		if at == rows.None || paired[was] {
			continue
		}
		if old := v.old.members[was].shape; !m.untouched(live[at].Value, old) {
			m.noteOutlived(old)
		} else {
			m.abandon(live[at].Value, old)
		}
	}
	m.abandonContainer(v.live.(*goja.Object), v.next)
	m.rewriteOrReport(v.fresh.(*goja.Object), fresh, m.fillRecast(v, table, strays), v.next)
}

func (m *merger) abandonContainer(old *goja.Object, next *shape) {
	m.abandoned = append(m.abandoned, abandoned{[]*goja.Object{old}, "play holds the old container of " + m.nameOf(next) +
		", which has the same rows but will not gain or lose any; assign the new one, or use `.reload full`"})
}

// fillRecast gives the contents of the new container: the default's rows, and then play's own.
func (m *merger) fillRecast(v versions, table, strays []entry) contents {
	merged := contents{kind: v.next.made}
	var values []goja.Value
	for _, row := range strays {
		values = append(values, row.Value)
	}
	m.watchStrays(v, values)
	if v.next.kind == list {
		for _, row := range table {
			merged.items = append(merged.items, row.Value)
		}
		merged.items = append(merged.items, values...)
		return merged
	}
	merged.entries = table
	taken := merged.byID(unchanged)
	for _, row := range strays {
		key := m.keyFor(v.next, row)
		row = entry{seam.Property{Value: row.Value}, key}
		if v.next.made != seam.MapObject {
			row = entry{Property: seam.Property{Name: key.String(), Value: row.Value, Enumerable: true, Writable: true}}
		}
		if at := v.next.indexOf(row.id()); at != rows.None && isDictionary(v.next) { // play added it before the edit did
			if now := v.next.members[at].shape; !same(row.Value, now.value) {
				m.noteKept(now, ChangedByPlay)
			}
			merged.entries = slices.DeleteFunc(merged.entries, func(e entry) bool { return e.id() == row.id() })
		} else if _, isTaken := taken[row.id()]; isTaken {
			m.note("%s has lost a row that play had added, since another has its key, %s", m.nameOf(v.next), key)
			continue
		}
		taken[row.id()] = row
		merged.entries = append(merged.entries, row)
	}
	return merged
}
