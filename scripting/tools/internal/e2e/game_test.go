package e2e

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
)

const sampleGame = "../../../../scripts"

// takeNut walks right, with the beetles kept away, until there is a score, and gives it.
func takeNut(page tab) (score string) {
	page.t.Helper()
	page.await("#surface", "Score 0")
	page.evaluate(`$("Game").entity.getScript(Waves).enabled = false`)
	page.click("#surface")
	page.key(input.DispatchKeyEventTypeKeyDown, "KeyD")
	page.await("#surface", "Score [1-9]")
	page.key(input.DispatchKeyEventTypeKeyUp, "KeyD")
	page.evaluate(`"the key is up"`)
	return page.evaluate(`$("Game").score`)
}

func TestPlayEditBreakMendTuneAndKeep(t *testing.T) {
	page, files := newTab(t), copyProject(t, sampleGame)
	running := files.play()
	page.visit(running.url)
	page.selectEntity("player")
	score := takeNut(page)
	page.await(field("Transform", "position")+" input", `^[1-9]`)

	files.replace("hud.ts", "`Score ${", "`Points ${")
	page.await("#surface", "Points "+score+"\n")
	page.await(".line.reload", `reloaded hud\.ts`)

	files.replace("hud.ts", "`Points ${", "= `Nuts ${")
	page.await("#overlay", `(?s)hud\.ts:\d+:\d+.*Draw\.text\(= `)
	brokenAt := page.evaluate("Time.step")
	eventually(t, func() error {
		if page.evaluate("Time.step") == brokenAt {
			return errors.New("the game stopped at the error")
		}
		return nil
	})
	page.await("#surface", "Points "+score+"\n")

	files.replace("hud.ts", "= `Nuts ${", "`Nuts ${")
	page.await("#surface", "Nuts "+score+"\n")
	page.await("#overlay", "^$")

	bounce := field("Player", "bounce")
	page.enter(bounce+" .number", "13.5")
	page.await(bounce+".tuned", "bounce")
	files.await(scene, `"bounce": 13.5`, false)
	page.click("#keep")
	files.await(scene, `"bounce": 13.5`, true)

	running.interrupt()
	page.visit(files.play().url)
	page.await("#surface", "Nuts 0\n")
	page.selectEntity("player")
	page.await(bounce+".overridden .number", `^13\.5$`)
}

// endAndReplay ends a recorded run, and expects its replay with no page to reach the same digest.
func endAndReplay(page tab, running *sandbox, files project, recording string) {
	t := page.t
	t.Helper()
	page.click("#play")
	page.await("#mode", "Paused")
	digest := page.evaluate(".hash")
	running.interrupt()

	out, err := command(t, "run", files.dir, "--replay", recording, "--hash", "--budget=1m").CombinedOutput()
	if err != nil || !strings.Contains(string(out), digest+"\n") {
		t.Errorf("the browser's run ended on %s; headless, got %v:\n%s", digest, err, out)
	}
}

func TestRecordedRunReplaysToTheSameDigest(t *testing.T) {
	page, files := newTab(t), copyProject(t, sampleGame)
	recording := filepath.Join(t.TempDir(), "run.replay")
	running := files.play("--record", recording)
	page.visit(running.url)
	page.await("#recording", "Recording")
	takeNut(page)

	// The edit changes a @field, so a replay that missed it would end on another digest.
	files.replace("player.ts", "if (heading.length() > 0)", "this.bounce += heading.length() * dt;\n    if (heading.length() > 0)")
	page.await(".line.reload", `player\.ts`)
	page.selectEntity("player")
	page.enter(field("CharacterMover", "speed")+" .number", "3")
	page.key(input.DispatchKeyEventTypeKeyDown, "KeyS")
	page.await(field("Player", "bounce")+" .number", `^(10\.[1-9]|1[1-9]|[2-9]\d)`)
	endAndReplay(page, running, files, recording)

	replaying := files.play("--replay", recording)
	page.visit(replaying.url)
	replaying.await(`replayed \d+ steps.*`)
	if printed := replaying.printed(); strings.Contains(printed, "error") || strings.Contains(printed, "warning") {
		t.Errorf("the replay in the page printed:\n%s", printed)
	}
	page.await("#surface", "Score [1-9]")
}

func TestTimelineRewindsAndLoops(t *testing.T) {
	files, _, page := workshop(t)
	page.click("#stop")
	page.await("#mode", "Editing")
	page.click("#step")
	page.enter("#command", ".step 599")
	page.await("#clock", "0:10.0 · step 600")
	page.selectEntity("crate")
	page.enter(field("Crate", "nails")+" input", "9")
	page.await("#keep", "Keep 1")

	x, y := page.place("#scrub", 0.99, 0.5)
	middle, _ := page.place("#scrub", 0.5, 0.5)
	page.drag(x, y, middle, y)
	step := page.evaluate("Time.step")
	if at, _ := strconv.Atoi(step); at < 280 || at > 320 {
		t.Fatalf("half way back from step 600 is step %s", step)
	}
	page.await("#clock", "step "+step+"$")
	page.await(field("Crate", "nails")+" input", "^4$")
	page.await(".toast.warning", `took back 1 unkept change.*Crate\.nails`)

	page.click("#loop")
	page.await(`#loop[aria-pressed="true"]`, "Loop")
	for _, line := range []string{".input push 1", ".step 200", ".input push 0"} {
		page.enter("#command", line)
	}
	page.evaluate("Time.step")
	files.replace("crate.ts", `Input.held("push");`, `Input.held("push"); if (this.pushed) this.nails++;`)
	page.await("#lines", "looping steps")
	page.click("#play")
	page.await(field("Crate", "nails")+" input", "^184$") // three seconds of the old input, under the new code
}
