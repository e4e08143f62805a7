package e2e

import (
	"bytes"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/filbert/filbert/scripting"
)

func TestWhatPlaysTheRunAgainCanBeCancelled(t *testing.T) {
	page, files := newTab(t), copyProject(t, "testdata/workshop")
	files.replace("crate.ts", "Vec3 }", "Vec3, Weather }")
	files.replace("crate.ts", `Input.held("push");`, `Input.held("push"); Weather.pass();`)
	game := files.attach(true)
	page.visit(game.url)
	page.click("#play")
	page.await("#mode", "Paused")
	page.enter("#command", ".step 3000")
	step := page.evaluate("Time.step")
	game.slow.Store(true)
	leavesTheGame := func(cancel func()) {
		t.Helper()
		page.await("#progress", `Rewinding…\s+Cancel`)
		cancel()
		page.await("#lines", "was cancelled; the game is still at step "+step)
		page.await("#progress", "^$")
		if now := page.evaluate("Time.step"); now != step {
			t.Fatalf("the game has gone from step %s to %s", step, now)
		}
	}
	press := func() { page.click("#progress-cancel") }

	page.click("#back")
	page.click("#back") // this one waits its turn, and is cancelled with the first
	leavesTheGame(press)

	page.click("#back")
	leavesTheGame(func() { // a page that opens meanwhile can cancel too
		page.do(chromedp.Navigate(game.url))
		press()
	})

	page.click("#loop")
	page.await(`#loop[aria-pressed="true"]`, "Loop")
	files.replace("crate.ts", "nails = 4", "nails = 5")
	leavesTheGame(func() { page.do(chromedp.KeyEvent(kb.Escape)) })
	if nails := page.evaluate(`$("crate").nails`); nails != "5" {
		t.Errorf("the save was lost with its loop: nails is %s", nails)
	}

	var err error
	game.do(func() {
		var recording *scripting.Recording
		recording, err = scripting.ReadRecording("run.jsonl", bytes.NewReader(game.tape.Bytes()))
		if err == nil {
			err = game.world.Replay(recording, scripting.ReplayOptions{})
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	page.await("#clock", "step 0$")
	x, y := page.place("#scrub", 0.01, 0.5)
	end, _ := page.place("#scrub", 0.9, 0.5)
	page.drag(x, y, end, y)
	page.await("#progress", `Playing ahead…\s+Stop here`)
	press()
	page.await("#progress", "^$")
	var at scripting.Timeline
	game.do(func() { at = game.world.Timeline() })
	if !at.Replaying || at.Steps == 0 || at.Steps > 2000 {
		t.Errorf("the seek stopped at %+v", at)
	}
}
