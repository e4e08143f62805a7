package history

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/diag"
)

// This file notes what the user changes while a debugger has the game stopped, and has a playback make those changes again.

// Repeating reports whether the world is playing what has been already, so that a change would part from that.
func (h *History) Repeating() bool { return h != nil && h.playback != nil }

// InReplay reports whether a recording is playing, or a trip has set out from one.
func (h *History) InReplay() bool { return h.replay != nil && h.replay.playback != nil }

// SaveIsDue reports whether the world is in its own past, and a script has been saved that builds and that the present has not run.
func (h *History) SaveIsDue() bool {
	if !h.InPast() || h.InReplay() {
		return false
	}
	for root, newest := range h.options.Project.Newest() {
		present := h.travel.present[root]
		if newest != present.Seen && newest.Err == nil && (present.Good == nil || present.Good.Digest() != newest.Code.Digest()) {
			return true
		}
	}
	return false
}

// PrepareChange makes the running statement the present. In the past or in a replay, all that came after it is dropped.
func (h *History) PrepareChange() error {
	if !h.Repeating() {
		return nil
	}
	if h.turn.level > 0 {
		return errors.New("the game cannot be changed inside a host's call that is being played again, since the host is not really in it; step out first")
	}
	if h.InPast() {
		h.fork()
	}
	if h.mode == replaying {
		h.abandonReplay()
	}
	return nil
}

// NoteDebugChange notes a change that is about to be made.
func (h *History) NoteDebugChange(change recording.Change) {
	if h.noting() {
		h.note(recording.Event{Kind: recording.Debug, Change: &change})
	}
}

// LeaveOutDebugChange is for one that a playback could not make at the same moment.
func (h *History) LeaveOutDebugChange(at diag.Place) {
	if h != nil && h.world.Playing() {
		h.leaveOut(fmt.Sprintf("what the debugger changed at %s", at))
	}
}

// fork ends a trip where it is.
func (h *History) fork() {
	t := h.travel.trip
	p := t.pass
	all := h.events
	h.events, h.shortcuts = p.soFar(), newShortcuts() // it may end between a skipped save and the one that replaced it
	p.end()
	h.reloads, h.results, h.loop = reloadsOf(h.events), resultsOf(h.events), loop{seconds: h.loop.seconds}
	for key, known := range h.results {
		known.step, known.made = p.results[key].step, p.results[key].made
	}
	h.writeFork(t)
	if !h.travel.inStep {
		h.world.DropHookPosts()
	}
	h.travel.forked = true
	if t.mode == looping {
		t.mode = live
	}
	h.Arrive()
	if t.mode != replaying && slotWrites(all) > slotWrites(h.events) {
		h.inform("the dropped future wrote to slots; as after a rewind, they stay as it left them")
	}
}

func slotWrites(events []*recording.Event) (count int) {
	for _, event := range events {
		if event.Kind == recording.Answer && (strings.HasPrefix(event.Text, "write slot ") || strings.HasPrefix(event.Text, "remove slot ")) {
			count++
		}
	}
	return count
}

// writeFork tells the outputs. A rewind can only go to the end of a step, so it goes to the one before, and this step is written again.
func (h *History) writeFork(t *trip) {
	if t.midStep {
		h.recorder.write(&recording.Event{At: t.step, Kind: recording.Abandoned})
	}
	jump, again := recording.Event{Kind: recording.Rewind, To: h.steps - 1}, h.events[len(recording.Until(h.events, h.steps-1)):]
	if h.steps == 0 {
		jump, again = *h.events[0], h.events[1:]
	}
	jump.At = t.step
	h.recorder.write(&jump)
	for _, event := range again {
		h.recorder.write(event)
	}
}

// soFar gives the events that have had their effect. Those of the running step or event are not taken in order.
func (p *playback) soFar() []*recording.Event {
	events, step := slices.Clone(p.events[:p.next]), p.history.steps
	for event := range p.ahead(step) {
		had := p.answered[event]
		switch event.Kind { //nolint:exhaustive // any other comes after the running one
		case recording.Answer, recording.Runaway, recording.Debug:
		case recording.Result:
			known := p.results[event.Text]
			had = known.step == step && event.Nth < known.made
		default:
			return events
		}
		if had {
			events = append(events, event)
		}
	}
	return events
}

// end drops the events that are left, for a catchUp that may be under way.
func (p *playback) end() { p.events, p.changes = p.events[:p.next], nil }

// pendingChange has the index of a change among the events, and that of the last jump before it.
type pendingChange struct{ index, jump int }

func (p *playback) expectChanges() {
	jump := 0
	for i, event := range p.events {
		if event.Jumps() {
			jump = i
		} else if event.Kind == recording.Debug {
			p.changes = append(p.changes, pendingChange{i, jump})
		}
	}
	if len(p.changes) > 0 {
		p.history.world.Report(p.history.scripts.Instrument())
	}
}

// ExpectsChanges reports whether a playback has changes yet to make.
func (h *History) ExpectsChanges() bool { return h.Repeating() && len(h.playback.changes) > 0 }

// DueChange gives the next change to make again, if that is in this step or before the next. Otherwise it gives nil.
func (h *History) DueChange() *recording.Change {
	if !h.ExpectsChanges() {
		return nil
	}
	p := h.playback
	if event := p.events[p.changes[0].index]; event.At == h.steps && p.changes[0].jump < p.next {
		return event.Change
	}
	return nil
}

// TakeChange notes that the due change is about to be made.
func (h *History) TakeChange() {
	p := h.playback
	event := p.events[p.changes[0].index]
	p.changes, p.answered[event] = p.changes[1:], true
	h.NoteDebugChange(*event.Change)
}

// FailChange says why a change could not be made again.
func (h *History) FailChange(change *recording.Change, why error) {
	p := h.playback
	p.failure = fmt.Errorf("what the debugger changed at %s in step %d (%s) cannot be changed again: %w", change.Place, h.steps, change.Code, why)
	h.world.Report(p.failure)
}

// checkChangeMade is for when all that could come before a change has been played.
func (p *playback) checkChangeMade(event *recording.Event) {
	if !p.answered[event] {
		p.changes = slices.DeleteFunc(p.changes, func(c pendingChange) bool { return c.index < p.next })
		p.history.FailChange(event.Change, errors.New("this run does not come to that statement"))
	}
}
