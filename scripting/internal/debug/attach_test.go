package debug_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/internal/testmode"
	"github.com/filbert/filbert/scripting/internal/debug"
)

const lively = `
let loads = 0;
console.log("top", ++loads);
onUnload(() => console.log("unload"));
const key = () => (console.log("key"), "computed");
function counter() { let n = 0; return Object.freeze(() => {
  return ++n; // closure
}); }
const next = counter();
export class Hero extends Script {
  @field sum = 0;
  @transient scratch = 0;
  [key()]() { return 1; }
  onReload() { console.log("reload"); }
  onStart() {
    this.every(0.03, () => {
      this.sum += next() + Random.int(0, 9) + this.computed(); // timer
    });
    this.start(this.patrol);
  }
  onUpdate() { this.scratch++; }
  async patrol() {
    const read = () => later;
    await this.wait(0.05);
    const later = 2;
    for (const lap of [1, 2, 3, 4, 5, 6]) {
      await this.wait(0.02);
      console.log(lap, read(), this.scratch, Object.isFrozen(next)); // coroutine
    }
  }
}`

func TestAttachingAndDetachingAreInvisible(t *testing.T) {
	plain := open(t, lively, setup{heroes: 2})
	plain.check(plain.world.Play())
	plain.step(24)
	for _, period := range []int{2, 3, 7} {
		s := open(t, lively, setup{heroes: 2})
		s.check(s.world.Play())
		for step := range 24 {
			switch step % (2 * period) {
			case period:
				s.attach()
				s.breakAt("closure", "timer", "coroutine")
			case 0:
				if s.Debugger != nil {
					s.check(s.Detach())
				}
			}
			s.step(1)
		}
		has(t, strings.Join(s.stops, " "), "closure", "timer", "coroutine")
		same(t, s.log, plain.log)
		same(t, s.world.Hash(), plain.world.Hash())
		same(t, s.reports, nil)
	}
}

// A call that has handed over must end in the same promise job as it would have.
func TestAttachingKeepsTheOrderOfPromiseJobs(t *testing.T) {
	const source = `
export class Hero extends Script {
  async onStart() {
    const gate = this.wait(0.05).then(() => {});
    const job = async (name: string, fails: boolean, twice: boolean) => { await gate; if (twice) await null; if (fails) throw name; return name; };
    for (const twice of [false, true]) {
      job("gave", false, twice).then(console.log);
      job("threw", true, twice).catch(console.log);
    }
    gate.then(() => console.log(1)).then(() => console.log(2)).then(() => console.log(3)).then(() => console.log(4));
  }
}`
	plain, s := open(t, source, setup{}), open(t, source, setup{})
	for _, each := range []*session{plain, s} {
		each.check(each.world.Play())
		if each.step(1); each == s {
			s.attach()
		}
		each.step(5)
	}
	same(t, len(plain.log), 8)
	same(t, s.log, plain.log)
	same(t, s.stops, nil)
}

const jobs = `
async function job(s: Script, gates: Promise<void>[], name: string, extra: number) {
  for (const gate of gates) {
    await gate;
    console.log(name, "edit 0"); // turn
  }
  for (let i = 0; i < extra; i++) await null;
  if (name === "threw") throw name;
  return name;
}
export class Hero extends Script {
  onStart() {
    const gates = [1, 2, 3, 4].map((n) => this.wait((2 * n - 0.5) / 60).then(() => {}));
    for (const extra of [0, 1]) {
      for (const name of ["gave", "threw"]) job(this, gates, name, extra).then(console.log, console.log);
    }
    for (const gate of gates) gate.then(() => console.log(1)).then(() => console.log(2)).then(() => console.log(3)).then(() => console.log(4));
  }
}`

// Each word of a plan comes before one wait ends: a attaches, d detaches and e saves an edit.
func TestNoMixOfDebuggersAndEditsReordersPromiseJobs(t *testing.T) {
	plans := []string{"a d a -", "a da da da", "a e - -", "a - - e", "e a - -", "e - - a", "a e e e", "e a e -", "e a de a", "a de a e", "a de a -", "e e a e", "ae - e -"}
	if testmode.Brief() {
		plans = plans[8:10]
	}
	play := func(t *testing.T, plan string) *session {
		s := open(t, jobs, setup{})
		s.check(s.world.Play())
		s.step(1)
		for i, word := range strings.Split(plan, " ") {
			for _, letter := range word {
				switch letter {
				case 'a':
					s.attach()
					s.breakAt("turn")
				case 'd':
					s.check(s.Detach())
				case 'e':
					s.write(strings.Replace(jobs, "edit 0", fmt.Sprint("edit ", i+1), 1))
					s.check(s.world.Reload())
				}
			}
			s.step(2)
		}
		s.step(2)
		return s
	}
	for _, plan := range plans {
		t.Run(plan, func(t *testing.T) {
			plain, s := play(t, strings.NewReplacer("a", "", "d", "").Replace(plan)), play(t, plan)
			same(t, len(plain.log), 36)
			same(t, s.log, plain.log)
			same(t, s.reports, nil)
			same(t, slices.Compact(s.stops), []string{"turn"})
		})
	}
}

func TestABreakpointSaysIfTheDebuggerCameTooLateForIt(t *testing.T) {
	s := open(t, `
const mixin = () => class {
  n: number;
  constructor() {
    this.n = 1; // made
  }
};
const Made = mixin();
export class Hero extends Script { onUpdate() { new Made(); } }`, setup{})
	s.check(s.world.Play())
	s.attach()
	set := s.SetBreakpoints(heroFile, []debug.Request{{Line: s.line("made")}})[0]
	same(t, set.Verified, false)
	has(t, set.Message, "before the debugger attached")
	s.step(1)
	same(t, s.stops, nil)

	s.world.Stop()
	s.check(s.world.Play())
	s.step(1)
	same(t, []bool{len(s.moved) == 1, s.moved[0].Verified}, []bool{true, true})
	sameWords(t, s.stops, "made")
}

func TestPositionsAreTheSameHoweverLateTheDebuggerAttached(t *testing.T) {
	var positions [2][]debug.Position
	for i, s := range []*session{launch(t, lively, setup{heroes: 2}), open(t, lively, setup{heroes: 2})} {
		late := s.Debugger == nil
		if late {
			s.check(s.world.Play())
		}
		if s.step(2); late {
			s.attach()
		}
		s.breakAt("closure", "coroutine")
		s.onStop = func(stop *debug.Stop) debug.Resume {
			positions[i] = append(positions[i], stop.Position)
			return debug.Continue
		}
		s.step(10)
		has(t, strings.Join(s.stops, " "), "closure", "coroutine")
	}
	same(t, positions[1], positions[0])
}

func TestOneDebuggerAtATimeAndNotFromAStop(t *testing.T) {
	s := launch(t, counting, setup{})
	if _, err := debug.Attach(s.world.World, debug.Options{}); err == nil {
		t.Error("a second debugger attached")
	}
	s.at("count", func(*debug.Stop) { same(t, errors.Is(s.Detach(), engine.ErrBusy), true) })
	s.breakAt("count")
	s.check(s.Detach())
	s.step(1)
	sameWords(t, s.stops, "count")
}

func TestAnAsyncClosureFromBeforeADebuggerEndsInTheSameJob(t *testing.T) {
	const source = `
const make = () => async (name: string, waits: boolean) => { if (waits) await null; if (name === "threw") throw name; return name === "gave" ? name : Promise.resolve(name); };
const calls = Array.from({ length: 6 }, make);
export class Hero extends Script {
  onUpdate() {
    calls.forEach((call, i) => call(["gave", "threw", "promised"][i % 3], i % 2 === 1).then(console.log, console.log));
    Promise.resolve().then(() => console.log(1)).then(() => console.log(2)).then(() => console.log(3)).then(() => console.log(4));
  }
}`
	plain := open(t, source, setup{})
	plain.check(plain.world.Play())
	plain.step(2)
	bothWays(t, source, setup{}, func(t *testing.T, s *session) {
		s.step(2)
		same(t, s.log, plain.log)
		same(t, s.stops, nil)
		same(t, s.reports, nil)
	})
}
