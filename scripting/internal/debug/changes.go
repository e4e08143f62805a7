package debug

import (
	"github.com/filbert/filbert/scripting/internal/loader"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/diag"
)

// This file records what the user changes at a stop, and makes each change again when a playback comes to that statement.

// StandIn attaches a debugger that never stops, so that a playback can make its recorded changes. [Attach] takes its place.
func StandIn(l *loader.Loader) error { return l.SetStandIn(tracer{newStandIn(l)}) }

func newStandIn(l *loader.Loader) *Debugger {
	d := newDebugger(l, Options{})
	d.StopOnErrors(false)
	return d
}

// noteChange comes just before an action that may change the game. An error forbids it.
func (s *Stop) noteChange(action Action) error {
	d, h := s.debugger, s.debugger.loader.History
	if s.repeating {
		s.repeated = true
		return nil
	}
	if h == nil {
		return nil
	}
	repeating := h.Repeating()
	if err := h.PrepareChange(); err != nil {
		return err
	}
	if repeating {
		d.say(s.place(), "this change begins a new future; what came after this statement is dropped")
	}
	m := s.moment()
	if m.findable() {
		h.NoteDebugChange(recording.Change{
			Statement: m.Statement, Thrown: m.thrown, Place: m.place, Frame: action.Frame, Code: action.Code, Target: action.Target,
		})
	} else if d.world.Playing() {
		h.LeaveOutDebugChange(s.place())
		d.say(s.place(), "a change cannot be recorded here, since a replay does not come to this moment again; rewinds and replays will leave it out")
	}
	return nil
}

func (d *Debugger) isChangeDue() bool {
	change := d.loader.History.DueChange()
	return change != nil && change.Statement == d.position.Statement
}

// repeatChanges makes those that were made at a stop like this one.
func (d *Debugger) repeatChanges(stop *Stop) {
	h := d.loader.History
	for d.isChangeDue() && h.DueChange().Thrown == (stop.Reason == Threw) {
		change := h.DueChange()
		var err error
		stop.repeating, stop.repeated = true, false
		d.standStill(stop.runtime, func() {
			if stop.moment().place == change.Place {
				h.TakeChange()
				_, err = stop.do(Action{Frame: change.Frame, Code: change.Code, Target: change.Target})
			}
		})
		stop.repeating = false
		switch {
		case stop.repeated: // what it threw went to the user the first time
		case err != nil:
			h.FailChange(change, err)
		default:
			return // the history reports it, unless an error comes to that place yet
		}
	}
}

func (s *Stop) place() diag.Place {
	if stack := s.activations(); len(stack) > 0 {
		return stack[0].Place
	}
	return diag.Place{}
}
