package match

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// This file is for lines that an edit moves into a function of their own, or back out of one.

// pairExtractedLines pairs each statement that has left one function and stands, just the same, in another.
func (p *Pairs) pairExtractedLines(old, next *Tree) {
	lines := func(tree *Tree, partners map[*node]*node) (found []*node) {
		tree.root.walk(func(n *node) {
			switch n.syntax.(type) {
			case *ast.ExpressionStatement, *ast.ForStatement, *ast.ForOfStatement, *ast.IfStatement:
				if partners[n] == nil && !n.waits && n.owner() != tree.root {
					found = append(found, n)
				}
			}
		})
		return found
	}
	pairUnique(p, lines(old, p.forward), lines(next, p.back), func(n *node) (uint64, bool) { return n.hash, true })
}

// pairAssignedCalls pairs a call that was a whole statement with the same call, now kept in a field or a variable.
func (p *Pairs) pairAssignedCalls(old, next *Tree) {
	type call struct {
		owner *node
		hash  uint64
	}
	calls := func(tree *Tree, partners map[*node]*node, isParent func(ast.Node) bool) (found []*node) {
		tree.root.walk(func(n *node) {
			if _, isCall := n.syntax.(*ast.CallExpression); isCall && partners[n] == nil && isParent(n.parent.syntax) {
				found = append(found, n)
			}
		})
		return found
	}
	olds := calls(old, p.forward, func(parent ast.Node) bool { _, ok := parent.(*ast.ExpressionStatement); return ok })
	news := calls(next, p.back, func(parent ast.Node) bool { _, ok := parent.(*ast.AssignExpression); return ok })
	pairUnique(p, olds, news, func(n *node) (call, bool) { return call{cmp.Or(p.forward[n.owner()], n.owner()), n.hash}, true })
}

// pairLoopsByHead pairs two loops over the same thing or with the same test, however much their bodies differ.
func (p *Pairs) pairLoopsByHead(olds, news []*node) {
	pairUnique(p, olds, news, func(n *node) (head uint64, known bool) {
		if !n.waits || resolve.LoopBody(n.syntax) == nil {
			return 0, false
		}
		head = maphash.Comparable(seed, n.kind)
		for _, part := range n.children {
			if part.syntax != ast.Node(resolve.LoopBody(n.syntax)) {
				head = mix(head, part.hash)
			}
		}
		return head, true
	})
}

// Regrouped reports whether the lines after an old waiting statement have moved into the function that its successor
// waits for, or have come out of the one that it waited for. The two then end at different places:
//
//	await this.wait(2); this.cooked++;   becomes   await this.cook();
//
// A call that went on after the one as if it were the other would never count its dish.
func (p *Pairs) Regrouped(old, next ast.Node) bool {
	was, now := p.oldNodes[old], p.newNodes[next]
	return was.hash != now.hash && (movedInto(was, now, p.newNodes, p.forward, p.back) || movedInto(now, was, p.oldNodes, p.back, p.forward))
}

// movedInto reports whether a line after a wait has left its function for one that the wait's partner calls.
func movedInto(wait, partner *node, others map[ast.Node]*node, partners, returning map[*node]*node) bool {
	siblings := wait.parent.children
	left := slices.DeleteFunc(slices.Clone(siblings[slices.Index(siblings, wait)+1:]), func(n *node) bool {
		return partners[n] != nil && partners[n].owner() == partner.owner()
	})
	if len(left) == 0 {
		return false
	}
	named := partner.mentions()
	for _, other := range others {
		if _, isStatement := other.syntax.(ast.Statement); !isStatement || !named[other.owner().givenName()] {
			continue
		}
		if slices.ContainsFunc(left, func(line *node) bool {
			return partners[line] == other || returning[other] == nil && similarity(line, other) >= likely
		}) {
			return true
		}
	}
	return false
}

// Relocated reports whether an old wait with no successor has moved into a function that its own now waits for,
// or was for a function whose waits have come out into its own. The work that it stood for is still there.
func (p *Pairs) Relocated(old *resolve.Point) bool {
	wait, function := p.oldNodes[old.Node], p.forward[p.oldNodes[old.Function.Node]]
	if function == nil || function.kind != functionKind {
		return false
	}
	for _, point := range resolve.Find[*resolve.Function](function.tree.File, function.syntax).Points {
		next := p.newNodes[point.Node]
		if p.back[next] == nil && (p.waitsWithin(next, wait, newSide) || p.waitsWithin(wait, next, oldSide)) {
			return true
		}
	}
	return false
}

// waitsWithin reports whether a function that one wait names has a wait like another.
func (p *Pairs) waitsWithin(caller, like *node, side func(Edit) *Tree) bool {
	named := caller.mentions()
	for _, edit := range p.edits {
		tree := side(edit)
		if tree == nil {
			continue
		}
		for _, function := range tree.File.Functions {
			if named[function.OwnName] && slices.ContainsFunc(function.Points, func(point *resolve.Point) bool { return similarity(tree.nodes[point.Node], like) >= likely }) {
				return true
			}
		}
	}
	return false
}

// mentions gives the names of the variables and members at and under a node.
func (n *node) mentions() map[string]bool {
	named := map[string]bool{}
	n.walk(func(part *node) { named[part.name] = part.name != "" })
	return named
}

// givenName gives the name of the method or the variable that a function is, or "".
func (n *node) givenName() string {
	if n.parent == nil {
		return ""
	}
	key := n.parent.key()
	return key[strings.LastIndex(key, " ")+1:]
}
