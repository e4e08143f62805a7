package merge

import (
	"slices"

	"github.com/filbert/filbert/internal/rows"
	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file merges a list of records or maps, row by row.

func (d *dataMerger) rowTable(t storage.Type, items []*jsonc.Node) rows.Table {
	return table(len(items), func(row int) (cells []rows.Cell) {
		item := d.sharedObject(t, items[row])
		for i, key := range item.Keys {
			if key != tags.Class || item.Items[i].Text != t.Class { // only some versions may name the type's own class
				cell := dataCell(key, item.Items[i])
				cell.Naming = cell.Naming || saysKind(key)
				cells = append(cells, cell)
			}
		}
		return cells
	})
}

// mergeRows keeps the edit's order. If play has reordered the rows, it keeps that order, with the edit's new rows last.
func (d *dataMerger) mergeRows(t storage.Type, before, played, after []*jsonc.Node) *jsonc.Node {
	pairs := d.pairTableRows(t, before, played, after)
	merged := slices.Clone(played) // nil for a row that leaves
	listed, survives := make([]bool, len(played)), make([]bool, len(before))
	var fresh []*jsonc.Node
	for now, was := range pairs.sources {
		if was == rows.None {
			fresh = append(fresh, after[now])
			continue
		}
		survives[was] = true
		if at := pairs.inPlay[was]; at != rows.None {
			merged[at], listed[at] = d.mergeParts(t, before[was], played[at], after[now]), true
		} else if pairs.doubtful[was] {
			d.noteDoubt(t, before[was], after[now])
		}
	}
	for was, at := range pairs.inPlay {
		switch {
		case survives[was]:
		case pairs.doubtful[was]:
			d.notes.add(maybeReplaced, d.subject)
		case at == rows.None:
		case identical(before[was], played[at]):
			merged[at] = nil
		default:
			d.notes.add(rowStays, d.subject)
		}
	}
	for at, row := range merged {
		if row != nil && !listed[at] {
			merged[at] = d.followClasses(t, row)
		}
	}
	result := slices.Concat(merged, fresh)
	if slices.IsSorted(slices.DeleteFunc(slices.Clone(pairs.inPlay), func(at int) bool { return at == rows.None })) {
		result = pairs.inEditOrder(merged, listed, after)
	}
	return jsonc.NewArray(slices.DeleteFunc(result, func(row *jsonc.Node) bool { return row == nil })...)
}

// inEditOrder takes play's rows, and which of them the edit lists. One that it does not list stays
// behind the row that it followed, except that those pushed beyond the old table's end stay last.
func (p rowPairs) inEditOrder(merged []*jsonc.Node, listed []bool, after []*jsonc.Node) []*jsonc.Node {
	end := len(merged)
	for end > len(p.inPlay) && !listed[end-1] {
		end--
	}
	unlistedFrom := func(start int) []*jsonc.Node {
		if count := slices.Index(listed[start:end], true); count >= 0 {
			return merged[start : start+count]
		}
		return merged[start:end]
	}
	ordered := slices.Clone(unlistedFrom(0))
	for now, was := range p.sources {
		if was == rows.None {
			ordered = append(ordered, after[now])
		} else if at := p.inPlay[was]; at != rows.None {
			ordered = append(append(ordered, merged[at]), unlistedFrom(at+1)...)
		}
	}
	return append(ordered, merged[end:]...)
}
