package debug_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/debug"
	"github.com/filbert/filbert/scripting/internal/seeded"
)

// move is what a test does at one stop.
type move func(*debug.Stop) debug.Resume

func just(resume debug.Resume) move { return func(*debug.Stop) debug.Resume { return resume } }

var (
	back    = just(debug.StepBack)
	reverse = just(debug.ReverseContinue)
	forward = just(debug.StepOver)
	onward  = just(debug.Continue)
)

// plan makes one move at each stop, and takes the breakpoints away for the last. Each stop's name gets the value of some code after it.
func (s *session) plan(code string, moves ...move) {
	s.stops = nil
	s.onStop = func(stop *debug.Stop) debug.Resume {
		if code != "" {
			s.stops[len(s.stops)-1] += "=" + outcome(stop.Look(0, code))
		}
		if len(moves) == 0 {
			s.t.Errorf("a stop too many: %v", s.stops)
			return debug.Continue
		}
		next := moves[0]
		moves = moves[1:]
		if len(moves) == 0 {
			s.breakAt()
		}
		return next(stop)
	}
}

// after does something at a stop, and then makes a move.
func after(do func(*debug.Stop), next move) move {
	return func(stop *debug.Stop) debug.Resume {
		do(stop)
		return next(stop)
	}
}

func (s *session) evaluating(code string, next move) move {
	return after(func(stop *debug.Stop) {
		if _, err := stop.Evaluate(0, code); err != nil {
			s.t.Error(err)
		}
	}, next)
}

func (s *session) breakIf(name, condition string) {
	s.SetBreakpoints(heroFile, []debug.Request{{Line: s.line(name), Condition: condition}})
}

func (s *session) typed(line string) string {
	s.t.Helper()
	text, _, err := s.world.Eval(line)
	s.check(err)
	return text
}

func (s *session) saidNothing() {
	s.t.Helper()
	same(s.t, slices.Concat(s.output, s.reports), nil)
}

const pusher = `import { Input } from "filbert";
let n = 0;
export function twice(x: number): number {
  const doubled = x * 2; // double
  return doubled; // return
}
export class Hero extends Script {
  @field sum = 0;
  onUpdate(): void {
    n++; // count
    const got = twice(n); // call
    this.sum += got + Input.axis("Push") + Math.random(); // add
    console.log("step " + n); // log
  }
}
`

// undebugged gives the hash that a game has after play, with no debugger.
func undebugged(t *testing.T, source string, with setup, play func(*session)) string {
	t.Helper()
	s := open(t, source, with)
	s.check(s.world.Play())
	play(s)
	return s.world.Hash()
}

func TestAStepBackMirrorsAStepOver(t *testing.T) {
	play := func(s *session) {
		s.step(2)
		s.world.Input().Hold("Push", 1)
		s.step(1)
		s.world.Input().Hold("Push", 0)
		s.step(1)
	}
	s := launch(t, pusher, setup{})
	s.breakIf("return", "n === 3")
	s.plan("n", back, back, back, back, back, back, forward, forward, forward, forward, forward, forward, onward)
	play(s)
	sameWords(t, s.stops, "return=3 double=3 call=3 count=2 log=2 add=2 call=2 add=2 log=2 count=2 call=3 return=3 add=3")
	sameWords(t, s.log, "step 1 step 2 step 3 step 4")
	same(t, s.world.Hash(), undebugged(t, pusher, setup{}, play))
	same(t, s.world.Behaviors().FaultCount(), 0)
	same(t, s.output, nil)
}

func TestAStepBackOverAnAwaitStaysInItsCoroutine(t *testing.T) {
	s := open(t, `export class Hero extends Script {
  async onStart(): Promise<void> {
    const me = this.entity.name; // name
    await this.wait(0.1); // wait
    console.log(me); // woke
  }
  onUpdate(): void { Math.random(); }
}
`, setup{heroes: 3})
	s.check(s.world.Play())
	s.step(3)
	s.attach()
	s.breakIf("woke", `me === "E1"`)
	s.plan("this.entity.name", back, back, forward, forward, onward)
	s.step(10)
	sameWords(t, s.stops, `woke='E1' wait='E1' name='E1' wait='E1' woke='E1'`)
	sameWords(t, s.log, "E0 E1 E2")
	s.saidNothing()
}

func TestFromAnErrorBackToABreakpointSetOnlyNow(t *testing.T) {
	s := launch(t, `export class Hero extends Script {
  hp = 5;
  onUpdate(): void {
    this.hp--; // hurt
    if (this.hp !== 0) return;
    throw new Error("dead " + String(this.left())); // throw
  }
  left(): number {
    return 0;
  }
}
`, setup{})
	var reasons []debug.Reason
	noting := func(next move) move {
		return after(func(stop *debug.Stop) { reasons = append(reasons, stop.Reason) }, next)
	}
	setNow := func(*debug.Stop) { s.breakIf("hurt", "this.hp % 2 === 0") }
	s.plan("this.hp", back, forward, after(setNow, noting(reverse)), noting(reverse), noting(onward), onward, noting(onward))
	s.step(6)
	sameWords(t, s.stops, "throw=0 throw=0 throw=0 hurt=2 hurt=4 hurt=2 throw=0")
	same(t, reasons, []debug.Reason{debug.Threw, debug.AtBreakpoint, debug.AtBreakpoint, debug.Threw})
	same(t, len(s.reports), 1)
	has(t, s.reports[0], "dead 0")
	same(t, s.output, nil)
}

func TestWithNoEarlierBreakpointItStopsAtTheStart(t *testing.T) {
	s := launch(t, pusher, setup{})
	s.step(2)
	s.SetBreakpoints(heroFile, []debug.Request{{Line: s.line("add"), Condition: "n === 3"}, {Line: s.line("log"), Log: "at {n}"}, {Line: s.line("call"), Log: "to {n}"}})
	atStart := func(stop *debug.Stop) { same(t, stop.Reason, debug.AtStart) }
	s.plan("", reverse, after(atStart, back), after(atStart, onward), forward, onward)
	s.step(1)
	same(t, s.output, []string{"to 3", "no breakpoint fired earlier, so this is the start of the run", "this is the start of the run", "at 3"})
	sameWords(t, s.log, "step 1 step 2 step 3")
}

func TestAPauseCancelsASearch(t *testing.T) {
	s := launch(t, pusher, setup{})
	s.breakIf("add", "n === 3")
	s.plan("", after(func(*debug.Stop) { s.Pause() }, reverse), after(func(stop *debug.Stop) { has(t, stop.Text, "cancelled") }, onward))
	s.step(4)
	same(t, len(s.stops), 2)
	same(t, s.world.Hash(), undebugged(t, pusher, setup{}, func(s *session) { s.step(4) }))
}

func TestThePastHasItsOwnCodeAndConsoleLines(t *testing.T) {
	play := func(s *session) {
		s.step(2)
		s.write(strings.Replace(strings.Replace(pusher, "x * 2", "x * 3", 1), "let n", "\nlet n", 1))
		s.check(s.world.Reload())
		s.typed(`$file("hero.ts").n = 10`)
		if s.onStop != nil {
			s.breakAt("return")
		}
		s.step(2)
	}
	s := launch(t, pusher, setup{})
	old := func(want bool) func(*debug.Stop) {
		return func(stop *debug.Stop) { same(t, strings.Contains(stop.Frames()[0].Source, "x * 2"), want) }
	}
	s.plan("doubled", reverse, after(old(true), onward), after(old(false), onward))
	play(s)
	sameWords(t, s.stops, "return=33 return=4 return=33")
	same(t, s.world.Hash(), undebugged(t, pusher, setup{}, play))
	same(t, s.output, nil)
}

func TestGoingBackAcrossALoadAndFromBetweenSteps(t *testing.T) {
	s := launch(t, pusher, setup{})
	s.step(1)
	saved, err := s.world.SavedGame()
	s.check(err)
	s.step(2)
	s.check(s.world.Restore(saved))
	s.step(1)
	s.breakAt("double")
	s.plan("x", reverse, reverse, onward, onward, onward)
	same(t, s.typed(`twice(50)`), "100")
	s.world.Sync()
	sameWords(t, s.stops, "double=50 double=1 double=3 double=1 double=50")
	same(t, s.world.Timeline().Steps, 4)
	same(t, s.output, nil)
}

const banker = `import { Bank } from "filbert";
export class Hero extends Script {
  @field sum = 0;
  onUpdate(): void {
    this.sum += Bank.take(); // first
    this.sum += Bank.take(); // second
    Bank.each((n: number) => {
      this.sum += n; // inside
    });
    this.sum += Bank.take(); // third
  }
}
`

// bank gives a game a host whose calls count up.
func bank(t *testing.T, taken *int, simulated bool) setup {
	t.Helper()
	calls := &glue.Registry{}
	err := calls.Add(
		glue.Call{Name: "Bank_Take", Simulated: simulated, Func: func() int { *taken++; return *taken }},
		glue.Call{Name: "Bank_Each", Params: []string{"visit"}, Func: func(visit func(int) error) error { return visit(100) }},
	)
	if err != nil {
		t.Fatal(err)
	}
	return setup{calls: calls}
}

func TestAHostsCallsAreMadeOnce(t *testing.T) {
	for line, atStop := range map[string]int{"second": 4, "inside": 6} { // it cannot leave a host's call half made
		taken := 0
		s := launch(t, banker, bank(t, &taken, false))
		s.step(1)
		s.breakAt(line)
		s.plan("", reverse, after(func(*debug.Stop) { same(t, taken, atStop) }, onward), onward)
		s.step(2)
		same(t, []any{taken, s.typed(`$("E0").sum`)}, []any{9, "345"})
		s.saidNothing()
	}
}

func TestARunThatDiffersIsOwnedUpTo(t *testing.T) {
	s := launch(t, banker, bank(t, new(0), true))
	s.breakAt("second")
	s.plan("", back, onward)
	s.step(1)
	has(t, strings.Join(s.output, "\n"), "does not play again as it was", "the world differs at hero.ts:6:5 in step 1")
}

func TestARefusalLeavesTheGameStopped(t *testing.T) {
	for why, with := range map[string]setup{"keeps no history": {world: func(o *scripting.WorldOptions) { o.History = false }}, "SetActive between steps": {}} {
		s := launch(t, pusher, with)
		s.step(1)
		s.check(s.world.ByKey("E0").SetActive(false))
		s.check(s.world.ByKey("E0").SetActive(true))
		s.breakAt("add")
		s.plan("n", after(func(stop *debug.Stop) { has(t, fmt.Sprint(stop.CanGoBack()), why) }, back), onward)
		s.step(1)
		sameWords(t, s.stops, "add=2 add=2")
	}
}

// recorded makes a game write its recording to file.
func recorded(with setup, file *bytes.Buffer) setup {
	with.world = func(o *scripting.WorldOptions) { o.Record = file }
	return with
}

func (s *session) beginReplay(file *bytes.Buffer) {
	s.t.Helper()
	recording, err := scripting.ReadRecording("run.jsonl", bytes.NewReader(file.Bytes()))
	s.check(err)
	s.check(s.world.Replay(recording, scripting.ReplayOptions{}))
}

func (s *session) finishReplay() {
	for s.world.Timeline().Replaying {
		s.step(1)
		s.world.Sync()
	}
}

// comesOutTheSame checks a rewind and a replay of a recorded game, with no debugger.
func (s *session) comesOutTheSame(source string, with setup, file *bytes.Buffer) {
	s.t.Helper()
	s.check(s.Detach())
	want := s.world.Hash()
	s.step(1)
	_, err := s.world.Rewind(1)
	s.check(err)
	same(s.t, s.world.Hash(), want)
	same(s.t, s.world.Timeline().Inexact, false)
	s.world.Close()

	again := open(s.t, source, with)
	again.beginReplay(file)
	again.finishReplay()
	same(s.t, again.world.Hash(), want)
	has(s.t, again.reports[len(again.reports)-1], "every digest matches")
	same(s.t, slices.ContainsFunc(again.reports, func(report string) bool { return strings.Contains(report, "had not made") }), false)
}

func TestAChangeIsRecorded(t *testing.T) {
	var file bytes.Buffer
	s := launch(t, pusher, recorded(setup{}, &file))
	s.breakIf("return", "n === 2")
	set := func(stop *debug.Stop) {
		_, err := stop.Set(s.ref(stop, 0, "Local"), "x", "7")
		s.check(err)
	}
	s.plan("", after(set, s.evaluating("n += x * 100", forward)), s.evaluating("this.sum += Math.random()", onward))
	s.step(3)
	sameWords(t, s.log, "step 1 step 702 step 703")
	s.comesOutTheSame(pusher, setup{}, &file)

	edited := open(t, strings.Replace(pusher, "n++;", "n++; if (n > 5000) n = 0;", 1), setup{})
	edited.beginReplay(&file)
	edited.finishReplay()
	has(t, strings.Join(edited.reports, "\n"), "what the debugger changed at hero.ts:5:3 in step 2 (7) cannot be changed again")
}

func TestAChangeAtAnErrorIsRecorded(t *testing.T) {
	const source = `export class Hero extends Script {
  @field mark = 0;
  onUpdate(): void {
    if (Time.step === 2) throw new Error("now");
  }
}
`
	var file bytes.Buffer
	s := launch(t, source, recorded(setup{}, &file))
	s.plan("", s.evaluating("this.mark = $error.message.length", onward))
	s.step(4)
	same(t, s.typed(`$("E0").mark`), "3")
	s.comesOutTheSame(source, setup{}, &file)
}

func TestLookingAndGoingBackLeaveAnOrdinaryRecording(t *testing.T) {
	var plain, debugged bytes.Buffer
	s := open(t, pusher, recorded(setup{}, &plain))
	s.check(s.world.Play())
	s.step(4)
	s.world.Close()

	s = launch(t, pusher, recorded(setup{}, &debugged))
	s.breakIf("add", "n === 3")
	s.plan("", s.evaluating("this.sum + 1", back), s.evaluating("twice(JSON.stringify(this).length)", back), onward)
	s.step(4)
	s.world.Close()
	same(t, debugged.String(), plain.String())
}

func TestAChangeInThePastForksTheRun(t *testing.T) {
	var file bytes.Buffer
	taken := 0
	with := bank(t, &taken, false)
	s := launch(t, banker, recorded(with, &file))
	s.step(2)
	s.breakAt("second")
	s.plan("", reverse, s.evaluating("this.sum = 0", onward))
	s.step(1)
	same(t, s.world.Timeline().Steps, 2)
	same(t, s.typed(`$("E0").sum`), "117") // the host goes on from 7
	s.step(1)
	s.comesOutTheSame(banker, with, &file)
	same(t, taken, 15)
}

func TestARecordingGoesBackAndForks(t *testing.T) {
	var file, second bytes.Buffer
	s := launch(t, pusher, recorded(setup{}, &file))
	s.breakIf("add", "n === 2")
	s.plan("", s.evaluating("n = 20", onward))
	s.step(5)
	want := s.world.Hash()
	s.world.Close()

	s = open(t, pusher, setup{})
	s.beginReplay(&file)
	s.step(1)
	s.attach()
	s.breakIf("log", "n % 2 === 0")
	s.plan("n", onward, reverse, onward)
	s.finishReplay()
	sameWords(t, s.stops, "log=20 log=22 log=20")
	sameWords(t, s.log, "step 1 step 20 step 21 step 22 step 23")
	same(t, s.world.Hash(), want)
	has(t, s.reports[len(s.reports)-1], "replayed 5 steps; every digest matches")

	s = open(t, pusher, recorded(setup{}, &second))
	s.attach()
	s.breakIf("log", "n === 22")
	s.plan("", back, s.evaluating("n = 50", onward))
	s.beginReplay(&file)
	s.finishReplay()
	s.step(1)
	sameWords(t, s.log, "step 1 step 20 step 21 step 50 step 51")
	s.comesOutTheSame(pusher, setup{}, &second)
}

func TestAChangeSurvivesAResume(t *testing.T) {
	options := scripting.ResumeOptions{Dir: t.TempDir()}
	s := open(t, pusher, setup{})
	_, err := s.world.Resume(t.Context(), options)
	s.check(err)
	s.attach()
	s.step(3)
	s.breakAt("add")
	s.plan("", reverse, s.evaluating("n = 40", onward))
	s.step(3)
	want := s.world.Hash()
	s.world.Close()

	s = open(t, pusher, setup{})
	resumed, err := s.world.Resume(t.Context(), options)
	s.check(err)
	same(t, []any{resumed, s.world.Hash(), s.typed(`$file("hero.ts").n`)}, []any{scripting.ResumedWhole, want, "42"})
}

// generatedGame has each statement on a line of its own.
func generatedGame(dice seeded.Dice) string {
	statements := func(waits bool) string {
		var text strings.Builder
		for range dice.Between(2, 5) {
			kinds := []string{
				"a = (a * 3 + 1) % 101;", "this.sum += a + Math.random();", "a += helper(a);", "total += [1, 2].map((x) => x + a).length;",
				"if (a % 2 === 0) {\na++;\n} else {\ntotal--;\n}", "for (let i = 0; i < 2; i++) {\na += i;\n}",
				"try {\nfail(a);\n} catch {\na += 2;\n}", "for (const x of pair(a)) {\ntotal += x;\n}", "new Box(a).open();",
			}
			if waits {
				kinds = append(kinds, "await this.nextStep();", "await this.wait(0.03);", "a += await this.slow(a);", "await null;")
			}
			text.WriteString(seeded.Pick(dice, kinds) + "\n")
		}
		return text.String()
	}
	return `let total = 0;
function helper(x: number): number {
total++;
return x % 7;
}
function fail(x: number): void {
if (x % 3 === 0) throw new Error("caught");
}
function* pair(x: number): Generator<number> {
yield x;
yield 1;
}
class Box {
constructor(private held: number) {}
open(): void {
total += this.held;
}
}
export class Hero extends Script {
@field sum = 0;
async slow(x: number): Promise<number> {
await this.nextStep();
return x % 5;
}
async onStart(): Promise<void> {
let a = Random.int(1, 50);
while (true) {
await this.nextStep();
a++; // task
` + statements(true) + `}
}
onUpdate(): void {
let a = total % 13; // hook
` + statements(false) + `}
onLateUpdate(): void {
this.sum += total;
}
}
`
}

// Each case steps over some statements and back over the same ones. Then it goes forward again, or changes something in the past.
func TestSteppingBackRetracesAnyGame(t *testing.T) {
	seeded.Each(t, 10, func(seed uint64) *seeded.Failure {
		dice := seeded.NewDice(seed)
		source, with, start := generatedGame(dice), setup{heroes: dice.Between(1, 3)}, dice.OneOf("task", "hook")
		if start == "hook" { // a step off its end could come to the task as that wakes, and a step back from there stays in the task
			source = strings.Replace(source, "onStart", "neverStarted", 1)
		}
		var file bytes.Buffer
		s := open(t, source, recorded(with, &file))
		s.check(s.world.Play())
		s.step(dice.Between(0, 8))
		s.attach()
		s.breakAt(start)

		var seen []string
		count, forks := dice.Between(1, 12), dice.OneIn(3)
		s.onStop = func(stop *debug.Stop) debug.Resume {
			s.breakAt()
			seen = append(seen, fmt.Sprint(stop.Position, stop.Frames()[0].Place, s.list(stop, 0, "Local"), s.list(stop, 0, "Module")))
			switch made := len(seen) - 1; {
			case made == 2*count && forks:
				return s.evaluating("this.sum = -1", onward)(stop)
			case made == 3*count:
				return debug.Continue
			case made >= count && made < 2*count:
				return debug.StepBack
			}
			return debug.StepOver
		}
		const steps = 70
		for s.world.Timeline().Steps < steps {
			s.step(1)
		}

		want := slices.Clone(seen[:count+1])
		for i := count - 1; i >= 0; i-- {
			want = append(want, seen[i])
		}
		if !forks {
			want = append(want, seen[1:count+1]...)
			same(t, s.world.Hash(), undebugged(t, source, with, func(s *session) { s.step(steps) }))
			s.saidNothing()
		}
		s.comesOutTheSame(source, with, &file)
		if slices.Equal(seen, want) {
			return nil
		}
		return &seeded.Failure{Summary: "the stops are not the same both ways", Explain: func() string { return source + strings.Join(seen, "\n") }}
	})
}
