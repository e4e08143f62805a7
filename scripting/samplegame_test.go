package scripting_test

import (
	"testing"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
	"github.com/filbert/filbert/storage/diag"
)

func sampleGame(t *testing.T) scripting.Options { return scripttest.SampleGame(t, "../scripts") }

// playSample walks the player over a nut, which starts the first wave.
func playSample(t *testing.T, scripts *scripting.ScriptEngine) *scripting.World {
	world := scripts.NewWorld(scripting.WorldOptions{SaveDir: t.TempDir(), Report: func(problem *diag.Diagnostic) { t.Error(problem.Render()) }})
	t.Cleanup(world.Close)
	world.Report(world.Open(scripting.DefaultScene))
	world.Report(world.Play())
	world.Input().Hold("MoveY", 1)
	return world
}

func TestReloadsDoNotDisturbTheSampleGame(t *testing.T) {
	scripts, err := scripting.New(sampleGame(t))
	if err != nil {
		t.Fatal(err)
	}
	calm, reloaded := playSample(t, scripts), playSample(t, scripts)
	for step := range 300 {
		if step%40 == 0 {
			reloaded.Report(reloaded.ReloadAll())
		}
		calm.Step()
		reloaded.Step()
	}
	if len(calm.Tagged("beetle")) == 0 || calm.Hash() != reloaded.Hash() {
		t.Errorf("%d beetles; digests %s and %s", len(calm.Tagged("beetle")), calm.Hash(), reloaded.Hash())
	}
}
