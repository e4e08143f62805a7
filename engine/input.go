package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/internal/input"
	"github.com/filbert/filbert/storage/diag"
)

// Action is one action's state for a step.
type Action struct {
	Name     string  `json:"name"`
	Value    float64 `json:"value,omitempty"`
	Pressed  bool    `json:"pressed,omitempty"`
	Released bool    `json:"released,omitempty"`
}

// Pointer is where the mouse or finger is: X and Y from 0 to 1, from the top
// left of a view that is Aspect times as wide as it is high.
type Pointer struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Aspect float64 `json:"aspect"`
}

func (p Pointer) place() mgl64.Vec2 { return mgl64.Vec2{p.X, p.Y} }

// PointerButton is the control that clicks a [Button]. It can be mapped to an action too.
const PointerButton = "MouseLeft"

// Press is what the PointerButton is doing. The zero value is at rest.
type Press struct {
	Held  bool `json:"held,omitempty"`
	Ended bool `json:"ended,omitempty"` // it has come up since the last step
	// From is where the pointer was when it went down, and To when it came up.
	From mgl64.Vec2 `json:"from"`
	To   mgl64.Vec2 `json:"to,omitzero"`
	// Label, if set, names the button that gets it, wherever that is. See [World.ClickButton].
	Label string `json:"label,omitempty"`
}

// InputSample is the input of one step. Actions holds only those that are not at rest.
type InputSample struct {
	Actions []Action `json:"actions,omitempty"`
	Pointer Pointer  `json:"pointer"`
	Press   Press    `json:"press,omitzero"`
}

// Action gives an action's state. One that is unknown is at rest.
func (s *InputSample) Action(name string) Action {
	for _, action := range s.Actions {
		if action.Name == name {
			return action
		}
	}
	return Action{Name: name}
}

// Input gathers what the host reports between steps. It lasts as long as its
// world, since a key that is down stays down when Play starts again.
type Input struct {
	state   input.State
	pointer Pointer
	// held is the press that is going on. ended waits for a step, even if the next press begins first.
	held, ended Press
	sample      InputSample
	warned      map[string]bool // of unmapped actions
	// whilePaused holds the latest value of each control that has moved. It is nil unless paused.
	whilePaused map[string]float64
}

var centredPointer = Pointer{X: 0.5, Y: 0.5, Aspect: 16.0 / 9}

// ControlNames lists the keys, buttons and axes that input.json can name. Keys
// go by their place on a US keyboard, as a browser's KeyboardEvent.code does.
func ControlNames() []string { return input.ControlNames() }

// Input gives the world's input, for the host to feed.
func (w *World) Input() *Input { return &w.input }

// Sample gives the input of the current step.
func (in *Input) Sample() *InputSample { return &in.sample }

// maxActionWarnings is for a script that makes up a new name in each step.
const maxActionWarnings = 32

// CheckAction gives a warning the first time that it is asked about an action that nothing drives, and otherwise nil.
// It is for code that reads the action to report.
func (w *World) CheckAction(name string) *diag.Diagnostic {
	in := &w.input
	in.state.NoteRead(name)
	if !in.state.Lacks(name) {
		return nil
	}
	describe := func() *diag.Diagnostic {
		return diag.Warnf(diag.Place{}, "%s maps no action %q, so it reads as 0", input.File, name).Suggest(name, in.state.Mapped())
	}
	replayed := in.sample.Action(name) != (Action{Name: name}) // a replay drives it
	if !replayed {
		w.noteLack(lackKey{"action", name}, describe, func() bool { return in.state.Lacks(name) })
	}
	if in.warned[name] || len(in.warned) == maxActionWarnings || w.muted {
		return nil
	}
	if in.warned == nil {
		in.warned = map[string]bool{}
	}
	in.warned[name] = true
	if replayed {
		return nil
	}
	return describe()
}

// CheckHold gives a warning for an action that nothing maps and no script has read, and otherwise nil.
// It is for a tool that holds actions by names that people type.
func (w *World) CheckHold(name string) *diag.Diagnostic {
	known, complete := w.input.state.Known()
	if !complete || slices.Contains(known, name) || len(known) == 0 && w.Time().Step == 0 { // no script has had the chance
		return nil
	}
	return diag.Warnf(diag.Place{}, "%s maps no action %q, and no script has read it", input.File, name).Suggest(name, known)
}

// SetControl reports a key or button (1 or 0) or an axis (-1 to 1), by its name in input.json.
// For the PointerButton, call SetPointer first.
func (in *Input) SetControl(name string, value float64) {
	if in.whilePaused != nil {
		in.whilePaused[name] = value
		return
	}
	in.setControl(name, value)
}

// SetPaused is for a host that has stopped stepping. While paused, only where a control stands at the next step
// counts: a key that is tapped does nothing, and one that is held is pressed then. Hold and Click always count.
func (in *Input) SetPaused(paused bool) {
	if !paused {
		in.catchUp()
		in.whilePaused = nil
	} else if in.whilePaused == nil {
		in.whilePaused = map[string]float64{}
	}
}

func (in *Input) catchUp() {
	if len(in.whilePaused) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(in.whilePaused)) {
		in.setControl(name, in.whilePaused[name])
	}
	clear(in.whilePaused)
}

func (in *Input) setControl(name string, value float64) {
	in.state.SetControl(name, value)
	if name != PointerButton {
		return
	}
	switch down := value > 0; {
	case down && !in.held.Held:
		in.held = Press{Held: true, From: in.Pointer().place()}
	case !down && in.held.Held:
		in.held, in.ended = Press{}, Press{Ended: true, From: in.held.From, To: in.Pointer().place()}
	}
}

// Click presses and releases the PointerButton where the pointer is.
func (in *Input) Click() {
	in.setControl(PointerButton, 0)
	in.setControl(PointerButton, 1)
	in.setControl(PointerButton, 0)
}

// Hold keeps an action, mapped or not, at a value from the next step on. 0 lets go.
func (in *Input) Hold(action string, value float64) { in.state.Hold(action, value) }

// ReleaseControls lets go of every key, button and axis, as when the window loses focus. That clicks nothing.
func (in *Input) ReleaseControls() {
	clear(in.whilePaused)
	in.state.ReleaseControls()
	in.CancelClick()
}

// CancelClick makes the coming release of the PointerButton click nothing.
func (in *Input) CancelClick() { in.held = Press{} }

// Pointer gives what SetPointer last reported, which the next step will see.
func (in *Input) Pointer() Pointer { return cmp.Or(in.pointer, centredPointer) }

// SetPointer reports the pointer's place and the view's shape. Call it when either changes.
func (in *Input) SetPointer(pointer Pointer) {
	if finite(pointer.X) && finite(pointer.Y) && finite(pointer.Aspect) && pointer.Aspect > 0 {
		in.pointer = pointer
	}
}

// Resume goes on from a step whose sample a Tape replaced. What is held stays
// held, and counts as pressed or released where that step had it otherwise.
func (in *Input) Resume() {
	var last []input.Action
	for _, action := range in.sample.Actions {
		last = append(last, input.Action(action))
	}
	in.state.ContinueFrom(last)
}

// restart forgets presses from before Play. What is still held counts as newly pressed.
func (in *Input) restart() {
	in.sample = InputSample{Pointer: centredPointer}
	in.ended = Press{}
	in.state.ContinueFrom(nil)
}

// clone shares nothing that a step changes.
func (in *Input) clone() Input {
	copied := *in
	copied.state, copied.sample.Actions = in.state.Clone(), slices.Clone(in.sample.Actions)
	copied.warned, copied.whilePaused = maps.Clone(in.warned), maps.Clone(in.whilePaused)
	return copied
}

// takeSample begins a step. tape may be nil.
func (in *Input) takeSample(tape Tape) {
	in.catchUp()
	in.sample = InputSample{Actions: in.sample.Actions[:0], Pointer: in.Pointer(), Press: cmp.Or(in.ended, in.held)}
	in.ended = Press{}
	in.state.Take(func(action input.Action) { in.sample.Actions = append(in.sample.Actions, Action(action)) })
	if tape != nil {
		tape.Input(&in.sample)
	}
}
