package scripting_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

const noEntities = `{ "entities": [] }`

// wantTrue evaluates each line in an empty project.
func wantTrue(t *testing.T, lines ...string) {
	t.Helper()
	p := playProject(t, scripting.Options{}, map[string]string{"main.scene.json": noEntities})
	for _, line := range lines {
		if got, _, err := p.world.Eval(line); got != "true" {
			t.Errorf("%s gives %s, %v", line, got, err)
		}
	}
}

func TestGuardedBuiltInsKeepTheirBehavior(t *testing.T) {
	wantTrue(t,
		`[1, [2, [3, [4]]]].flat(Infinity).join("") === "1234" && [[1], [[2]]].flat().length === 2`,
		`((a) => (a.push(a), a.join() === "1," && a.flat().length === 3 && a.flatMap((x) => x).length === 3))([1])`,
		`Array.from({ length: 2000 }, (_, i) => i || undefined).sort().slice(0, 3).join() === "1,10,100"`,
		`JSON.stringify({ a: [1, { b: 2 }], d: new Date(0), f() {} }, (k, v) => (v === 2 ? 3 : v)) === '{"a":[1,{"b":3}],"d":"1970-01-01T00:00:00.000Z"}'`,
		`JSON.stringify({ a: 1, b: 2 }, ["b"], 1) === '{\n "b": 2\n}' && JSON.stringify(new Array(5000).fill([[]])).length === 25001`,
		`JSON.parse(JSON.stringify('"' + "[".repeat(5000))).length === 5001`,
		`new Float32Array(3).slice(1).constructor === Float32Array && Float32Array.from([1]) instanceof Float32Array && Float32Array.BYTES_PER_ELEMENT === 4`,
		`new (class extends Uint8Array { x() { return this.length; } })(3).x() === 3 && new Uint8Array(new ArrayBuffer(8), 2, 3).length === 3`,
		`ArrayBuffer.isView(new Int8Array(1)) && new Int8Array(1).buffer instanceof ArrayBuffer && Object.getPrototypeOf(Int8Array).name === "TypedArray"`,
		`[].indexOf.name === "indexOf" && [].indexOf.length === 1 && Object.keys(Array.prototype).length === 0 && !Object.keys(globalThis).includes("Date")`,
		`2n ** 64n === 18446744073709551616n && 1n ** 10n ** 20n === 1n && 2 ** -1 === 0.5`,
		`"ab".repeat(2).padStart(5, "-") === "-abab" && /(?<=a)b/.test("ab")`,
	)
}

func TestCallDepthFromBothSides(t *testing.T) {
	p := playProject(t, scripting.Options{}, map[string]string{"main.scene.json": crowd("Deep", 1),
		"deep.ts": `export class Deep extends Script { dive(n: number): number { return n && 1 + this.dive(n - 1); } }`})
	if got := p.eval(`$("E0").dive(1990)`); got != "1990" {
		t.Errorf("got %s", got)
	}
	p.wantThrow(`$("E0").dive(2001)`, "deeper than the limit of 2000")
	nested := func(n int) string {
		return fmt.Sprintf(`JSON.stringify(JSON.parse("[".repeat(%d) + "]".repeat(%[1]d))).length`, n)
	}
	if got := p.eval(nested(2000)); got != "4000" {
		t.Errorf("got %s", got)
	}
	p.wantThrow(nested(2001), tooDeep)
}

func TestSourceSizeFromBothSides(t *testing.T) {
	const limit = 4096
	padded := func(size int) string { return strings.Repeat(" ", size-len(importAll)) }
	p := playProject(t, scripting.Options{Limits: scripting.Limits{SourceBytes: limit}}, map[string]string{"main.scene.json": noEntities, "big.ts": padded(limit)})
	p.write("big.ts", padded(limit+1))
	if err := p.world.Reload(); err == nil || !strings.Contains(err.Error(), "big.ts") || !strings.Contains(err.Error(), "limit of 4096") {
		t.Errorf("got %v", err)
	}
}

// hostWork gives scripts Host.work, which takes a tenth of the short budget. Under synctest, only the test's own clock moves.
func hostWork() *glue.Registry {
	calls := &glue.Registry{}
	must(calls.Add(glue.Call{Name: "Host_Work", Func: func() { time.Sleep(shortBudget / 10) }}))
	return calls
}

// Worker takes a tenth of the short budget over each message, which counts as the sender's time.
type Worker struct{}

func (*Worker) OnMessage(engine.Tick, string, any, *engine.Entity) { time.Sleep(shortBudget / 10) }

func TestTheBudgetIsForEachCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		natives := &engine.Registry{}
		must(natives.AddBehavior("Worker", &Worker{}))
		p := playProject(t, scripting.Options{Natives: natives, Limits: scripting.Limits{Budget: shortBudget}}, map[string]string{"main.scene.json": crowd("Slow", 15),
			"slow.ts": `export class Slow extends Script { loops = 1; onUpdate() { for (let i = 0; i < this.loops; i++) this.send(Scene.find("W"), "work"); } }`})
		worker, err := p.world.Create("W")
		p.check(err)
		_, err = p.world.Behaviors().Add(worker, "Worker", nil)
		p.check(err)
		p.steps(1) // longer than the budget in all
		p.check(p.problems.Err())
		p.eval(`$("E0").loops = Infinity`)
		p.steps(1)
		p.wantFault("Slow", "time budget of 250ms")
		for _, instance := range p.world.Behaviors().All(nil) {
			if !instance.Faulted() && instance.Native() == nil {
				t.Errorf("the script on %s runs on", instance.Entity().Name())
			}
		}
	})
}

func TestWhoIsBlamed(t *testing.T) {
	scripttest.SkipIfShort(t)
	for name, c := range map[string]struct{ culprit, bystander, want string }{
		"a runaway inside a message": {`onMessage() { for (;;); }`, `onUpdate() { this.send(Scene.find("A"), "hi"); this.n++; }`, overTime},
		"a runaway that sends":       {`onUpdate() { for (;;) this.send(Scene.find("B"), "hi"); }`, `onMessage() {} onUpdate() { this.n++; }`, overTime},
		"a runaway among due jobs": {`async onStart() { await this.nextStep(); await null; for (;;); }`,
			`async onStart() { for (;;) { await this.nextStep(); await null; this.n++; } }`, overTime},
		"an overflow among due jobs": {`async onStart() { await this.nextStep(); const f = () => f(); f(); }`,
			`async onStart() { for (;;) { await this.nextStep(); this.n++; } }`, "stack overflow"},
		"only the rejection that is left": {`async onUpdate() { await null; throw new Error("left"); }`,
			`async onUpdate() { const p = Promise.reject(new Error("handled")); await null; await p.catch(() => this.n++); }`, "left"},
	} {
		t.Run(name, func(t *testing.T) {
			p := playProject(t, scripting.Options{Limits: scripting.Limits{Budget: shortBudget}}, map[string]string{"main.scene.json": pair,
				"both.ts": "export class Culprit extends Script { " + c.culprit + " }\nexport class Bystander extends Script { n = 0; " + c.bystander + " }"})
			p.steps(5)
			p.wantFault("Culprit", c.want)
			if got := p.eval(`$("B").n >= 4`); got != "true" || p.world.Behaviors().Get(p.world.Find("B"), "Bystander").Faulted() {
				t.Error("the bystander stopped")
			}
		})
	}
}

type Dawdler struct{}

func (*Dawdler) OnUpdate(engine.Tick) { time.Sleep(2 * shortBudget) }

// An interrupt that lands while no script runs would end the next call.
func TestTimeOutsideScriptsCostsThemNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		natives := &engine.Registry{}
		if err := natives.AddBehavior("Culprit", &Dawdler{}); err != nil {
			t.Fatal(err)
		}
		p := playProject(t, scripting.Options{Natives: natives, Calls: hostWork(), Limits: scripting.Limits{Budget: shortBudget}}, map[string]string{"main.scene.json": pair, "bystander.ts": bystander})
		p.wantThrow(`for (;;) Host.work();`, overTime)
		p.steps(2)
		p.check(p.problems.Err())
		if p.eval(`$("B").n > 0`) != "true" {
			t.Error("the bystander stopped")
		}
	})
}

func TestAHostsTimeIsNotTheScripts(t *testing.T) {
	for body, stopped := range map[string]bool{
		`Host.query(); this.n++;`:                                          false,
		`for (let i = 0; i < 10; i++) Host.query();`:                       false,
		`for (let i = 0; i < 40; i++) Host.work();`:                        false,
		`for (let i = 0; i < 5000; i++) Host.quick(); Host.query();`:       false,
		`try { Host.fail(); } catch {} console.log("slow"); Host.quick();`: false,
		`for (;;) Host.query();`:                                           true,
		`for (;;) Host.work();`:                                            true,
	} {
		synctest.Test(t, func(t *testing.T) {
			calls, stall := hostWork(), func() { time.Sleep(3 * shortBudget) }
			must(calls.Add(
				glue.Call{Name: "Host_Query", Func: stall}, glue.Call{Name: "Host_Quick", Func: func() {}},
				glue.Call{Name: "Host_Fail", Func: func() { stall(); panic("no") }},
			))
			p := playProject(t, scripting.Options{Calls: calls, Limits: scripting.Limits{Budget: shortBudget}}, map[string]string{"main.scene.json": crowd("Asker", 1),
				"asker.ts": `import { Host } from "filbert"; export class Asker extends Script { n = 0; onUpdate() { ` + body + ` } }`})
			p.world.Observe(scripting.Listener{Log: func(string, string) { stall() }})
			p.steps(2)
			if stopped {
				p.wantFault("Asker", overTime)
			} else if len(p.problems) > 0 {
				t.Errorf("%s: %v", body, p.problems)
			}
		})
	}
}
