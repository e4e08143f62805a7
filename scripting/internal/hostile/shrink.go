package hostile

import "slices"

// Shrink gives a small program that still fails, given one that does.
func (p Program) Shrink(fails func(Program) bool) Program {
	for {
		before := p.String()
		for _, simplify := range []func(*Program){
			func(p *Program) { p.Saves = nil },
			func(p *Program) { p.Bundle = false },
			func(p *Program) { p.Debugged = false },
			func(p *Program) { p.Profiled = false },
			func(p *Program) { p.Steps = min(p.Steps, 1) },
			func(p *Program) { p.Steps = (p.Steps + 1) / 2 },
			func(p *Program) { p.Steps = max(p.Steps-1, 0) },
		} {
			simpler := p
			simplify(&simpler)
			if simpler.String() != p.String() && fails(simpler) {
				p = simpler
			}
		}
		p.root = shrink(p.root, func(root *code) bool {
			simpler := p
			simpler.root = root
			return fails(simpler)
		})
		if p.String() == before {
			return p
		}
	}
}

// shrink simplifies code from the top down. fails tells whether the program still fails with other code in its place.
func shrink(c *code, fails func(*code) bool) *code {
	if c.sort != fixed && c.text != plainest[c.sort] || c.editedBy > 0 {
		if plain := write(c.sort, plainest[c.sort]); fails(plain) {
			return plain
		}
		// To keep just one of many lines seldom works, and leaving them out one by one gets as far.
		if standIns := c.nearest(c.sort); len(standIns) <= 4 {
			if at := slices.IndexFunc(standIns, fails); at >= 0 {
				return shrink(standIns[at], fails)
			}
		}
	}
	// Later code uses earlier code, so it must go first.
	for i := range slices.Backward(c.parts) {
		c = c.with(i, shrink(c.parts[i], func(part *code) bool { return fails(c.with(i, part)) }))
	}
	return c
}

// nearest gives the outermost code inside c that can stand in for a sort.
func (c *code) nearest(s sort) (found []*code) {
	for _, part := range c.parts {
		if part.sort == s || s == wild && part.sort == tame {
			found = append(found, part)
		} else {
			found = append(found, part.nearest(s)...)
		}
	}
	return found
}

func (c *code) with(i int, part *code) *code {
	changed := *c
	changed.parts = slices.Clone(c.parts)
	changed.parts[i] = part
	return &changed
}
