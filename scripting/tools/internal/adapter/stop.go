package adapter

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/go-dap"

	"github.com/filbert/filbert/scripting/internal/debug"
	"github.com/filbert/filbert/storage/diag"
)

// stop is the game while it is stopped.
type stop struct {
	*debug.Stop
	frames []debug.Frame
	// The editor's number for a frame is firstFrame plus its index, and for a variable it is refBase plus its Ref.
	firstFrame, refBase int
	// elements holds the Refs of arrays and the like.
	elements  map[debug.Ref]bool
	since     time.Time
	announced bool
	resume    *debug.Resume // nil until the editor says
}

var reasons = map[debug.Reason]struct{ name, description string }{
	debug.AtBreakpoint:        {"breakpoint", "Paused on breakpoint"},
	debug.AtDebuggerStatement: {"breakpoint", "Paused on debugger statement"},
	debug.Paused:              {"pause", "Paused"},
	debug.Stepped:             {"step", "Paused on step"},
	debug.AtStart:             {"entry", "Paused at the start of the run"},
	debug.Threw:               {"exception", "Paused on uncaught error"},
}

// stopped holds the world's goroutine until the editor says how to go on, or has gone.
func (s *session) stopped(at *debug.Stop) debug.Resume {
	if s.NoDebug || s.ctx.Err() != nil {
		return debug.Continue
	}
	here := &stop{Stop: at, frames: at.Frames(), since: time.Now(), firstFrame: s.lastHandle + 1, elements: map[debug.Ref]bool{}}
	s.lastHandle += len(here.frames)
	here.refBase = s.lastHandle
	var innermost diag.Place
	if len(here.frames) > 0 {
		innermost = here.frames[0].Place
	}
	s.pausing.stopped()
	s.stop = here
	idle := func() {
		s.target.options.WhileStopped(innermost)
		s.announceStop()
	}
	idle()
	s.serveUntil(func() bool { return here.resume != nil }, idle)
	s.stop = nil
	if s.world.Engine().Options().Watch {
		s.debugger.BuildSaves()
	}
	s.target.options.Resumed()
	return *cmp.Or(here.resume, new(debug.Continue))
}

// announceStop sends the stopped event, but gives an editor that has just attached time to finish setting up.
func (s *session) announceStop() {
	if s.stop == nil || s.stop.announced || !s.Configured && time.Since(s.stop.since) < hintDelay {
		return
	}
	s.stop.announced = true
	reason := reasons[s.stop.Reason]
	body := dap.StoppedEventBody{Reason: reason.name, Description: reason.description, Text: s.stop.Text, ThreadId: thread.Id, AllThreadsStopped: true}
	for _, id := range s.stop.Breakpoints {
		body.HitBreakpointIds = append(body.HitBreakpointIds, s.ids[id])
	}
	s.editor.event("stopped", body)
}

// stoppedFor reads the arguments of a request that needs a stopped game.
func (s *session) stoppedFor(r request, args any) (*stop, error) {
	if err := cmp.Or(checkThread(r), r.decode(args)); err != nil {
		return nil, err
	}
	if s.stop == nil {
		return nil, fmt.Errorf("%s needs a game that is stopped, and this one is running", r.Command)
	}
	return s.stop, nil
}

// checkThread lets a request leave out the thread, since there is only one.
func checkThread(r request) error {
	args := struct {
		ThreadID int `json:"threadId"`
	}{}
	if err := r.decode(&args); err != nil {
		return err
	}
	if args.ThreadID != 0 && args.ThreadID != thread.Id {
		return fmt.Errorf("there is no thread %d", args.ThreadID)
	}
	return nil
}

func resuming(how debug.Resume) func(*session, request) (any, error) {
	return func(s *session, r request) (any, error) {
		here, err := s.stoppedFor(r, &struct{}{})
		if err != nil {
			return nil, err
		}
		if how == debug.StepBack || how == debug.ReverseContinue {
			if err := here.CanGoBack(); err != nil {
				return nil, err
			}
		}
		s.forgetPauseBefore(r)
		here.resume = &how
		if how == debug.Continue {
			return dap.ContinueResponseBody{AllThreadsContinued: true}, nil
		}
		return nil, nil
	}
}

func (s *session) exceptionInfo(r request) (any, error) {
	here, err := s.stoppedFor(r, &struct{}{})
	if err != nil {
		return nil, err
	}
	if here.Reason != debug.Threw {
		return nil, errors.New("the game has not stopped for an error")
	}
	var trace strings.Builder
	for _, frame := range here.frames {
		fmt.Fprintf(&trace, "    at %s (%s)\n", frame.Name, frame.Place)
	}
	name := cmp.Or(here.ErrorType, "Error")
	return dap.ExceptionInfoResponseBody{
		ExceptionId: name, Description: here.Text, BreakMode: "unhandled",
		Details: &dap.ExceptionDetails{Message: here.Text, TypeName: name, StackTrace: trace.String()},
	}, nil
}
