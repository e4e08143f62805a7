package scripting_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
)

const findsPath = `@field found = ""; task: any;
	onStart() { this.task = this.start(this.walk); }
	async walk() {
		try {
			const path = await Path.find(7);
			this.found = path + " at " + Time.step;
		} catch (thrown) {
			console.log(thrown instanceof Cancelled ? "cancelled" : String(thrown));
		}
	}`

func TestAnAsynchronousCallGivesAPromise(t *testing.T) {
	g := playBound(t, false, findsPath)
	g.steps(3)
	g.edit(`" at "`, `" in step "`)
	g.eval(`$("E0").enabled = false`)
	g.finish(nil)
	g.expect(`$("E0").found`, "")
	g.eval(`$("E0").enabled = true`)
	g.steps(1)
	g.expect(`$("E0").found`, "0,7 in step 4")

	g.eval(`$("E0").start($("E0").walk)`)
	g.finish(errors.New("no way"))
	if !slices.Equal(g.logs, []string{"Error: Path.find: no way"}) {
		t.Errorf("logged %q", g.logs)
	}
	g.expectReports()
}

func TestAnUncaughtFailureOfAnAsynchronousCallNamesItsLine(t *testing.T) {
	g := playBound(t, false, "async onStart() {\n await InternalCalls.Path_Break(); }", glue.Call{Name: "Path_Break", Func: func(context.Context) { panic("cliff") }})
	g.steps(1)
	g.check(g.world.WaitForCalls(t.Context()))
	g.steps(1)
	expectError(t, g.problems, "Path.break: panic in Go code: cliff")
	g.expectReports("hero.ts:2")
}

func TestAnAsynchronousCallIsCancelledWithItsScript(t *testing.T) {
	for name, test := range map[string]struct {
		end  func(*boundGame)
		logs []string
	}{
		"destroyed":      {func(g *boundGame) { g.eval(`$("E0").destroy()`); g.steps(1) }, []string{"cancelled"}},
		"task cancelled": {func(g *boundGame) { g.eval(`$("E0").task.cancel()`) }, []string{"cancelled"}},
		"stopped":        {func(g *boundGame) { g.world.Stop() }, []string{"cancelled"}},
		"closed":         {func(g *boundGame) { g.world.Close() }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			g := playBound(t, false, findsPath)
			g.steps(1)
			s := <-g.searches
			test.end(g)
			if s.ctx.Err() == nil || !slices.Equal(g.logs, test.logs) {
				t.Errorf("its context has %v; logged %q", s.ctx.Err(), g.logs)
			}
			g.expectReports()
		})
	}
}

func TestAnAsynchronousCallIsRecordedAndReissued(t *testing.T) {
	g := playBound(t, true, findsPath)
	g.steps(5)
	g.finish(nil)
	g.steps(4)
	g.rewind(2)
	g.steps(1)
	g.expect(`$("E0").found`, "0,7 at 5")
	if len(g.searches) > 0 {
		t.Fatal("a call that had finished was made again")
	}

	g.rewind(6)
	g.steps(1)
	abandoned := <-g.searches
	g.rewind(2)
	g.steps(1)
	g.finish(nil)
	g.expect(`$("E0").found`, "0,7 at 3")
	g.expectReports()
	if next := g.replayed(); abandoned.ctx.Err() == nil || len(next.searches) > 0 {
		t.Errorf("the abandoned call has %v, and the replay made %d", abandoned.ctx.Err(), len(next.searches))
	}
}

func TestAResumeReissuesAnAsynchronousCall(t *testing.T) {
	g, how := resumed(t, findsPath, func(g *boundGame) { g.steps(3) })
	g.steps(1)
	g.finish(nil)
	g.expect(`$("E0").found`, "0,7 at 4")
	if how != scripting.ResumedWhole {
		t.Errorf("it resumed as %v: %v", how, g.problems)
	}
}

func TestGameplayTestsAwaitAsynchronousCalls(t *testing.T) {
	options := boundOptions(t, glue.Call{Name: "Path_Far", Func: func(_ context.Context, c glue.Caller, to int) int { return to + roomOf(c).made }})
	options.NewData = func() any { return &room{made: 10, searches: make(chan search, 1)} }
	p := openProject(t, options, map[string]string{
		scripting.DefaultScene: crowd("Hero", 1), "hero.ts": heroFile(`far = 0; async onStart() { this.far = await Path.far(await Path.far(1)); }`),
		"hero.test.ts": `import { Path } from "filbert"; import { expect, load, script, step, test } from "filbert/test"; import { Hero } from "./hero";
			test("script", async () => { await load(); await step(2); expect(script(Hero).far).toBe(21); });
			test("own", async () => { expect(await Promise.all([Path.far(1), Path.far(2)])).toEqual([11, 12]); expect(Time.step).toBe(0); });
			test("stuck", async () => { await Path.find(1); });`,
	})
	problems := map[string]error{}
	for filter, wait := range map[string]time.Duration{"> script": time.Minute, "> own": time.Minute, "> stuck": time.Millisecond} {
		p.check(p.scripts.Test(t.Context(), scripting.TestOptions{Filter: filter, CallWait: wait}, func(result scripting.TestResult) {
			problems[result.Name] = result.Problems.Err()
		}))
	}
	if len(problems) != 3 || problems["script"] != nil || problems["own"] != nil {
		t.Error(problems)
	}
	expectError(t, problems["stuck"], "the test awaits Path.find, which has not returned after 1ms")
}

func TestGameplayTestsTellGoObjectsApartAndMissNoCall(t *testing.T) {
	options := boundOptions(t,
		glue.Call{Name: "Path_Far", Func: func(_ context.Context, to int) int { return to }},
		glue.Call{Name: "Bags_Spare", Func: func() *inventory { return &inventory{} }})
	p := openProject(t, options, map[string]string{
		scripting.DefaultScene: crowd("Hero", 1), "hero.ts": heroFile(``),
		"hero.test.ts": `import { Bags, Path } from "filbert"; import { expect, test } from "filbert/test";
			test("bags", () => { const bag = Bags.spare(); expect([bag]).toEqual([bag]); expect([bag]).not.toEqual([Bags.spare()]); });
			test("forgets", () => { Path.far(1).then((far) => expect(far).toBe(999)); });`,
	})
	problems := map[string]error{}
	p.check(p.scripts.Test(t.Context(), scripting.TestOptions{}, func(result scripting.TestResult) { problems[result.Name] = result.Problems.Err() }))
	if len(problems) != 2 || problems["bags"] != nil {
		t.Error(problems)
	}
	expectError(t, problems["forgets"], "await the call")
}

func TestTheHostCallsExportedFunctions(t *testing.T) {
	g := openBound(t, true, `async double(n: number) { await null; return n * 2; }`)
	g.write("rules/index.ts", `export * from "./prices"; export const limit = 3;`)
	g.write("rules/prices.ts", `export let sold = 0;
		export function price(each: number, count: number) { sold += count; return { total: each * count, sold }; }
		export const refuse = async () => { await null; throw new Error("sold out"); };
		export async function later() { await new Promise((go) => setTimeout(go, 0)); throw new Error("too late"); }
		function hidden() {}`)
	g.check(g.world.Reload())
	_, err := g.world.Call("rules/index.ts", "price", 1, 1)
	expectError(t, err, "not playing")
	g.check(g.world.Play())
	call := func(file, name string, args ...any) string {
		result, err := g.world.Call(file, name, args...)
		return fmt.Sprint(result, " ", err)
	}
	g.steps(1)
	first := call("./rules/index.ts", "price", 10, 3)
	g.steps(2)
	call("rules/index.ts", "price", 10, 100)
	g.rewind(1)
	for got, want := range map[string]string{
		first:                                  "map[sold:3 total:30] <nil>",
		call("rules/prices.ts", "price", 2, 1): "map[sold:4 total:2] <nil>",
		call("rules/prices.ts", "refuse"):      "rules/prices.ts:3",
		call("rules/prices.ts", "hidden"):      `it exports no "hidden"`,
		call("rules/prices.ts", "prices"):      `"price"?`,
		call("rules/index.ts", "limit"):        "is not a function",
		call("rules/price.ts", "price", 1, 1):  `"rules/prices.ts"?`,
	} {
		expectError(t, errors.New(got), want)
	}
	hero, err := g.world.Script(g.world.ByKey("E0").ID(), "Hero")
	g.check(err)
	if got, err := hero.Call("double", 4); got != 8.0 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	g.expectReports()
	if _, err := g.world.Call("rules/prices.ts", "later"); !errors.Is(err, scripting.ErrUnfinished) {
		t.Errorf("got %v", err)
	}
	g.steps(1)
	g.expectReports("too late")
	g.replayed()
}
