package e2e

import (
	"fmt"
	"image/color"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// meter plays a game that shows how often its action has been pressed, and how far its stick is tilted.
func meter(t *testing.T, flags ...string) (project, *sandbox, tab) {
	t.Helper()
	page, files := newTab(t), copyProject(t, "testdata/controls")
	running := files.play(flags...)
	page.visit(running.url)
	page.await("#surface", "taps 0")
	return files, running, page
}

// keys describes keys as a keyboard sends them, since the browser's own controls go by more than the code.
var keys = map[string]input.DispatchKeyEventParams{
	"ArrowDown": {Key: "ArrowDown", WindowsVirtualKeyCode: 40},
	"Space":     {Key: " ", Text: " ", WindowsVirtualKeyCode: 32},
	"Enter":     {Key: "Enter", Text: "\r", WindowsVirtualKeyCode: 13},
	"Escape":    {Key: "Escape", WindowsVirtualKeyCode: 27},
	"Tab":       {Key: "Tab", WindowsVirtualKeyCode: 9},
	"MetaLeft":  {Key: "Meta", WindowsVirtualKeyCode: 91, Modifiers: 4},
}

func (p tab) tap(codes ...string) {
	p.t.Helper()
	for _, code := range codes {
		event := keys[code]
		event.Code = code
		for _, event.Type = range []input.DispatchKeyEventType{input.DispatchKeyEventTypeKeyDown, input.DispatchKeyEventTypeKeyUp} {
			if _, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, event); err != nil {
				p.t.Fatal(err)
			}
		}
	}
}

// awaitTrue waits for a JavaScript expression.
func (p tab) awaitTrue(expression string) {
	p.t.Helper()
	eventually(p.t, func() error {
		if !call[bool](p, "() => Boolean("+expression+")") {
			return fmt.Errorf("it never came true that %s", expression)
		}
		return nil
	})
}

// pick opens one of the browser's own menus with the mouse. Only keys can reach into its list, which is another window.
func (p tab) pick(menu string, codes ...string) {
	p.t.Helper()
	p.click(menu)
	p.awaitTrue(`document.querySelector("select:open")`)
	p.tap(codes...)
	p.awaitTrue(`!document.querySelector("select:open")`)
}

func (p tab) shownStep() int {
	p.t.Helper()
	step, _ := strconv.Atoi(p.await("#clock", `\d+$`))
	return step
}

func TestTheGameHasTheKeysAfterTheMouseHasUsedAControl(t *testing.T) {
	_, _, page := meter(t)
	taps := 0
	expectKeysInGame := func(menus string) {
		t.Helper()
		for _, code := range []string{"ArrowDown", "Space"} {
			taps++
			page.tap(code)
			page.await("#surface", fmt.Sprintf("taps %d ", taps))
		}
		if got := page.text("#speed, #loop-seconds, select:open"); got != menus {
			t.Fatalf("the menus read %q, want %q", got, menus)
		}
	}
	page.pick("#speed", "ArrowDown", "Enter")
	expectKeysInGame("2\n3")
	page.pick("#loop-seconds", "ArrowDown", "Enter")
	expectKeysInGame("2\n5")
	page.pick("#speed", "Escape")
	expectKeysInGame("2\n5")
	page.click("#mute")
	expectKeysInGame("2\n5")
	page.await(`#mute[aria-pressed="true"], #mode`, "^Playing\n$")

	x, y := page.place("#scrub", 0.5, 0.5)
	page.do(chromedp.MouseClickXY(x, y, chromedp.ButtonRight))
	step := page.shownStep()
	eventually(t, func() error {
		if page.shownStep() < step+30 {
			return fmt.Errorf("after a right-click, the timeline stays at step %d", step)
		}
		return nil
	})
	expectKeysInGame("2\n5")

	page.tap("MetaLeft")
	page.await("#surface", fmt.Sprintf("taps %d ", taps+1))

	// A menu that was reached by keyboard keeps the keys.
	call[bool](page, `() => (document.getElementById("loop").focus(), true)`)
	page.tap("Tab", "ArrowDown")
	page.await("#loop-seconds:focus", "^10$")
}

func TestAReloadedTabIsAsItWas(t *testing.T) {
	_, running, page := meter(t)
	page.pick("#speed", "ArrowDown", "Enter")
	page.enter("#command", ".loop 7")
	page.await("#loop-seconds", "^7$")
	page.click("#mute")
	page.click(`.row[data-key="stage"] .twisty`)
	page.selectEntity("meter")

	page.visit(running.url)
	page.await("#speed, #loop-seconds", "^2\n7$")
	page.await(`.row[aria-selected="true"] .name, .facts code`, "^meter\nmeter$")
	page.awaitTrue(`document.querySelector('#mute[aria-pressed="true"]')`)

	running.interrupt()
	page.await("#mode", "^Disconnected$")
}

func TestPauseHoldsSoundsAndForgetsTaps(t *testing.T) {
	_, _, page := meter(t)
	call[bool](page, `() => {
		const { start } = AudioBufferSourceNode.prototype;
		AudioBufferSourceNode.prototype.start = function () { start.call(this); window.voice = this; };
		return true;
	}`)
	page.enter("#command", `Audio.tone(440, 1, { loop: true })`)
	page.awaitTrue(`window.voice?.context.state === "running"`)
	page.click("#play")
	page.awaitTrue(`voice.context.state === "suspended"`)
	const soundClock = `() => voice.context.currentTime`
	pausedAt := call[float64](page, soundClock)

	stepAndCount := func() string {
		next := page.shownStep() + 1
		page.click("#step")
		page.await("#clock", fmt.Sprintf("step %d$", next))
		return page.evaluate(`$("meter").taps`)
	}
	page.tap("Space")
	if taps := stepAndCount(); taps != "0" {
		t.Errorf("a key that was tapped while paused gave %s presses", taps)
	}
	page.click("#view-game") // out of the console
	page.key(input.DispatchKeyEventTypeKeyDown, "Space")
	if taps := stepAndCount(); taps != "1" {
		t.Errorf("a key that was held for the step gave %s presses", taps)
	}

	if now := call[float64](page, soundClock); now != pausedAt {
		t.Errorf("while paused, the sound went on from %v s to %v s", pausedAt, now)
	}
	page.click("#play")
	page.awaitTrue(fmt.Sprint("voice.context.currentTime > ", pausedAt))
}

func TestGamepad(t *testing.T) {
	_, _, page := meter(t)
	page.click("#surface")
	plug := func(mapping string, button, tilt float64) {
		call[bool](page, `(mapping, value, tilt) => {
			navigator.getGamepads = () => [null, { id: "Pad", connected: true, mapping, buttons: [{ value }], axes: [tilt, 0] }];
			return true;
		}`, mapping, button, tilt)
	}
	plug("", 1, 1)
	page.await(".line.warning", "“Pad” is not used")
	plug("standard", 0, 0.125) // just outside input.json's dead zone
	page.await("#surface", `^taps 0 tilt 0\.125$`)
	plug("standard", 1, 0.0625)
	page.await("#surface", `^taps 1 tilt 0$`)
}

func TestTheTimelineOfARecordingWithRewinds(t *testing.T) {
	recording := filepath.Join(t.TempDir(), "run.replay")
	page, files := newTab(t), copyProject(t, "testdata/controls")
	record := command(t, "console", files.dir, "--record", recording, "--budget=1m")
	record.Stdin = strings.NewReader(".step 6000\n.rewind 5900\n.step 5900\n")
	if out, err := record.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	page.visit(files.play("--replay", recording).url)
	page.click("#play")
	page.await("#mode", "Paused")
	x, y := page.place("#scrub", 0.01, 0.5)
	toX, _ := page.place("#scrub", 0.7, 0.5)
	page.drag(x, y, toX, y)
	if step, _ := strconv.Atoi(page.evaluate("Time.step")); step < 4100 || step > 4300 {
		t.Errorf("70%% of the way to step 6000 is step %d", step)
	}
	page.click("#play")
	page.await("#mode", "Replaying")
	page.click("#play")

	page.click("#problems-tab")
	files.replace("meter.ts", "taps = 0", "taps = 1")
	page.await("#problems", "waiting for the replay to end")
	page.click("#stop")
	page.await("#problems", "No errors or warnings")
}

func TestEveryControlCanBeUsedFrom700Pixels(t *testing.T) {
	_, _, page := meter(t, "--record", filepath.Join(t.TempDir(), "run.replay"))
	expectAllUsable := func(width int64) {
		t.Helper()
		page.do(chromedp.EmulateViewport(width, 640))
		page.awaitTrue(fmt.Sprint("innerWidth === ", width))
		faults := call[[]string](page, `() => {
			const controls = [...document.querySelectorAll("#toolbar :is(button, select, .pill), #timeline :is(button, select, input), #clock, .heading button")];
			const covered = controls.filter(control => {
				const { left, right, top, bottom } = control.getBoundingClientRect();
				return control.checkVisibility() && [left + 3, right - 3].some(x => !control.contains(document.elementFromPoint(x, (top + bottom) / 2)));
			});
			const least = { scrub: 240, surface: 400, inspector: 250, tree: 150 };
			const narrow = Object.keys(least).filter(id => document.getElementById(id).clientWidth < least[id]);
			return [...covered.map(control => control.id), ...narrow];
		}`)
		if len(faults) > 0 {
			t.Errorf("at %d pixels, these are hidden or too narrow: %q", width, faults)
		}
	}
	for _, width := range []int64{1440, 1200, 1000, 960, 700} {
		expectAllUsable(width)
	}
	page.click("#stop")
	page.await("#mode", "Editing")
	expectAllUsable(700)

	// In the scene view, a 2D camera's marker leaves the middle to the game.
	page.awaitSpots(spot{"the sprite at the origin", 0.1, 0.1, color.NRGBA{255, 0, 0, 255}})
	page.click("#surface")
	page.await(".facts code", "^meter$")
	left, top := page.place("#surface", 0, 0)
	page.do(chromedp.MouseClickXY(left+19, top+19))
	page.await(".facts code", "^eye$")
}
