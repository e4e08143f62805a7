package history

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/project"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/scripting/internal/release"
	"github.com/filbert/filbert/scripting/internal/unit"
)

// playback feeds stored events to a world as it steps, for a rewind or a replay.
type playback struct {
	history *History
	events  []*recording.Event
	next    int
	sample  engine.InputSample
	// acting is true inside an event, to tell what that does from what the host does.
	acting bool
	// digest, if set, is given each digest as its turn comes.
	digest func(event *recording.Event)
	// failure says why the host did not take its state back, or why a console line could not run.
	failure error

	// hasty is true if it takes shortcuts, and misled once one has turned out to be wrong.
	hasty, misled bool

	// edited is true if the project's code stands in for the last recorded version.
	edited bool
	// Edited code may ask in another order, or for something else.
	answered map[*recording.Event]bool
	latest   map[string]*recording.Event
	results  results

	searched searched
	// changes holds those of a debugger's that have yet to be made.
	changes []pendingChange

	builds map[*recording.Code]*project.Build
	units  map[string]*unit.Unit
}

func (h *History) newPlayback(events []*recording.Event) *playback {
	p := &playback{
		history: h, events: events, answered: map[*recording.Event]bool{}, latest: map[string]*recording.Event{},
		results: results{}, builds: map[*recording.Code]*project.Build{}, units: map[string]*unit.Unit{},
	}
	if h.playback == nil {
		h.ledger.WantNone()
	} else {
		p.units = h.playback.units // a recording's own rewinds meet the same versions
	}
	for _, code := range h.loop.compiled {
		p.learn(code)
	}
	h.wantCallbacks(events)
	p.expectChanges()
	for root, build := range h.options.Project.Newest() {
		p.learn(build.Code)
		p.learn(h.scripts.Loaded()[root].Good)
	}
	return p
}

// learn saves compiling a version's units again.
func (p *playback) learn(code *unit.Code) {
	if code != nil {
		for _, built := range code.Units {
			p.units[built.ID] = built
		}
	}
}

func (p *playback) compiled(codes []*recording.Code) (builds []*project.Build) {
	for _, code := range codes {
		if p.builds[code] == nil {
			p.builds[code] = p.compile(code)
		}
		builds = append(builds, p.builds[code])
	}
	return builds
}

func (p *playback) compile(code *recording.Code) *project.Build {
	if code == nil {
		return &project.Build{}
	}
	if code.Problem != "" {
		return &project.Build{Err: errors.New(code.Problem)}
	}
	stored := make([]unit.Data, len(code.Units))
	for i, data := range code.Units {
		stored[i] = *data
	}
	linked, err := unit.Restore(stored, rewrite.Live, p.history.options.Project.API, func(id string) *unit.Unit { return p.units[id] })
	p.learn(linked)
	return &project.Build{Code: linked, Err: err}
}

func (p *playback) done() bool { return p.next == len(p.events) }

// catchUp plays the events that came before the next step, and reports whether there were any.
func (p *playback) catchUp() (played bool) {
	if p.acting {
		return false
	}
	p.acting = true
	for !p.done() && (p.events[p.next].At <= p.history.steps || p.skipAbandonedStep()) {
		p.next++
		if event := p.events[p.next-1]; p.hasty {
			p.playOrSkip(event)
		} else {
			p.play(event)
		}
		played = true
	}
	p.acting = false
	return played
}

// skipAbandonedStep moves on to the jump after the next step, if a debugger never let that step end.
// Nothing came of it, and the recording has no answers for the rest of it.
func (p *playback) skipAbandonedStep() (skipped bool) {
	next := p.next
	for event := range p.ahead(p.history.steps + 1) {
		next++
		if event.Kind == recording.Abandoned && next < len(p.events) {
			p.next = next
			p.changes = slices.DeleteFunc(p.changes, func(c pendingChange) bool { return c.index < next })
			return true
		}
	}
	return false
}

// play drops the errors that the run gave to whoever caused the event.
func (p *playback) play(event *recording.Event) {
	h, w := p.history, p.history.world
	if !w.Playing() && event.Kind != recording.Play {
		return // outside Play, an edit would be written to the scene's file
	}
	switch event.Kind {
	case recording.Play:
		h.starting, p.sample, p.results = p.compiled(event.Code), engine.InputSample{}, results{}
		for root, fallback := range p.compiled(event.Fallback) {
			h.scripts.Loaded()[root].Good = fallback.Code
		}
		p.failure = h.loadHostState(event.Host.Bytes())
		w.Report(p.failure)
		w.Report(w.PlayFrom(event.Start()))
	case recording.Stop:
		w.Stop()
	case recording.Edit:
		edit := *event.Edit
		edit.Data = event.Data.Bytes()
		if edit.Value != nil {
			edit.Value = edit.Value.Clone()
		}
		_ = w.Apply(edit)
	case recording.Line:
		if _, _, err := h.scripts.Eval(event.Text); errors.Is(err, release.ErrNoCompiler) {
			p.failure = fmt.Errorf("the recording has the console line %q: %w", event.Text, err)
			w.Report(p.failure)
		}
	case recording.Method, recording.Function, recording.HostEvent, recording.Message, recording.Assign, recording.Callback:
		h.repeatTold(event)
	case recording.Outcome:
		h.repeatOutcome(event)
	case recording.JSONCall:
		h.repeatJSONCall(event.Edit)
	case recording.Reload:
		_ = h.scripts.Load(event.Root, p.compiled(event.Code)[0], event.All)
	case recording.Full:
		_ = h.scripts.LoadFull(p.compiled(event.Code))
	case recording.Rewind:
		if !h.goBack(event.To, func() {}) {
			h.abandonReplay() // the rest of it begins in that past
			return
		}
		p.sample, p.results = h.sample, resultsOf(recording.LastRun(p.events[:p.next]))
	case recording.Digest:
		if p.digest != nil {
			p.digest(event)
		}
	case recording.Answer:
		p.latest[event.Text] = event
		delete(p.answered, event)
	case recording.Debug:
		p.checkChangeMade(event)
	case recording.Input, recording.Result, recording.Runaway, recording.Mark, recording.End, recording.Abandoned:
	}
}

// feed replaces a step's input, and learns what the host's calls gave in that step.
func (p *playback) feed(step int, sample *engine.InputSample) {
	if !p.done() && p.events[p.next].At == step && p.events[p.next].Kind == recording.Input {
		p.sample = *p.events[p.next].Input
		p.next++
	}
	replaceInput(sample, &p.sample)
	for event := range p.ahead(step) {
		p.results.learn(event)
	}
}

// replaceInput copies into the sample's own list, so that a step allocates nothing.
func replaceInput(sample, with *engine.InputSample) {
	sample.Actions = append(sample.Actions[:0], with.Actions...)
	sample.Pointer, sample.Press = with.Pointer, with.Press
}

// ahead gives the events of this step that are yet to be played.
func (p *playback) ahead(step int) iter.Seq[*recording.Event] {
	return func(yield func(*recording.Event) bool) {
		for _, event := range p.events[p.next:] {
			if event.At != step || event.Jumps() || !yield(event) {
				return
			}
		}
	}
}

// answer stands in for the outside. Of what was never asked, only a project's file is really read.
func (p *playback) answer(step int, key string, do func() ([]byte, error)) ([]byte, error) {
	known := p.results[key]
	if known != nil && p.history.givesResult(key) {
		_, expected := known.next(step)
		return answerOf(expected)
	}
	// Version 1 read a slot to see whether it exists. Either answer is nil only for an empty slot.
	if slot, ok := strings.CutPrefix(key, "exists slot "); ok && p.latest[key] == nil && !p.willAnswer(step, key) {
		key = "read slot " + slot
	}
	for event := range p.ahead(step) {
		if event.Kind != recording.Answer || event.Text != key || p.answered[event] {
			continue
		}
		p.latest[key] = event
		if event == p.events[p.next] {
			p.next++
		} else {
			p.answered[event] = true
		}
		break
	}
	switch event := p.latest[key]; {
	case event != nil:
		return answerOf(event)
	case known != nil:
		return answerOf(known.last())
	case strings.HasPrefix(key, "file "):
		return do()
	case strings.HasPrefix(key, "call "):
		return nil, fmt.Errorf("the recorded run had not made the %s by this step, and a replay does not make it", key)
	}
	return nil, nil // a slot is empty, and a write to it goes nowhere
}

func (p *playback) willAnswer(step int, key string) bool {
	for event := range p.ahead(step) {
		if event.Kind == recording.Answer && event.Text == key {
			return true
		}
	}
	return false
}
