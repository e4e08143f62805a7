package e2e

import "testing"

func TestProblemsAreWhatIsWrongNow(t *testing.T) {
	files, running, page := meter(t)
	page.click("#problems-tab")
	const places = "#problems .where code"
	files.write("slip.ts", `import { Script } from "filbert"; export class Slip extends Script { onUpdat(): void {} }`)
	files.write("cave.scene.json", `{ "entities": [{ "id": "bat", "prefab": "bat.prefab.json" }] }`)
	files.replace("input.json", "0.1", "")
	const all = `^cave\.scene\.json.*\ninput\.json.*\nslip\.ts.*$`
	page.await(places, all)

	files.replace("input.json", "Tap", "Tap")
	files.replace("meter.ts", "`taps", "`presses")
	page.await("#surface", "presses")
	page.await(places, all)
	page.visit(running.url)
	page.click("#problems-tab")
	page.await(places, all)

	files.write("bat.prefab.json", `{ "entities": [{ "id": "bat" }] }`)
	files.replace("input.json", `"deadZone": `, `"deadZone": 0.1`)
	page.await(places, `^slip\.ts.*$`)
	page.await("#overlay", "^$")
	files.replace("slip.ts", "onUpdat", "onUpdate")
	page.await("#problems", "No errors or warnings")
}

func TestAnAttachedPageHasTheProblemsToo(t *testing.T) {
	page, files := newTab(t), copyProject(t, "testdata/workshop")
	page.visit(files.attach(false).url)
	page.click("#problems-tab")
	page.await("#problems", `"retired" is kept but not used`)
	files.replace("crate.ts", "@field sealed", `@field retired = ""; @field sealed`)
	page.await("#problems", "No errors or warnings")
}
