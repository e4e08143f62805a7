package debug_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/debug"
	"github.com/filbert/filbert/scripting/internal/scripttest"
	"github.com/filbert/filbert/scripting/internal/seeded"
	"github.com/filbert/filbert/storage/diag"
)

func TestGoingBackLeavesAnEndlessLoopAtOnce(t *testing.T) {
	s := launch(t, `export class Hero extends Script {
  stuck = true;
  onUpdate(): void {
    let turns = 0; // begin
    while (this.stuck) {
      turns++; // turn
    }
  }
}
`, setup{budget: time.Hour})
	s.breakIf("turn", "turns === 50")
	s.plan("", after(func(*debug.Stop) { s.breakAt("begin") }, reverse), s.evaluating("this.stuck = false", onward))
	s.step(2)
	sameWords(t, s.stops, "turn begin")
	same(t, s.reports, nil)
}

func TestAForkBeforeTheFirstStep(t *testing.T) {
	const source = `export class Hero extends Script {
  @field n = 0;
  onCreate(): void {
    this.n += 1; // create
  }
  onUpdate(): void {
    this.n *= 2; // update
  }
}
`
	var file bytes.Buffer
	s := launch(t, source, recorded(setup{}, &file))
	s.step(3)
	s.breakAt("create", "update")
	s.plan("", after(func(*debug.Stop) { s.breakAt("create") }, reverse), s.evaluating("this.n = 9", onward))
	s.step(3)
	same(t, s.typed(`$("E0").n`), "40")
	s.comesOutTheSame(source, setup{}, &file)
}

func TestAForkInsideAConsoleLine(t *testing.T) {
	var file bytes.Buffer
	s := launch(t, pusher, recorded(setup{}, &file))
	s.step(1)
	s.typed(`$("E0").sum = twice(50)`)
	s.typed(`$("E0").sum = -1`)
	s.breakIf("return", "true")
	s.plan("x", reverse, s.evaluating("n = 7", onward))
	s.step(1)
	sameWords(t, s.stops, "return=2 return=50")
	same(t, s.typed(`[$("E0").sum, $file("hero.ts").n].join()`), "100,7")
	s.comesOutTheSame(pusher, setup{}, &file)
}

func TestOnRenderIsLeftForTheStepBeforeIt(t *testing.T) {
	s := launch(t, `export class Hero extends Script {
  n = 0;
  onUpdate(): void {
    this.n++; // update
  }
  onRender(): void {
    const shown = this.n; // render
  }
}
`, setup{})
	s.step(2)
	s.breakAt("render")
	s.plan("this.n", back, onward)
	s.world.Render(0)
	s.step(1)
	sameWords(t, s.stops, "render=2 update=1")

	s.breakAt("render")
	s.plan("", s.evaluating("this.n = 0", onward))
	s.world.Render(0)
	has(t, strings.Join(s.output, "\n"), "a change cannot be recorded here")
	s.step(1)
	_, err := s.world.Rewind(1)
	s.check(err)
	has(t, strings.Join(s.reports, "\n"), "it leaves out what the debugger changed at hero.ts:7")
}

// countedSlots is a store that only counts.
type countedSlots struct{ writes int }

func (c *countedSlots) Write(string, []byte) error { c.writes++; return nil }
func (*countedSlots) Read(string) ([]byte, error)  { return nil, nil }
func (*countedSlots) Remove(string) error          { return nil }
func (*countedSlots) List() ([]string, error)      { return nil, nil }

func TestPostsSavesAndAsynchronousCallsHappenOnce(t *testing.T) {
	var s *session
	var posts, finds int
	calls := &glue.Registry{}
	err := calls.Add(
		glue.Call{Name: "Host_Post", Simulated: true, Func: func() { s.world.Post(func() { posts++ }) }},
		glue.Call{Name: "Host_Find", Func: func(context.Context) (int, error) { finds++; return finds, nil }},
	)
	if err != nil {
		t.Fatal(err)
	}
	slots := &countedSlots{}
	s = launch(t, `import { Host, Save } from "filbert";
export class Hero extends Script {
  found = 0;
  async onStart(): Promise<void> { this.found = await Host.find(); }
  onUpdate(): void {
    Host.post();
    Save.write("a", 1);
    Host.post(); // middle
    Save.write("a", 2);
  }
}
`, setup{calls: calls, world: func(o *scripting.WorldOptions) { o.Slots = slots }})
	s.step(1)
	s.check(s.world.WaitForCalls(t.Context()))
	s.step(1)
	s.breakAt("middle")
	s.plan("", reverse, back, onward, onward, onward)
	s.step(1)
	s.world.Sync()
	same(t, []any{posts, finds, slots.writes, s.typed(`$("E0").found`)}, []any{6, 1, 6, "1"})
	s.saidNothing()
}

// Whatever the debugger does to the sample game, short of changing it, the game comes out the same.
func TestWanderingInTheSampleGame(t *testing.T) {
	scripttest.SkipIfBrief(t)
	seeded.Each(t, 1, func(seed uint64) *seeded.Failure {
		dice := seeded.NewDice(seed)
		attachAt := dice.Between(0, 20)
		var said []string
		play := func(debugged bool) string {
			scripts, err := scripting.New(scripttest.SampleGame(t, "../../../scripts"))
			if err != nil {
				t.Fatal(err)
			}
			defer scripts.Close()
			world := scripts.NewWorld(scripting.WorldOptions{Seed: seed, History: true, SaveDir: t.TempDir(), Report: func(problem *diag.Diagnostic) { said = append(said, problem.Error()) }})
			defer world.Close()
			s := &session{t: t, world: world}
			s.check(world.Open(scripting.DefaultScene))
			s.check(world.Play())
			s.step(attachAt)
			moves := 0
			if debugged {
				s.Debugger, err = debug.Attach(world.World, debug.Options{
					Output: func(output debug.Output) { said = append(said, output.Text) },
					Stopped: func(*debug.Stop) debug.Resume {
						moves++
						if moves%25 == 0 {
							return debug.Continue
						}
						return seeded.Pick(dice, []debug.Resume{debug.StepIn, debug.StepIn, debug.StepIn, debug.StepOut, debug.StepBack})
					},
				})
				s.check(err)
			}
			for step := range 25 {
				world.Input().Hold("MoveX", float64(step%3-1))
				if debugged && step%15 == 5 {
					s.Pause()
				}
				world.Frame(1.0 / 60)
			}
			if debugged && moves < 25 {
				t.Errorf("there were only %d stops", moves)
			}
			return fmt.Sprint(world.Timeline().Steps, world.Hash())
		}
		want, got := play(false), play(true)
		said = slices.DeleteFunc(said, func(text string) bool { return strings.Contains(text, "start of the run") })
		if got == want && len(said) == 0 {
			return nil
		}
		return &seeded.Failure{Summary: got + " is not " + want, Explain: func() string { return strings.Join(said, "\n") }}
	})
}
