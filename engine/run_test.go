package engine_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
)

func TestWhatAHostHoldsMeansThePresentRun(t *testing.T) {
	const scene = `{ "entities": [{ "id": "a", "components": { "collider": {} }, "scripts": [{ "type": "Hooked" }] }] }`
	f := newFixture(t, engine.Options{Physics: withArcade, Seed: 7}, files{sceneFile: scene}, idle())
	input, store, physics, random := f.Input(), f.Behaviors(), f.Physics(), f.Random()
	sample, firstDraw := input.Sample(), random.Uint64()
	input.Hold("Move", 1)
	store.SetProfiling(true)
	for range 2 {
		f.play().Step()
		hit, err := physics.Raycast(mgl64.Vec3{-5}, mgl64.Vec3{1}, 10, engine.Filter{})
		f.must(err)
		switch {
		case !sample.Action("Move").Pressed:
			t.Error("the held action did not reach the run")
		case store.Count() != 1 || store.All(nil)[0].Entity() != f.ByKey("a") || len(store.Profile()) == 0:
			t.Error("the store is not the run's")
		case hit == nil || hit.Entity != f.ByKey("a"):
			t.Error("the physics is not the run's")
		case random.Uint64() != firstDraw:
			t.Error("the random stream did not start again")
		}
	}
	f.Close()
	if f.Time().Step != 1 || f.ScenePath() != sceneFile {
		t.Errorf("a closed world got to step %d of %q", f.Time().Step, f.ScenePath())
	}
}

func TestNothingOfARunReachesTheNext(t *testing.T) {
	const scene = `{ "entities": [{ "id": "a", "scripts": [{ "type": "Hooked" }] }] }`
	f := newFixture(t, engine.Options{}, files{sceneFile: scene, "b.prefab.json": scene, "empty.scene.json": `{ "entities": [] }`}, idle())
	afterAStep := func() string {
		f.play().Step()
		saved, err := f.SavedGame()
		f.must(err)
		return string(saved)
	}
	want := afterAStep()
	f.SetDriven(f.spawn("B", "Hooked").Entity())
	f.must(f.Apply(engine.Edit{Op: engine.EditSetField, Entity: "a", Script: "Hooked", Field: "level", Value: f.json(`7`)}))
	f.must(f.SetTimeScale(3))
	f.must(f.Physics().SetGravity(mgl64.Vec3{1}))
	f.must(f.LoadScene("empty.scene.json"))
	f.QueueInstantiate("b.prefab.json", engine.Spawn{}, nil)
	f.Random().Uint64()
	if got := afterAStep(); got != want || f.TunedCount() != 0 {
		t.Errorf("with %d tuned, the second run saved:\n%s\nand the first:\n%s", f.TunedCount(), got, want)
	}
}

func TestJobsEndWithTheirRun(t *testing.T) {
	var j journal
	f := newFixture(t, engine.Options{}, nil, nil).play()
	old := f.Schedule(nil, engine.Steps, 1, notingWork{&j, "old"})
	f.play().Schedule(nil, engine.Steps, 1, notingWork{&j, "new"})
	if old.Pending() {
		t.Error("a job of the last run is pending")
	}
	old.Cancel()
	f.Step()
	j.expect(t, "new")
}

func TestPostponeCountsOnTheJobsOwnClock(t *testing.T) {
	var j journal
	f := newFixture(t, engine.Options{StepRate: 10}, nil, nil).play()
	f.Schedule(nil, engine.Steps, 1, notingWork{&j, "steps"}).Postpone(2)
	f.Schedule(nil, engine.ScaledTime, 1, notingWork{&j, "seconds"}).Postpone(-0.5)
	for _, want := range []string{"", "", "steps", "", "seconds", ""} {
		f.Step()
		j.expect(t, want)
	}
}

type notingWork struct {
	*journal
	name string
}

func (w notingWork) Run(*engine.Job, any, *engine.Entity) error {
	w.note(w.name)
	return nil
}

func (w notingWork) Cancelled(*engine.Job) { w.note(w.name + " cancelled") }
