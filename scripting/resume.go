package scripting

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/filbert/filbert/scripting/internal/history"
	"github.com/filbert/filbert/scripting/internal/kept"
)

// ErrSessionInUse is returned by [World.Resume] while another world, in any process, keeps its session in the same folder.
var ErrSessionInUse = kept.ErrInUse

// ResumeOptions configures [World.Resume].
type ResumeOptions struct {
	// Dir is a folder for the session alone. The default is .resume in the project's
	// folder or, for a project that has none, in [WorldOptions.SaveDir].
	Dir string
	// Progress is told a few times a second how far a long session has been played again. It must not use the world.
	Progress func(done, total int)
	// Skip, once it is closed, gives up playing the session again, and falls back to its state.
	Skip <-chan struct{}
}

// Resumed says how a session came back.
type Resumed uint8

const (
	// ResumedNothing means that the open scene has started anew.
	ResumedNothing = Resumed(history.Anew)
	// ResumedWhole means that all is as it was, private state, timers and coroutines included.
	ResumedWhole = Resumed(history.Whole)
	// ResumedFromState means an updating load of the last saved state. A warning has said why.
	ResumedFromState = Resumed(history.FromState)
)

// Resume takes the place of Play. It carries on from the session that an earlier process kept, or
// else plays the open scene, and keeps the session until the world is closed. Stop ends the session,
// and leaves nothing to resume. It needs [WorldOptions.History].
//
// It plays the session again in silence, and then the present code and files come in as a live
// reload. If that does not give the same game, as after a change to a native behaviour, it falls
// back to an updating load of the state at exit.
//
// If ctx ends first, Resume fails and leaves the session as it was. What happens between
// steps is safe from a crash after the next Sync, so a host that is paused should call that.
func (w *World) Resume(ctx context.Context, options ResumeOptions) (Resumed, error) {
	if w.loader.History == nil {
		return ResumedNothing, ErrNoHistory
	}
	const folder = ".resume"
	switch own := w.Options(); {
	case options.Dir != "":
	case own.Dir != "":
		options.Dir = filepath.Join(own.Dir, folder)
	case own.SaveDir != "":
		options.Dir = filepath.Join(own.SaveDir, folder)
	default:
		return ResumedNothing, errors.New("there is no folder to keep the session in; set ResumeOptions.Dir")
	}
	resumed, err := w.loader.Resume(ctx, history.ResumeOptions{Dir: options.Dir, Skip: options.Skip, Progress: options.Progress})
	return Resumed(resumed), err
}
