package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/engine/physics/arcade"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
)

type spinner struct {
	Speed float64 `field:"speed"`
}

// myGame is a host with a call and a behaviour of its own.
func myGame(t *testing.T) Options {
	t.Helper()
	var calls glue.Registry
	var natives engine.Registry
	if err := errors.Join(
		calls.Add(glue.Call{Name: "Weather_Wind", Func: func() float64 { return 7 }}),
		natives.AddBehavior("Spinner", &spinner{Speed: 2}),
	); err != nil {
		t.Fatal(err)
	}
	return Options{Name: "mygame", Scripting: scripting.Options{Calls: &calls, Natives: &natives}}
}

// kiteProject needs both of the additions of myGame. Its collider makes a world start its physics.
func kiteProject(t *testing.T) string {
	dir := t.TempDir()
	putFile(t, dir, "main.scene.json", `{ "entities": [{ "id": "kite", "components": { "collider": {} }, "scripts": [{ "type": "Spinner" }, { "type": "Kite" }] }] }`)
	putFile(t, dir, "kite.ts", `import { Script, Weather } from "filbert";
		export class Kite extends Script {
			onUpdate() { console.log("lift", Weather.wind() * this.entity.getScript("Spinner").speed); }
		}`)
	putFile(t, dir, "kite.test.ts", `import { load, step, test } from "filbert/test"; test("flies", async () => { await load(); await step(); });`)
	return dir
}

// expect runs a command as a host, and checks its exit code and a part of its output.
func expect(t *testing.T, host Options, code int, want string, args ...string) (output string) {
	t.Helper()
	var all strings.Builder
	got := run(&terminal{ctx: t.Context(), in: strings.NewReader(".step\n"), out: &all, err: &all}, host, args)
	if got != code || !strings.Contains(all.String(), want) {
		t.Errorf("%q exited %d, want %d and %q in:\n%s", args, got, code, want, &all)
	}
	return all.String()
}

func requireInFile(t *testing.T, path, want string) {
	t.Helper()
	if content, err := os.ReadFile(path); err != nil || !strings.Contains(string(content), want) {
		t.Errorf("%s lacks %s (%v)", path, want, err)
	}
}

func TestEveryCommandKnowsTheHostsCallsAndBehaviours(t *testing.T) {
	host, dir, fresh := myGame(t), kiteProject(t), t.TempDir()
	bundle := filepath.Join(t.TempDir(), "kite.filbert")
	expect(t, Options{}, 1, "Weather", "check", dir)

	expect(t, host, 0, "No problems.", "check", dir)
	expect(t, host, 0, "lift 14", "run", dir, "--steps=1")
	expect(t, host, 0, "lift 14", "console", dir)
	expect(t, host, 0, "1 passed", "test", dir)
	expect(t, host, 0, "built", "build", dir, "-o", bundle)
	expect(t, host, 0, "lift 14", "run", bundle, "--steps=1")
	expect(t, host, 0, "Wrote", "types", dir)
	expect(t, host, 0, "`mygame play ", "new", fresh)
	for _, project := range []string{dir, fresh} {
		requireInFile(t, filepath.Join(project, "types", "filbert.d.ts"), "Weather")
		requireInFile(t, filepath.Join(project, "types", "scene.schema.json"), "Spinner")
	}

	host.Scripting.Dir = dir // play needs no argument then
	startAs(t, host, "--no-open", "--port=0").await("lift 14")
}

func TestMessagesUseTheHostsName(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		code int
		want string
		args []string
	}{
		{0, "Usage: mygame <command>", []string{"--help"}},
		{0, "Usage: mygame run", []string{"run", "--help"}},
		{2, "mygame: missing flags: --steps=N\nRun \"mygame --help\"", []string{"run", "."}},
		{2, `"mygame new DIR"`, nil},
	} {
		if output := expect(t, myGame(t), c.code, c.want, c.args...); strings.Contains(output, "sandbox") {
			t.Errorf("%q printed:\n%s", c.args, output)
		}
	}
	expect(t, Options{}, 0, "Usage: tools.test <command>", "--help")
}

func TestEveryCommandKeepsTheHostsLimits(t *testing.T) {
	host, dir := myGame(t), kiteProject(t)
	host.Scripting.Limits.SourceBytes = 150
	for _, args := range [][]string{
		{"run", dir, "--steps=1"}, {"check", dir}, {"types", dir}, {"test", dir}, {"build", dir, "-o", filepath.Join(dir, "out.filbert")},
	} {
		expect(t, host, 1, "kite.ts: error", args...)
	}
	expect(t, host, 0, "kite.ts: error", "console", dir)
	startAs(t, host, "play", dir, "--no-open", "--port=0").await("kite.ts: error")
}

func TestTheHostsBudgetIsTheFlagsDefault(t *testing.T) {
	host, dir := myGame(t), oneScript(t, "onUpdate() { for (;;); }")
	host.Scripting.Limits.Budget = 170 * time.Millisecond
	expect(t, host, 1, "170ms", "run", dir, "--steps=1")
	expect(t, host, 1, "130ms", "run", dir, "--steps=1", "--budget=130ms")
}

func TestTheFlagAddsToTheHostsMods(t *testing.T) {
	host, dir, mods := myGame(t), t.TempDir(), t.TempDir()
	for _, name := range []string{"own", "extra"} {
		if err := os.Mkdir(filepath.Join(mods, name), 0o755); err != nil {
			t.Fatal(err)
		}
		putFile(t, filepath.Join(mods, name), "a.ts", `import { Script } from "filbert"; export class A extends Script {}`)
	}
	putFile(t, dir, "main.scene.json", `{ "entities": [{ "id": "a", "scripts": [{ "type": "own/A" }, { "type": "extra/A" }] }] }`)
	host.Scripting.Mods = []string{filepath.Join(mods, "own")}
	expect(t, host, 1, "extra/A", "check", dir)
	expect(t, host, 0, "No problems.", "check", dir, "--mod", filepath.Join(mods, "extra"))
}

// countedPhysics is the arcade back end, as a library that counts its uses.
type countedPhysics struct{ worlds, closes atomic.Int32 }

func (c *countedPhysics) New() (physics.Backend, error) {
	c.worlds.Add(1)
	return arcade.New(), nil
}

func (c *countedPhysics) Close() error {
	c.closes.Add(1)
	return nil
}

func TestTheHostsPhysicsIsTheDefault(t *testing.T) {
	host, dir, own := myGame(t), kiteProject(t), &countedPhysics{}
	host.Scripting.Physics, host.Scripting.PhysicsName = own.New, "jelly"
	for _, args := range [][]string{{"run", dir, "--steps=1"}, {"console", dir}, {"test", dir}} {
		expect(t, host, 0, "", args...)
		if own.worlds.Swap(0) == 0 {
			t.Errorf("%s did not use it", args[0])
		}
	}
	recording := filepath.Join(t.TempDir(), "run.jsonl")
	expect(t, host, 0, "", "run", dir, "--steps=1", "--physics=arcade", "--record", recording)
	if own.worlds.Load() != 0 {
		t.Error("--physics=arcade used it")
	}
	expect(t, host, 1, `"jelly"`, "run", dir, "--replay", recording)
	startAs(t, host, "play", dir, "--no-open", "--port=0").await("lift")
	if own.worlds.Load() == 0 {
		t.Error("play did not use it")
	}

	host.Scripting.NoPhysics = true
	expect(t, host, 1, `"none"`, "run", dir, "--replay", recording)
	expect(t, host, 0, "every digest matches", "run", dir, "--replay", recording, "--physics=arcade")
}

func TestAnOfferedBackEndLoadsOnlyWhenChosen(t *testing.T) {
	host, dir, offered := myGame(t), kiteProject(t), &countedPhysics{}
	host.Physics = map[string]PhysicsLoader{
		"jelly": func(project string, notify func(string)) (PhysicsLibrary, error) {
			notify("loading for " + project)
			return offered, nil
		},
		"broken": func(string, func(string)) (PhysicsLibrary, error) { return nil, errors.New("it is not installed") },
	}
	if output := expect(t, host, 0, "", "run", dir, "--steps=1"); output != "lift 14\n" {
		t.Errorf("with no flag, it printed:\n%s", output)
	}
	expect(t, host, 0, "loading for "+dir, "run", dir, "--steps=1", "--physics=jelly")
	if offered.worlds.Load() == 0 || offered.closes.Load() != 1 {
		t.Errorf("it made %d worlds and was closed %d times", offered.worlds.Load(), offered.closes.Load())
	}
	expect(t, host, 1, "it is not installed", "run", dir, "--steps=1", "--physics=broken")
	expect(t, host, 2, `"arcade","broken","jelly","none"`, "run", dir, "--steps=1", "--physics=rapier")
}

func TestTheMuJoCoFlagExistsOnlyIfOffered(t *testing.T) {
	host, dir := myGame(t), kiteProject(t)
	expect(t, host, 2, "unknown flag --mujoco", "run", dir, "--steps=1", "--mujoco=lib.so")
	host.MuJoCo = func(_ *engine.Registry, _ *glue.Registry, library string) error {
		return errors.New("given " + library)
	}
	expect(t, host, 1, "given lib.so", "run", dir, "--steps=1", "--mujoco=lib.so")
}

func TestTheHostsOwnEngineIsLeftAlone(t *testing.T) {
	own, err := scripting.Init(scripting.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer scripting.Shutdown()
	expect(t, myGame(t), 0, "lift 14", "run", kiteProject(t), "--steps=1")
	if scripting.Instance() != own {
		t.Error("the command replaced the host's engine")
	}
}

func TestAHostLinksNeitherRapierNorMuJoCo(t *testing.T) {
	linked, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(linked), "/arcade") {
		t.Fatalf("go list gave %v and:\n%s", err, linked)
	}
	for _, unwanted := range []string{"rapier", "wazero", "mujoco", "purego"} {
		if strings.Contains(string(linked), unwanted) {
			t.Errorf("package tools links %s", unwanted)
		}
	}
}

func TestAHostAddsConsoleCommands(t *testing.T) {
	host, dir := myGame(t), kiteProject(t)
	host.Commands = []Command{
		{Name: "give", Args: "ITEM", Help: "fill the bag", Run: func(world *scripting.World, item string) (string, error) {
			if item == "moon" {
				return "", errors.New("it is too big")
			}
			return fmt.Sprint(item, " for ", world.EntityCount()), nil
		}},
		{Name: "hash", Run: func(*scripting.World, string) (string, error) { panic("the host's own") }},
	}
	for line, want := range map[string]string{
		".give two nuts":  "two nuts for 1\n",
		".give moon":      ".give: it is too big",
		".giv":            `did you mean ".give"`,
		".help":           "fill the bag",
		".hash 1":         "usage: .hash",
		".hash\n.echo on": "error: .hash panicked: the host's own\non\n",
	} {
		var all strings.Builder
		run(&terminal{ctx: t.Context(), in: strings.NewReader(line), out: &all, err: &all}, host, []string{"console", dir})
		if !strings.Contains(all.String(), want) {
			t.Errorf("%s: want %q in:\n%s", line, want, &all)
		}
	}
	host.Commands[0].Run = nil
	expect(t, host, 1, "it has no Run", "console", dir)
}

func TestPlainTypesLeavesAHostsTypingsAlone(t *testing.T) {
	var movers engine.Registry
	if err := movers.AddBehavior("Mover", &spinner{}); err != nil {
		t.Fatal(err)
	}
	sandbox, dir := Options{Name: "sandbox", Scripting: scripting.Options{Natives: &movers}}, t.TempDir()
	host, typings := myGame(t), filepath.Join(dir, "types", "filbert.d.ts")
	expect(t, sandbox, 0, "Made", "new", dir)
	expect(t, sandbox, 0, "Wrote", "types", dir)
	expect(t, host, 0, "Wrote", "types", dir)
	for _, plain := range []Options{sandbox, {}} {
		expect(t, plain, 1, "has a host's own call Weather_Wind and 1 more", "types", dir)
		requireInFile(t, typings, "Weather")
		requireInFile(t, filepath.Join(dir, "types", "scene.schema.json"), "Spinner")
	}

	host.Scripting.Calls = nil // a host may drop what is its own
	expect(t, host, 0, "Wrote", "types", dir)
	expect(t, sandbox, 1, `behaviour "Spinner"`, "types", dir)
	expect(t, sandbox, 0, "Wrote", "types", dir, "--force")
	expect(t, sandbox, 0, "Wrote", "types", dir)
}

// tally is a host's own state.
type tally struct{ count int }

func (t *tally) SaveState() ([]byte, error)   { return json.Marshal(t.count) }
func (t *tally) LoadState(state []byte) error { return json.Unmarshal(state, &t.count) }

func TestARewindPutsTheHostsDataBack(t *testing.T) {
	host := myGame(t)
	host.Scripting.NewData = func() any { return &tally{} }
	if err := host.Scripting.Calls.Add(glue.Call{Name: "Tally_Add", Simulated: true, Func: func(c glue.Caller) int {
		c.Data().(*tally).count++
		return c.Data().(*tally).count
	}}); err != nil {
		t.Fatal(err)
	}
	dir := kiteProject(t)
	putFile(t, dir, "kite.ts", `import { Script, Tally } from "filbert"; export class Kite extends Script { onUpdate() { Tally.add(); } }`)
	var all strings.Builder
	run(&terminal{ctx: t.Context(), in: strings.NewReader(".step 10\n.rewind 4\nTally.add()"), out: &all, err: &all}, host, []string{"console", dir})
	if all.String() != "7\n" {
		t.Errorf("it printed:\n%s", &all)
	}
}

func TestARunDoesNotOutrunAnAsynchronousCall(t *testing.T) {
	host := myGame(t)
	if err := host.Scripting.Calls.Add(glue.Call{Name: "Loot_Roll", Func: func(context.Context) int {
		time.Sleep(50 * time.Millisecond) // far longer than two steps take
		return 7
	}}); err != nil {
		t.Fatal(err)
	}
	dir := kiteProject(t)
	putFile(t, dir, "kite.ts", `import { Loot, Script } from "filbert"; export class Kite extends Script { async onStart() { console.log("loot", await Loot.roll()); } }`)
	var all strings.Builder
	run(&terminal{ctx: t.Context(), out: &all, err: &all}, host, []string{"run", dir, "--steps", "2"})
	if all.String() != "loot 7\n" {
		t.Errorf("it printed:\n%s", &all)
	}
}
