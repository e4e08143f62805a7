package e2e

import (
	"errors"
	"testing"

	"github.com/chromedp/cdproto/input"
)

const sampleGame = "../../../../../scripts"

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
