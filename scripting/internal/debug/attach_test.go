package debug_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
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
