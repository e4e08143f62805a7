package history

import (
	"time"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/scripting/internal/vm"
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

// inFrame is the number of every call in onRender. They are not counted, since frames are not recorded.
const inFrame = -1

// Overran notes a call that was stopped.
func (h *History) Overran(context seam.Context, plan vm.Plan, passed int) {
	if h.playback != nil {
		h.playback.passOverrun(callName(context))
	}
	if !h.noting() {
		return
	}
	event := recording.Event{Kind: recording.Runaway, Text: callName(context)}
	if plan.Number != 0 {
		event.Stopped = &recording.Stopped{Call: plan.Number, Passed: passed}
	}
	h.note(event)
}

// Plan numbers a call, and in a playback says whether to stop it.
func (h *History) Plan(context seam.Context, ofPlay bool) (plan vm.Plan) {
	switch {
	case !ofPlay:
	case h.world.Rendering():
		plan.Number, h.rendered = inFrame, true
	default:
		h.calls++
		plan.Number = h.calls
	}
	p := h.playback
	if p == nil {
		return plan
	}
	budget := h.options.Budget
	plan.Extra = patienceFactor * min(budget, time.Hour)
	for _, event := range p.overruns(h.steps) {
		switch {
		case event.Text != callName(context):
		case event.Stopped == nil || p.edited:
			// Version 1 gives only the name. Edited code makes other calls, and may have mended this one.
			plan.Extra = min(repeatedRunaway, budget) - budget
		case event.Stopped.Call == plan.Number:
			plan.Stop, plan.StopAfter, plan.Grace = true, event.Stopped.Passed, min(repeatedRunaway, budget)
		}
	}
	return plan
}

// overruns lists the calls that were stopped in the step or the event that is being played.
func (p *playback) overruns(step int) []*recording.Event {
	if p.searched.step != step || p.next > p.searched.until {
		p.searched = searched{step: step, until: p.next}
		for event := range p.ahead(step) {
			if event.Kind == recording.Runaway {
				p.searched.overruns = append(p.searched.overruns, event)
			} else if !event.Answers() && !event.Settles() && event.Kind != recording.Debug {
				break
			}
			p.searched.until++
		}
	}
	return p.searched.overruns
}

// passOverrun marks one as over, for a fork later in its step to keep.
func (p *playback) passOverrun(name string) {
	for _, event := range p.overruns(p.history.steps) {
		if event.Text == name && !p.answered[event] {
			p.answered[event] = true
			return
		}
	}
}

// searched saves each call of a step from looking through the same events.
type searched struct {
	step, until int
	overruns    []*recording.Event
}
