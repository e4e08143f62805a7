package tools

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRecordReplayAndBuild(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	tape, bundle, scene := filepath.Join(out, "run.jsonl"), filepath.Join(out, "game.filbert"), filepath.Join(dir, "main.scene.json")
	const source = `import { Script, field, Random, Save, Time } from "filbert";
		export class Die extends Script {
			@field roll = 0;
			onUpdate() { this.roll = Random.value(); if (Time.step === 3) { console.log(this.roll); Save.write("roll", this.roll); } }
		}`
	putFile(t, dir, "main.scene.json", `{ "entities": [{ "id": "die", "scripts": [{ "type": "Die" }] }] }`)
	putFile(t, dir, "die.ts", source)
	fails := func(status int, want string, args ...string) {
		t.Helper()
		var output strings.Builder
		if got := runSandbox(t.Context(), &output, &output, args); got != status || !strings.Contains(output.String(), want) {
			t.Errorf("%q exited %d, want %d and %q:\n%s", args, got, status, want, &output)
		}
	}

	first := sandbox(t, "run", dir, "--steps", "90", "--seed", "7", "--record", tape, "--hash")
	sandbox(t, "build", dir, "-o", bundle)
	for _, project := range []string{dir, bundle} {
		if got := sandbox(t, "run", project, "--replay", tape, "--hash"); strings.Replace(got, "replayed 90 steps; every digest matches\n", "", 1) != first {
			t.Errorf("the replay printed:\n%s\nthe run printed:\n%s", got, first)
		}
	}
	slot := filepath.Join(out, ".saves", "game.filbert", "roll.json")
	if _, err := os.Stat(slot); err == nil {
		t.Error("the replay saved")
	}
	if got := sandbox(t, "run", bundle, "--steps", "90", "--seed", "7", "--hash"); got != first {
		t.Errorf("the bundle printed:\n%s\nthe project printed:\n%s", got, first)
	}
	if _, err := os.Stat(slot); err != nil {
		t.Error(err)
	}

	fails(2, "--steps", "run", dir)
	fails(2, "same file", "run", dir, "--replay", tape, "--record", tape)
	fails(1, "leaves it alone", "run", dir, "--steps", "1", "--record", scene)
	fails(1, "left alone", "build", dir, "-o", scene)
	fails(1, "not a Filbert recording", "run", dir, "--replay", scene)
	fails(1, "not a Filbert bundle", "run", scene, "--steps", "1")
	fails(1, `the physics "arcade"`, "run", dir, "--replay", tape, "--physics", "none")

	putFile(t, dir, "die.ts", strings.Replace(source, "Random.value()", "Time.step === 41 ? 2 : Random.value()", 1))
	fails(1, `step 42: on entity "die", Die.roll was`, "run", dir, "--replay", tape)
	putFile(t, dir, "die.ts", "broken(")
	fails(1, "die.ts:1", "build", dir, "-o", filepath.Join(out, "broken.filbert"))
	if _, err := os.Stat(filepath.Join(out, "broken.filbert")); err == nil {
		t.Error("a broken project was built")
	}
}
