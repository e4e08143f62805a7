package history

import (
	"fmt"

	"github.com/filbert/filbert/storage/diag"
)

// This file notices the host's changes to the world that a playback will not make again.

// unkept is the first such change of a run. A rewind to its step or a later one is not exact,
// and one to an earlier step undoes them all.
type unkept struct {
	step int
	what string
}

// NoteChange is told of each direct change to the world, whoever makes it.
func (h *History) NoteChange(method string, ofPlay bool) {
	if h.turn.call == "" && ofPlay || h.scripts.Depth() != h.turn.depth || h.unkept != nil || !h.noting() {
		return
	}
	what, advice := method+" between steps", "use World.Apply, or do this in a native behaviour or a system"
	if h.turn.call != "" {
		what, advice = method+" in its call "+h.turn.call, "set Call.Simulated if the call depends on nothing but the world"
	}
	h.leaveOut("the host's " + what)
	if !h.warnedOfChange && !h.world.Muted() {
		h.warnedOfChange = true
		h.world.Report(diag.Warnf(diag.Place{}, "history cannot keep the host's %s, so a rewind or a replay will leave it out; %s", what, advice))
	}
}

func (h *History) leaveOut(what string) {
	if h.unkept == nil {
		h.unkept = &unkept{h.steps, what}
	}
}

// takeUnkept says what a rewind to a step leaves out, or gives "". After that rewind there is no such change.
func (h *History) takeUnkept(step int) string {
	first := h.unkept
	h.unkept = nil
	if first == nil || first.step > step {
		return ""
	}
	return fmt.Sprintf("it leaves out %s, at step %d", first.what, first.step)
}
