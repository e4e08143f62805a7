package history

import (
	"slices"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/jsonc"
)

// Each looped save comes in at the loop's first step, after all the saves before it. Playing every one of them
// again would make each pass slower than the last. So a rewind passes over a save that a later one has replaced:
//
//	history:  step 73, jump = 2, jump = 3, jump = 4, step 74
//	played:   step 73,                     jump = 4, step 74
//
// That is not always the same, as when a field was renamed and then edited. So it takes two things. The saves must be plain:
// they change bodies and values, and run no hook. And the first rewind to take a shortcut compares the whole state with what
// the long way gave, and starts over if it differs. The history itself keeps every save, as does a recording.

// shortcuts is those of one run.
type shortcuts struct {
	// plain says that of each reload, as it last went.
	plain map[*recording.Event]bool
	// skipped holds the events that have been shown to make no difference, and needed those that have failed to.
	skipped, needed map[*recording.Event]bool
	trial           *trial // may be nil
}

func newShortcuts() shortcuts {
	return shortcuts{plain: map[*recording.Event]bool{}, skipped: map[*recording.Event]bool{}, needed: map[*recording.Event]bool{}}
}

// trial is a shortcut that has yet to be checked.
type trial struct {
	// saves follow each other, with no step between them, and skips are those of them to pass over.
	saves, skips []*recording.Event
	// state is what the last of them left.
	state recording.StateDigest
}

// planShortcut is for when a looped save has just come in.
func (h *History) planShortcut() {
	s := &h.shortcuts
	s.trial = nil
	saves := s.plainTail(h.events, h.steps)
	var skips []*recording.Event
	for i, event := range saves {
		replaced := slices.ContainsFunc(saves[i+1:], func(later *recording.Event) bool { return replaces(later, event) })
		// A digest between two saves would miss one that is skipped.
		if replaced || event.Kind == recording.Digest && len(skips) > 0 {
			skips = append(skips, event)
		}
	}
	if len(skips) == 0 {
		return
	}
	if state := h.wholeState(); state.Private != "" {
		s.trial = &trial{saves: saves, skips: skips, state: state}
	}
}

// plainTail gives the plain saves at the end of a run, with any digests among them, but for those that are skipped already.
func (s *shortcuts) plainTail(run []*recording.Event, step int) (tail []*recording.Event) {
	for i, event := range slices.Backward(run) {
		if s.skipped[event] {
			continue
		}
		if event.At != step || s.needed[event] || !s.plain[event] && event.Kind != recording.Digest && !tunesFields(event, run[:i]) {
			break
		}
		tail = append(tail, event)
	}
	slices.Reverse(tail)
	return tail
}

func isFileSave(event *recording.Event) bool {
	return event.Kind == recording.Edit && event.Edit.Op == engine.EditFile
}

// replaces reports whether two events are saves of the same code or file.
func replaces(later, earlier *recording.Event) bool {
	if isFileSave(later) && isFileSave(earlier) {
		return later.Edit.File == earlier.Edit.File
	}
	return later.Kind == recording.Reload && earlier.Kind == recording.Reload && later.Root == earlier.Root
}

// tunesFields reports whether an event is a plain save of a scene or prefab: since the last save in the same step, only
// numbers and switches of its scripts have changed. Any other edit may run a hook, or reach the physics, which no digest can see into.
func tunesFields(event *recording.Event, before []*recording.Event) bool {
	if !isFileSave(event) {
		return false
	}
	for _, earlier := range slices.Backward(before) {
		if earlier.At != event.At {
			break
		}
		if replaces(event, earlier) {
			was, wasErr := jsonc.Parse(earlier.Edit.File, earlier.Data.Bytes())
			now, err := jsonc.Parse(event.Edit.File, event.Data.Bytes())
			return wasErr == nil && err == nil && alikeButForFields(was, now, false)
		}
	}
	return false
}

func alikeButForFields(was, now *jsonc.Node, inFields bool) bool {
	if was.Kind != now.Kind || len(was.Items) != len(now.Items) || !slices.Equal(was.Keys, now.Keys) {
		return false
	}
	for i, item := range was.Items {
		// A script's entry has a type. A component may have a member called fields too.
		isFields := was.Kind == jsonc.Object && was.Keys[i] == "fields" && was.Get("type") != nil
		if !alikeButForFields(item, now.Items[i], inFields || isFields) {
			return false
		}
	}
	return was.Text == now.Text || inFields && was.Kind != jsonc.String
}

// wholeState may cover what onRender stores, since a rewind draws once a step. Private is "" if there is too much to read.
func (h *History) wholeState() recording.StateDigest {
	return recording.StateDigest{World: h.factsDigest(), Private: h.state().Digest()}
}

// skips reports whether a rewind is to pass over an event.
func (s *shortcuts) skips(event *recording.Event) bool {
	return s.skipped[event] || s.trial != nil && slices.Contains(s.trial.skips, event)
}

// playOrSkip plays an event for a rewind. At the end of a trial it settles that, and if the shortcut was wrong it ends the playback.
func (p *playback) playOrSkip(event *recording.Event) {
	h := p.history
	s := &h.shortcuts
	switch {
	case !s.skips(event):
		p.play(event)
		if event.Kind == recording.Reload {
			s.plain[event] = h.scripts.LastLoadWasPlain(event.Root)
		}
	case event.Kind == recording.Reload:
		h.scripts.SkipLoad()
	}
	t := s.trial
	if t == nil || event != t.saves[len(t.saves)-1] {
		return
	}
	s.trial = nil
	stillPlain := !slices.ContainsFunc(t.saves, func(save *recording.Event) bool { return save.Kind == recording.Reload && !s.plain[save] })
	verdict := s.skipped
	if !stillPlain || h.wholeState() != t.state {
		verdict, p.misled = s.needed, true
		p.end()
	}
	for _, skip := range t.skips {
		verdict[skip] = true
	}
}
