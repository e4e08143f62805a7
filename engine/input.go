package engine

import (
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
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

// InputSample is the input of one step. Actions holds only those that are not at rest.
type InputSample struct {
	Actions []Action `json:"actions,omitempty"`
	Pointer Pointer  `json:"pointer"`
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

// Input gathers what the host reports between steps.
type Input struct {
	bindings inputMap
	controls map[string]float64
	holds    map[string]float64
	actions  []Action // sorted; Pressed and Released stay set until a step has seen them
	pointer  Pointer
	sample   InputSample
}

// Input gives the world's input, for the host to feed.
func (w *World) Input() *Input { return &w.input }

// Sample gives the input of the current step.
func (in *Input) Sample() *InputSample { return &in.sample }

// SetControl reports a key or button (1 or 0) or an axis (-1 to 1), by its name in input.json.
func (in *Input) SetControl(name string, value float64) {
	if math.Abs(value) < in.bindings.deadZone {
		value = 0
	}
	setLevel(&in.controls, name, value)
	for action, bound := range in.bindings.actions {
		if slices.ContainsFunc(bound, func(b binding) bool { return b.control == name }) {
			in.update(action)
		}
	}
}

// Hold keeps an action, mapped or not, at a value from the next step on. 0 lets go.
func (in *Input) Hold(action string, value float64) {
	setLevel(&in.holds, action, value)
	in.update(action)
}

func setLevel(levels *map[string]float64, name string, value float64) {
	if *levels == nil {
		*levels = map[string]float64{}
	}
	if (*levels)[name] = value; value == 0 || !finite(value) {
		delete(*levels, name)
	}
}

// ReleaseControls lets go of every key, button and axis, as when the window loses focus.
func (in *Input) ReleaseControls() {
	clear(in.controls)
	in.updateAll()
}

// SetPointer reports the pointer's place.
func (in *Input) SetPointer(pointer Pointer) {
	if finiteVec(mgl64.Vec3{pointer.X, pointer.Y, pointer.Aspect}) && pointer.Aspect > 0 {
		in.pointer = pointer
	}
}

func (in *Input) updateAll() {
	for _, action := range slices.Clone(in.actions) {
		in.update(action.Name)
	}
	for action := range in.bindings.actions {
		in.update(action)
	}
	for action := range in.holds {
		in.update(action)
	}
}

func (in *Input) update(name string) {
	value, held := in.holds[name]
	if !held {
		var least, most float64
		for _, bound := range in.bindings.actions[name] {
			level := in.controls[bound.control] * bound.sign
			least, most = min(least, level), max(most, level)
		}
		value = mgl64.Clamp(least+most, -1, 1)
	}
	i, found := slices.BinarySearchFunc(in.actions, name, func(a Action, name string) int { return strings.Compare(a.Name, name) })
	if !found && value == 0 {
		return
	} else if !found {
		in.actions = slices.Insert(in.actions, i, Action{Name: name})
	}
	action := &in.actions[i]
	action.Pressed = action.Pressed || action.Value == 0 && value != 0
	action.Released = action.Released || action.Value != 0 && value == 0
	action.Value = value
}

// restart forgets presses from before Play. What is still held counts as newly pressed.
func (in *Input) restart() {
	in.actions, in.sample = nil, InputSample{Pointer: centredPointer}
	if in.pointer == (Pointer{}) {
		in.pointer = centredPointer
	}
	in.updateAll()
}

// Resume goes on from a step whose sample a Tape replaced. What is held stays
// held, and counts as pressed or released where that step had it otherwise.
func (in *Input) Resume() {
	in.actions = nil
	for _, action := range in.sample.Actions {
		in.actions = append(in.actions, Action{Name: action.Name, Value: action.Value})
	}
	slices.SortFunc(in.actions, func(a, b Action) int { return strings.Compare(a.Name, b.Name) })
	in.updateAll()
}

var centredPointer = Pointer{X: 0.5, Y: 0.5, Aspect: 16.0 / 9}

func (w *World) sampleInput() {
	in := &w.input
	in.sample.Actions, in.sample.Pointer = append(in.sample.Actions[:0], in.actions...), in.pointer
	in.actions = slices.DeleteFunc(in.actions, func(a Action) bool { return a.Value == 0 })
	for i := range in.actions {
		in.actions[i].Pressed, in.actions[i].Released = false, false
	}
	if w.options.Tape != nil {
		w.options.Tape.Input(&in.sample)
	}
}

// ActiveCamera gives the first active entity with a camera, or nil.
func (w *World) ActiveCamera() *Entity {
	for _, e := range w.byComponent.Under("camera").All() {
		if e.activeInHierarchy {
			return e
		}
	}
	return nil
}

// PointerRay gives the ray from the active camera through the pointer, if there is a camera.
func (w *World) PointerRay() (origin, direction mgl64.Vec3, ok bool) {
	eye := w.ActiveCamera()
	if eye == nil {
		return origin, direction, false
	}
	pointer := w.input.sample.Pointer
	half := math.Tan(mgl64.DegToRad(componentOf[Camera](eye).FieldOfView) / 2)
	through := mgl64.Vec3{(2*pointer.X - 1) * half * pointer.Aspect, (1 - 2*pointer.Y) * half, -1}
	return eye.WorldPosition(), eye.WorldRotation().Rotate(through.Normalize()), true
}
