package scripting_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/internal/testmode"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
	"github.com/filbert/filbert/storage/diag"
)

var testReport = regexp.MustCompile(`(?m)^\s*(=== |--- PASS|PASS|coverage|warning: GOCOVERDIR).*\n`)

// isolated runs the calling test in a process of its own, under a memory cap
// where one can be set. It is true in that process.
func isolated(t *testing.T) bool {
	t.Helper()
	if os.Getenv("FILBERT_ISOLATED") != "" {
		return true
	}
	command := []string{os.Args[0], "-test.run=^" + t.Name() + "$", "-test.timeout=5m", "-test.v"}
	// The race detector reserves terabytes of address space.
	if runtime.GOOS == "linux" && !testmode.Racing() {
		command = append([]string{"sh", "-c", `ulimit -v 4000000 && exec "$@"`, "sh"}, command...)
	}
	child := exec.Command(command[0], command[1:]...)
	child.Env = append(os.Environ(), "FILBERT_ISOLATED=1", "TZ=Asia/Kathmandu")
	output, err := child.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Fatalf("%v\n%.12000s", err, output)
	}
	if printed := testReport.ReplaceAll(output, nil); len(printed) > 0 {
		t.Errorf("the library printed:\n%s", printed)
	}
	return false
}

const (
	smallHeap = 64 << 20
	// bystander is a script that must outlive whatever its neighbour does. It makes garbage, as real scripts do.
	bystander = `export class Bystander extends Script { n = 0; async onStart() { for (;;) { await this.nextStep(); new Float32Array(5000); this.n++; } } }`
	pair      = `{ "entities": [{ "id": "A", "scripts": [{ "type": "Culprit" }] }, { "id": "B", "scripts": [{ "type": "Bystander" }] }] }`

	deepArray  = `let a = []; for (let i = 0; i < 30000; i++) a = [a]; `
	hugeArray  = `const a = []; a[4e9] = 1; `
	hugeString = `let s = "x"; for (let i = 0; i < 40; i++) s += s; this.s = s; `

	tooDeep, tooMany, tooLong, overHeap, overTime = "nested deeper than the limit of 2000", "elements are more than the limit", "characters are more than the limit", "heap.* limit of 64 MiB", "time budget"
)

var accidents = [][2]string{
	{`const a = [1]; a.push(a, a); a.flat(Infinity)`, tooDeep},
	{`let a = [1]; for (let i = 0; i < 60; i++) a = [a, a]; a.flat(Infinity)`, tooMany},
	{`const e = new Error(); e.message = e; String(e)`, tooDeep},
	{`const e = new Error(); e.name = e; e.stack`, tooDeep},
	{`const e = new Error(); e.message = e; throw e`, `\[object\]`},
	{deepArray + `a.join()`, tooDeep},
	{deepArray + `"" + a`, tooDeep},
	{deepArray + `a.toLocaleString()`, tooDeep},
	{deepArray + `JSON.stringify(a)`, tooDeep},
	{deepArray + `structuredClone(a)`, "stack overflow"},
	{`const o = {}; o.o = o; JSON.stringify(o)`, "circular"},
	{`JSON.parse("[".repeat(5e6))`, tooDeep},
	{`"x".repeat(2 ** 33)`, tooLong},
	{`"x".padStart(2 ** 33)`, tooLong},
	{`"x".padEnd(2 ** 33, "ab")`, tooLong},
	{`new Array(1e5).fill("x".repeat(1e6)).join()`, tooLong},
	{`new Array(1e5).join("x".repeat(1e6))`, tooLong},
	{`new ArrayBuffer(2 ** 40)`, overHeap},
	{`new Float64Array(2 ** 32)`, overHeap},
	{`new Uint8Array({ length: 2 ** 40 })`, overHeap},
	{`new (class extends Int32Array {})(2 ** 34)`, overHeap},
	{`new Array(4e9).fill(0)`, tooMany},
	{`new Array(4e9).join("x")`, tooMany},
	{`Array.from({ length: 4e9 })`, tooMany},
	{`Math.max.apply(null, new Array(4e9))`, tooMany},
	{`[...new Array(4e9).keys()]`, tooMany},
	{`new Set(new Array(4e9))`, tooMany},
	{`[...new Uint8Array(1e7)]`, tooMany},
	{hugeArray + `a.sort()`, tooMany},
	{hugeArray + `a.indexOf(2)`, tooMany},
	{hugeArray + `a.includes(2)`, tooMany},
	{hugeArray + `a.forEach(() => {})`, tooMany},
	{`let a = [1]; for (;;) a = a.concat(a)`, tooMany + "|" + overHeap},
	{`let s = "x"; for (;;) s += s`, "string length"},
	{`let s = "x"; for (;;) { s += s; s[0]; if (s[1] === "y") break; }`, overHeap},
	{hugeString + `s.indexOf("y")`, tooLong},
	{hugeString + `console.log(s, { s }); throw s`, "a string of 1099511627776 characters"},
	{`const a = []; for (;;) a.push({ a })`, overHeap},
	{`const a = []; for (;;) a.push(new Uint8Array(3e7))`, overHeap},
	{`7n ** 10n ** 12n`, "bits for a BigInt"},
	{`BigInt.asUintN(2 ** 40, -1n)`, "bits for a BigInt"},
	{`/^(?=a)(a+)+\1$/.test("a".repeat(60) + "!")`, "regular expression backtracked"},
	{`throw Object.create(null)`, "thrown"},
	{`throw undefined`, "thrown: undefined"},
	{`throw Symbol("s")`, `thrown: Symbol\(s\)`},
	{`throw { get message() { throw 1; }, toString() { for (;;); } }`, "thrown"},
	{`const { proxy, revoke } = Proxy.revocable({}, {}); revoke(); throw proxy`, "Proxy|cannot be shown"},
	{`Promise.reject(new Proxy({}, { get() { throw 1; }, ownKeys() { throw 1; } }))`, "Proxy"},
	{`const o = { get x() { return this.x; } }; o.x`, "stack overflow"},
	{`const o = { m: new Map(), get x() { throw 1; } }; o.m.set(o, [o]); console.log(o); console.log("%j", o.m); throw o`, "thrown"},
	{`Host.explode()`, "panic in Go code"},
}

// endless holds the accidents that only the time budget ends.
var endless = [][2]string{
	{`const again = () => { Promise.resolve().then(again); }; again()`, overTime},
	{`(async () => { for (;;) await null; })()`, overTime},
	{`for (;;) try { for (;;); } catch {} finally { continue; }`, overTime},
	{`for (;;) console.log("flood")`, overTime},
	{`let a = []; for (let i = 0; i < 60; i++) a = [a, a]; JSON.stringify(a)`, overTime},
	{`let a = []; for (let i = 0; i < 60; i++) a = [a, a]; String(a)`, overTime},
	{`const a = Array.from(new Float64Array(2000).map(Math.random)); a.concat(...new Array(200).fill(a)).sort()`, overTime},
}

func TestAccidentsPauseOnlyTheCulprit(t *testing.T) {
	scripttest.SkipIfShort(t)
	if !isolated(t) {
		return
	}
	calls := &glue.Registry{}
	if err := calls.Add(glue.Call{Name: "Host_Explode", Func: func() { panic("boom") }}); err != nil {
		t.Fatal(err)
	}
	for i, accident := range slices.Concat(accidents, endless) {
		options := scripting.Options{Calls: calls, Limits: scripting.Limits{HeapBytes: smallHeap}}
		if i >= len(accidents) {
			options.Limits.Budget = shortBudget
		}
		runtime.GC()
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			p := playProject(t, options, map[string]string{"main.scene.json": pair, "bystander.ts": bystander,
				"culprit.ts": `import { Host } from "filbert"; export class Culprit extends Script { s = ""; onUpdate() { ` + accident[0] + ` } }`})
			p.steps(4)
			p.wantFault("Culprit", accident[1])
			if got := p.eval(`$("B").n >= 3`); got != "true" || len(p.logs) > 10_000 {
				t.Errorf("after %s, the bystander ran: %s, with %d lines logged", accident[0], got, len(p.logs))
			}
			p.write("culprit.ts", `export class Culprit extends Script { s = ""; onUpdate() { console.log("mended"); } }`)
			p.check(p.world.Reload())
			p.steps(1)
			if p.logs[len(p.logs)-1] != "mended" {
				t.Errorf("a reload did not revive the script after %s", accident[0])
			}
		})
	}
}

// shortBudget is quick to outrun, and still long for a hook that does little on a busy machine.
const shortBudget = 250 * time.Millisecond

func (p *project) steps(n int) {
	for range n {
		p.world.Step()
	}
}

// wantFault requires that one error has been reported, of this script.
func (p *project) wantFault(script, pattern string) {
	p.tb.Helper()
	faults := slices.DeleteFunc(slices.Clone(p.problems), func(problem *diag.Diagnostic) bool { return !problem.IsError() })
	if len(faults) != 1 || faults[0].Script != script || !regexp.MustCompile(pattern).MatchString(faults[0].Message) {
		p.tb.Fatalf("want one fault of %s that matches %q, got: %v", script, pattern, faults)
	}
	p.problems = nil
}

func TestTheGameOutlivesAHoarder(t *testing.T) {
	scripttest.SkipIfShort(t)
	if !isolated(t) {
		return
	}
	for name, update := range map[string]string{
		"in one call":   `for (;;) this.hoard.push(line.repeat(100))`,
		"in big pieces": `for (;;) this.hoard.push(new Uint8Array(1e7))`,
		"step by step":  `for (let i = 0; i < 10; i++) this.hoard.push(line.repeat(100))`,
	} {
		runtime.GC()
		t.Run(name, func(t *testing.T) {
			p := playProject(t, scripting.Options{Limits: scripting.Limits{HeapBytes: smallHeap}}, map[string]string{
				"main.scene.json": pair, "bystander.ts": bystander, "culprit.ts": `const line = "x".repeat(100); export class Culprit extends Script { hoard = []; onUpdate() { ` + update + ` } }`})
			for step := 0; step < 10_000 && len(p.problems) == 0; step++ {
				p.steps(1)
			}
			p.wantFault("Culprit", overHeap)
			p.eval(`$("B").n = 0`)
			p.steps(2000) // its garbage comes to more than half of the limit
			if got := p.eval(`[$("B").n, $("A").hoard.length > 3].join()`); got != "2000,true" || len(p.problems) > 0 {
				t.Errorf("got %s; reported: %v", got, p.problems)
			}
		})
	}
}

func TestTheHeapLimitAllowsWhatFits(t *testing.T) {
	if !isolated(t) {
		return
	}
	p := playProject(t, scripting.Options{Limits: scripting.Limits{HeapBytes: smallHeap}}, map[string]string{"main.scene.json": crowd("Big", 1),
		"big.ts": `export class Big extends Script { kept = []; onUpdate() { this.kept[0] ??= new Uint8Array(32 << 20); new Uint8Array(4 << 20); } }`})
	p.steps(100) // garbage does not count
	p.check(p.problems.Err())
	p.wantThrow(`new Uint8Array(40 << 20)`, overHeap)
}

func (p *project) wantThrow(line, pattern string) {
	p.tb.Helper()
	if _, _, err := p.world.Eval(line); err == nil || !regexp.MustCompile(pattern).MatchString(err.Error()) {
		p.tb.Errorf("%s: want an error that matches %q, got %v", line, pattern, err)
	}
}

func TestDatesIgnoreTheMachinesTimeZone(t *testing.T) {
	if !isolated(t) {
		return
	}
	time.Local = time.FixedZone("far", 5*3600+45*60)
	wantTrue(t,
		`new Date().getHours() === 0 && new Date().getTimezoneOffset() === 0 && isNaN(new Date(NaN).getTimezoneOffset())`,
		`+new Date(2020, 1, 3, 4) === Date.UTC(2020, 1, 3, 4) && new Date(0).setHours(2) === 7200000`,
		`["2020-02-03T04:00", "2020-02-03 04:00", "Feb 3, 2020 04:00", "2020-02-03T04:00Z", "2020-02-03T05:00+01:00", "Feb 2 2020 23:00 EST"].every((text) => +new Date(text) === Date.UTC(2020, 1, 3, 4))`,
		`Date.parse("2020-02-03") === Date.parse("2020/02/03") && isNaN(Date.parse("soon"))`,
		`Date() === "Sat Jan 01 2000 00:00:00 GMT+0000 (UTC)" && +new Date(Date()) === Date.now() && "" + new Date(NaN) === "Invalid Date"`,
		`new Date().constructor === Date && new (class extends Date { x() { return +this; } })(5).x() === 5 && +new Date(new Date(7)) === 7`,
	)
}

type Faulty struct{}

func (*Faulty) OnUpdate(engine.Tick) { panic("boom") }

func TestAPanicInANativeBehaviorPausesIt(t *testing.T) {
	natives := &engine.Registry{}
	if err := natives.AddBehavior("Culprit", &Faulty{}); err != nil {
		t.Fatal(err)
	}
	p := playProject(t, scripting.Options{Natives: natives}, map[string]string{"main.scene.json": pair, "bystander.ts": bystander})
	p.steps(4)
	p.wantFault("Culprit", "panic in Go code: boom")
	if p.eval(`$("B").n >= 3`) != "true" {
		t.Error("the bystander stopped")
	}
}
