package merge

import (
	"slices"

	"github.com/filbert/filbert/internal/rows"
	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file merges one value that both play and the edit have changed. A record and a map go
// member by member, and a list of those row by row. Anything else, such as a vector or a list
// of numbers, is one value, and play's is kept. It goes no deeper than a stored value may nest.

func identical(a, b *jsonc.Node) bool { return a == b || a.Equal(b) }

func mergeData(t storage.Type, before, played, after *jsonc.Node) *jsonc.Node {
	switch {
	case identical(before, after):
		return played
	case identical(before, played):
		return after
	case before.Kind != played.Kind || before.Kind != after.Kind, !areAlike(before, played), !areAlike(before, after):
		return played
	case hasMembers(t) && played.Kind == jsonc.Object:
		return mergeMembers(t, before, played, after)
	case t.Kind == storage.Array && played.Kind == jsonc.Array && hasMembers(*t.Elem):
		return mergeRows(*t.Elem, before.Items, played.Items, after.Items)
	}
	return played
}

// areAlike reports whether two values can be merged part by part. A tagged one, such as
// a shared object, is one value, and so is an object that has changed its class.
func areAlike(a, b *jsonc.Node) bool {
	tagOfA, _ := tags.Of(a)
	tagOfB, _ := tags.Of(b)
	return tagOfA == "" && tagOfB == "" && identical(a.Get(tags.Class), b.Get(tags.Class))
}

func hasMembers(t storage.Type) bool { return t.Kind == storage.Record || t.Kind == storage.Map }

// memberType gives a type with no members for a key that the type does not have.
func memberType(t storage.Type, key string) storage.Type {
	if t.Kind == storage.Map {
		return *t.Elem
	}
	for _, field := range t.Fields {
		if field.Name == key {
			return field.Type
		}
	}
	return storage.Type{Kind: storage.String}
}

func membersOf(object *jsonc.Node) map[string]*jsonc.Node {
	members := make(map[string]*jsonc.Node, len(object.Keys))
	for i, key := range object.Keys {
		members[key] = object.Items[i]
	}
	return members
}

func mergeMembers(t storage.Type, before, played, after *jsonc.Node) *jsonc.Node {
	merged := jsonc.NewObject()
	put := func(key string, value *jsonc.Node) {
		merged.Keys, merged.Items = append(merged.Keys, key), append(merged.Items, value)
	}
	old, live, next := membersOf(before), membersOf(played), membersOf(after)
	for i, key := range played.Keys {
		switch value := played.Items[i]; {
		case old[key] != nil && next[key] != nil:
			put(key, mergeData(memberType(t, key), old[key], value, next[key]))
		case !identical(old[key], value): // play added it, or has changed what the edit deletes
			put(key, value)
		}
	}
	for i, key := range after.Keys {
		// Play can delete the key of a map, but not the member of a record.
		if live[key] == nil && (old[key] == nil || t.Kind == storage.Record) {
			put(key, after.Items[i])
		}
	}
	return merged
}

func rowTable(items []*jsonc.Node) rows.Table {
	return table(len(items), func(row int) (cells []rows.Cell) {
		for i, key := range items[row].Keys {
			cells = append(cells, dataCell(key, items[row].Items[i]))
		}
		return cells
	})
}

// mergeRows keeps the edit's order, with play's own rows last. If play has
// reordered the rows, it keeps that order, with the edit's new rows last.
func mergeRows(t storage.Type, before, played, after []*jsonc.Node) *jsonc.Node {
	old := rowTable(before)
	inPlay, sources := rows.AcrossPlay(old, rowTable(played), nil), rows.AcrossEdit(old, rowTable(after))

	merged := slices.Clone(played) // nil for a row that leaves
	for was, at := range inPlay {
		if at != rows.None && identical(before[was], played[at]) {
			merged[at] = nil
		}
	}
	var inEditOrder, fresh []*jsonc.Node
	listed := make([]bool, len(played))
	for now, was := range sources {
		switch {
		case was == rows.None:
			inEditOrder, fresh = append(inEditOrder, after[now]), append(fresh, after[now])
		case inPlay[was] != rows.None:
			at := inPlay[was]
			merged[at], listed[at] = mergeData(t, before[was], played[at], after[now]), true
			inEditOrder = append(inEditOrder, merged[at])
		}
	}
	var result []*jsonc.Node
	if slices.IsSorted(slices.DeleteFunc(inPlay, func(at int) bool { return at == rows.None })) {
		result = inEditOrder
		for at, row := range merged {
			if !listed[at] {
				result = append(result, row)
			}
		}
	} else {
		result = slices.Concat(merged, fresh)
	}
	return jsonc.NewArray(slices.DeleteFunc(result, func(row *jsonc.Node) bool { return row == nil })...)
}
