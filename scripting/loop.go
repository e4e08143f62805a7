package scripting

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/jsonc"
)

// loop is the stretch of input that each save plays again.
type loop struct {
	seconds float64
	saved   bool // a good save has just come in

	from, to int
	inputs   []*recording.Event
	// kept is true while the stretch has actions in it, and the player has made none since.
	kept    bool
	feeding bool
}

// Loop makes each good save rewind by some seconds and feed in the same input
// again, under the new code. Time spent with no input, as in an editor, does not
// count. 0 turns it off.
func (w *World) Loop(seconds float64) error {
	if w.history == nil {
		return ErrNoHistory
	}
	if !(seconds >= 0) || math.IsInf(seconds, 0) {
		return errors.New("a loop's length must be 0 or more seconds")
	}
	if w.history.loop.feeding {
		w.Input().Resume()
	}
	w.history.loop = loop{seconds: seconds}
	return nil
}

func (l *loop) noteEdit(edit engine.Edit) {
	if l.seconds > 0 && edit.Op == engine.EditFile {
		_, err := jsonc.Parse(edit.File, edit.Data)
		l.saved = l.saved || err == nil
	}
}

// save runs do, which takes up saves, and then loops if one was good. h may be nil.
func (h *history) save(do func()) {
	if h == nil || h.loop.seconds == 0 {
		do()
		return
	}
	l, before := &h.loop, slices.Clone(h.w.code)
	l.saved = false
	do()
	for i, state := range h.w.code {
		l.saved = l.saved || state.good != before[i].good
	}
	if !l.saved || !h.w.Playing() {
		return
	}
	if !l.kept && !l.feeding {
		l.choose(h.events, h.steps, h.w.Options().StepRate)
	}
	if l.from < l.to {
		h.rewindTo(l.from)
		l.feeding = true
		h.w.Report(info(fmt.Sprintf("looping steps %d to %d", l.from, l.to)))
	}
}

// choose ends the stretch now, or a little after the last action if that was long ago.
func (l *loop) choose(events []*recording.Event, now int, rate float64) {
	length := int(min(math.Round(l.seconds*rate), math.MaxInt32))
	l.inputs = slices.DeleteFunc(slices.Clone(events), func(e *recording.Event) bool { return e.Kind != recording.Input })
	l.to, l.kept = now, false
	for i, event := range slices.Backward(l.inputs) {
		if l.kept = len(event.Input.Actions) > 0; l.kept {
			if i+1 < len(l.inputs) {
				l.to = min(now, l.inputs[i+1].At+min(int(rate), length/2))
			}
			break
		}
	}
	l.from = max(0, l.to-length)
}

func (l *loop) feed(step int, sample *engine.InputSample) {
	if !l.feeding {
		l.kept = l.kept && !slices.ContainsFunc(sample.Actions, func(a engine.Action) bool { return a.Value != 0 || a.Pressed })
		return
	}
	after, _ := slices.BinarySearchFunc(l.inputs, step+1, func(e *recording.Event, at int) int { return e.At - at })
	if after > 0 {
		old := l.inputs[after-1].Input
		sample.Actions, sample.Pointer = append(sample.Actions[:0], old.Actions...), old.Pointer
	}
}
