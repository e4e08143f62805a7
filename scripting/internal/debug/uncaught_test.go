package debug_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/filbert/filbert/scripting/internal/debug"
)

const throwers = `
import { attempt } from "safe";
function boom(n: number) {
  for (let i = 0; i <= n; i++) {
    const inner: any = i < n ? {} : null;
    const x = inner.x; // boom
  }
}
async function early() {
  boom(1); // early
}
async function late(s: Script) {
  await s.wait(0.02);
  boom(1); // late
}
export class Hero extends Script {
  async onStart() {
    const mine = 5;
    %s // body
  }
}`

var safePackage = map[string]string{"node_modules/safe/index.js": "exports.attempt = (f) => { try { f(); } catch {} };"}

func TestOnlyUncaughtErrorsStop(t *testing.T) {
	for body, want := range map[string]string{
		`boom(1);`:                                                           "boom",
		`try { boom(1); } finally { mine; }`:                                 "boom",
		`try { boom(1); } catch {}`:                                          "",
		`try { boom(1); } catch (e) { throw e }`:                             "body",
		`attempt(() => boom(1));`:                                            "",
		`throw "text";`:                                                      "body",
		`const { a } = undefined as any;`:                                    "body",
		`for (const x of 5 as any) {}`:                                       "body",
		`this.transform.lookAt(5 as any);`:                                   "body",
		`await early();`:                                                     "boom",
		`await late(this);`:                                                  "boom",
		`Promise.reject(new Error("no")); early();`:                          "boom body",
		`late(this);`:                                                        "boom",
		`try { early(); } catch {}`:                                          "boom",
		`try { await early(); } catch {}`:                                    "",
		`try { await late(this); } catch {}`:                                 "",
		`early().catch(() => {});`:                                           "",
		`late(this).catch(() => {});`:                                        "",
		`late(this).then(() => {});`:                                         "boom",
		`await Promise.allSettled([early(), late(this)]);`:                   "",
		`const p = early(); try { await p; } catch {}`:                       "",
		`await Promise.reject(new Error("no"));`:                             "body",
		`this.on("e", () => boom(1)); try { this.emit("e"); } catch {}`:      "boom",
		`Promise.resolve().then(() => boom(1));`:                             "boom",
		`this.start(late, this);`:                                            "boom",
		`this.start(late, this).cancel();`:                                   "",
		`await new Promise(() => boom(1)).catch(() => {});`:                  "",
		`try { await new Promise(() => boom(1)); } catch {}`:                 "",
		`await Promise.resolve().then(() => boom(1)).catch(() => {});`:       "",
		`try { await Promise.resolve().then(() => boom(1)); } catch {}`:      "",
		`await Promise.resolve().then(() => boom(1));`:                       "body",
		`await Promise.all([late(this)]);`:                                   "body",
		`try { await Promise.all([late(this)]); } catch {}`:                  "",
		`await late(this).finally(() => {});`:                                "body",
		`try { for (const x of (function* () { boom(1); })()) {} } catch {}`: "",
	} {
		t.Run(body, func(t *testing.T) {
			s := launch(t, fmt.Sprintf(throwers, body), setup{others: safePackage})
			s.step(4)
			sameWords(t, s.stops, want)
			same(t, len(s.reports), len(s.stops))
		})
	}
}

func TestAnErrorStopsWithItsCallsAlive(t *testing.T) {
	s := launch(t, fmt.Sprintf(throwers, "await late(this);"), setup{others: safePackage})
	s.onStop = func(stop *debug.Stop) debug.Resume {
		same(t, stop.Reason, debug.Threw)
		has(t, stop.Text, "TypeError", "'x'")
		sameWords(t, s.stack(stop), "boom@boom late@late Hero.onStart@body")
		has(t, s.list(stop, 0, "Local"), "(error)=TypeError", "inner=null; x=(not declared yet); i=1; n=1")
		same(t, outcome(stop.Look(2, "mine + $error.name")), "'5TypeError'")
		return debug.Continue
	}
	s.step(4)
	sameWords(t, s.stops, "boom")
}

func TestARunawayStopsAsItIsReported(t *testing.T) {
	s := launch(t, fmt.Sprintf(throwers, "for (;;) {}"), setup{others: safePackage, budget: 20 * time.Millisecond})
	s.onStop = func(stop *debug.Stop) debug.Resume {
		has(t, stop.Text, "time budget")
		has(t, stop.Frames()[0].Opaque, "had ended")
		return debug.StepOver
	}
	s.step(1)
	sameWords(t, s.stops, "body")
}

func TestAStackOverflowSaysThatCallsAreLeftOut(t *testing.T) {
	s := launch(t, fmt.Sprintf(throwers, "const down = (n: number): number => down(n + 1) + 1; down(0);"), setup{others: safePackage})
	var last debug.Frame
	s.onStop = func(stop *debug.Stop) debug.Resume {
		last = stop.Frames()[len(stop.Frames())-1]
		return debug.StepOut
	}
	s.step(1)
	sameWords(t, s.stops, "body")
	has(t, last.Name, "left out")
}

func TestAnErrorInTheConstructorOfASpawnedScriptStops(t *testing.T) {
	s := launch(t, `
let broken = false;
export class Other extends Script {
  x = broken ? (null as any).a : 1; // field
}
export class Hero extends Script {
  onUpdate() {
    broken = true;
    this.entity.addScript(Other); // add
  }
}`, setup{})
	s.step(1)
	sameWords(t, s.stops, "field add") // addScript then throws an error of its own
	same(t, len(s.reports), 2)
}

func TestAStepBackFromARunawayHasItsVariables(t *testing.T) {
	s := launch(t, fmt.Sprintf(throwers, "await this.wait(0.02); for (;;) {}"), setup{others: safePackage, budget: 20 * time.Millisecond})
	var seen []string
	s.onStop = func(stop *debug.Stop) debug.Resume {
		if seen = append(seen, outcome(stop.Look(0, "mine"))); len(seen) == 1 {
			return debug.StepBack
		}
		return debug.Continue
	}
	s.step(4)
	same(t, seen, []string{"error: ReferenceError: mine is not defined", "5", "error: ReferenceError: mine is not defined"})
}

func TestTwoErrorsOfOneHookStopOnceEach(t *testing.T) {
	s := launch(t, fmt.Sprintf(throwers, "early(); early();"), setup{others: safePackage})
	s.step(1)
	sameWords(t, s.stops, "boom boom")
}

func TestALateStopHasItsError(t *testing.T) {
	s := launch(t, fmt.Sprintf(throwers, `Promise.reject(new RangeError("no"));`), setup{others: safePackage})
	s.onStop = func(stop *debug.Stop) debug.Resume {
		same(t, []string{stop.ErrorType, outcome(stop.Look(0, "$error.message"))}, []string{"RangeError", "'no'"})
		return debug.Continue
	}
	s.step(1)
	sameWords(t, s.stops, "body")
}

func TestStoppingOnErrorsCanBeTurnedOff(t *testing.T) {
	s := launch(t, fmt.Sprintf(throwers, "boom(1);"), setup{others: safePackage})
	s.StopOnErrors(false)
	s.step(1)
	same(t, len(s.reports), 1)
	same(t, s.stops, nil)
}
