package match

import (
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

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
	if old.shape == next.shape {
		// Only names differ, as after a rename. But any two short calls have one shape, so a real likeness counts for more.
		const tieBreak = 0.005
		return max(shared, likely) + tieBreak*shared
	}
	return shared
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

// declaresLocal reports whether a node is the `name = value` of a local variable.
func (n *node) declaresLocal() bool {
	_, isBinding := n.syntax.(*ast.Binding)
	return isBinding && n.children[0].variable != nil && n.children[0].variable.Key == ""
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
