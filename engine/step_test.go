package engine_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
)

func TestFrameCapsCatchUp(t *testing.T) {
	var j journal
	f := newFixture(t, engine.Options{StepRate: 10, MaxStepsPerFrame: 3}, nil, hooks(func(hook engine.Hook, t engine.Tick) {
		if hook == engine.OnRender {
			j.note(fmt.Sprintf("%.2f/%.2f", t.Delta, t.World.Time().Elapsed))
		}
	})).play()
	f.spawn("A", "Hooked")
	for _, frame := range []struct {
		seconds float64
		steps   int
		clock   string
	}{{0.1, 1, "0.10/0.10"}, {0.06, 0, "0.06/0.16"}, {0.06, 1, "0.06/0.22"}, {60, 3, "60.00/0.50"}, {0.05, 0, "0.05/0.55"}, {math.NaN(), 0, "0.00/0.55"}} {
		if steps := f.Frame(frame.seconds); steps != frame.steps {
			t.Errorf("a frame of %v s ran %d steps, not %d", frame.seconds, steps, frame.steps)
		}
		j.expect(t, frame.clock)
	}
}

func TestPressBetweenStepsIsSeenOnce(t *testing.T) {
	var j journal
	f := newFixture(t, engine.Options{}, files{"input.json": `{ "actions": { "Jump": ["Space", "GamepadA"], "Move": ["KeyD", "-KeyA", "GamepadLeftX"] } }`},
		hooks(func(hook engine.Hook, t engine.Tick) {
			if jump := t.Input.Action("Jump"); hook == engine.OnUpdate && jump.Pressed {
				j.note(fmt.Sprint("jump@", t.Step))
			}
		})).play()
	f.spawn("A", "Hooked")
	f.Input().SetControl("Space", 1)
	f.Input().SetControl("Space", 0)
	f.Frame(0.001) // no step yet
	f.Frame(3.0 / 60)
	j.expect(t, "jump@0")
	// A second control on a held action is no new press.
	for _, control := range []string{"Space", "GamepadA"} {
		f.Input().SetControl(control, 1)
		f.Step()
	}
	j.expect(t, "jump@3")
	for _, input := range []struct {
		control     string
		level, want float64
	}{{"GamepadLeftX", 0.1, 0}, {"KeyA", 1, -1}, {"KeyD", 1, 0}, {"KeyA", 0, 1}, {"GamepadLeftX", 0.5, 1}, {"KeyD", 0, 0.5}} {
		f.Input().SetControl(input.control, input.level)
		f.Step()
		if f.Input().Sample().Action("Move").Value != input.want {
			t.Errorf("after %+v, the axis is %v", input, f.Input().Sample().Action("Move").Value)
		}
	}
	f.Input().ReleaseControls()
	f.Step()
	if !f.Input().Sample().Action("Jump").Released || !f.Input().Sample().Action("Move").Released {
		t.Errorf("after losing focus, the input is %+v", f.Input().Sample())
	}
}

func TestNoPhysicsIsAClearError(t *testing.T) {
	f := newFixture(t, engine.Options{}, files{sceneFile: `{ "entities": [{ "id": "a", "components": { "collider": {}, "body": {} } }] }`}, nil).play()
	f.Step()
	_, rayErr := f.Physics().Raycast(mgl64.Vec3{}, mgl64.Vec3{1}, 1, engine.Filter{})
	_, _, moveErr := f.Physics().MoveCharacter(f.ByKey("a"), mgl64.Vec3{1})
	for _, err := range []error{rayErr, moveErr, f.Physics().ApplyImpulse(f.ByKey("a"), mgl64.Vec3{1}, mgl64.Vec3{})} {
		if !errors.Is(err, engine.ErrNoPhysics) {
			t.Errorf("got %v", err)
		}
	}
}

func TestHooksCannotStepOrRestartTheWorld(t *testing.T) {
	f := newFixture(t, engine.Options{}, nil, hooks(func(hook engine.Hook, tick engine.Tick) {
		if hook == engine.OnUpdate {
			tick.World.Step()
			tick.World.Stop()
			if err := tick.World.Play(); !errors.Is(err, engine.ErrBusy) {
				t.Errorf("Play gave %v", err)
			}
		}
	})).play()
	f.spawn("A", "Hooked")
	f.Step()
	if f.Time().Step != 1 || !f.Playing() {
		t.Fatal("the step must finish, once")
	}
	f.Step()
	if f.Playing() {
		t.Error("the Stop must take effect before the next step")
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	var calls [engine.HookCount]int
	f := newFixture(t, engine.Options{Physics: withArcade}, nil, hooks(func(hook engine.Hook, t engine.Tick) {
		calls[hook]++
		switch hook {
		case engine.OnStart:
			t.Every(0.05, func(engine.Tick) { calls[engine.NoHook]++ })
		case engine.OnUpdate:
			_ = t.Entity.SetPosition(mgl64.Vec3{t.Input.Action("Move").Value * float64(t.Step%2) / 10})
		case engine.OnRender:
			t.World.Draw(engine.DrawCommand{Kind: engine.DrawLine, At: t.Entity.WorldPosition()})
		}
	})).play()
	for range 10 {
		e := f.spawn("A", "Hooked").Entity()
		f.must(e.SetComponent("collider", engine.Fields{"trigger": f.EntityCount() == 1}))
		f.must(e.SetComponent("body", engine.Fields{"type": "kinematic"}))
	}
	f.Input().Hold("Move", 1)
	second := func() {
		for range 60 {
			f.Frame(1.0 / 60)
		}
	}
	second()
	if allocations := testing.AllocsPerRun(3, second); allocations != 0 {
		t.Errorf("60 frames allocate %v times", allocations)
	}
	if calls[engine.NoHook] == 0 || calls[engine.OnTriggerStay] == 0 || len(f.Drawn()) != 10 {
		t.Errorf("the frames did not do their work: %v", calls)
	}
}
