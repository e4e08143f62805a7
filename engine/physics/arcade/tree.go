package arcade

import "math"

// tree is the broad phase: a height-balanced hierarchy of boxes. Unlike a grid it
// has no cell size, so neither the scale of a body nor its distance matters.
type tree struct {
	root  *node
	spare *node // unused branches, linked by parent
}

type node struct {
	box      bounds
	children [2]*node
	body     *body // set on leaves
	parent   *node
	height   int
}

func (t *tree) insert(leaf *node) {
	if t.root == nil {
		t.root, leaf.parent = leaf, nil
		return
	}
	sibling := t.root
	for sibling.body == nil {
		first, second := sibling.children[0], sibling.children[1]
		// A leaf that dwarfs a branch stays beside it, not to bloat what is below.
		if sibling.height <= 2 && leaf.box.contains(sibling.box) {
			break
		}
		sibling = first
		if second.costOf(leaf.box) < first.costOf(leaf.box) {
			sibling = second
		}
	}
	branch := t.spare
	if branch == nil {
		branch = new(node)
	}
	t.spare = branch.parent
	t.replace(sibling, branch)
	branch.children = [2]*node{sibling, leaf}
	branch.repair()
}

// costOf is how badly a box fits below n: the growth that it causes, with the
// resulting size as a tie-breaker between branches that both hold it.
func (n *node) costOf(box bounds) float64 {
	joined := n.box.union(box).girth()
	if n.body != nil {
		return joined
	}
	return joined - 0.9*n.box.girth()
}

// adjust gives a leaf a new box where it stands, unless that would swell its branch.
func (t *tree) adjust(leaf *node, box bounds) bool {
	branch := leaf.parent
	if branch == nil || !box.overlaps(leaf.box) {
		return false
	}
	sibling := leaf.sibling()
	// A large sibling proves nothing: the leaf could drift anywhere across it.
	if box.union(sibling.box).girth() > 3*box.girth() {
		return false
	}
	leaf.box = box
	branch.repair()
	return true
}

func (n *node) sibling() *node {
	if n.parent.children[0] == n {
		return n.parent.children[1]
	}
	return n.parent.children[0]
}

func (t *tree) remove(leaf *node) {
	branch := leaf.parent
	if branch == nil {
		t.root = nil
		return
	}
	sibling := leaf.sibling()
	t.replace(branch, sibling)
	*branch = node{parent: t.spare}
	t.spare = branch
	sibling.parent.repair()
}

func (t *tree) replace(old, next *node) {
	parent := old.parent
	next.parent = parent
	switch {
	case parent == nil:
		t.root = next
	case parent.children[0] == old:
		parent.children[0] = next
	default:
		parent.children[1] = next
	}
}

func (n *node) adopt(first, second *node) {
	n.children = [2]*node{first, second}
	first.parent, second.parent = n, n
	n.box = first.box.union(second.box)
	n.height = 1 + max(first.height, second.height)
}

// repair refits the branches from n up. On the way it swaps a child with a
// grandchild where that restores balance or makes a box smaller.
func (n *node) repair() {
	for ; n != nil; n = n.parent {
		box, height := n.box, n.height
		short, tall := n.children[0], n.children[1]
		if short.height > tall.height {
			short, tall = tall, short
		}
		if tall.body == nil {
			raised, kept := tall.children[0], tall.children[1]
			lopsided := tall.height-short.height > maxLean
			if lopsided && raised.height != kept.height {
				if raised.height < kept.height {
					raised, kept = kept, raised
				}
			} else if short.box.union(raised.box).girth() < short.box.union(kept.box).girth() {
				raised, kept = kept, raised
			}
			if lopsided || short.box.union(kept.box).girth() < tall.box.girth() {
				tall.adopt(short, kept)
				short = raised
			}
		}
		n.adopt(short, tall)
		if n.height == height && n.box == box {
			return
		}
	}
}

// maxLean is how much two siblings' heights may differ. Some play lets boxes stay tight.
const maxLean = 3

func (n *node) overlapping(box bounds, visit func(*body)) {
	switch {
	case n == nil || !n.box.overlaps(box):
	case n.body != nil:
		visit(n.body)
	default:
		n.children[0].overlapping(box, visit)
		n.children[1].overlapping(box, visit)
	}
}

// nearest visits the bodies whose boxes are no further than *limit, near branches
// first. A visit may lower the limit. Distance gives +Inf for a box that is missed.
func (n *node) nearest(limit *float64, distance func(bounds) float64, visit func(*body)) {
	if n == nil {
		return
	}
	if n.body != nil {
		visit(n.body)
		return
	}
	near, far := n.children[0], n.children[1]
	toNear, toFar := distance(near.box), distance(far.box)
	if toFar < toNear {
		near, far, toNear, toFar = far, near, toFar, toNear
	}
	if toNear <= min(*limit, math.MaxFloat64) {
		near.nearest(limit, distance, visit)
	}
	if toFar <= min(*limit, math.MaxFloat64) {
		far.nearest(limit, distance, visit)
	}
}

// along visits the bodies that a shape may meet within *limit lengths of direction.
func (t *tree) along(shape *convex, direction vec, limit *float64, visit func(*body)) {
	extent := shape.extent()
	t.root.nearest(limit, func(box bounds) float64 {
		return box.grow(extent).entry(shape.center, direction)
	}, visit)
}
