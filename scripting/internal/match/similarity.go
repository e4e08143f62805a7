package match

import "github.com/filbert/filbert/scripting/internal/compiler/syntax"

// How alike two nodes must be.
const (
	// likely is enough wherever the two are, if neither has a rival as good.
	likely = 0.6
	// plausible is enough for two statements in the same place.
	plausible = 0.25
)

// similarity is 1 for equal nodes, and 0 for those that cannot be one thing before and after an edit.
func similarity(old, next *node) float64 {
	switch {
	case old.kind != next.kind || rivals(old, next):
		return 0
	case old.hash == next.hash:
		return 1
	}
	shared := 0.99 * overlap(old.bag(), next.bag())
	if old.shape == next.shape { // only names differ, as after a rename
		return likely + (1-likely)*shared
	}
	return shared
}

// rivals reports whether two different functions are handed over under different names. They are
// then two listeners, however alike; and if one took the other's body, a hit would start to heal.
//
//	bus.on("hit", () => hp--);
//	bus.on("heal", () => hp++);
func rivals(old, next *node) bool {
	was, oldFunction, hadOne := old.subject()
	now, function, hasOne := next.subject()
	return hadOne && hasOne && was != now && oldFunction.hash != function.hash
}

// overlap is the share of two sorted lists that is in both.
func overlap(a, b []uint64) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return 2 * float64(shared) / float64(len(a)+len(b))
}

// declaresClass reports whether a statement is the definition of a class.
func (n *node) declaresClass() bool {
	bindings := syntax.Bindings(n.syntax)
	if len(bindings) != 1 {
		return false
	}
	_, isClass := bindings[0].Initializer.(*syntax.Class)
	return isClass
}

// best gives the one candidate that is most like a node, or nil if none is likely or two are as good.
func best(candidates []*node, score func(*node) float64) (found *node) {
	highest := 0.0
	for _, candidate := range candidates {
		switch value := score(candidate); {
		case value < likely || value < highest:
		case value == highest:
			found = nil
		default:
			found, highest = candidate, value
		}
	}
	return found
}
