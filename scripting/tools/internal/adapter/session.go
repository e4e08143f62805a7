package adapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/google/go-dap"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/debug"
)

// hintDelay is how long the user waits for something before being told why.
const hintDelay = 2 * time.Second

// session is the half that is with the game, for one debugger. It belongs to the world's goroutine, apart from read.
type session struct {
	setup
	ctx    context.Context
	end    context.CancelFunc
	editor *writer

	requests chan request
	// begun is true once there is a debugger.
	begun   atomic.Bool
	pausing pausing

	target        *Target
	world         *scripting.World
	debugger      *debug.Debugger
	stopListening func()
	sources       *sources
	ids           map[int]int // the editor's id for each of the debugger's breakpoints
	texts         []string    // of the sources that are in no file, by their reference less 1
	replaying     bool

	stop *stop // nil while the game runs
	// lastHandle is the highest number that a frame or a variable has had. None is used twice, so a stale one is an error.
	lastHandle int
}

// handlers gives the body of the response to each request that a game answers.
var handlers = map[string]func(*session, request) (any, error){
	"setBreakpoints":          (*session).setBreakpoints,
	"breakpointLocations":     (*session).breakpointLocations,
	"setExceptionBreakpoints": (*session).setExceptionBreakpoints,
	"configurationDone":       (*session).configurationDone,
	"threads":                 (*session).threads,
	"pause":                   (*session).pause,
	"continue":                resuming(debug.Continue),
	"next":                    resuming(debug.StepOver),
	"stepIn":                  resuming(debug.StepIn),
	"stepOut":                 resuming(debug.StepOut),
	"stepBack":                resuming(debug.StepBack),
	"reverseContinue":         resuming(debug.ReverseContinue),
	"exceptionInfo":           (*session).exceptionInfo,
	"stackTrace":              (*session).stackTrace,
	"source":                  (*session).source,
	"scopes":                  (*session).scopes,
	"variables":               (*session).variables,
	"setVariable":             (*session).setVariable,
	"evaluate":                (*session).evaluate,
}

func unknownRequest(r request) error {
	return fmt.Errorf("the request %q is not supported", r.Command)
}

// newSession reads the setup, which a front sends first. The session's ctx ends with the connection.
func newSession(ctx context.Context, conn net.Conn) (*session, error) {
	in := json.NewDecoder(conn)
	s := &session{editor: &writer{write: json.NewEncoder(conn).Encode}, requests: make(chan request, 1024), ids: map[int]int{}}
	if err := in.Decode(&s.setup); err != nil {
		return nil, err
	}
	s.ctx, s.end = context.WithCancel(ctx)
	go s.read(in)
	return s, nil
}

func (s *session) read(in *json.Decoder) {
	defer s.end()
	for {
		var r request
		switch {
		case in.Decode(&r) != nil:
			return
		case s.begun.Load() && (r.Command == "pause" || r.Command == "threads"):
			s.answer(r) // these must work inside an endless loop, from which the world's goroutine never comes to ask
		default:
			select {
			case s.requests <- r:
			case <-s.ctx.Done(): // it reads on, so that the front is never left writing
			}
		}
	}
}

// begin attaches to the world, and answers the launch or attach if that works.
func (s *session) begin(t *Target) (err error) {
	s.debugger, err = debug.Attach(t.world.World, debug.Options{Stopped: s.stopped, Output: s.showOutput, Moved: s.showMove})
	if err != nil {
		return err
	}
	s.target, s.world, t.current = t, t.world, s
	options := t.world.Engine().Options()
	s.sources = newSources(s.Client, options.Dir, options.Mods)
	s.stopListening = t.world.Observe(scripting.Listener{Log: s.showLog, Report: s.showProblem, Reloaded: s.showReload})
	s.debugger.StopOnErrors(s.Uncaught)
	s.begun.Store(true)
	s.editor.respond(s.Start, nil, nil)
	for _, file := range s.Files {
		for _, point := range s.apply(file) {
			s.showChange(point)
		}
	}
	return nil
}

// poll answers the requests that are waiting, and tells of what the user cannot see.
func (s *session) poll() {
	for range len(s.requests) {
		select {
		case r := <-s.requests:
			s.serve(r)
		default: // a stop inside an earlier one has taken it
		}
	}
	s.followReplay()
	if s.pausing.isOverdue() {
		s.say("No script is running. The game will stop at the next statement that does.")
	}
}

// serveUntil answers requests until done, or until the debugger has gone. It calls idle about once a frame.
func (s *session) serveUntil(done func() bool, idle func()) {
	frames := time.NewTicker(time.Second / 60)
	defer frames.Stop()
	for !done() && s.ctx.Err() == nil {
		select {
		case r := <-s.requests:
			s.serve(r)
		case <-frames.C:
			idle()
		case <-s.ctx.Done():
		}
	}
}

func (s *session) serve(r request) {
	s.answer(r)
	s.announceStop()
}

// errAnswered is returned by a handler that has sent its own response, since something must come after that.
var errAnswered = errors.New("answered")

func (s *session) answer(r request) {
	handler := handlers[r.Command]
	if handler == nil {
		s.editor.respond(r, nil, unknownRequest(r))
	} else if body, err := handler(s, r); !errors.Is(err, errAnswered) {
		s.editor.respond(r, body, err)
	}
}

func (s *session) configurationDone(request) (any, error) {
	s.Configured = true
	return nil, nil
}

func (s *session) threads(request) (any, error) {
	return dap.ThreadsResponseBody{Threads: []dap.Thread{thread}}, nil
}
