package jsonc

import (
	"slices"
	"sort"
)

// origin says which of a container's old items an item is.
type origin struct {
	index int  // -1 for a new item
	stays bool // it is in its old place; if not, it has moved or is a copy
}

// originsOf pairs the items of a container with those that its source has.
func originsOf(n *Node, old *source) []origin {
	switch {
	case n.Kind == Object:
		return pair(old.value.Keys, n.Keys)
	case n.source == old: // the array itself was edited, so its items know where they came from
		return pair(mapped(old.items, func(it item) *source { return it.value }), mapped(n.Items, sourceOf))
	}
	origins := slices.Repeat([]origin{{index: -1}}, len(n.Items))
	isVector := len(n.Items) == len(old.items) && len(n.Items) <= vectorSize && !slices.ContainsFunc(n.Items, func(part *Node) bool { return !part.is(Number) })
	if !isVector {
		origins = pair(mapped(old.value.Items, canonical), mapped(n.Items, canonical))
	}
	pairByPlace(origins, len(old.items))
	return origins
}

func sourceOf(n *Node) *source {
	if n == nil {
		return nil
	}
	return n.source
}

func mapped[T, U any](items []T, f func(T) U) []U {
	result := make([]U, len(items))
	for i, item := range items {
		result[i] = f(item)
	}
	return result
}

// canonical gives one text for all the spellings of a value.
func canonical(n *Node) string {
	if number, isNumber := n.Float(); isNumber {
		return NewNumber(number).Text
	}
	if n == nil || n.Kind < Array {
		return n.String()
	}
	parts := mapped(n.Items, canonical)
	for i, key := range n.Keys {
		parts[i] = NewString(key).String() + parts[i]
	}
	if n.Kind == Object {
		slices.Sort(parts)
	}
	opening, closing := brackets(n.Kind)
	text := []byte{opening}
	for _, part := range parts {
		text = append(append(text, part...), ',')
	}
	return string(append(text, closing))
}

// pair matches equal keys, and lets as many as possible stay in their places.
func pair[K comparable](old, keys []K) []origin {
	origins := slices.Repeat([]origin{{index: -1}}, len(keys))
	// The ends go first, so that in [0, 1, 0] less its first item the 0 that is left is the last.
	start, oldEnd, end := 0, len(old), len(keys)
	for ; start < min(oldEnd, end) && old[start] == keys[start]; start++ {
		origins[start] = origin{index: start, stays: true}
	}
	if start == end {
		return origins
	}
	for ; start < min(oldEnd, end) && old[oldEnd-1] == keys[end-1]; oldEnd, end = oldEnd-1, end-1 {
		origins[end-1] = origin{index: oldEnd - 1, stays: true}
	}
	unused := map[K][]int{}
	for i := start; i < oldEnd; i++ {
		unused[old[i]] = append(unused[old[i]], i)
	}
	for i := start; i < end; i++ {
		if indexes := unused[keys[i]]; len(indexes) > 0 {
			origins[i].index, unused[keys[i]] = indexes[0], indexes[1:]
		}
	}
	markLongestRun(origins[start:end])
	return origins
}

// markLongestRun lets the longest series of items whose old indexes rise stay.
func markLongestRun(origins []origin) {
	var ends []int // for each length, the item that ends the best series of that length
	previous := make([]int, len(origins))
	for i, o := range origins {
		if o.index < 0 {
			continue
		}
		length := sort.Search(len(ends), func(k int) bool { return origins[ends[k]].index > o.index })
		previous[i] = -1
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	if len(ends) > 0 {
		for i := ends[len(ends)-1]; i >= 0; i = previous[i] {
			origins[i].stays = true
		}
	}
}

// pairByPlace takes an item with no equal for an edit of the unpaired old item that was in its place.
func pairByPlace(origins []origin, oldCount int) {
	used, stays := make([]bool, oldCount), make([]bool, oldCount)
	for _, o := range origins {
		if o.index >= 0 {
			used[o.index], stays[o.index] = true, o.stays
		}
	}
	next := 0
	for i, o := range origins {
		if o.stays {
			next = o.index + 1
		}
		if o.index >= 0 {
			continue
		}
		for next < oldCount && used[next] && !stays[next] {
			next++
		}
		if next < oldCount && !used[next] {
			origins[i] = origin{index: next, stays: true}
			next++
		}
	}
}
