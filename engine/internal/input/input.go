// Package input turns the controls that a host reports (keys, buttons and axes)
// into the actions that a game reads, as a project's input.json maps them.
package input

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// Action is one action's value, and whether it has left or reached 0 since the last step.
type Action struct {
	Name     string
	Value    float64
	Pressed  bool
	Released bool
}

// State gathers what the host reports between steps. The zero value maps nothing, and is at rest.
type State struct {
	mapping  Map
	controls levels
	holds    levels // by action; a hold overrides the action's controls
	everHeld map[string]bool
	everRead map[string]bool
	// actions is sorted by name. Pressed and Released stay set until a step has seen
	// them, so that a tap which begins and ends between two steps is not lost.
	actions []Action
}

// Clone shares only the map, which never changes.
func (s *State) Clone() State {
	return State{
		mapping: s.mapping, controls: maps.Clone(s.controls), holds: maps.Clone(s.holds),
		everHeld: maps.Clone(s.everHeld), everRead: maps.Clone(s.everRead), actions: slices.Clone(s.actions),
	}
}

// levels holds the values that are not at rest, by name.
type levels map[string]float64

func (l *levels) set(name string, value float64) {
	if value == 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		delete(*l, name)
		return
	}
	if *l == nil {
		*l = levels{}
	}
	(*l)[name] = value
}

// SetMap changes the map. Controls that are down drive their new actions at once.
func (s *State) SetMap(mapping Map) {
	s.mapping = mapping
	s.updateAll()
}

// SetControl reports a key or button (1 or 0) or an axis (-1 to 1).
func (s *State) SetControl(name string, value float64) {
	if math.Abs(value) < s.mapping.deadZone {
		value = 0
	}
	s.controls.set(name, value)
	for action, bindings := range s.mapping.actions {
		if slices.ContainsFunc(bindings, func(b binding) bool { return b.control == name }) {
			s.update(action)
		}
	}
}

// ReleaseControls lets go of every control. Holds stay.
func (s *State) ReleaseControls() {
	clear(s.controls)
	s.updateAll()
}

// Hold keeps an action, mapped or not, at a value. 0 lets go.
func (s *State) Hold(action string, value float64) {
	if s.everHeld == nil {
		s.everHeld = map[string]bool{}
	}
	s.everHeld[action] = true
	s.holds.set(action, value)
	s.update(action)
}

// Lacks reports whether nothing drives an action: the map does not list it, and the host has never held it.
// It is false until there is a map, as while the file is broken. It is also false if the host
// holds actions and maps none, since it may yet hold any.
func (s *State) Lacks(action string) bool {
	_, mapped := s.mapping.actions[action]
	onlyHolds := len(s.mapping.actions) == 0 && len(s.everHeld) > 0
	return !mapped && !s.everHeld[action] && s.mapping.actions != nil && !onlyHolds
}

// maxRead is for a script that makes up a new name in each step.
const maxRead = 1024

// NoteRead remembers that a script has read an action.
func (s *State) NoteRead(action string) {
	if s.everRead == nil {
		s.everRead = map[string]bool{}
	}
	if len(s.everRead) < maxRead {
		s.everRead[action] = true
	}
}

// Known lists the actions that are mapped or have been read. complete is false if there may be others.
func (s *State) Known() (actions []string, complete bool) {
	return append(s.Mapped(), slices.Sorted(maps.Keys(s.everRead))...), s.mapping.actions != nil && len(s.everRead) < maxRead
}

// Mapped lists the actions of the map, sorted.
func (s *State) Mapped() []string { return slices.Sorted(maps.Keys(s.mapping.actions)) }

// Take gives a step each action that is not at rest, in order of name, and then forgets the presses and releases.
func (s *State) Take(each func(Action)) {
	for i, action := range s.actions {
		each(action)
		s.actions[i].Pressed, s.actions[i].Released = false, false
	}
	s.actions = slices.DeleteFunc(s.actions, func(action Action) bool { return action.Value == 0 })
}

// ContinueFrom goes on as if the last step had seen these actions. Whatever is
// down counts as pressed if they lack it, and whatever they have counts as
// released if it is not down. With none, it forgets all that came before.
func (s *State) ContinueFrom(last []Action) {
	s.actions = nil
	for _, action := range last {
		s.actions = append(s.actions, Action{Name: action.Name, Value: action.Value})
	}
	slices.SortFunc(s.actions, func(a, b Action) int { return strings.Compare(a.Name, b.Name) })
	s.updateAll()
}

func (s *State) updateAll() {
	for _, action := range slices.Clone(s.actions) {
		s.update(action.Name)
	}
	for action := range s.mapping.actions {
		s.update(action)
	}
	for action := range s.holds {
		s.update(action)
	}
}

func (s *State) update(name string) {
	value := s.valueOf(name)
	i, found := slices.BinarySearchFunc(s.actions, name, func(a Action, name string) int { return strings.Compare(a.Name, name) })
	if !found {
		if value == 0 {
			return
		}
		s.actions = slices.Insert(s.actions, i, Action{Name: name})
	}
	action := &s.actions[i]
	wasDown, down := action.Value != 0, value != 0
	action.Pressed = action.Pressed || down && !wasDown
	action.Released = action.Released || wasDown && !down
	action.Value = value
}

// valueOf adds the strongest push each way, so that two keys for "right" are no
// faster than one, and "left" cancels them both.
func (s *State) valueOf(action string) float64 {
	if value, held := s.holds[action]; held {
		return value
	}
	var least, most float64
	for _, binding := range s.mapping.actions[action] {
		level := s.controls[binding.control] * binding.sign
		least, most = min(least, level), max(most, level)
	}
	return min(max(least+most, -1), 1)
}
