package scripting_test

import (
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
)

const hearsBell = `@field rung = 0; onCreate() { Bell.on((times) => { this.rung += times; }); }`

func TestACallbackIsAPartOfTheCallThatTakesIt(t *testing.T) {
	g := playBound(t, true, `@field sum = 0; @field caught = 0;
		onUpdate() {
			Tiles.each(3, (x) => Tiles.each(x, (y) => { this.sum += Tiles.cost((z) => x + y + z); }));
			const own = new RangeError("wall");
			try { Tiles.each(2, () => { throw own; }); } catch (thrown) { this.caught += thrown === own ? 1 : 100; }
		}`)
	g.steps(10)
	made := g.made
	g.rewind(7)
	g.expect(`[$("E0").sum, $("E0").caught]`, "[ 45, 3 ]")
	if g.made != made {
		t.Error("the rewind made the host's calls")
	}
	g.expect(`Tiles.cost(() => "3")`, "throws Tiles.cost: the result of cost: want a value of type float64, got '3'")
	g.expect(`Tiles.cost(async () => 3)`, "throws cost must give its result at once")
	g.expect(`Tiles.each(1, 2)`, "throws visit must be a function")
	g.expectReports()
	g.replayed().expectReports()
}

func TestWhatACallTellsScriptsIsPlayedAgain(t *testing.T) {
	var g *boundGame
	g = playBound(t, true, `@field sum = 0; @field last = 0;
		onCreate() { this.on("add", (n: number) => this.add(n)); }
		add(n: number) { this.sum += n; }
		onMessage(_: string, n: number) { this.add(n); }
		onUpdate() { InternalCalls.Post_Deliver(Time.step); }`,
		glue.Call{Name: "Post_Deliver", Func: func(c glue.Caller, n int) error {
			entity := c.Script.Entity()
			hero, _ := g.world.Script(entity.ID(), "Hero")
			_, called := hero.Call("add", n)
			_, _, told := entity.Event("add", n)
			return errors.Join(called, told, entity.Send("add", n, nil), c.World.Emit("add", n, nil), hero.SetField("last", n))
		}})
	g.steps(30)
	g.rewind(10)
	g.expect(`[$("E0").sum / 4, $("E0").last]`, "[ 190, 19 ]")
	g.expectReports()
	g.replayed().expectReports()
}

func TestAKeptCallbackLivesWithItsScript(t *testing.T) {
	g := playBound(t, false, hearsBell)
	ring := func(times int, want error) {
		t.Helper()
		if err := g.ring(times); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	ring(1, nil)
	g.edit(`+= times`, `+= times * 10`)
	g.eval(`Bell.ring(2)`)
	g.eval(`$("E0").enabled = false`)
	ring(4, glue.ErrPaused)
	g.eval(`$("E0").enabled = true`)

	g.edit(`{ this.rung`, `{ if (times > 3) throw new Error("too loud"); this.rung`)
	expectError(t, g.ring(4), "too loud")
	g.expectReports("hero.ts:1")
	ring(1, glue.ErrPaused)
	g.edit(`> 3`, `> 9`)
	ring(4, nil)
	g.expect(`$("E0").rung`, "61")

	g.eval(`$("E0").destroy()`)
	g.steps(1)
	ring(1, glue.ErrEnded)
	g.world.Stop()
	ring(1, glue.ErrEnded)
	g.expectReports()
}

func TestACallbackOfAHookThatIsTriedAgainEnds(t *testing.T) {
	g := openBound(t, false, `@field rung = 0; onCreate() { Bell.on(() => { this.rung++; }); throw new Error("slip"); }`)
	g.check(g.world.Play())
	g.edit(`throw new Error("slip");`, ``)
	if err := g.ring(1); !errors.Is(err, glue.ErrEnded) || len(g.listeners) != 2 {
		t.Errorf("got %v from %d listeners", err, len(g.listeners))
	}
	g.expect(`$("E0").rung`, "1")
}

func TestAnAsyncCallbackEndsWithItsScript(t *testing.T) {
	g := playBound(t, false, `onCreate() { Bell.on(async () => { try { await new Promise(() => {}); } finally { console.log("ended"); } }); }`)
	g.check(g.ring(1))
	g.eval(`$("E0").destroy()`)
	g.steps(1)
	if len(g.logs) != 1 {
		t.Errorf("logged %q", g.logs)
	}
}

func TestACallbackRefusesAnotherGoroutine(t *testing.T) {
	elsewhere := func(do func() error) error {
		done := make(chan error)
		go func() { done <- do() }()
		return <-done
	}
	g := playBound(t, false, hearsBell, glue.Call{Name: "Tiles_Apart", Func: func(visit func() error) error {
		return errors.Join(visit(), visit(), elsewhere(visit))
	}})
	g.expect(`Tiles.apart(() => {})`, "throws use World.Post")
	if err := elsewhere(func() error { return g.ring(1) }); !errors.Is(err, glue.ErrOtherGoroutine) {
		t.Errorf("got %v", err)
	}
	// A world may move to another goroutine.
	g.check(elsewhere(func() error { g.steps(1); return g.ring(2) }))
	g.world.Post(func() { g.check(g.ring(4)) })
	g.steps(1)
	g.expect(`$("E0").rung`, "6")
}

func TestARunawayCallbackPausesItsScript(t *testing.T) {
	options := boundOptions(t)
	options.Limits.Budget = 100 * time.Millisecond
	g := &boundGame{project: openProjectWith(t, options, scripting.WorldOptions{Data: &room{}}, map[string]string{
		scripting.DefaultScene: crowd("Hero", 1), "hero.ts": heroFile(`@field went = 0; onUpdate() { Tiles.each(1000, () => { for (;;); }); this.went++; }`),
	})}
	g.check(g.world.Open(scripting.DefaultScene))
	g.check(g.world.Play())
	g.steps(2)
	expectError(t, g.problems.Err(), "hero.ts:1")
	g.expect(`$("E0").went`, "0")
}

func TestAKeptCallbackOutlastsARewind(t *testing.T) {
	g := playBound(t, true, hearsBell+` onUpdate() { Bell.ring(100); if (Time.step === 7) Bell.on(() => { this.rung = -1; }); }`)
	for range 10 {
		g.steps(1)
		g.check(g.ring(1))
	}
	g.rewind(5)
	if err := g.ring(1); !errors.Is(err, glue.ErrEnded) { // the second listener is from a step that is undone
		t.Errorf("got %v", err)
	}
	g.listeners = nil
	runtime.GC()
	g.steps(1)
	g.rewind(1)
	g.expect(`$("E0").rung`, "506")
	g.expectReports()
	expectError(t, g.replayed().problems, "the host does not have the function that a script gave to Bell.on")
}

func TestAResumeGivesTheHostItsCallbacks(t *testing.T) {
	for body, want := range map[string]scripting.Resumed{
		hearsBell: scripting.ResumedFromState,
		`@field rung = 0; onCreate() { Bell.always((times) => { this.rung += times; }); } onUpdate() { Tiles.each(Time.step, () => {}); }`: scripting.ResumedWhole,
	} {
		g, how := resumed(t, body, func(g *boundGame) {
			g.steps(2)
			g.check(g.ring(1))
		})
		g.check(g.ring(2))
		g.expect(`$("E0").rung`, "3")
		if how != want {
			t.Errorf("it resumed as %v: %v", how, g.problems)
		}
	}
}

func BenchmarkCallback(b *testing.B) {
	for name, line := range map[string]string{
		"forEach":   `list.forEach((x) => { this.sum += x; })`,
		"one call":  `Tiles.each(1000, (x) => { this.sum += x; })`,
		"each call": `for (let i = 0; i < 1000; i++) Tiles.each(1, (x) => { this.sum += x; })`,
	} {
		b.Run(name, func(b *testing.B) {
			g := playBound(b, false, `sum = 0; list = Array(1000).fill(1); onUpdate() { const list = this.list; `+line+` }`)
			for b.Loop() {
				g.world.Step()
			}
		})
	}
}
