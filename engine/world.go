package engine

import (
	"errors"
	"math/rand/v2"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/engine/internal/slots"
	"github.com/filbert/filbert/storage/diag"
)

// Errors that a host can test for.
var (
	ErrDestroyed  = errors.New("has been destroyed")
	ErrNotPlaying = errors.New("the world is not playing")
	ErrBusy       = errors.New("this cannot be done from inside a hook; use World.Post")
)

// World holds one scene, being edited or played.
type World struct {
	// run is all that Play starts afresh. The rest of the fields outlast it.
	run run

	options Options
	disk    project.Disk
	files   *project.Cache
	slots   slots.Set

	authored       *scenefile.Scene  // what Play starts from and Stop returns to
	authoredUnread bool              // its file has never been read successfully, so it is empty
	start          Start             // of the last Play; loading a saved game leaves it as it is
	written        authoring.History // for Undo

	input    Input
	posts    postQueue
	random   *rand.Rand // draws from run.stream
	lastID   EntityID
	muted    bool
	hasAside bool      // see SetAside
	profile  *profiler // nil unless hooks are being timed

	changes     changeTape // the Tape, if it is one
	stepEnds    stepTape   // may be nil
	keptChanges int        // see beginKeptChange
}

// NewWorld makes an empty world that is not playing.
func NewWorld(options Options) *World {
	options = options.withDefaults()
	w := &World{options: options, disk: options.disk(), authored: &scenefile.Scene{}}
	w.files = project.NewCache(nil, w.fetch, w.disk.Limits)
	w.slots = slots.Set{Store: options.Slots, Dir: options.SaveDir, MaxBytes: w.disk.MaxBytes, Exchange: w.Exchange, Report: w.Report}
	w.changes, _ = options.Tape.(changeTape)
	w.stepEnds, _ = options.Tape.(stepTape)
	w.random = rand.New(&w.run.stream)
	w.replaceRun(w.authored, options.Seed)
	return w
}

// Close frees the world without running any hook.
func (w *World) Close() { w.abandonRun() }

// Options gives the options in force, with their defaults filled in.
func (w *World) Options() Options { return w.options }

// Behaviors gives the world's scripts and native behaviours.
func (w *World) Behaviors() *BehaviorStore { return &w.run.store }

// Playing reports whether the world is between Play and Stop.
func (w *World) Playing() bool { return w.run.playing }

// Stepping reports whether a step has begun, and has yet to end.
func (w *World) Stepping() bool { return w.run.clock.begun > w.run.clock.completed }

// Rendering reports whether onRender is running, when the world may only be read.
func (w *World) Rendering() bool { return w.run.rendering }

// ScenePath names the scene that is being edited or played.
func (w *World) ScenePath() string { return w.run.scene.Path }

// Random gives the seeded stream.
func (w *World) Random() *rand.Rand {
	if w.run.rendering {
		return w.run.renderRandom
	}
	return w.random
}

// Report hands an error or diagnostic to the host, unless the world is muted.
func (w *World) Report(err error) {
	if w.options.Report == nil || w.muted {
		return
	}
	for _, problem := range diag.From(err) {
		w.options.Report(problem)
	}
}

// SetMuted silences reports, sounds and the Canvas. The world runs as it otherwise would.
func (w *World) SetMuted(muted bool) { w.muted = muted }

// Muted reports what SetMuted last set.
func (w *World) Muted() bool { return w.muted }

// Exchange runs do, which reaches outside the world, in a way that a replay can stand in for.
func (w *World) Exchange(key string, do func() ([]byte, error)) ([]byte, error) {
	if w.options.Tape == nil || !w.run.playing || w.run.rendering {
		return do()
	}
	s := &w.run.store
	depth, callingBack := s.exchangeDepth, s.callingBack
	s.exchangeDepth, s.callingBack = s.depth, false
	defer func() { s.exchangeDepth, s.callingBack = depth, callingBack }()
	return w.options.Tape.Exchange(key, do)
}
