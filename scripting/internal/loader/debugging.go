package loader

import (
	"errors"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/live"
	"github.com/filbert/filbert/scripting/internal/project"
	"github.com/filbert/filbert/scripting/internal/unit"
)

// Debugger traces each runtime that the world has.
type Debugger interface {
	live.Tracer
	// Began is told of the start of a run, before any of its code runs.
	Began()
	// SetAside keeps what it knows of the present run, in case a rewind is cancelled.
	SetAside() (putBack func())
}

// SetDebugger attaches one, or with nil detaches it.
func (l *Loader) SetDebugger(debugger Debugger) error {
	switch {
	case l.World.Behaviors().Busy() || l.runtime != nil && l.runtime.Depth() > 0:
		return engine.ErrBusy
	case debugger != nil && l.debugger != nil && !l.standsIn:
		return errors.New("another debugger is attached already")
	}
	l.debugger, l.standsIn = debugger, false
	if l.runtime == nil {
		return nil
	}
	return l.runtime.SetTracer(debugger)
}

// Debugger may give nil.
func (l *Loader) Debugger() Debugger { return l.debugger }

// SetStandIn attaches a debugger that is there only for a playback's recorded changes. It goes when they are done, or when another comes.
func (l *Loader) SetStandIn(debugger Debugger) error {
	err := l.SetDebugger(debugger)
	l.standsIn = l.debugger == debugger
	return err
}

func (s scripts) Instrument() error {
	if s.debugger != nil {
		return nil
	}
	return s.options.StandIn(s.Loader)
}

// Project gives the project, whose methods are safe from any goroutine.
func (l *Loader) Project() *project.Project { return l.project }

// Code gives, for each root that has any, the code that runs or else the code that would.
func (l *Loader) Code() (all []*unit.Code) {
	for root, newest := range l.project.Newest() {
		if good := l.loaded[root].Good; good != nil {
			all = append(all, good)
		} else if newest.Code != nil {
			all = append(all, newest.Code)
		}
	}
	return all
}
