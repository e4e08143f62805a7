package match

import (
	"reflect"
	"slices"
	"sort"

	"github.com/dop251/goja/ast"
)

// This file pairs the children of two nodes that are a pair.

// maxComparisons bounds the work of comparing each of one list with each of another.
const maxComparisons = 40_000

func (p *Pairs) pair(old, next *node) {
	if p.forward[old] != nil || p.back[next] != nil {
		return
	}
	p.forward[old], p.back[next] = next, old
	if old.hash == next.hash && len(old.children) == len(next.children) {
		for i, child := range old.children {
			p.pair(child, next.children[i])
		}
		return
	}
	p.align(old.children, next.children)
}

func (p *Pairs) unpair(old *node) {
	delete(p.back, p.forward[old])
	delete(p.forward, old)
}

func (p *Pairs) unpaired(olds, news []*node) ([]*node, []*node) {
	return slices.DeleteFunc(slices.Clone(olds), func(n *node) bool { return p.forward[n] != nil }),
		slices.DeleteFunc(slices.Clone(news), func(n *node) bool { return p.back[n] != nil })
}

// align takes the strongest evidence first: a name, a destination, equal content, likeness, and only then place.
func (p *Pairs) align(olds, news []*node) {
	pairUnique(p, olds, news, func(n *node) (string, bool) { return n.key(), n.key() != "" })
	pairUnique(p, olds, news, (*node).destination)
	// Waits are often equal by chance, as when one delay is edited to what the next one is. They keep their order.
	pairUnique(p, olds, news, func(n *node) (uint64, bool) { return n.hash, len(n.children) > 0 && (!n.waits || n.makes) })
	p.pairAlike(olds, news, func(n *node) bool { return n.makes })
	p.pairLoopsByHead(olds, news)
	fromOld, fromNew := 0, 0
	for _, anchor := range append(p.inOrder(olds, news), [2]int{len(olds), len(news)}) {
		p.fillGap(p.unpaired(olds[fromOld:anchor[0]], news[fromNew:anchor[1]]))
		fromOld, fromNew = anchor[0]+1, anchor[1]+1
	}
}

// pairUnique pairs the nodes that have a key which no other on either side has.
func pairUnique[K comparable](p *Pairs, olds, news []*node, keyOf func(*node) (K, bool)) {
	olds, news = p.unpaired(olds, news)
	for _, pair := range uniquePairs(olds, news, keyOf) {
		p.pair(pair[0], pair[1])
	}
}

func uniquePairs[K comparable](olds, news []*node, keyOf func(*node) (K, bool)) (pairs [][2]*node) {
	if len(olds) == 0 || len(news) == 0 {
		return nil
	}
	index := func(nodes []*node) map[K]*node {
		byKey := make(map[K]*node, len(nodes))
		for _, n := range nodes {
			if key, has := keyOf(n); has {
				if _, taken := byKey[key]; taken {
					n = nil
				}
				byKey[key] = n
			}
		}
		return byKey
	}
	oldByKey, newByKey := index(olds), index(news)
	for _, old := range olds {
		if key, has := keyOf(old); has && oldByKey[key] == old && newByKey[key] != nil {
			pairs = append(pairs, [2]*node{old, newByKey[key]})
		}
	}
	return pairs
}

// pairAlike pairs the chosen nodes that are each the other's best match.
func (p *Pairs) pairAlike(olds, news []*node, chosen func(*node) bool) {
	olds, news = p.unpaired(olds, news)
	others := func(n *node) bool { return !chosen(n) }
	olds, news = slices.DeleteFunc(olds, others), slices.DeleteFunc(news, others)
	if len(olds)*len(news) > maxComparisons {
		return
	}
	for _, old := range olds {
		if p.forward[old] != nil {
			continue
		}
		next := best(news, func(n *node) float64 { return p.score(old, n) })
		if next != nil && best(olds, func(n *node) float64 { return p.score(n, next) }) == old {
			p.pair(p.unwrap(old, next))
		}
	}
}

// score is how good a pair two nodes would be wherever they are, or 0.
func (p *Pairs) score(old, next *node) float64 {
	if p.forward[old] != nil || p.back[next] != nil || old.kind == functionKind && old.parent.key() != next.parent.key() && !p.becameRow(old, next) {
		return 0
	}
	alike := similarity(old, next)
	if alike >= likely && old.makes && !sharesCode(old, next) {
		return 0
	}
	return alike
}

// becameRow reports whether one function stood where an object now does that has the other, or the reverse:
//
//	spiral: async () => { … }   becomes   spiral: { windup: 1, async run() { … } }
func (p *Pairs) becameRow(old, next *node) bool {
	holds := func(place, function *node) bool {
		object := function.parent.parent
		return place != nil && object != nil && object.kind == objectKind && object.parent == place
	}
	return holds(p.forward[old.parent], next) || holds(p.back[next.parent], old)
}

// unwrap gives the true pair where a statement was put inside another of its kind, or taken out of one.
// The outer one has its place and all its words, but the old loop is the inner one here:
//
//	for (let i = 0; ...) { ... }   becomes   for (let wave = 0; ...) { for (let i = 0; ...) { ... } }
func (p *Pairs) unwrap(old, next *node) (*node, *node) {
	_, isStatement := old.syntax.(ast.Statement)
	_, isBlock := old.syntax.(*ast.BlockStatement)
	if !isStatement || isBlock || !old.makes && !old.waits || old.hash == next.hash {
		return old, next
	}
	was, now, highest := old, next, max(overlap(old.bag(), next.bag()), likely)
	consider := func(a, b *node) {
		if a.kind != b.kind || a.makes != b.makes || a.waits != b.waits || p.forward[a] != nil || p.back[b] != nil {
			return
		}
		// Comparing a long statement with each small one in it would be quadratic.
		if sizeA, sizeB := len(a.bag()), len(b.bag()); sizeA > 3*sizeB || sizeB > 3*sizeA {
			return
		}
		if shared := overlap(a.bag(), b.bag()); shared > highest && !rivals(a, b) {
			was, now, highest = a, b, shared
		}
	}
	// Two loops that were nested before and are nested still have been neither wrapped nor unwrapped.
	if before, after := old.count(old.kind), next.count(old.kind); after > before {
		next.walk(func(inner *node) { consider(old, inner) })
	} else if after < before {
		old.walk(func(inner *node) { consider(inner, next) })
	}
	return was, now
}

// count gives how many nodes of a kind, at or under this one, wait or make a function.
func (n *node) count(kind reflect.Type) (found int) {
	n.walk(func(inner *node) {
		if inner.kind == kind && (inner.waits || inner.makes) {
			found++
		}
	})
	return found
}

// inOrder gives the indices of the most pairs that have kept their order.
func (p *Pairs) inOrder(olds, news []*node) (anchors [][2]int) {
	place := make(map[*node]int, len(news))
	for j, n := range news {
		place[n] = j
	}
	type link struct {
		at   [2]int
		prev *link
	}
	var tails []*link // tails[k] ends the best run of k+1 pairs
	for i, old := range olds {
		j, paired := place[p.forward[old]]
		if !paired {
			continue
		}
		k := sort.Search(len(tails), func(k int) bool { return tails[k].at[1] > j })
		end := &link{at: [2]int{i, j}}
		if k > 0 {
			end.prev = tails[k-1]
		}
		if k == len(tails) {
			tails = append(tails, nil)
		}
		tails[k] = end
	}
	if len(tails) > 0 {
		for end := tails[len(tails)-1]; end != nil; end = end.prev {
			anchors = append(anchors, end.at)
		}
	}
	slices.Reverse(anchors)
	return anchors
}

// fillGap pairs, in order, what is left between two pairs. Of equal statements the first is
// the old one: a fresh run would be in the first of two waits when the old code is in its only one.
func (p *Pairs) fillGap(olds, news []*node) {
	if len(olds)*len(news) > maxComparisons {
		for len(olds) > 0 && len(news) > 0 && (olds[0].hash == news[0].hash || len(olds) == len(news)) {
			if worth(olds[0], news[0], true) > 0 {
				p.pair(olds[0], news[0])
			}
			olds, news = olds[1:], news[1:]
		}
		return
	}
	if len(olds) == 0 || len(news) == 0 {
		return
	}
	// total[i][j] is the most that olds[i:] and news[j:] can be worth.
	even := len(olds) == len(news)
	total := make([][]float64, len(olds)+1)
	for i := range total {
		total[i] = make([]float64, len(news)+1)
	}
	for i, old := range slices.Backward(olds) {
		for j, next := range slices.Backward(news) {
			total[i][j] = max(total[i+1][j], total[i][j+1], total[i+1][j+1]+worth(old, next, even && i == j))
		}
	}
	for i, j := 0, 0; i < len(olds) && j < len(news); {
		switch value := worth(olds[i], news[j], even && i == j); {
		case value > 0 && total[i][j] == total[i+1][j+1]+value:
			if even && i == j || !doubtful(olds[i], news[j], olds, news) {
				p.pair(p.unwrap(olds[i], news[j]))
			}
			i, j = i+1, j+1
		case total[i][j] == total[i+1][j]:
			i++
		default:
			j++
		}
	}
}

// worth is how good a pair two nodes of one gap would be, or 0. samePlace says that nothing was added to the gap or taken from it.
func worth(old, next *node, samePlace bool) float64 {
	const placeAlone = 0.01
	alike := similarity(old, next)
	_, isStatement := old.syntax.(ast.Statement)
	_, isBlock := old.syntax.(*ast.BlockStatement)
	_, isPlain := old.syntax.(*ast.ExpressionStatement)
	switch {
	case old.kind != next.kind || rivals(old, next):
		return 0
	case old.makes && old.key() != next.key() || old.declaresClass():
		// Under another name, it is a rename or it is something else.
		if alike < likely {
			return 0
		}
	case waitsForTheSame(old, next):
		return alike + 1 // more than any likeness of their arguments
	case alike >= plausible:
	case samePlace && (!isStatement || isBlock), isPlain && old.waits && next.waits && !old.makes:
		return alike + placeAlone
	default:
		return 0
	}
	return alike
}

// doubtful reports whether an edited function could as well be another of its gap.
func doubtful(old, next *node, olds, news []*node) bool {
	alike := similarity(old, next)
	return old.makes && alike < 1 &&
		(slices.ContainsFunc(news, func(other *node) bool { return other != next && other.makes && similarity(old, other) >= alike }) ||
			slices.ContainsFunc(olds, func(other *node) bool { return other != old && other.makes && similarity(other, next) >= alike }))
}

// recover pairs what has moved to another depth of its function, as when lines are put in an if or a try.
func (p *Pairs) recover(old, next *Tree) {
	movable := func(n *node) bool {
		switch n.syntax.(type) {
		case *ast.BlockStatement:
			return false
		case ast.Statement, *ast.AwaitExpression, *ast.YieldExpression:
			return n.makes || n.waits || n.kind == declarationKind
		}
		return n.kind == functionKind
	}
	var owners []*node
	left := func(tree *Tree, partners map[*node]*node) (all []*node, byOwner map[*node][]*node) {
		byOwner = map[*node][]*node{}
		tree.root.walk(func(n *node) {
			if partners[n] == nil && movable(n) {
				if tree == old && byOwner[n.owner()] == nil {
					owners = append(owners, n.owner())
				}
				all, byOwner[n.owner()] = append(all, n), append(byOwner[n.owner()], n)
			}
		})
		return all, byOwner
	}
	olds, oldByOwner := left(old, p.forward)
	news, newByOwner := left(next, p.back)
	for _, owner := range owners {
		p.pairAlike(oldByOwner[owner], newByOwner[p.forward[owner]], movable)
		p.pairLoopsByHead(oldByOwner[owner], newByOwner[p.forward[owner]])
		p.pairWrappedWaits(oldByOwner[owner], newByOwner[p.forward[owner]])
	}
	// A function that is just the same is the same one, even in another function.
	pairUnique(p, olds, news, func(n *node) (uint64, bool) {
		return n.hash, n.kind == functionKind && (n.parent.key() == "" || n.parent.declaresLocal()) && len(n.bag()) > 1
	})
}
