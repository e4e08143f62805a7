package history_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/physics/rapier"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

func TestRewindIsExactInTheSampleGame(t *testing.T) {
	for _, name := range []string{"arcade", "rapier"} {
		t.Run(name, func(t *testing.T) {
			options := scripttest.SampleGame(t, "../../../scripts")
			if name == "rapier" {
				scripttest.SkipIfShort(t)
				library, err := rapier.Load(filepath.Dir(filepath.Clean(scripttest.Tool(t, "FILBERT_NODE_MODULES", "a node_modules folder with Rapier"))), rapier.Options{})
				if err != nil {
					t.Fatal(err)
				}
				t.Cleanup(func() { _ = library.Close() })
				options.Physics = library.New
			}
			p := playTaped(t, options, nil)
			play := func(from, to int) (hashes []string) {
				for step := from; step < to; step++ {
					p.world.Input().Hold("MoveX", float64(step/40%3-1))
					p.world.Input().Hold("Jump", float64(step/25%2))
					p.advance(1)
					hashes = append(hashes, p.world.Hash())
				}
				return hashes
			}
			first := play(0, 200)
			p.rewind(70)
			if p.world.Hash() != first[129] || first[129] == first[199] {
				t.Fatal("the rewind did not reach the state of step 130")
			}
			if !slices.Equal(play(130, 200), first[130:]) {
				t.Error("the same input led to another future")
			}
			p.said()
		})
	}
}

func TestRewindRepeatsNoOutput(t *testing.T) {
	asked, calls := 0.0, &glue.Registry{}
	p := playTaped(t, scripting.Options{}, walker("1"))
	p.advance(50)
	logs, played := len(p.logs), len(p.sounds.Events)
	p.check(os.RemoveAll(filepath.Join(p.dir, ".saves")))
	p.rewind(5)
	if _, err := os.Stat(filepath.Join(p.dir, ".saves")); err == nil || len(p.logs) != logs || logs == 0 {
		t.Errorf("it saved or logged again: %v, %q", err, p.logs)
	}
	if slices.ContainsFunc(p.sounds.Events[played:], func(e engine.AudioEvent) bool { return e.Op == engine.AudioPlay }) || played == 0 {
		t.Errorf("sounds: %v", p.sounds.Events)
	}

	p.check(calls.Add(glue.Call{Name: "Shop_Ticket", Func: func() float64 { asked++; return asked }}))
	p = playTaped(t, scripting.Options{Calls: calls}, map[string]string{scripting.DefaultScene: scripttest.Crowd("Buyer", 1), "buyer.ts": `
		import { Shop } from "filbert";
		export class Buyer extends Script { sum = 0; onUpdate() { this.sum += Shop.ticket(); } }`})
	p.advance(5)
	p.rewind(1)
	if asked != 5 || p.eval(`$("E0").sum`) != "10" {
		t.Errorf("the host was asked %v times, and the sum is %s", asked, p.eval(`$("E0").sum`))
	}
}

func TestRewindKeepsWhatTheHostDid(t *testing.T) {
	p := playTaped(t, scripting.Options{}, walker("1"))
	p.advance(2)
	handle, err := p.world.Script(p.world.ByKey("E1").ID(), "Walker")
	p.check(err)
	p.check(handle.SetField("gait", 5))
	_, err = handle.Call("boost", map[string]any{"amount": 1000})
	p.check(err)
	_, _, err = p.world.ByKey("E0").Event("boost", map[string]any{"amount": 50})
	p.check(err)
	p.world.SetDriven(p.world.ByKey("E1"))
	want := p.world.Hash()
	p.advance(3)
	p.rewind(3)
	if p.world.Hash() != want || p.world.Driven() != p.world.ByKey("E1") || handle.Err() == nil {
		t.Errorf("facts: %v", slices.Collect(p.world.Facts()))
	}
}

// The first time the call is stopped. Then it would finish within its budget, were that not noted.
func TestRewindStopsTheSameCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		delay := 900 * time.Millisecond
		p := playTaped(t, scripting.Options{Natives: slowWork(&engine.Registry{}, &delay), Limits: scripting.Limits{Budget: 500 * time.Millisecond}}, map[string]string{
			scripting.DefaultScene: scripttest.Crowd("Slow", 1), "slow.ts": `
		export class Slow extends Script { n = 0; onUpdate() { if (Time.step === 2) this.emit("work"); this.n++; } }`,
		})
		p.advance(6)
		delay = 400 * time.Millisecond
		p.rewind(1)
		if p.eval(`$("E0").n`) != "2" || len(p.world.Behaviors().Faults()) != 1 {
			t.Errorf("n is %s, with the faults %v", p.eval(`$("E0").n`), p.world.Behaviors().Faults())
		}
	})
}

func TestSteadyStepWithHistoryDoesNotAllocate(t *testing.T) {
	p := openTaped(t, scripting.Options{}, map[string]string{scripting.DefaultScene: `{ "entities": [] }`})
	w := p.scripts.NewWorld(scripting.WorldOptions{History: true})
	defer w.Close()
	p.check(w.Play())
	w.Input().Hold("MoveX", 1)
	w.Step()
	w.Step()
	if allocations := testing.AllocsPerRun(200, w.Step); allocations != 0 {
		t.Errorf("%v allocations a step", allocations)
	}
}

func TestNoHistory(t *testing.T) {
	p := openTaped(t, scripting.Options{}, walker("1"))
	p.newWorld(scripting.WorldOptions{})
	p.check(p.world.Play())
	if _, err := p.world.Rewind(1); !errors.Is(err, scripting.ErrNoHistory) || !errors.Is(p.world.Loop(1), scripting.ErrNoHistory) {
		t.Error(err)
	}
}

func TestLongRewindTellsItsProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var delay time.Duration
		var told [][2]int
		calls := slowDisk(t, &delay)
		p := openTaped(t, scripting.Options{Calls: calls}, map[string]string{scripting.DefaultScene: scripttest.Crowd("Slow", 1), "slow.ts": `
		import { Disk } from "filbert";
		export class Slow extends Script { onUpdate() { if (Time.step === 0) Disk.wait(); } }`})
		p.newWorld(scripting.WorldOptions{History: true, Progress: func(done, total int) { told = append(told, [2]int{done, total}) }})
		p.check(p.world.Open(scripting.DefaultScene))
		p.check(p.world.Play())
		p.advance(10)
		delay = 250 * time.Millisecond
		p.rewind(2)
		if len(told) < 2 || told[0] != [2]int{1, 8} || told[len(told)-1] != [2]int{8, 8} {
			t.Error(told)
		}
	})
}
