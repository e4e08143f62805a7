package input_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine/internal/input"
)

func mapped(t *testing.T, state *input.State, file string) *input.State {
	t.Helper()
	mapping, problems := input.ParseMap([]byte(file))
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	state.SetMap(mapping)
	return state
}

func newState(t *testing.T) *input.State {
	return mapped(t, &input.State{}, `{ "deadZone": 0.2, "actions": { "Jump": "Space", "Move": ["KeyD", "ArrowRight", "-KeyA", "GamepadLeftX"] } }`)
}

// expect takes a step's actions. In want, + marks a press and - a release.
func expect(t *testing.T, state *input.State, want string) {
	t.Helper()
	var got []string
	state.Take(func(action input.Action) {
		text := fmt.Sprint(action.Name, "=", action.Value)
		if action.Pressed {
			text += "+"
		}
		if action.Released {
			text += "-"
		}
		got = append(got, text)
	})
	if strings.Join(got, " ") != want {
		t.Errorf("want %q, got %q", want, got)
	}
}

func TestATapBetweenStepsIsSeenOnce(t *testing.T) {
	state := newState(t)
	state.SetControl("Space", 1)
	state.SetControl("Space", 0)
	expect(t, state, "Jump=0+-")
	expect(t, state, "")
}

func TestControlsCombineIntoAnAxis(t *testing.T) {
	state := newState(t)
	for _, step := range []struct {
		control string
		level   float64
		want    string
	}{
		{"GamepadLeftX", 0.19, ""},
		{"GamepadLeftX", 0.2, "Move=0.2+"},
		{"KeyD", 5, "Move=1"},
		{"KeyD", 1, "Move=1"},
		{"ArrowRight", 1, "Move=1"},
		{"KeyA", 1, "Move=0-"},
		{"KeyA", math.NaN(), "Move=1+"},
	} {
		state.SetControl(step.control, step.level)
		expect(t, state, step.want)
	}
}

func TestAHoldOverridesControlsAndOutlastsThem(t *testing.T) {
	state := newState(t)
	state.SetControl("KeyD", 1)
	state.SetControl("Space", 1)
	state.Hold("Move", -0.5)
	state.Hold("Unmapped", 1)
	expect(t, state, "Jump=1+ Move=-0.5+ Unmapped=1+")
	state.ReleaseControls()
	state.Hold("Unmapped", 0)
	expect(t, state, "Jump=0- Move=-0.5 Unmapped=0-")
}

func TestANewMapTakesOverWhatIsDown(t *testing.T) {
	state := newState(t)
	state.SetControl("Space", 1)
	expect(t, state, "Jump=1+")
	expect(t, mapped(t, state, `{ "actions": { "Fire": ["Space"] } }`), "Fire=1+ Jump=0-")
}

func TestContinuingFromAnotherStep(t *testing.T) {
	state := newState(t)
	state.SetControl("Space", 1)
	state.SetControl("KeyD", 1)
	state.ContinueFrom([]input.Action{{Name: "Move", Value: 1, Pressed: true}, {Name: "Duck", Value: 1}})
	expect(t, state, "Duck=0- Jump=1+ Move=1")
	state.ContinueFrom(nil)
	expect(t, state, "Jump=1+ Move=1+")
}

func TestMistakesInAMap(t *testing.T) {
	for _, test := range []struct {
		file, cause string
		isError     bool
	}{
		{`[]`, "must be an object", true},
		{`{ "version": "1" }`, `"version" must be a number`, true},
		{`{ "version": 99 }`, "format version 99", true},
		{`{ "deadZone": 1 }`, "from 0 to below 1", true},
		{`{ "actions": [] }`, `"actions" must be an object`, true},
		{`{ "actions": { "Jump": [1] } }`, "a list of controls", true},
		{`{ "actions": { "Jump": ["-w"] } }`, `did you mean "KeyW"`, false},
		{`{ "actions": { "Jump": ["Spcae"] } }`, `did you mean "Space"`, false},
		{`{ "$schema": "x", "action": {} }`, `did you mean "actions"`, false},
	} {
		_, problems := input.ParseMap([]byte(test.file))
		if len(problems) != 1 || problems[0].IsError() != test.isError || problems[0].File != input.File || !strings.Contains(problems.Error(), test.cause) {
			t.Errorf("%s: want one problem with %q, got %v", test.file, test.cause, problems)
		}
	}
}
