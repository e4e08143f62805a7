package session

import (
	"testing"

	"github.com/filbert/filbert/engine"
)

func TestAHostsTapWhilePausedIsForgottenAndItsClickIsNot(t *testing.T) {
	c := openClocked(t)
	input := c.world.Input()
	if err := c.world.Apply(engine.Edit{Op: engine.EditFile, File: "input.json", Data: []byte(`{"actions": {"tap": "KeyA", "hold": "KeyB"}}`)}); err != nil {
		t.Fatal(err)
	}
	c.press("pause", "")
	c.Frame(0, nil)
	input.SetControl("KeyA", 1)
	input.SetControl("KeyB", 1)
	c.Frame(0, nil)
	input.SetControl("KeyA", 0)
	input.Click()
	c.press("step", "")
	if got := input.Sample(); len(got.Actions) != 1 || got.Actions[0] != (engine.Action{Name: "hold", Value: 1, Pressed: true}) || !got.Press.Ended {
		t.Errorf("the step saw %+v", got)
	}
	c.Detach()
	input.SetControl("KeyA", 1)
	input.SetControl("KeyA", 0)
	c.world.Step()
	if !input.Sample().Action("tap").Pressed {
		t.Error("a tap is still forgotten once the tools have gone")
	}
}

func TestTheProfilerCountsOnlyTheStepsOfPlay(t *testing.T) {
	c := openClocked(t)
	c.profiler.setOn(c.world.Behaviors(), true)
	for name, extraSteps := range map[string]func(){
		"typed steps":     func() { c.press("console", `".step 50"`) },
		"a host's rewind": func() { _, _ = c.world.Rewind(5) },
	} {
		c.framesAfter(1, 1, 1, 1, 1, 1, 1, 1, 1, 1)
		extraSteps()
		for c.profiler.latest.Steps = 0; c.profiler.latest.Steps == 0; {
			c.framesAfter(1)
		}
		if got := c.profiler.latest; len(got.Rows) != 1 || got.Rows[0].Calls != got.Steps {
			t.Errorf("after %s: %+v", name, got)
		}
	}
}
