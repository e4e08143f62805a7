package match

import (
	"hash/maphash"
	"maps"
	"slices"

	"github.com/dop251/goja/ast"
)

// waitsForTheSame reports whether two statements are each a wait and no more, and for a call of one function.
func waitsForTheSame(old, next *node) bool {
	awaited := func(n *node) string {
		if wait := n.holder(); wait != n && wait.waits && len(wait.children) == 1 {
			return spell(wait.children[0].path())
		}
		return ""
	}
	return old.waits && awaited(old) != "" && awaited(old) == awaited(next)
}

// Split reports whether a wait has come to be for something else, and has a new wait beside it. Either could be its successor:
//
//	await this.moves[name]();   becomes   await this.wait(windup); await move();
func (p *Pairs) Split(old, next ast.Node) bool {
	was, now := p.oldNodes[old], p.newNodes[next]
	if _, isPlain := now.syntax.(*ast.ExpressionStatement); !isPlain || was.hash == now.hash || waitsForTheSame(was, now) {
		return false
	}
	waits := slices.DeleteFunc(slices.Clone(now.parent.children), func(n *node) bool { return !n.waits })
	at := slices.Index(waits, now)
	return at > 0 && p.back[waits[at-1]] == nil || at+1 < len(waits) && p.back[waits[at+1]] == nil
}

// pairWrappedWaits is for equal waits that have moved to another block together, as into a try.
// No one of them is a better match than another, but their order tells them apart.
func (p *Pairs) pairWrappedWaits(olds, news []*node) {
	olds, news = p.unpaired(olds, news)
	blocks := func(nodes []*node) (found []*node, waits map[*node]uint64) {
		waits = map[*node]uint64{}
		for _, n := range nodes {
			if _, isPlain := n.syntax.(*ast.ExpressionStatement); !isPlain || !n.waits {
				continue
			}
			if _, known := waits[n.parent]; !known {
				found = append(found, n.parent)
			}
			waits[n.parent] = mix(waits[n.parent], n.withoutNumbers())
		}
		return found, waits
	}
	oldBlocks, waits := blocks(olds)
	newBlocks, newWaits := blocks(news)
	maps.Copy(waits, newWaits)
	for _, pair := range uniquePairs(oldBlocks, newBlocks, func(block *node) (uint64, bool) { return waits[block], true }) {
		if isWrapped(p.forward[pair[0]], pair[1]) || isWrapped(p.back[pair[1]], pair[0]) {
			p.align(pair[0].children, pair[1].children)
		}
	}
}

// isWrapped reports whether a block is somewhere inside another, which may be nil.
func isWrapped(outer, inner *node) bool {
	for n := inner.parent; n != nil; n = n.parent {
		if n == outer {
			return true
		}
	}
	return false
}

// dropSwappedWaits leaves waits that have changed places without a partner, since neither one would be right.
// A coroutine in talk would walk twice if it went on after talk, and one in walk would if it kept its place:
//
//	await walk(); await talk();   becomes   await talk(); await walk();
//
// Where one wait has moved past many, the many keep their partners.
func (p *Pairs) dropSwappedWaits() {
	var moved [][2]*node
	for old, next := range p.forward {
		if old.waits && old.hash != next.hash {
			switch old.syntax.(type) {
			case *ast.BlockStatement, *ast.CaseStatement:
				moved = append(moved, swapped(old.children, next.children)...)
			}
		}
	}
	for _, pair := range moved {
		pair[0].walk(func(n *node) { p.unpairWait(n, pair[0]) })
		pair[1].walk(func(n *node) {
			if old := p.back[n]; old != nil {
				p.unpairWait(old, pair[0])
			}
		})
	}
}

// unpairWait parts a node from its successor if it waits in the same function as a statement.
func (p *Pairs) unpairWait(old, statement *node) {
	if old.waits && old.kind != functionKind && old.owner() == statement.owner() {
		p.unpair(old)
	}
}

// swapped gives the old and new places of each wait that has crossed as many others as any of those has.
func swapped(olds, news []*node) (moved [][2]*node) {
	waits := func(nodes []*node) []*node {
		return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return !n.waits })
	}
	olds, news = waits(olds), waits(news)
	if len(olds)*len(news) > maxComparisons {
		return nil
	}
	pairs := uniquePairs(olds, news, func(n *node) (uint64, bool) { return n.withoutNumbers(), true })
	places := make([]int, len(pairs))
	for i, pair := range pairs {
		places[i] = slices.Index(news, pair[1])
	}
	crossed := make([][]int, len(pairs))
	for i := range pairs {
		for j := range pairs {
			if i < j != (places[i] < places[j]) {
				crossed[i] = append(crossed[i], j)
			}
		}
	}
	for i, others := range crossed {
		if slices.ContainsFunc(others, func(j int) bool { return len(crossed[j]) <= len(others) }) {
			moved = append(moved, pairs[i])
		}
	}
	return moved
}

// withoutNumbers gives a hash that tuning leaves as it is, since two delays that change places were more likely tuned than moved.
func (n *node) withoutNumbers() uint64 {
	if _, isNumber := n.syntax.(*ast.NumberLiteral); isNumber {
		return 0
	}
	hash := maphash.String(seed, n.name+" "+n.detail)
	for _, child := range n.children {
		hash = mix(hash, child.withoutNumbers())
	}
	return hash
}

// Crossed reports whether a line has moved from above a waiting statement to below its successor, or the other way.
// A call that went on after the successor would run that line twice, or miss it.
func (p *Pairs) Crossed(old, next ast.Node) bool {
	wasAbove, wasBelow := p.oldNodes[old].linesRound()
	above, below := p.newNodes[next].linesRound()
	came := func(lines, from []*node) bool {
		return slices.ContainsFunc(lines, func(line *node) bool { return p.back[line] != nil && slices.Contains(from, p.back[line]) })
	}
	return came(above, wasBelow) || came(below, wasAbove)
}

// linesRound lists the statements above and below one in the blocks round it, apart from declarations and other waits.
func (n *node) linesRound() (above, below []*node) {
	for ; n.parent != nil && n.kind != functionKind; n = n.parent {
		if _, inBlock := n.parent.syntax.(*ast.BlockStatement); !inBlock {
			continue
		}
		side := &above
		for _, line := range n.parent.children {
			_, isFunction := line.syntax.(*ast.FunctionDeclaration)
			switch {
			case line == n:
				side = &below
			case !isFunction && line.kind != declarationKind && !line.waits:
				*side = append(*side, line)
			}
		}
	}
	return above, below
}

// dropMergedLoops parts two loops where the new one goes through something else, and a waiting loop beside it has come or gone.
// A call that kept the old list would miss the foes here, and would meet them twice if the edit were undone:
//
//	for (const h of heroes) …; for (const f of foes) …   becomes   for (const actor of [...heroes, ...foes]) …
func (p *Pairs) dropMergedLoops() {
	isLoop := func(n *node) bool {
		_, ok := n.syntax.(*ast.ForOfStatement)
		return ok && n.waits
	}
	var merged []*node
	for old, next := range p.forward {
		if !isLoop(old) || !isLoop(next) || !p.Differs(old.syntax.(*ast.ForOfStatement).Source, next.syntax.(*ast.ForOfStatement).Source) {
			continue
		}
		if slices.ContainsFunc(old.parent.children, func(n *node) bool { return isLoop(n) && p.forward[n] == nil }) ||
			slices.ContainsFunc(next.parent.children, func(n *node) bool { return isLoop(n) && p.back[n] == nil }) {
			merged = append(merged, old)
		}
	}
	for _, old := range merged {
		p.unpair(old)
	}
}
