package history

import (
	"errors"
	"math"
	"slices"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/jsonc"
)

// loop is the stretch of input that each save plays again.
type loop struct {
	seconds float64 // 0 while saves do not loop
	saved   bool    // a good save has just come in

	from, to int
	inputs   []*recording.Event
	// kept is true while the stretch has actions in it, and the player has made none since.
	kept bool
	// compiled holds the versions that the next pass is likely to need.
	compiled []*unit.Code
}

// Loop makes each good save rewind by some seconds and feed in the same input again. 0 turns that off.
func (h *History) Loop(seconds float64) error {
	if seconds < 0 || math.IsNaN(seconds) || math.IsInf(seconds, 0) {
		return errors.New("a loop's length must be 0 or more seconds")
	}
	h.loop.seconds = seconds
	h.endLoop()
	return nil
}

// endLoop gives the stretch up. The next save chooses another.
func (h *History) endLoop() {
	if h.mode == looping {
		h.stopLooping()
	}
	h.loop = loop{seconds: h.loop.seconds}
}

func (h *History) stopLooping() {
	h.mode = live
	h.world.Input().Resume()
}

// Save runs takeUp, which takes up saves, and then loops if one was good.
func (h *History) Save(takeUp func()) {
	if h == nil || h.loop.seconds == 0 {
		takeUp()
		return
	}
	l, before := &h.loop, slices.Clone(h.scripts.Loaded())
	l.saved = false
	takeUp()
	for root, loaded := range h.scripts.Loaded() {
		l.saved = l.saved || loaded.Good != before[root].Good
	}
	if !l.saved || !h.world.Playing() || h.playback != nil {
		return
	}
	if !l.kept && h.mode != looping {
		l.choose(h.events, h.steps, h.header.StepRate)
	}
	if l.from < l.to {
		for _, loaded := range before {
			l.compiled = append(l.compiled, loaded.Good)
		}
		if h.rewindTo(l.from, func() {}) {
			h.planShortcut()
			h.mode = looping
			h.inform("looping steps %d to %d", l.from, l.to)
		}
	}
}

// keepCompiled takes the versions that a rewind has used. With no loop, they are not worth their memory.
func (l *loop) keepCompiled(p *playback) {
	l.compiled = nil
	if l.seconds > 0 {
		for _, build := range p.builds {
			l.compiled = append(l.compiled, build.Code)
		}
	}
}

// noteEdit counts a scene, prefab or input file that parses as a good save.
func (l *loop) noteEdit(edit engine.Edit) {
	if l.seconds > 0 && edit.Op == engine.EditFile {
		_, err := jsonc.Parse(edit.File, edit.Data)
		l.saved = l.saved || err == nil
	}
}

// noteInput gives the stretch up once the player acts again.
func (l *loop) noteInput(sample *engine.InputSample) {
	acts := slices.ContainsFunc(sample.Actions, func(a engine.Action) bool { return a.Value != 0 || a.Pressed })
	l.kept = l.kept && !acts && !sample.Press.Ended
}

// choose ends the stretch now, or a little after the last action if that was long
// ago. The author has been in the editor since, and wants to see the jump, not the wait.
func (l *loop) choose(events []*recording.Event, now int, rate float64) {
	length := int(min(math.Round(l.seconds*rate), math.MaxInt32))
	l.inputs = slices.DeleteFunc(slices.Clone(events), func(e *recording.Event) bool { return e.Kind != recording.Input })
	l.to, l.kept = now, false
	for i, event := range slices.Backward(l.inputs) {
		if len(event.Input.Actions) == 0 && !event.Input.Press.Ended {
			continue
		}
		l.kept = true
		if i+1 < len(l.inputs) {
			released := l.inputs[i+1].At
			l.to = min(now, released+min(int(rate), length/2))
		}
		break
	}
	l.from = max(0, l.to-length)
}

// feed replaces a step's input with what it was the first time.
func (l *loop) feed(step int, sample *engine.InputSample) {
	after, _ := slices.BinarySearchFunc(l.inputs, step+1, func(e *recording.Event, at int) int { return e.At - at })
	if after > 0 {
		replaceInput(sample, l.inputs[after-1].Input)
	}
}
