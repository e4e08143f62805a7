package arcade

import (
	"cmp"
	"slices"

	"github.com/filbert/filbert/engine/physics"
)

// touchList keeps the sorted touches from step to step, so that sleeping pairs
// cost at most a copy.
type touchList struct {
	sorted, spare  []physics.Touch
	added, dropped []physics.Touch
}

func compareTouches(x, y physics.Touch) int {
	if x.A != y.A {
		return cmp.Compare(x.A, y.A)
	}
	return cmp.Compare(x.B, y.B)
}

// review lists, updates or drops a pair according to where its bodies now are.
func (l *touchList) review(p *pair) {
	g := p.measure()
	var within float64
	switch {
	case p.solid() && p.listed:
		within = releaseGap
	case p.solid():
		within = touchGap
	case p.listed:
		within = slop
	}
	touching := g.distance <= within || p.struck
	p.struck = false
	if !touching {
		if p.listed {
			l.drop(p)
		}
		return
	}
	touch := physics.Touch{A: p.a.id, B: p.b.id, Trigger: !p.solid()}
	if p.solid() {
		touch.Point, touch.Normal = contactPoint(&p.a.shape, &p.b.shape, g).public(), g.normal.public()
	}
	if !p.listed {
		p.listed = true
		l.added = append(l.added, touch)
		return
	}
	if p.listedAt >= len(l.sorted) || compareTouches(l.sorted[p.listedAt], touch) != 0 {
		p.listedAt, _ = slices.BinarySearchFunc(l.sorted, touch, compareTouches)
	}
	l.sorted[p.listedAt] = touch
}

func (l *touchList) drop(p *pair) {
	p.listed = false
	l.dropped = append(l.dropped, physics.Touch{A: p.a.id, B: p.b.id})
}

// settle merges in what was added and dropped.
func (l *touchList) settle() []physics.Touch {
	if len(l.added)+len(l.dropped) == 0 {
		return l.sorted
	}
	slices.SortFunc(l.added, compareTouches)
	slices.SortFunc(l.dropped, compareTouches)
	rest, added, dropped, merged := l.sorted, l.added, l.dropped, l.spare[:0]
	copyUpTo := func(touch physics.Touch) {
		count, _ := slices.BinarySearchFunc(rest, touch, compareTouches)
		merged, rest = append(merged, rest[:count]...), rest[count:]
	}
	for len(added)+len(dropped) > 0 {
		if len(added) == 0 || len(dropped) > 0 && compareTouches(dropped[0], added[0]) <= 0 {
			copyUpTo(dropped[0])
			rest, dropped = rest[1:], dropped[1:]
		} else {
			copyUpTo(added[0])
			merged, added = append(merged, added[0]), added[1:]
		}
	}
	merged = append(merged, rest...)
	l.sorted, l.spare = merged, l.sorted
	l.added, l.dropped = l.added[:0], l.dropped[:0]
	return l.sorted
}
