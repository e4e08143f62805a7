package merge

import (
	"slices"
	"strings"

	"github.com/filbert/filbert/internal/rows"
	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file decides whether two versions of an object are one object. A saved game has only values, so it does not
// say whether play changed { kind: "stick", power: 3 } into { kind: "axe", power: 3 } or put an axe in its place.
// The stick's edit must not reach an axe, so an object is known by its labels: the members that say which one it is.

// identifierOf gives the first of an object's id, key and name, or "".
func identifierOf(object *jsonc.Node) string {
	for _, name := range rows.Identifiers {
		if at := slices.IndexFunc(object.Keys, func(key string) bool { return strings.EqualFold(key, name) }); at >= 0 {
			return object.Keys[at]
		}
	}
	return ""
}

// saysKind reports whether a member is a label even if it holds a number, as that of an enum does.
func saysKind(key string) bool {
	return strings.EqualFold(key, "kind") || strings.EqualFold(key, "type")
}

// labelsOf gives an object's identifier, or else its strings and its kind, the most telling first. common holds the members in
// which rows of its table are alike. Those are more likely state, as "open" is in each of a list of quests.
func labelsOf(object *jsonc.Node, common map[string]bool) []string {
	if tag, _ := tags.Of(object); tag != "" {
		return nil // it is one value, as a date is
	}
	if id := identifierOf(object); id != "" {
		return []string{id}
	}
	var telling, others []string
	for i, key := range object.Keys {
		isText := object.Items[i].Kind == jsonc.String && object.Items[i].Text != ""
		switch {
		case key == tags.Class, !isText && !saysKind(key):
		case common[key]:
			others = append(others, key)
		default:
			telling = append(telling, key)
		}
	}
	if len(telling) > 0 {
		others = slices.DeleteFunc(others, func(key string) bool { return !saysKind(key) })
	}
	return append(telling, others...)
}

// commonMembers gives those that have the same value in two rows of a table.
func commonMembers(table rows.Table) map[string]bool {
	common, seen := map[string]bool{}, map[rows.Cell]bool{}
	for row := range table.Digests {
		for _, cell := range table.Cells(row) {
			common[cell.Column] = common[cell.Column] || seen[cell]
			seen[cell] = true
		}
	}
	return common
}

// differIn reports whether two objects have other values in one of some members. A member that one lacks says nothing.
func differIn(a, b *jsonc.Node, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		return a.Get(key) != nil && b.Get(key) != nil && !identical(a.Get(key), b.Get(key))
	})
}

// mayBeReplaced reports whether play or the edit may have put another object in the place of one that is in no table.
// Such an object has its place to go by, so an edit of any other string is only an edit.
func mayBeReplaced(t storage.Type, before, played, after *jsonc.Node) bool {
	if t.Kind == storage.Map || played.Kind != jsonc.Object || identical(before, played) {
		return false
	}
	labels := labelsOf(before, nil)
	if differIn(before, played, labels...) {
		return true
	}
	return differIn(before, after, slices.DeleteFunc(labels, func(key string) bool { return !rows.IsIdentifier(key) && !saysKind(key) })...)
}

// isAnotherRow reports whether an edit has put another row in the place of one. Authors
// reword a row's other strings, and renumber the ids of rows that keep their names.
func isAnotherRow(before, after *jsonc.Node, common map[string]bool) bool {
	labels := labelsOf(before, common)
	if len(labels) == 0 || !differIn(before, after, labels[0]) {
		return false
	}
	keepsName := slices.ContainsFunc(before.Keys, func(key string) bool {
		return rows.IsIdentifier(key) && !common[key] && identical(before.Get(key), after.Get(key))
	})
	return before.Get(labels[0]).Kind != jsonc.Number || !keepsName
}

// rowPairs is what has become of the rows of a table's default.
type rowPairs struct {
	inPlay   []int  // for each old row, its index in play's table, or rows.None
	doubtful []bool // for each old row, whether it has no such index only because the pair is in doubt
	sources  []int  // for each edited row, its index in the old table, or rows.None
}

// pairTableRows pairs rows as a live reload does, and then parts the pairs that are in doubt.
func (d *dataMerger) pairTableRows(t storage.Type, before, played, after []*jsonc.Node) rowPairs {
	old, live := d.rowTable(t, before), d.rowTable(t, played)
	p := rowPairs{rows.AcrossPlay(old, live, nil), make([]bool, len(before)), rows.AcrossEdit(old, d.rowTable(t, after))}
	common, moved := commonMembers(old), movedRows(old, live, p.inPlay)
	for was, at := range p.inPlay {
		if at == rows.None || old.Digests[was] == live.Digests[at] {
			continue
		}
		row := d.sharedObject(t, played[at])
		if moved[old.Digests[was]] || moved[live.Digests[at]] || differIn(before[was], row, labelsOf(before[was], common)...) {
			p.inPlay[was], p.doubtful[was] = rows.None, true
		} else if d.classOf(t, before[was]) != d.classOf(t, row) {
			p.inPlay[was] = rows.None
		}
	}
	for now, was := range p.sources {
		if was != rows.None && (isAnotherRow(before[was], after[now], common) || d.classOf(t, before[was]) != d.classOf(t, after[now])) {
			p.sources[now] = rows.None
		}
	}
	return p
}

// movedRows gives the digests of the rows that are in both tables, yet are paired with others.
// [{ x: 1 }, { x: 2 }] becomes [{ x: 2 }, { x: 3 }] if both rows change, but also if one goes and another comes.
func movedRows(old, live rows.Table, inPlay []int) map[uint64]bool {
	changed, moved := map[uint64]bool{}, map[uint64]bool{}
	for was, at := range inPlay {
		if at != rows.None && old.Digests[was] != live.Digests[at] {
			changed[old.Digests[was]] = true
		}
	}
	for was, at := range inPlay {
		if at != rows.None && old.Digests[was] != live.Digests[at] && changed[live.Digests[at]] {
			moved[live.Digests[at]] = true
		}
	}
	return moved
}

// noteDoubt tells of an edit that is held back. One that only a class's defaults make has reached the object all the same.
func (d *dataMerger) noteDoubt(t storage.Type, before, after *jsonc.Node) {
	if !identical(before, after) && !identical(d.followClasses(t, before), after) {
		d.notes.add(maybeReplaced, d.subject)
	}
}
