package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools"
)

// host is a game with a loop and a call of its own.
type host struct {
	world  *scripting.World
	url    string
	sounds engine.AudioRecorder
	logged []string
	tape   bytes.Buffer
	// slow makes Weather.pass take a while.
	slow atomic.Bool
}

func (p project) attach(history bool) *host {
	p.t.Helper()
	must := func(err error) {
		if p.t.Helper(); err != nil {
			p.t.Fatal(err)
		}
	}
	h := &host{}
	var calls glue.Registry
	must(calls.Add(glue.Call{Name: "Weather_Pass", Simulated: true, Func: func() {
		if h.slow.Load() && p.t.Context().Err() == nil {
			time.Sleep(50 * time.Millisecond)
		}
	}}))
	must(calls.Add(glue.Call{Name: "Weather_Wind", Func: func() float64 { return 7 }}))
	scripts, err := scripting.New(scripting.Options{Dir: p.dir, Watch: true, Calls: &calls, CancellableRewinds: true, Limits: scripting.Limits{Budget: time.Minute}})
	must(err)
	options := scripting.WorldOptions{Audio: &h.sounds, Log: func(_, text string) { h.logged = append(h.logged, text) }}
	if history {
		options.Record = &h.tape
	}
	h.world = scripts.NewWorld(options)
	greet := func(_ *scripting.World, args string) (string, error) { return "hello, " + args, nil }
	session, err := tools.Attach(h.world, tools.AttachOptions{Address: "127.0.0.1:0", Name: "Kites", Commands: []tools.Command{{Name: "greet", Args: "NAME", Run: greet}}})
	must(err)
	must(errors.Join(h.world.Open(scene), h.world.Play()))
	h.url = session.URL()

	var loop sync.WaitGroup
	loop.Go(func() {
		for frames := time.Tick(time.Second / 60); p.t.Context().Err() == nil; <-frames {
			session.Frame(1.0 / 60)
		}
	})
	p.t.Cleanup(func() { loop.Wait(); session.Close(); h.world.Close(); scripts.Close() })
	return h
}

// do runs a function in the host's loop.
func (h *host) do(f func()) {
	done := make(chan struct{})
	h.world.Post(func() { defer close(done); f() })
	<-done
}

func TestTheToolsWorkBesideAHostsOwnLoop(t *testing.T) {
	page, files := newTab(t), copyProject(t, "testdata/workshop")
	game := files.attach(true)
	page.visit(game.url)
	page.await("#project, #attached, #mute", "^Kites\nAttached$")
	page.await("#lines", "retired") // a warning of the scene's

	page.awaitColor(0.5, 0.5, "red")
	page.click("#surface") // it selects, although the game is running
	page.await(".facts code", "^crate$")
	page.enter(field("Crate", "weight")+" .number", "7.5")
	page.await("#keep-label", "Keep 1")
	page.click("#keep")
	files.await(scene, `"weight": 7.5`, true)

	for line, want := range map[string]string{"Weather.wind()": "7", ".greet <b>you</b>": "hello, <b>you</b>"} {
		if got := page.evaluate(line); got != want {
			t.Errorf("%s printed %q, want %q", line, got, want)
		}
	}

	files.replace("crate.ts", "onUpdate(): void {", "onUpdate(): void { {{")
	page.await("#overlay-list", "crate.ts")
	files.replace("crate.ts", "{{", "")
	page.await("#overlay", "^$")

	page.click("#profiler-tab")
	page.await("#profiler", "Crate.*onUpdate")

	page.click("#play")
	page.await("#mode", "Paused")
	var paused, rewound int
	game.do(func() { paused = game.world.Timeline().Steps })
	page.click("#back")
	eventually(t, func() error {
		game.do(func() { rewound = game.world.Timeline().Steps })
		if want := max(0, paused-180); rewound != want {
			return fmt.Errorf("the world is at step %d, want %d", rewound, want)
		}
		return nil
	})
}

func TestAnAttachedPageLeavesTheHostItsInputAndSound(t *testing.T) {
	page, files := newTab(t), copyProject(t, "testdata/workshop")
	game := files.attach(false)
	pointer := engine.Pointer{X: 0.1, Y: 0.2, Aspect: 3}
	game.do(func() { game.world.Input().SetPointer(pointer) })
	page.visit(game.url)
	page.click("#surface")
	page.key(input.DispatchKeyEventTypeKeyDown, "KeyD")
	page.await(".facts code", "^crate$")
	page.await("#clock", `[1-9]`)
	if !call[bool](page, `() => ["scrub", "back", "loop"].every(id => document.getElementById(id).disabled)`) {
		t.Error("the timeline can be used, with no history")
	}
	if got := page.evaluate(`Audio.tone(440, 1); console.log("held", $("crate").pushed)`); got != "held false" {
		t.Errorf("got %q", got)
	}
	game.do(func() {
		if got := game.world.Input().Pointer(); got != pointer {
			t.Errorf("the pointer is now %+v", got)
		}
		if !slices.ContainsFunc(game.sounds.Events, func(e engine.AudioEvent) bool { return e.Tone != nil }) || !slices.Contains(game.logged, "held false") {
			t.Errorf("the host heard %+v and %q", game.sounds.Events, game.logged)
		}
		game.world.Input().SetControl("KeyD", 1)
	})
	page.await("#inspector", "pushedtrue")
}
