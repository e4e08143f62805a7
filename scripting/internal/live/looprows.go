package live

import (
	"maps"
	"slices"
	"weak"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/rows"
)

// This file keeps a suspended for-of at its place when an edit inserts or deletes rows of the array that it is going through.

// listLoop notes an iterator over an array until it ends. The list is weak, as that of the coroutines is.
func (r *Runtime) listLoop(it *iterator) {
	if len(r.loops) >= r.sweepLoopsAt {
		maps.DeleteFunc(r.loops, func(pointer weak.Pointer[iterator], _ bool) bool { return pointer.Value() == nil })
		r.sweepLoopsAt = 2*len(r.loops) + 64
	}
	r.serials++
	it.listed, it.serial, it.context = weak.Make(it), r.serials, r.Context()
	r.loops[it.listed] = true
}

// activeLoops lists them, oldest first.
func (r *Runtime) activeLoops() (all []*iterator) {
	for pointer := range r.loops {
		if it := pointer.Value(); it != nil {
			all = append(all, it)
		}
	}
	slices.SortFunc(all, func(a, b *iterator) int { return a.serial - b.serial })
	return all
}

func (t *reload) loopsOver(array *goja.Object) []*iterator {
	if t.loopsByArray == nil {
		t.loopsByArray = map[*goja.Object][]*iterator{}
		for _, it := range t.activeLoops() {
			t.loopsByArray[it.array] = append(t.loopsByArray[it.array], it)
		}
	}
	return t.loopsByArray[array]
}

// moveRows is told of an array whose rows have changed. origins gives the old index of each row, or rows.None for a new one.
func (m *merger) moveRows(array *goja.Object, next *shape, origins []int, oldLength int) {
	for _, it := range m.loopsOver(array) {
		place := placeAfter(int(it.index), origins)
		if it.context.Script != nil && !it.context.Over() && slices.Contains(origins[:place], rows.None) {
			m.note("a loop that is going through %s is past the place of a new row, so it skips that row this time", m.nameOf(next))
		}
		set(m.reload, &it.index, int64(place))
	}
	for i := range oldLength {
		if i >= len(origins) || origins[i] != i {
			m.movedRows = append(m.movedRows, movedRows{array, next, i})
			return
		}
	}
}

// placeAfter gives the index at which a loop goes on, if it had begun the first few of the old rows.
// That is after the last of them that is left, and after as many new rows as have taken the place of the others.
func placeAfter(begun int, origins []int) int {
	place, last := 0, rows.None
	for i, origin := range origins {
		if origin > last && origin < begun {
			place, last = i+1, origin
		}
	}
	for deleted := begun - 1 - last; deleted > 0 && place < len(origins) && origins[place] == rows.None; deleted-- {
		place++
	}
	return place
}

// moveValues is moveRows for a list of plain values. They have no identity, so they move only if the edit just inserts or just deletes.
// [3, 5, 8] becoming [5, 8, 12] is tuning, though two of the values are the same.
func (m *merger) moveValues(array *goja.Object, next *shape, was, now []goja.Value) {
	if len(was) == len(now) {
		return
	}
	origins := slices.Repeat([]int{rows.None}, len(now))
	paired := 0
	for i, j := 0, 0; i < len(was) && j < len(now); {
		switch {
		case same(was[i], now[j]):
			origins[j] = i
			i, j, paired = i+1, j+1, paired+1
		case len(was) > len(now):
			i++
		default:
			j++
		}
	}
	if paired == min(len(was), len(now)) {
		m.moveRows(array, next, origins, len(was))
	} else if len(m.loopsOver(array)) > 0 {
		m.note("both the length and the values of %s have changed, so a loop that is going through it keeps its index", m.nameOf(next))
	}
}
