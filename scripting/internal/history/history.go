// Package history notes all that enters a world from outside, and plays it again
// for a rewind, a loop, a replay or a resume.
//
// It keeps no state of the game. The same scene, seed, code and events give the
// same run, so any moment is reached by simulating from Play.
package history

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/crossing"
	"github.com/filbert/filbert/scripting/internal/project"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/scripting/internal/state"
	"github.com/filbert/filbert/storage/diag"
)

// Scripts is what a history needs of the code that runs in its world.
type Scripts interface {
	// Loaded gives where each root's code stands. It is not a copy: a playback sets it.
	Loaded() []project.Loaded
	// Load reloads one root live, and LoadFull moves every root to a fresh runtime.
	Load(root int, build *project.Build, everything bool) error
	LoadFull(builds []*project.Build) error
	// LastLoadWasPlain and SkipLoad are for shortcuts; see shortcut.go.
	LastLoadWasPlain(root int) bool
	SkipLoad()
	// Eval, Call and CallExport do what the console and the host did.
	Eval(line string) (text string, shown bool, err error)
	Call(instance *engine.Instance, method string, args []any) (result any, err error)
	CallExport(file, name string, args []any) (result any, err error)
	// Bindings gives those of the world's runtime.
	Bindings() *seam.Runtime
	// State reads the module variables and statics, and the private fields of some instances.
	State(instances []*engine.Instance) *state.Snapshot
	// FindFallbacks gives each root that has no good code yet the last that loads, in case these builds do not.
	FindFallbacks(builds []*project.Build)
	// Depth counts the calls into script that are running.
	Depth() int
	// Instrument readies the code for a debugger's recorded changes, until no playback is left.
	Instrument() error
	// SetAside keeps the runtime as it is while another is made, until one of its results is called.
	SetAside() (putBack, discard func())
	// Twin makes another world of the same project, with no outputs, and gives its history.
	Twin() (twin *History, closeTwin func())
}

// Options configures a History.
type Options struct {
	Project *project.Project
	// Budget is the time that one call into script may take.
	Budget time.Duration
	// Progress, which may be nil, is told how far a long rewind has got.
	Progress func(done, total int)
	// HostState and Rewound, which may be nil, are the host's.
	HostState HostState
	Rewound   func(step int)
	// Cancellable is true if the host can bear a run being set aside; see cancel.go.
	Cancellable bool
	// Writes reports whether a host's call may change anything.
	Writes func(call string) bool
}

// mode says where a world's next step gets its input, and whether that is news.
//
//	mode       input             edits, code, answers   noted
//	live       the player's      the outside's          yes
//	looping    an old stretch    the outside's          yes
//	replaying  a recording's     a recording's          yes
//	rewinding  the run's own     the run's own          they are already
//
// A resume plays its kept run as a rewind does, and so does a debugger's trip into the past.
// A rewind goes back to the mode that it began in, since loops and recordings have rewinds in them.
type mode uint8

const (
	live mode = iota
	looping
	replaying
	rewinding
)

// History is a world's [engine.Tape]. A nil one keeps nothing: its Note methods,
// Sync, Save, EndReplay, Timeline, Difference and Close may all be called.
type History struct {
	aside bool // see Aside

	world   *engine.World
	scripts Scripts
	options Options
	header  recording.Header

	mode     mode
	playback *playback // set while replaying or rewinding
	replay   *replay   // the latest, even once it is over
	loop     loop
	recorder recorder
	keeper   *keeper // nil unless the session is kept
	travel   travel

	cancellation cancellation

	// These describe the present run.
	events    []*recording.Event // the first is the Play
	library   recording.Library
	results   results
	shortcuts shortcuts
	ledger    crossing.Ledger
	steps     int
	calls     int                // into script, since the step began or code was loaded
	sample    engine.InputSample // the last one noted
	reloads   []int
	rendered  bool // a script's onRender has run
	unkept    *unkept
	inexact   *diag.Diagnostic // nil unless the latest rewind was
	// starting holds each root's build from when Play is noted until the runtime has loaded it.
	starting []*project.Build

	turn           hostsTurn
	warned         map[string]bool // by text
	warnedOfChange bool
}

// New makes a history, to be given to a new world as its Tape and then attached to it.
func New(scripts Scripts, options Options) *History {
	return &History{scripts: scripts, options: options, shortcuts: newShortcuts(), warned: map[string]bool{}}
}

// Attach gives the history its world, which header describes. If record is not nil, a recording is written to it.
func (h *History) Attach(world *engine.World, header recording.Header, record io.Writer) {
	h.world, h.header, h.recorder = world, header, recorder{history: h, uses: map[string]int{}}
	if record != nil {
		h.recorder.outputs = []output{{recording.NewWriter(record, header), "the recording ends here"}}
	}
}

// Close finishes the recording and the kept session.
func (h *History) Close() {
	if h == nil {
		return
	}
	if h.replay != nil {
		h.replay.dropWitness()
	}
	if h.keeper == nil {
		h.recorder.finish()
		return
	}
	h.keeper.close()
	h.keeper = nil
}

// Timeline says where a world stands in its history. Package scripting describes the fields.
type Timeline struct {
	Steps                 int
	Reloads               []int
	Loop                  float64
	Looping               bool
	Replaying             bool
	Replayed, ReplaySteps int
	ReplayReach           int
	Inexact               bool
}

// Timeline says where the world stands now.
func (h *History) Timeline() Timeline {
	if h == nil {
		return Timeline{}
	}
	t := Timeline{Loop: h.loop.seconds}
	if h.world.Playing() {
		t.Steps, t.Reloads, t.Looping, t.Inexact = h.steps, h.reloads, h.mode == looping, h.inexact != nil
	}
	if r := h.replay; r != nil {
		t.Replaying, t.Replayed, t.ReplaySteps = r.playback != nil, r.played, r.steps
		if t.Replaying {
			t.ReplayReach = r.reach[r.playback.next]
		}
	}
	return t
}

// Sync runs before each step, and reports whether the world may take up saves.
func (h *History) Sync() (takeSaves bool) {
	if h == nil {
		return true
	}
	h.goOnTrip()
	h.travel.synced = true
	if h.playback == nil {
		h.keeper.sync()
	}
	switch h.mode {
	case rewinding:
		h.playback.catchUp()
		return false
	case replaying:
		h.replay.sync()
		h.goOnTrip() // from a stop in what that has played
		return h.mode == live && !h.replay.keepCode
	case looping:
		if h.steps >= h.loop.to {
			h.stopLooping()
		}
	}
	return true
}

// TakeStartingBuilds gives the builds that a run begins with, once. It gives nil later in the run.
func (h *History) TakeStartingBuilds() []*project.Build {
	builds := h.starting
	h.starting = nil
	return builds
}

// noting reports whether what happens now belongs in the history.
func (h *History) noting() bool { return h != nil && h.mode != rewinding && h.world.Playing() }

func (h *History) note(event recording.Event) *recording.Event {
	event.At = h.steps
	h.events = append(h.events, &event)
	h.recorder.write(&event)
	return &event
}

// Start begins the history of a run.
func (h *History) Start(start engine.Start) {
	h.interruptReplay()
	if h.mode == live || h.mode == looping {
		h.mode, h.starting = live, h.options.Project.Newest()
		h.scripts.FindFallbacks(h.starting)
		if h.replay != nil {
			h.replay.superseded = true
		}
	}
	h.ledger.Begin(h.mode == rewinding)
	if h.mode != rewinding {
		h.notePlay(start)
	}
	h.steps, h.calls, h.sample, h.rendered = 0, 0, engine.InputSample{}, false
	h.travel.starts++
	h.travel.inStep, h.travel.synced = false, false
}

func (h *History) notePlay(start engine.Start) {
	h.library, h.loop = recording.Library{}, loop{seconds: h.loop.seconds}
	h.unkept, h.inexact, h.recorder.uses, h.shortcuts = nil, nil, map[string]int{}, newShortcuts()
	event := &recording.Event{
		At: h.steps, Kind: recording.Play, Scene: start.Scene, Seed: start.Seed,
		Files: map[string]*recording.Content{}, Code: h.stored(h.starting...), Data: h.library.Content(start.Game),
		Exact: start.Exact, Host: h.library.Content(h.saveHostState()),
	}
	for name, data := range start.Files {
		event.Files[name] = h.library.Content(data)
	}
	for _, loaded := range h.scripts.Loaded() {
		event.Fallback = append(event.Fallback, h.library.Code(loaded.Good))
	}
	// In the file, it comes at the last step of the run before. In memory, it begins this one.
	h.recorder.write(event)
	event.At = 0
	h.events, h.reloads, h.results = []*recording.Event{event}, nil, results{}
}

// Stop notes that the run is about to end.
func (h *History) Stop() {
	h.interruptReplay()
	if h.noting() {
		h.recorder.writeDigest()
		h.note(recording.Event{Kind: recording.Stop})
	}
}

// Input begins a step.
func (h *History) Input(sample *engine.InputSample) {
	if h.mode != rewinding {
		h.recorder.beforeStep()
	}
	h.steps++
	h.calls = 0
	h.travel.inStep, h.travel.synced = true, false
	switch h.mode {
	case live:
		h.loop.noteInput(sample)
	case looping:
		h.loop.feed(h.steps, sample)
	case replaying, rewinding:
		h.playback.feed(h.steps, sample)
	}
	if sample.Pointer == h.sample.Pointer && sample.Press == h.sample.Press && slices.Equal(sample.Actions, h.sample.Actions) {
		return
	}
	h.sample = engine.InputSample{Actions: slices.Clone(sample.Actions), Pointer: sample.Pointer, Press: sample.Press}
	if h.mode != rewinding {
		h.note(recording.Event{Kind: recording.Input, Input: new(h.sample)})
	}
}

// Edit notes an edit, with a copy of whatever its maker could change later.
func (h *History) Edit(edit engine.Edit) {
	if !h.noting() {
		return
	}
	h.loop.noteEdit(edit)
	data := h.library.Content(edit.Data)
	edit.Value, edit.Data = edit.Value.Clone(), nil
	h.note(recording.Event{Kind: recording.Edit, Edit: &edit, Data: data})
}

// Exchange notes what the outside answered. A playback answers in its place.
func (h *History) Exchange(key string, do func() ([]byte, error)) (data []byte, err error) {
	if h.aside {
		return do()
	}
	if call, isCall := callOf(key); isCall {
		return h.takeTurn(key, call, do)
	}
	if h.playback != nil {
		data, err = h.playback.answer(h.steps, key, do)
	} else {
		data, err = do()
	}
	h.noteAnswer(key, data, err)
	return data, err
}

// Aside runs do, whose exchanges are neither noted nor answered from the past. It is for a debugger that only looks.
func (h *History) Aside(do func()) {
	if h != nil {
		defer func(was bool) { h.aside = was }(h.aside)
		h.aside = true
	}
	do()
}

// failureText is "" only for nil.
func failureText(err error) string {
	if err == nil {
		return ""
	}
	return cmp.Or(err.Error(), "an error with no message")
}

func (h *History) noteAnswer(key string, data []byte, err error) {
	failure := failureText(err)
	switch {
	case !h.noting():
	case h.givesResult(key):
		h.noteResult(key, data, failure)
	default:
		h.note(recording.Event{Kind: recording.Answer, Text: key, Data: h.library.Content(data), Error: failure})
	}
}

// NoteLine notes a line that the console is about to run.
func (h *History) NoteLine(line string) {
	if h.noting() {
		h.note(recording.Event{Kind: recording.Line, Text: line})
	}
}

// NoteReload notes a live reload that is about to be tried.
func (h *History) NoteReload(root int, build *project.Build, everything bool) {
	h.noteCode(recording.Event{Kind: recording.Reload, Root: root, All: everything}, build)
}

// NoteFullReload notes a full reload that is about to be tried.
func (h *History) NoteFullReload(builds []*project.Build) {
	h.noteCode(recording.Event{Kind: recording.Full}, builds...)
}

func (h *History) noteCode(event recording.Event, builds ...*project.Build) {
	if !h.noting() {
		return
	}
	event.Code = h.stored(builds...)
	h.note(event)
	if builds[0].Err == nil && !slices.Contains(h.reloads, h.steps) {
		h.reloads = append(h.reloads, h.steps)
	}
}

// reloadsOf lists the steps after which a run's code was reloaded.
func reloadsOf(run []*recording.Event) (steps []int) {
	for _, event := range run {
		isReload := event.Kind == recording.Reload || event.Kind == recording.Full
		if isReload && event.Code[0].Problem == "" && !slices.Contains(steps, event.At) {
			steps = append(steps, event.At)
		}
	}
	return steps
}

func (h *History) stored(builds ...*project.Build) (codes []*recording.Code) {
	for _, build := range builds {
		if build.Err != nil {
			codes = append(codes, &recording.Code{Problem: build.Err.Error()})
		} else {
			codes = append(codes, h.library.Code(build.Code))
		}
	}
	return codes
}
