package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

const scene = "main.scene.json"

// workshop plays a small project with a field of each kind.
func workshop(t *testing.T) (project, *sandbox, tab) {
	t.Helper()
	page, files := newTab(t), copyProject(t, "testdata/workshop")
	running := files.play()
	page.visit(running.url)
	return files, running, page
}

// awaitColor waits until one channel outweighs the others at a point of the picture.
func (p tab) awaitColor(across, down float64, want string) {
	p.t.Helper()
	x, y := p.place("#surface", across, down)
	eventually(p.t, func() error {
		picture, err := p.screenshot()
		if err != nil {
			return err
		}
		r, g, b, _ := picture.At(int(x), int(y)).RGBA()
		if 2*map[string]uint32{"red": r, "green": g, "blue": b}[want] <= r+g+b {
			return fmt.Errorf("the picture at %v, %v is %d %d %d, want %s", across, down, r>>8, g>>8, b>>8, want)
		}
		return nil
	})
}

func TestEditModeSavesToTheScene(t *testing.T) {
	files, _, page := workshop(t)
	page.awaitColor(0.5, 0.5, "red")
	page.awaitColor(0.1, 0.1, "blue")
	page.click("#stop")
	page.await("#mode", "Editing")
	page.click("#surface")
	page.await(".facts code", "^crate$")
	page.await(`.row[aria-selected="true"]`, "^<img src=x>$")
	page.await(".overridden .label", "^weight$")
	page.await(".orphan", `retired"old value"`)

	crate := func(name string) string { return field("Crate", name) }
	for _, c := range []struct {
		edit func()
		want string
	}{
		{func() { page.enter(crate("weight")+" .number", "7.5") }, `"weight": 7.5`},
		{func() { page.enter(crate("serial")+" input", "9007199254740993") }, `"serial": "9007199254740993"`},
		{func() { page.click(crate("sealed") + " input") }, `"sealed": true`},
		{func() { page.do(chromedp.SendKeys(chromedp.CSS(crate("wood")+" select"), "P")) }, `"wood": "Pine"`},
		{func() { page.enter(crate("paint")+" [type=text]", "#00ff00") }, `"paint": [0, 1, 0, 1]`},
		{func() { page.choose(crate("owner")+" .picker", "camera") }, `"owner": "camera"`},
		{func() { page.click(crate("route") + " .add"); page.enter(crate("route")+" input", "3") }, `"route": [[3, 0, 0]]`},
		{func() { page.enter(crate("lid")+" input", "3") }, `"lid": { "hinges": 3 }`},
		{func() { page.enter(field("Transform", "rotation")+" input", "90") }, `"rotation": [0.70710678`},
		{func() { page.enter(field("mesh", "color")+" [type=text]", "#00ff00") }, `"color": [0, 1, 0, 1]`},
	} {
		c.edit()
		files.await(scene, c.want, true)
	}
	page.awaitColor(0.45, 0.55, "green")
	files.await(scene, "// The camera looks at the crate", true)

	page.enter(crate("nails")+" input", "2.5")
	page.await(".toast.error", "Crate.nails.*int32")
	page.await(crate("nails")+" input", "^4$")
	page.click(crate("weight") + " > .extras button")
	files.await(scene, `"weight"`, false)

	x, y := page.place("#surface", 0.5, 0.5)
	page.drag(x+50, y, x+120, y+30) // the X arrow
	page.await(field("Transform", "position")+" input", `^[1-9][.\d]*\n0\n0$`)
	files.await(scene, `"position": [`+strings.ReplaceAll(page.text(field("Transform", "position")+" input"), "\n", ",")+"]", true)
	page.click(`.row[data-key="crate"] .toggle`)
	files.await(scene, `"active": false`, true)

	page.choose("#create", "Sphere")
	page.await(".facts code", "^sphere$")
	page.choose("#add-part", "Mover")
	page.await("summary .badge", "Go")
	files.await(scene, `Mover"`, true)
	page.click(`[data-part$="Mover"] summary button`)
	page.click("#confirm-yes")
	files.await(scene, `Mover"`, false)
	// The file changes before the page hears of it, and a click is lost if the inspector is rebuilt under it.
	page.await("summary .badge", "^$")
	page.click(`.identity [title^="Delete"]`)
	page.click("#confirm-yes")
	files.await(scene, "sphere", false)
}

// A busy browser handles input before timers, so the page's timer that follows a click may come after the user's next move.
func TestALateTimerDoesNotTakeTheFocusFromTheNextControl(t *testing.T) {
	_, _, page := workshop(t)
	page.selectEntity("crate")
	call[bool](page, `() => {
		const held = [], { setTimeout } = window;
		window.setTimeout = (work, delay) => delay ? setTimeout(work, delay) : held.push(work);
		window.runTimers = () => held.splice(0).forEach(work => work());
		return true;
	}`)
	const focusedAfterTimers = `() => (runTimers(), document.activeElement.ariaLabel)`
	sealed := field("Crate", "sealed") + " input"

	page.click(sealed)
	if got := call[string](page, focusedAfterTimers); got != "The game" {
		t.Errorf("after a click, the keys go to %q", got)
	}
	page.click(sealed)
	page.do(chromedp.Focus(chromedp.CSS(field("Crate", "wood") + " select")))
	if got := call[string](page, focusedAfterTimers); got != "wood" {
		t.Errorf("after moving on to the menu, the keys go to %q", got)
	}
}

func TestTheToolbarSendsItsCommands(t *testing.T) {
	_, _, page := workshop(t)
	page.await("#keep:disabled", "Keep")
	page.click("#play")
	page.await("#mode", "Paused")
	page.click("#play")
	page.await("#mode", "Playing")

	// The menu follows the session once it has lost the focus, so it would go back if the speed had not changed.
	page.do(chromedp.SendKeys(chromedp.CSS("#speed"), "2"))
	page.click("#stop")
	page.await("#mode", "Editing")
	page.await("#speed", "^2$")
	if !call[bool](page, `() => document.querySelector("#stop").disabled`) {
		t.Error("Stop can be pressed in edit mode")
	}
}

func TestKeysGoToTheGameUnlessTyping(t *testing.T) {
	_, _, page := workshop(t)
	page.selectEntity("crate")
	const pushed = `.state [data-name="pushed"] code`
	for _, lose := range []func(){
		func() { page.key(input.DispatchKeyEventTypeKeyUp, "KeyD") },
		func() { call[bool](page, `() => dispatchEvent(new Event("blur"))`) },
		func() { page.click("#command") },
	} {
		page.key(input.DispatchKeyEventTypeKeyDown, "KeyD")
		page.await(pushed, "true")
		lose()
		page.await(pushed, "false")
	}
	page.key(input.DispatchKeyEventTypeKeyDown, "KeyD")
	page.enter("#command", ".step")
	if got := page.evaluate(`"<b>" + Input.held("push")`); got != "<b>false" {
		t.Errorf("while typing, the console gave %q", got)
	}
}

func TestProblemsShowUntilTheyAreMended(t *testing.T) {
	files, _, page := workshop(t)
	page.selectEntity("crate")
	page.click("#profiler-tab")
	page.await("#profiler tbody tr", `CrateonUpdate1\.0`)
	const hotEval = `for (let i = 0; i < 50; i++) eval("i"); `
	files.replace("crate.ts", "this.pushed =", hotEval+"this.pushed =")
	page.await("#profiler .interpreted", `^crate\.ts:\d+:\d+: onUpdate is hot, and stays interpreted: it.* calls eval`)
	files.replace("crate.ts", hotEval, "")
	page.await("#profiler .interpreted", "^$")

	files.replace("crate.ts", "this.pushed =", "this.owner!.name; this.pushed =")
	page.await("#overlay", `(?s)TypeError.*crate\.ts:21:.*in Crate.*this\.owner!\.name`)
	page.await(".callout.error", "TypeError")
	files.replace("crate.ts", "this.owner!.name;", "")
	page.await("#overlay, .callout", "^$")

	files.replace(scene, `"entities": [`, `"entities" [`)
	page.await("#overlay", `main\.scene\.json:2`)
	files.replace(scene, `"entities" [`, `"entities": [`)
	page.await("#overlay", "^$")
}

func TestTypeErrorsAreWarningsForAsLongAsTheyLast(t *testing.T) {
	modules := os.Getenv("FILBERT_NODE_MODULES")
	if modules == "" {
		lacking(t, "FILBERT_NODE_MODULES does not name a folder with TypeScript in it")
	}
	page, files := newTab(t), copyProject(t, "testdata/workshop")
	if out, err := command(t, "types", files.dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := os.Symlink(modules, filepath.Join(files.dir, "node_modules")); err != nil {
		t.Skip(err)
	}
	files.replace(scene, `, "retired": "old value"`, "")
	files.write("count.ts", `export const count: number = "three";`)
	page.visit(files.play().url)
	page.click("#problems-tab")
	page.await("#problems .warning", `(?s)not assignable.*count\.ts:1`)
	files.replace("crate.ts", "nails = 4", "nails = 5")
	page.await(".toast.reload", `crate\.ts`)
	page.await("#problems", `^[^\n]*not assignable`)
	page.await("#overlay", "^$")
	files.replace("count.ts", `"three"`, "3")
	page.await("#problems", "No errors or warnings")
}

func TestSoundsReachWebAudio(t *testing.T) {
	files, _, page := workshop(t)
	// Half a second, at 8,000 samples of one byte a second.
	files.write("hum.wav", "RIFF\xc4\x0f\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x40\x1f\x00\x00\x01\x00\x08\x00"+
		"data\xa0\x0f\x00\x00"+strings.Repeat("\x00\xff", 2000))
	files.write("broken.wav", "not a sound")
	call[bool](page, `() => {
		const { start } = AudioBufferSourceNode.prototype;
		AudioBufferSourceNode.prototype.start = function () {
			start.call(this);
			const loud = this.buffer.getChannelData(0).some(sample => sample !== 0);
			document.querySelector("h1").textContent = [this.buffer.duration.toFixed(2), this.playbackRate.value, loud];
		};
		return true;
	}`)
	page.enter("#command", `Audio.play("hum.wav", { pitch: 2, loop: true })`)
	page.await("h1", `^0\.50,2,true$`)
	page.enter("#command", `Audio.tone(440, 0.25, { wave: "noise", loop: true })`)
	page.await("h1", `^0\.25,1,true$`)
	page.enter("#command", `Audio.play("broken.wav", { loop: true })`)
	page.await(".line.warning", "cannot play broken.wav")
}

// relay forwards a port of its own to the sandbox, until cut drops the connections so far.
func relay(t *testing.T, to *sandbox) (address string, cut func()) {
	target, err := url.Parse(to.url)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var open sync.Map
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			open.Store(near, nil)
			if far, err := net.Dial("tcp", target.Host); err == nil {
				go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
				go func() { _, _ = io.Copy(near, far); _ = near.Close() }()
			}
		}
	}()
	cut = func() {
		for conn := range open.Range {
			_ = conn.(net.Conn).Close()
		}
	}
	t.Cleanup(func() { _ = listener.Close(); cut() })
	return strings.Replace(to.url, target.Host, listener.Addr().String(), 1), cut
}

func TestPageReconnectsWithItsKeysReleased(t *testing.T) {
	page, running := newTab(t), copyProject(t, "testdata/workshop").play()
	address, cut := relay(t, running)
	page.visit(address)
	page.selectEntity("crate")
	page.key(input.DispatchKeyEventTypeKeyDown, "KeyD")
	page.await(".state code", "true")
	cut()
	page.await(".state code", "false")
	page.await("#offline", "^$")
	running.interrupt()
	page.await("#offline", "Reconnecting")
}

func TestNoFileOutsideTheProjectIsServedOrWritten(t *testing.T) {
	files, running, page := workshop(t)
	outside := project{t, t.TempDir()}
	outside.write("far.wav", "far")
	files.write("near.wav", "near")
	if err := os.Symlink(outside.dir, filepath.Join(files.dir, "link")); err != nil {
		t.Skip(err)
	}
	for name, want := range map[string]int{"near.wav": http.StatusOK, "link/far.wav": http.StatusNotFound} {
		response, err := http.Get(strings.Replace(running.url, "/?", "/asset?path="+name+"&", 1))
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("%s: got %s, want %d", name, response.Status, want)
		}
	}
	if got := page.evaluate(".save link/game.json"); !strings.Contains(got, "outside the project") {
		t.Errorf("saving through a link gave %q", got)
	}
}
