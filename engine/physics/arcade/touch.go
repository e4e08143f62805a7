package arcade

import (
	"cmp"
	"slices"

	"github.com/filbert/filbert/engine/physics"
)

// touchList keeps the sorted touches from step to step, so that sleeping pairs
// cost at most a copy.
type touchList struct {
	sorted         []physics.Touch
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

// settle merges in what was dropped and added. It works in place, since a second
// copy of a long list would push the bodies out of the processor's cache.
func (l *touchList) settle() []physics.Touch {
	slices.SortFunc(l.dropped, compareTouches)
	slices.SortFunc(l.added, compareTouches)

	kept, rest := l.sorted[:0], l.sorted
	for _, touch := range l.dropped {
		count, _ := slices.BinarySearchFunc(rest, touch, compareTouches)
		kept, rest = append(kept, rest[:count]...), rest[count+1:]
	}
	if len(l.dropped) > 0 {
		kept = append(kept, rest...)
		l.sorted = kept
	}

	// From the back, each new touch shifts those after it by the number still to be added.
	end := len(l.sorted)
	l.sorted = append(l.sorted, l.added...)
	for before, touch := range slices.Backward(l.added) {
		place, _ := slices.BinarySearchFunc(l.sorted[:end], touch, compareTouches)
		copy(l.sorted[place+before+1:], l.sorted[place:end])
		l.sorted[place+before], end = touch, place
	}
	l.added, l.dropped = l.added[:0], l.dropped[:0]
	return l.sorted
}
