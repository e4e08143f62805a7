package debug_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting/internal/debug"
)

const (
	over = debug.StepOver
	in   = debug.StepIn
	out  = debug.StepOut
)

func TestSteppingOverInAndOut(t *testing.T) {
	const source = `
const double = (n: number) =>
  n * 2; // arrow
function outer(n: number) {
  const a = double(n); // o1
  return a + 1; // o2
}
export class Hero extends Script {
  onUpdate() {
    let n = outer(1); // first
    for (const i of [1, 2]) // loop
      n += outer(i); // body
    if (n < 0) // if
      n = 0;
    this.emit("done"); // last
  }
  onLateUpdate() {
    this.late = true; // late
  }
}`
	for want, ways := range map[string][]debug.Resume{
		"first loop loop body loop body if last late first": slices.Repeat([]debug.Resume{over}, 9),
		"first o1 arrow o2 loop":                            {in, in, in, in},
		"first o1 arrow o2 loop late":                       {in, in, out, out, out},
		"first o1 o2 loop":                                  {in, over, over},
	} {
		bothWays(t, source, setup{}, func(t *testing.T, s *session) {
			s.breakAt("first")
			s.resumeWith(ways...)
			s.step(3)
			sameWords(t, s.stops, want)
		})
	}
}

const callers = `
export class Hero extends Script {
  hp = 9;
  inner() {
    return 1; // inner
  }
  outer(bonus: number) {
    return this.inner() + bonus; // outer
  }
  onUpdate() {
    const bonus = 2;
    this.hp -= this.outer(bonus); // hit
  } // end
  onLateUpdate() {
    this.late = true; // late
  }
}`

func TestAStepEndsInACallerWithNoStatementLeft(t *testing.T) {
	for _, way := range []debug.Resume{out, over, in} {
		bothWays(t, callers, setup{}, func(t *testing.T, s *session) {
			s.breakAt("inner")
			s.resumeWith(way, way, way)
			resume := s.onStop
			var seen []string
			s.onStop = func(stop *debug.Stop) debug.Resume {
				seen = append(seen, outcome(stop.Look(0, "typeof bonus + this.hp")))
				return resume(stop)
			}
			s.step(1)
			sameWords(t, s.stops, "inner outer end late")
			sameWords(t, seen, "'undefined9' 'number9' 'number6' 'undefined6'")
		})
	}
}

func TestAStepOutOfAGetterEndsInItsCaller(t *testing.T) {
	s := launch(t, strings.NewReplacer("this.inner()", "this.inner", "inner() {", "get inner() {").Replace(callers), setup{})
	s.breakAt("inner")
	s.resumeWith(out)
	s.step(1)
	sameWords(t, s.stops, "inner outer")
}

func TestAStepBackFromAnExitGoesIntoTheCallThatEnded(t *testing.T) {
	s := launch(t, callers, setup{})
	s.step(2)
	s.breakAt("inner")
	s.resumeWith(out, debug.StepBack, out, out, debug.StepBack, debug.StepBack)
	s.step(6)
	sameWords(t, s.stops, "inner outer inner outer end inner outer")
	same(t, s.output, nil)
}

func TestAStepEndsInAnAwaitingCallerWithNoStatementLeft(t *testing.T) {
	const source = `
export class Hero extends Script {
  async inner() {
    await this.wait(0.05);
    return 1; // inner
  }
  async outer() {
    return (await this.inner()) + 1; // outer
  }
  async onStart() {
    await this.outer();
  } // end
  onUpdate() { this.ticked = true; }
}`
	for _, late := range []bool{false, true} {
		s := open(t, source, setup{heroes: 2})
		if !late {
			s.attach()
		}
		s.check(s.world.Play())
		if s.step(1); late {
			s.attach()
		}
		s.breakAt("inner")
		s.resumeWith(out, out)
		s.step(9)
		sameWords(t, s.stops, "inner outer end")
	}
}

const patrol = `
function* legs() {
  yield 1; // y1
  yield 2; // y2
}
export class Hero extends Script {
  legs = legs();
  onStart() { this.task = this.start(this.patrol); }
  onUpdate() {
    this.ticks = (this.ticks ?? 0) + 1; // tick
  }
  async rest(steps: number) {
    await this.wait(steps / 60); // r1
    return steps; // r2
  }
  async patrol() {
    const me = this.entity.name;
    await this.wait(2 / 60);
    for (let lap = 0; lap < 9; lap++) { // lap
      await this.wait(me === "E1" ? 9 / 60 : 1 / 60); // wait
      const slept = await this.rest(2); // rest
      this.legs.next(); // next
      console.log(me, lap, slept); // log
    }
  }
}`

// follow steps from a line in E1's patrol, and checks that no stop is in another entity's.
func (s *session) follow(line string, ways ...debug.Resume) {
	s.SetBreakpoints(heroFile, []debug.Request{{Line: s.line(line), Condition: "me === 'E1'"}})
	s.resumeWith(ways...)
	resume := s.onStop
	s.onStop = func(stop *debug.Stop) debug.Resume {
		same(s.t, outcome(stop.Look(len(stop.Frames())-1, "me")), "'E1'")
		return resume(stop)
	}
}

func TestSteppingStaysInOneCoroutine(t *testing.T) {
	for want, ways := range map[string][]debug.Resume{
		"wait rest next log lap wait rest": slices.Repeat([]debug.Resume{over}, 6),
		"wait rest r1 r2 next y1 log":      slices.Repeat([]debug.Resume{in}, 6),
		"wait rest r1 next y1 y2":          {over, in, out, in, over},
	} {
		for _, late := range []bool{false, true} {
			s := open(t, patrol, setup{heroes: 3})
			if !late {
				s.attach()
			}
			s.check(s.world.Play())
			if s.step(1); late {
				s.attach()
			}
			s.follow("wait", ways...)
			s.step(40)
			sameWords(t, s.stops, want)
			same(t, s.reports, nil)
		}
	}
}

func TestAnAwaitingCallIsOnTheStackWithItsVariables(t *testing.T) {
	s := open(t, patrol, setup{})
	s.check(s.world.Play())
	s.step(1)
	s.attach()
	s.at("r2", func(stop *debug.Stop) {
		sameWords(t, s.stack(stop), "Hero.rest@r2 Hero.patrol@rest")
		same(t, stop.Frames()[1].Awaiting, true)
		has(t, s.list(stop, 1, "Local"), "slept=(not declared yet); lap=0; me='E0'")
		same(t, outcome(stop.Evaluate(1, "lap = 7")), "7")
	})
	sameWords(t, s.log, "E0 7 2")
}

func TestAStepFollowsACoroutineIntoNewCode(t *testing.T) {
	s := launch(t, patrol, setup{heroes: 3})
	s.follow("wait", over, over)
	s.step(5)
	s.write(strings.Replace(patrol, "      const slept", "      this.added = 1; // added\n      const slept", 1))
	s.check(s.world.Reload())
	s.step(20)
	sameWords(t, s.stops, "wait added rest")
}

func TestAStepEndsWithItsCancelledCoroutine(t *testing.T) {
	for _, ending := range []string{`$("E1").task.cancel()`, `$("E1").destroy()`} {
		s := launch(t, patrol, setup{heroes: 3})
		s.follow("wait", over)
		s.step(5)
		_, _, err := s.world.Eval(ending)
		s.check(err)
		s.step(20)
		sameWords(t, s.stops, "wait")
		has(t, strings.Join(s.output, "\n"), "cancelled")
	}
}

func TestEveryKindOfCodeCanBeStoppedIn(t *testing.T) {
	s := open(t, `
let made = 0; // top
class Tool {
  static kinds = 1; // static
  #wear = 0; // private
  constructor(public name: string) {
    made++; // constructor
  }
  get worn() {
    return this.#wear; // getter
  }
}
const Mixed = (Base: any) => class extends Base {
  extra = 1; // mixin
};
export class Hero extends Script {
  @field hp = 3; // field
  onStart() {
    const tool = new (Mixed(Tool))("saw");
    let n = tool.worn;
    while (n++ < 1) {} // while
    do {} while (n++ < 2); // do
    for (; n < 4; n++); // for
    debugger; // debugger
    this.after(0, () =>
      this.hp--); // timer
  }
}`, setup{})
	s.attach()
	s.breakAt("top", "static", "private", "constructor", "getter", "mixin", "field", "while", "do", "for", "timer")
	s.check(s.world.Play())
	s.step(3)
	sameWords(t, s.stops, "top static field private constructor mixin getter while while do for for debugger timer")
}

func TestPauseStopsAnEndlessLoopFromAnotherGoroutine(t *testing.T) {
	s := launch(t, `export class Hero extends Script { onUpdate() {
  let going = true;
  debugger; // begun
  while (going) {} // loop
} }`, setup{})
	s.onStop = func(stop *debug.Stop) debug.Resume {
		if stop.Reason == debug.Paused {
			same(t, outcome(stop.Evaluate(0, "going = false")), "false")
		} else {
			go func() {
				s.SetBreakpoints(heroFile, nil)
				s.Pause()
			}()
		}
		return debug.Continue
	}
	s.step(1)
	sameWords(t, s.stops, "begun loop")
}
