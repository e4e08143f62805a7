package engine

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/internal/roster"
	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/storage/diag"
)

// crowds bounds the work for bodies that are all in one place, where each of them
// touches every other. Those beyond maxCrowd wait, touching nothing, until there is room.
//
// Each body is counted in a cell that is a little smaller than itself, so bodies
// that do not overlap come nowhere near the limit, whatever their size.
type crowds struct {
	counts  map[spot]int // of the bodies that are not waiting
	waiting *roster.Set[*Entity]
}

const (
	maxCrowd = 128 // in a cell, the 26 around it, and the cells of other sizes at that place
	// thinCrowd is what a crowd must shrink to before those that wait join it. They are in no hurry.
	thinCrowd = 32
	// fewInCell are let in without a look at the cells around, which keeps ordinary motion cheap.
	fewInCell = 3
	// sizesApart is how many times a body may be doubled or halved and still count in the same crowd.
	sizesApart = 8
)

// spot is a cell in the grid for bodies of one size.
type spot struct {
	size  int // the cell's edge is 2 to this power
	index [3]float64
}

func spotOf(place mgl64.Vec3, size int) spot {
	at := spot{size: size}
	for axis, coordinate := range place {
		at.index[axis] = math.Round(math.Ldexp(coordinate, -size))
	}
	return at
}

// crowdLink is a body's share of crowds.
type crowdLink struct {
	moves bool    // it is not static
	gauge *Entity // the collider by which it is counted, or nil
	size  int     // of that collider's cells

	spot             spot
	place            mgl64.Vec3 // where it came into that spot
	counted, waiting bool
}

// gaugeBy takes note of one of a body's colliders. The thinnest counts, since wide sensors
// overlap in any herd. One that passes through its own layer makes no crowd.
func (l *crowdLink) gaugeBy(collider *Entity, shape physics.Shape, meetsItsKind bool) {
	if l.gauge == collider {
		l.gauge = nil
	}
	if !meetsItsKind || shape.Kind == physics.NoShape {
		return
	}
	thickness := 2 * shape.Radius
	if shape.Kind == physics.Box {
		thickness = slices.Min(shape.Size[:])
	}
	if size := math.Ilogb(thickness); l.gauge == nil || size < l.size {
		l.gauge, l.size = collider, size
	}
}

func (c *crowds) forget(e *Entity) {
	link := e.body
	if link.waiting {
		c.waiting.Remove(e)
	}
	if link.counted {
		c.counts[link.spot]--
		if c.counts[link.spot] == 0 {
			delete(c.counts, link.spot)
		}
	}
	link.counted, link.waiting = false, false
}

func (c *crowds) hasRoom(link *bodyLink, limit int) bool {
	at := link.spot
	if c.counts[at] < fewInCell {
		return true
	}
	count := 0
	for i := range 27 {
		near := at
		for axis, step := range [3]int{i % 3, i / 3 % 3, i / 9} {
			near.index[axis] += float64(step - 1)
		}
		count += c.counts[near]
	}
	for apart := 1; apart <= sizesApart; apart++ {
		count += c.counts[spotOf(link.place, at.size-apart)] + c.counts[spotOf(link.place, at.size+apart)]
	}
	return count < limit
}

// mingle counts a body where it now is, or makes it wait there.
func (p *physicsLink) mingle(e *Entity) {
	link, c := e.body, &p.crowds
	if !link.moves || link.gauge == nil {
		if link.waiting {
			p.redescribe(e)
		}
		c.forget(e)
		return
	}
	place := link.gauge.WorldPosition()
	at := spotOf(place, link.size)
	if !finiteVec(at.index) || at == link.spot && (link.counted || link.waiting) {
		return
	}
	if link.waiting {
		link.spot, link.place = at, place
		p.endWaitIfRoom(e)
		return
	}
	c.forget(e)
	link.spot, link.place = at, place
	if c.hasRoom(link, maxCrowd) {
		c.admit(e)
		return
	}
	link.waiting = true
	c.waiting.Add(e)
	p.redescribe(e)
	if p.world.run.store.faults.firstWarning("crowd") {
		p.world.Report(diag.Warnf(diag.Place{}, "more than %d bodies overlap near %.4g, so entity %q and any others wait there, touching nothing, "+
			"until there is room; spread them out, or have their layer ignore itself", maxCrowd, place, e.name))
	}
}

func (c *crowds) admit(e *Entity) {
	c.forget(e)
	e.body.counted = true
	c.counts[e.body.spot]++
}

func (p *physicsLink) admitWaiting() {
	for _, e := range slices.Clone(p.crowds.waiting.All()) {
		p.endWaitIfRoom(e)
	}
}

func (p *physicsLink) endWaitIfRoom(e *Entity) {
	if p.crowds.hasRoom(e.body, thinCrowd) {
		p.crowds.admit(e)
		p.redescribe(e)
	}
}

// redescribe has a body and its parts handed over again.
func (p *physicsLink) redescribe(e *Entity) {
	p.refresh(e)
	p.changed(e)
	for _, part := range e.body.parts.All() {
		p.changed(part)
	}
}
