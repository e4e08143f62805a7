package arcade

import "github.com/filbert/filbert/engine/physics"

// pair is two colliders whose boxes in the tree overlap, with a.id < b.id.
type pair struct {
	a, b           *body
	indexA, indexB int // its index in each body's pairs

	gap                gap
	versionA, versionB uint64 // of the bodies when gap was measured

	listed    bool   // it is in the touch list
	listedAt  int    // where it last was in that list
	reviewed  uint64 // the last pass that checked whether it touches
	inContact uint64 // the last island that solved it

	// What the last step learnt, from which the next one starts.
	pressed bool
	struck  bool // it collided in this step, though it may have parted since
	normal  vec
	push    float64
	drag    vec
}

func (p *pair) other(b *body) *body {
	if p.a == b {
		return p.b
	}
	return p.a
}

func (p *pair) solid() bool { return !p.a.spec.Trigger && !p.b.spec.Trigger }
func (p *pair) offset() vec { return p.a.shape.center.sub(p.b.shape.center) }

// travel is that of a, as b sees it.
func (p *pair) travel() vec { return p.a.whole.travel.sub(p.b.whole.travel) }

// allPairs goes through the pairs of a whole body's colliders, each with the whole body on its other side.
func (b *body) allPairs(yield func(*pair, *body) bool) {
	for _, c := range b.colliders {
		for _, p := range c.pairs {
			if !yield(p, p.other(c).whole) {
				return
			}
		}
	}
}

func (p *pair) measure() gap {
	if p.versionA != p.a.version || p.versionB != p.b.version {
		p.versionA, p.versionB = p.a.version, p.b.version
		p.gap = measure(&p.a.shape, &p.b.shape, p.offset())
	}
	return p.gap
}

// collision gives the fraction of the planned travel at which the pair would collide.
func (p *pair) collision() (float64, gap, bool) {
	travel, now := p.travel(), p.measure()
	if now.distance+min(0, travel.dot(now.normal)) > -slop {
		return 0, gap{}, false
	}
	return cast(&p.a.shape, &p.b.shape, p.offset(), travel, 1, slop)
}

// flush brings the tree up to date with Put and Move.
func (w *world) flush() {
	for _, b := range w.unfiled.bodies {
		w.fit(b)
	}
	// Pruning waits until all are filed, so that bodies changed together keep their pairs.
	for _, b := range w.unfiled.bodies {
		w.prune(b)
	}
	w.unfiled.empty()
}

// fit gives the body a new box if it has left its own, or that is far too large.
func (w *world) fit(b *body) (refiled bool) {
	if b.spec.Shape.Kind == physics.NoShape {
		return false
	}
	needs := b.needs()
	if b.filed && b.leaf.box.contains(needs) && b.leaf.box.girth() < needs.girth()+6*maxAhead {
		return false
	}
	w.file(b, b.roomy())
	return true
}

// file puts the body in the tree and pairs it with its new neighbours.
func (w *world) file(b *body, box bounds) {
	w.stamp++
	for _, p := range b.pairs {
		p.other(b).seen = w.stamp
	}
	// A crowd at one spot is given empty masks, and must not cost a look at every pair.
	if b.spec.Mask != 0 {
		w.tree.root.overlapping(box, func(other *body) {
			if other.seen != w.stamp && b.meets(other) {
				w.link(b, other)
			}
		})
	}
	if b.filed && w.tree.adjust(&b.leaf, box) {
		return
	}
	w.unfile(b)
	b.leaf.box, b.filed = box, true
	w.tree.insert(&b.leaf)
}

func (w *world) unfile(b *body) {
	if b.filed {
		w.tree.remove(&b.leaf)
		b.filed = false
	}
}

func (w *world) link(a, b *body) {
	if a.id > b.id {
		a, b = b, a
	}
	if len(w.sparePairs) == 0 {
		w.sparePairs = append(w.sparePairs, new(pair))
	}
	last := len(w.sparePairs) - 1
	p := w.sparePairs[last]
	w.sparePairs = w.sparePairs[:last]
	*p = pair{a: a, b: b, indexA: len(a.pairs), indexB: len(b.pairs)}
	a.pairs, b.pairs = append(a.pairs, p), append(b.pairs, p)
}

// prune drops the body's pairs that can no longer touch.
func (w *world) prune(b *body) {
	for i := len(b.pairs) - 1; i >= 0; i-- {
		p := b.pairs[i]
		if other := p.other(b); !b.filed || !b.meets(other) || !b.leaf.box.overlaps(other.leaf.box) {
			w.unlink(p)
		}
	}
}

func (w *world) unlink(p *pair) {
	if p.listed {
		w.touches.drop(p)
		if p.solid() || p.pressed {
			w.wake(p.a)
			w.wake(p.b)
		}
	}
	p.a.forget(p.indexA)
	p.b.forget(p.indexB)
	*p = pair{}
	w.sparePairs = append(w.sparePairs, p)
}

func (b *body) forget(index int) {
	end := len(b.pairs) - 1
	last := b.pairs[end]
	if last.a == b {
		last.indexA = index
	} else {
		last.indexB = index
	}
	b.pairs[index] = last
	b.pairs = b.pairs[:end]
}
