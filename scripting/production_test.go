package scripting_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

func counterBy(amount string) string {
	return `import { Save } from "filbert"; export class Counter extends Script { @field n = 0; @field top = 10; onUpdate() { this.n += ` + amount + `; } }`
}

func counterGame(amount string) map[string]string {
	return map[string]string{scripting.DefaultScene: crowd("Counter", 1), "counter.ts": counterBy(amount)}
}

// room gives another world of the project, whose problems join the project's.
func (p *project) room(options scripting.WorldOptions) *scripting.World {
	options.Report = func(problem *diag.Diagnostic) { p.problems = append(p.problems, problem) }
	world := p.scripts.NewWorld(options)
	p.tb.Cleanup(world.Close)
	return world
}

func (p *project) playRoom(options scripting.WorldOptions) *scripting.World {
	world := p.room(options)
	p.check(errors.Join(world.Open(scripting.DefaultScene), world.Play()))
	return world
}

// after steps a world, and gives the value of an expression there.
func (p *project) after(steps int, world *scripting.World, expression string) string {
	p.tb.Helper()
	for range steps {
		world.Step()
	}
	text, _, err := world.Eval(expression)
	p.check(err)
	return text
}

func (p *project) readRecording(tape *bytes.Buffer) *scripting.Recording {
	recording, err := scripting.ReadRecording("run.jsonl", tape)
	p.check(err)
	return recording
}

const (
	typo   = "1 +"
	throws = `1; } static { throw new Error("at the top")`
)

func TestANewWorldRunsTheLastGoodCode(t *testing.T) {
	for name, c := range map[string]struct {
		played bool     // a world has run the first version
		saves  []string // no world takes these up
		want   string
	}{
		"a typo":                           {true, []string{typo}, "1"},
		"a throw":                          {true, []string{throws}, "1"},
		"before any world":                 {false, []string{typo}, "1"},
		"a throw before any world":         {false, []string{throws}, "1"},
		"a good save that nothing has run": {true, []string{"2", typo}, "2"},
		"a throw, and then a typo":         {true, []string{"2", throws, typo}, "2"},
	} {
		for _, history := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", history ", history), func(t *testing.T) {
				p := openProject(t, scripting.Options{}, counterGame("1"))
				if c.played {
					p.playRoom(scripting.WorldOptions{}).Close()
				}
				for _, amount := range c.saves {
					p.write("counter.ts", counterBy(amount))
					p.scripts.Rebuild()
				}
				var world *scripting.World
				for range 3 {
					world = p.playRoom(scripting.WorldOptions{History: history})
					if got := p.after(1, world, `$("E0").n`); got != c.want || world.Err() == nil {
						t.Errorf("it counts by %s, want %s; its error is %v", got, c.want, world.Err())
					}
				}
				if len(p.problems) != 1 {
					t.Errorf("want one report, got %v", p.problems)
				}
				if history {
					world.Step()
					_, err := world.Rewind(1)
					if got := p.after(0, world, `$("E0").n`); got != c.want || err != nil {
						t.Errorf("after a rewind it has %s; %v", got, err)
					}
				}
				p.write("counter.ts", counterBy("100"))
				p.scripts.Rebuild()
				if got := p.after(1, world, `$("E0").n`); got != "10"+c.want || world.Err() != nil {
					t.Errorf("after the mending it has %s; %v", got, world.Err())
				}
			})
		}
	}
}

func TestABuildErrorIsReportedOnce(t *testing.T) {
	p := playProject(t, scripting.Options{}, counterGame("1"))
	deaf := p.scripts.NewWorld(scripting.WorldOptions{})
	defer deaf.Close()
	p.check(deaf.Play())
	worlds := []*scripting.World{deaf, p.world, p.playRoom(scripting.WorldOptions{}), p.playRoom(scripting.WorldOptions{})}
	for i, amount := range []string{typo, typo + " +", throws} {
		p.write("counter.ts", counterBy(amount))
		p.scripts.Rebuild()
		for _, world := range worlds {
			if world.Step(); world.Err() == nil {
				t.Errorf("a world does not know of the error in %q", amount)
			}
		}
		if len(p.problems) != i+1 {
			t.Fatalf("after %d bad saves, the reports are %v", i+1, p.problems)
		}
	}
	for _, world := range worlds {
		if world.Reload() == nil {
			t.Error("a reload of broken code gives no error")
		}
	}
	if len(p.problems) != 4 {
		t.Errorf("asking again should be answered once: %v", p.problems)
	}
}

func TestRestore(t *testing.T) {
	p := playProject(t, scripting.Options{}, counterGame("Math.floor(Random.value() * 100)"))
	p.steps(5)
	game, err := p.world.SavedGame()
	p.check(err)
	p.steps(5)
	want := p.world.Hash()

	var tape bytes.Buffer
	for name, world := range map[string]*scripting.World{
		"a new world": p.room(scripting.WorldOptions{Seed: 9, Record: &tape}), "a playing world": p.playRoom(scripting.WorldOptions{History: true}),
	} {
		p.check(world.Restore(game))
		if again, err := world.SavedGame(); !bytes.Equal(again, game) {
			t.Errorf("%s saves\n%s\nand not\n%s\n%v", name, again, game, err)
		}
		p.after(8, world, "0")
		if _, err := world.Rewind(3); err != nil || world.Hash() != want || world.Time().Step != 10 {
			t.Errorf("%s goes on differently: %v, %v", name, slices.Collect(world.Facts()), err)
		}
		world.Close()
	}
	replayed := p.room(scripting.WorldOptions{History: true})
	p.check(replayed.Replay(p.readRecording(&tape), scripting.ReplayOptions{}))
	for replayed.Timeline().Replaying {
		replayed.Step()
		replayed.Sync()
	}
	if replayed.Hash() != want || replayed.Difference() != nil {
		t.Errorf("the replay differs: %v", replayed.Difference())
	}
	p.check(p.problems.Err())
}

func TestRestoreUpdatesOnlyIfAsked(t *testing.T) {
	p := playProject(t, scripting.Options{}, counterGame("1"))
	game, err := p.world.SavedGame()
	p.check(err)
	p.write("counter.ts", strings.Replace(counterBy("1"), "top = 10", "top = 20", 1))
	p.scripts.Rebuild()
	for update, want := range map[bool]string{false: "10", true: "20"} {
		world := p.room(scripting.WorldOptions{History: true})
		for _, when := range []string{"stopped", "playing"} {
			p.check(world.RestoreWith(game, engine.LoadOptions{Update: update}))
			p.after(2, world, "0")
			_, err := world.Rewind(1)
			if got := p.after(0, world, `$("E0").top`); got != want || err != nil {
				t.Errorf("in a %s world, with Update %v, top is %s; %v", when, update, got, err)
			}
		}
	}
}

func TestRestoreRefusesWhatIsNoSavedGame(t *testing.T) {
	p := playProject(t, scripting.Options{Limits: scripting.Limits{Limits: engine.Limits{SceneBytes: 1000}}}, counterGame("1"))
	p.steps(3)
	stopped := p.room(scripting.WorldOptions{})
	for blob, want := range map[string]string{
		"": "is empty", `{ "saved": `: "the saved game:1", crowd("Counter", 1): "not a saved game",
		`{ "version": 99, "saved": {}, "entities": [] }`: "version 99", strings.Repeat(" ", 1001): "limit of 1000",
	} {
		for _, world := range []*scripting.World{p.world, stopped} {
			if err := world.Restore([]byte(blob)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("want an error with %q, got %v", want, err)
			}
		}
	}
	if stopped.Playing() || p.eval(`$("E0").n`) != "3" {
		t.Error("a world has changed")
	}
}

// table is a store that works as a database would.
type table struct {
	rows map[string][]byte
	down error
}

func (t *table) Read(slot string) ([]byte, error) {
	if t.rows[slot] == nil && t.down == nil {
		return nil, fmt.Errorf("no row: %w", fs.ErrNotExist)
	}
	return t.rows[slot], t.down
}

func (t *table) Write(slot string, data []byte) error { t.rows[slot] = data; return nil }
func (t *table) Remove(slot string) error             { delete(t.rows, slot); return nil }
func (t *table) List() ([]string, error)              { return slices.Collect(maps.Keys(t.rows)), nil }

func TestSlotsInAHostsStore(t *testing.T) {
	p := openProject(t, scripting.Options{}, counterGame("1"))
	store := &table{rows: map[string][]byte{"newer": []byte(`{ "data": 1, "version": 99 }`), "not/a slot": {}}}
	world := p.playRoom(scripting.WorldOptions{Slots: store, History: true})
	p.after(3, world, `Save.write("best", 7); Save.write("gone", 1); Save.remove("gone"); Save.saveGame("quick")`)
	p.after(3, world, `Save.loadGame("quick")`)
	const read = `[$("E0").n, Save.read("best", 0), Save.read("gone", -1), Save.exists("best"), Save.exists("gone")].join()`
	slots, err := world.Slots()
	if got := p.after(1, world, read); got != "4,7,-1,true,false" || !slices.Equal(slots, []string{"best", "newer", "quick"}) {
		t.Errorf("it reads %s, with the slots %q; %v", got, slots, err)
	}

	world.Step()
	clear(store.rows["quick"])
	delete(store.rows, "best")
	if _, err := world.Rewind(1); err != nil || p.after(0, world, `$("E0").n`) != "4" || store.rows["best"] != nil {
		t.Errorf("a rewind has used the store: %v", err)
	}
	p.check(p.problems.Err())

	refuses := func(line, want string) {
		if _, _, err := world.Eval(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want an error with %q, got %v", line, want, err)
		}
	}
	refuses(`Save.write("newer", 1)`, `the slot "newer" has format version 99`)
	refuses(`Save.write("../out", 1)`, "not a slot name")
	store.down = errors.New("the database is down")
	for _, line := range []string{`Save.write("newer", 1)`, `Save.read("best", 0)`, `Save.exists("best")`} {
		refuses(line, "the database is down")
	}
}

func goingOn(limit int) scripting.Options {
	return scripting.Options{Faults: engine.FaultPolicy{GoOn: true, Limit: limit}, Limits: scripting.Limits{Budget: shortBudget}}
}

func flaky(body string) map[string]string {
	return map[string]string{scripting.DefaultScene: crowd("Flaky", 2), "flaky.ts": `
		function oops() { throw new Error("oops"); }
		export class Flaky extends Script { @field n = 0; onLateUpdate() { this.n++; } ` + body + ` }`}
}

func TestAPolicyOfGoingOn(t *testing.T) {
	const tooMany = "paused, after more than 5 faults in a minute"
	for name, c := range map[string]struct {
		body, n string
		reports []string
	}{
		"at the limit":     {`onUpdate() { if (Time.step < 5) oops(); }`, "10", []string{"oops"}},
		"over the limit":   {`onUpdate() { oops(); }`, "5", []string{"oops", tooMany}},
		"a timer":          {`onStart() { this.every(0.05, oops); }`, "10", []string{"oops"}},
		"a task":           {`onStart() { this.start(async () => { await this.nextStep(); oops(); }); }`, "10", []string{"oops"}},
		"a rejection":      {`async onUpdate() { await null; if (Time.step === 1) oops(); }`, "10", []string{"oops"}},
		"a start-up hook":  {`onStart() { oops(); }`, "0", []string{"oops"}},
		"an endless loop":  {`onUpdate() { while (Time.step === 2); }`, "2", []string{overTime}},
		"a stack overflow": {`onUpdate() { if (Time.step === 2) this.onUpdate(); }`, "10", []string{"stack overflow"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := playProject(t, goingOn(5), flaky(c.body))
			p.steps(10)
			reported := slices.EqualFunc(p.problems, c.reports, func(d *diag.Diagnostic, text string) bool { return strings.Contains(d.Message, text) })
			if n := p.eval(`$("E1").n`); n != c.n || !reported {
				t.Errorf("n is %s, want %s; %v", n, c.n, p.problems)
			}
		})
	}
}

func TestRareFaultsNeverPause(t *testing.T) {
	p := openProject(t, goingOn(2), flaky(`onUpdate() { if (Time.step % 30 === 0) oops(); }`))
	world := p.playRoom(scripting.WorldOptions{StepRate: 1})
	if n := p.after(300, world, `$("E0").n`); n != "300" || world.Behaviors().FaultCount() != 20 {
		t.Errorf("n is %s after %d faults", n, world.Behaviors().FaultCount())
	}
}

func TestAReloadStartsAgainATaskThatFailedAndWasExcused(t *testing.T) {
	files := flaky(`done = false; onStart() { this.start(this.work); } async work() { await this.nextStep(); check(); this.done = true; }`)
	files["flaky.ts"] = `import { check } from "./check";` + files["flaky.ts"]
	files["check.ts"] = `export function check() { throw new Error("oops"); }`
	p := playProject(t, goingOn(0), files)
	p.steps(3)
	p.write("check.ts", `export function check() {}`)
	p.check(p.world.Reload())
	if got := p.after(3, p.world, `[$("E0").done, $("E0").n].join()`); got != "true,6" {
		t.Errorf("it has %s", got)
	}
}

func TestARecordingNeedsItsFaultPolicy(t *testing.T) {
	var tape bytes.Buffer
	files := flaky(`onUpdate() { oops(); }`)
	p := openProject(t, goingOn(5), files)
	recorded := p.playRoom(scripting.WorldOptions{Record: &tape})
	p.after(10, recorded, "0")
	recorded.Close()
	recording := p.readRecording(&tape)

	same := p.room(scripting.WorldOptions{History: true})
	p.check(same.Replay(recording, scripting.ReplayOptions{KeepCode: true}))
	if n := p.after(10, same, `$("E0").n`); n != "5" || same.Difference() != nil {
		t.Errorf("n is %s; %v", n, same.Difference())
	}
	err := openProject(t, scripting.Options{}, files).room(scripting.WorldOptions{History: true}).Replay(recording, scripting.ReplayOptions{})
	if err == nil || !strings.Contains(err.Error(), "goes on, with a limit of 5, and this run has one that pauses") {
		t.Error(err)
	}
}
