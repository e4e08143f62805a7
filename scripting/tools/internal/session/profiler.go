package session

import (
	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools/internal/web"
)

// profileSteps is how many steps one table covers.
const profileSteps = 60

// profiler times hooks while a page shows the table.
type profiler struct {
	on     bool
	steps  int
	latest web.Profile
}

func (p *profiler) setOn(store *engine.BehaviorStore, on bool) {
	if on != p.on {
		p.on, p.steps = on, 0
		store.SetProfiling(on)
	}
}

func (p *profiler) count(world *scripting.World, steps int) {
	p.steps += steps
	if !p.on || p.steps < profileSteps {
		return
	}
	store := world.Behaviors()
	p.latest = web.Profile{Steps: p.steps, Interpreted: world.Interpreted()}
	for _, row := range store.Profile() {
		p.latest.Rows = append(p.latest.Rows, web.ProfileRow{Script: row.Script, Hook: row.Hook, Calls: int(row.Calls), Millis: millis(row.Time)})
	}
	p.restart(store)
}

// restart drops what has been timed for the next table. It follows whatever runs hooks outside the steps that count is told of.
func (p *profiler) restart(store *engine.BehaviorStore) {
	if p.on {
		p.steps = 0
		store.SetProfiling(true) // clears the counts
	}
}
