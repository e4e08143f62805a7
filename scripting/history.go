package scripting

import (
	"errors"
	"slices"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/diag"
)

// ErrNoHistory is returned by a world that was made without [WorldOptions.History].
var ErrNoHistory = errors.New("this world keeps no history; see WorldOptions.History")

// history is a world's [engine.Tape]. It notes all that enters the present run
// from outside, and during a playback it stands in for the outside.
type history struct {
	w       *World
	events  []*recording.Event // the first is the Play
	library recording.Library
	steps   int
	sample  engine.InputSample // the last one noted
	reloads []int
	// starting holds each root's build from when Play is noted until the runtime has loaded it.
	starting []*build

	playback *playback // nil while the input is live
	redoing  bool      // the playback is of events, which are noted already
	recorder *recorder
	replay   *replay // the latest, even once it is over
	loop     loop

	warnedOfCall bool
}

// Timeline says where a world stands in its history.
type Timeline struct {
	// Steps is how far Rewind can go back. It counts from Play, whereas loading a game moves Time.Step.
	Steps int
	// Reloads lists the values of Steps at which code was reloaded. Do not change it.
	Reloads []int
	// Loop is what [World.Loop] set, and Looping is true while it feeds in old input.
	Loop    float64
	Looping bool
	// Replaying is true until a replay is over. It has played Replayed of its ReplaySteps.
	Replaying             bool
	Replayed, ReplaySteps int
}

// Timeline is zero for a world that keeps no history.
func (w *World) Timeline() (t Timeline) {
	h := w.history
	if h == nil {
		return t
	}
	if t.Loop = h.loop.seconds; w.Playing() {
		t.Steps, t.Reloads, t.Looping = h.steps, h.reloads, h.loop.feeding
	}
	if r := h.replay; r != nil {
		t.Replaying, t.Replayed, t.ReplaySteps = !r.over, r.played, r.file.Steps
	}
	return t
}

// noting reports whether what happens now belongs in the history. h may be nil.
func (h *history) noting() bool { return h != nil && !h.redoing && h.w.Playing() }

func (h *history) note(event recording.Event) {
	event.At = h.steps
	h.events = append(h.events, &event)
	h.recorder.write(&event)
}

// Start begins the history of a run.
func (h *history) Start(start engine.Start) {
	h.interruptReplay()
	if h.playback == nil {
		h.starting = h.w.newestBuilds()
	}
	if !h.redoing {
		h.library, h.loop = recording.Library{}, loop{seconds: h.loop.seconds}
		event := &recording.Event{At: h.steps, Kind: recording.Play, Scene: start.Scene, Seed: start.Seed, Files: map[string]*recording.Content{}, Code: h.stored(h.starting...)}
		for name, data := range start.Files {
			event.Files[name] = h.library.Content(data)
		}
		for _, state := range h.w.code {
			event.Fallback = append(event.Fallback, h.library.Code(state.good))
		}
		h.recorder.write(event)
		event.At, h.events, h.reloads = 0, []*recording.Event{event}, nil
	}
	h.steps, h.sample = 0, engine.InputSample{}
}

// Stop notes that the run is about to end.
func (h *history) Stop() {
	if h.interruptReplay(); h.noting() {
		h.recorder.writeDigest()
		h.note(recording.Event{Kind: recording.Stop})
	}
}

// Input begins a step.
func (h *history) Input(sample *engine.InputSample) {
	if !h.redoing {
		h.recorder.beforeStep()
	}
	if h.steps++; h.playback != nil {
		h.playback.feed(h.steps, sample)
	} else {
		h.loop.feed(h.steps, sample)
	}
	if sample.Pointer == h.sample.Pointer && slices.Equal(sample.Actions, h.sample.Actions) {
		return
	}
	changed := engine.InputSample{Actions: slices.Clone(sample.Actions), Pointer: sample.Pointer}
	if h.sample = changed; !h.redoing {
		h.note(recording.Event{Kind: recording.Input, Input: &changed})
	}
}

// Edit notes an edit, with a copy of whatever its maker could change later.
func (h *history) Edit(edit engine.Edit) {
	if h.noting() {
		h.loop.noteEdit(edit)
		stored, data := edit, h.library.Content(edit.Data)
		stored.Value, stored.Data = edit.Value.Clone(), nil
		h.note(recording.Event{Kind: recording.Edit, Edit: &stored, Data: data})
	}
}

// Exchange notes what the outside answered.
func (h *history) Exchange(key string, do func() ([]byte, error)) (data []byte, err error) {
	if h.playback != nil {
		data, err = h.playback.answer(h.steps, key, do)
	} else {
		data, err = do()
	}
	if h.noting() {
		event := recording.Event{Kind: recording.Answer, Text: key, Data: h.library.Content(data)}
		if err != nil {
			event.Error = err.Error()
		}
		h.note(event)
	}
	return data, err
}

func (h *history) noteLine(line string) {
	if h.noting() {
		h.note(recording.Event{Kind: recording.Line, Text: line})
	}
}

// noteReload takes a Reload or a Full event, and the builds that it is about to try.
func (h *history) noteReload(event recording.Event, builds ...*build) {
	if !h.noting() {
		return
	}
	event.Code = h.stored(builds...)
	if h.note(event); builds[0].err == nil && !slices.Contains(h.reloads, h.steps) {
		h.reloads = append(h.reloads, h.steps)
	}
}

func (h *history) stored(builds ...*build) (codes []*recording.Code) {
	for _, b := range builds {
		if b.err != nil {
			codes = append(codes, &recording.Code{Problem: b.err.Error()})
		} else {
			codes = append(codes, h.library.Code(b.code))
		}
	}
	return codes
}

// sync runs before each step, and reports whether the world may take up saves.
func (h *history) sync() (live bool) {
	switch {
	case h == nil:
		return true
	case h.redoing:
		h.playback.catchUp()
		return false
	case h.playback != nil:
		h.replay.sync()
		return h.playback == nil && !h.replay.options.KeepCode
	case h.loop.feeding && h.steps >= h.loop.to:
		h.loop.feeding = false
		h.w.Input().Resume()
	}
	return true
}

func (h *history) close() {
	if h == nil {
		return
	}
	if h.replay != nil {
		h.replay.dropWitness()
	}
	h.recorder.finish()
}

func info(text string) *diag.Diagnostic { return &diag.Diagnostic{Severity: diag.Info, Message: text} }
