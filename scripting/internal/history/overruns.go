package history

import (
	"time"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/recording"
)

// Whether a call outruns its budget depends on the machine, so a history notes
// which calls did. A playback cuts those short, and is patient with all others.
const (
	repeatedRunaway = 100 * time.Millisecond
	patienceFactor  = 4
)

func callName(context seam.Context) string {
	if context.Script == nil || context.Script.Instance == nil {
		return ""
	}
	in := context.Script.Instance
	return in.Entity().Key() + " " + in.TypeName() + " " + context.Origin.String()
}

// Overran notes a call that was stopped.
func (h *History) Overran(context seam.Context) {
	if h.noting() {
		h.note(recording.Event{Kind: recording.Runaway, Text: callName(context)})
	}
}

// Extra gives what to add to a call's budget.
func (h *History) Extra(context seam.Context) time.Duration {
	p := h.playback
	if p == nil {
		return 0
	}
	budget := h.options.Budget
	for _, event := range p.overruns(h.steps) {
		if event.Text == callName(context) {
			return min(repeatedRunaway, budget) - budget
		}
	}
	return patienceFactor * min(budget, time.Hour)
}

// overruns lists the calls that were stopped in the step or the event that is being played.
func (p *playback) overruns(step int) []*recording.Event {
	if p.searched.step != step || p.next > p.searched.until {
		p.searched = searched{step: step, until: p.next}
		for event := range p.ahead(step) {
			if event.Kind == recording.Runaway {
				p.searched.overruns = append(p.searched.overruns, event)
			} else if event.Kind != recording.Answer {
				break
			}
			p.searched.until++
		}
	}
	return p.searched.overruns
}

// searched saves each call of a step from looking through the same events.
type searched struct {
	step, until int
	overruns    []*recording.Event
}
