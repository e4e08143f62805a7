package adapter

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"time"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/console"
	"github.com/filbert/filbert/storage/diag"
)

// leavingTime is how long a debugger waits for the one before it, whose connection may only just have ended.
const leavingTime = time.Second

// TargetOptions configures a Target. Its functions are called on the world's goroutine.
type TargetOptions struct {
	// Commands are the host's own, for the editor's console.
	Commands []console.HostCommand
	// WhileStopped is called many times a second while the game is stopped, and Resumed when it goes on.
	WhileStopped func(at diag.Place)
	Resumed      func()
}

// Target is a world that one debugger at a time may debug. Until one does, it costs the world nothing.
// Only [Target.Serve] may be called from another goroutine than the world's.
type Target struct {
	ctx     context.Context
	world   *scripting.World
	options TargetOptions

	taken   chan struct{}           // is full while a debugger is connected
	joining atomic.Pointer[session] // connected, and not yet seen by Poll
	current *session
}

// NewTarget takes a ctx whose end lets a stopped game go on, so that it can end.
func NewTarget(ctx context.Context, world *scripting.World, options TargetOptions) *Target {
	return &Target{ctx: ctx, world: world, options: options, taken: make(chan struct{}, 1)}
}

// Serve talks to a debugger that has attached, until the connection ends.
func (t *Target) Serve(conn net.Conn) {
	s, err := newSession(t.ctx, conn)
	if err != nil {
		return // what has connected is not a debugger
	}
	defer s.end()
	select {
	case t.taken <- struct{}{}:
		defer func() { <-t.taken }()
	case <-time.After(leavingTime):
		s.editor.respond(s.Start, nil, errors.New("another debugger is attached to this game; disconnect that one first"))
		return
	}
	t.joining.Store(s)
	select {
	case <-s.ctx.Done():
	case <-time.After(hintDelay):
		if t.joining.Load() == s {
			s.say("Waiting for the game's loop to call Frame.")
		}
	}
	<-s.ctx.Done()
}

// Poll does what the debugger has asked. Call it between frames, paused or not. It waits only if the game stops.
func (t *Target) Poll() {
	joining := t.joining.Swap(nil)
	if t.current != nil && t.current.ctx.Err() != nil {
		t.Close()
	}
	if joining != nil && joining.ctx.Err() == nil {
		if err := joining.begin(t); err != nil {
			joining.editor.respond(joining.Start, nil, err)
			joining.end()
		}
	}
	if t.current != nil {
		t.current.poll()
	}
}

// Close lets go of the debugger, if there is one.
func (t *Target) Close() {
	if s := t.current; s != nil {
		t.current = nil
		s.stopListening()
		t.world.Report(s.debugger.Detach())
	}
}
