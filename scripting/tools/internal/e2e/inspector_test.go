package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// level opens a scene with two levers, one of them from a prefab. The picture is slow to draw, so the window is small.
func level(t *testing.T, playing bool) (project, tab) {
	t.Helper()
	page, files := newTab(t), copyProject(t, "testdata/level")
	page.do(chromedp.EmulateViewport(700, 760))
	page.visit(files.play().url)
	if !playing {
		page.click("#stop")
		page.await("#mode", "Editing")
	}
	page.selectEntity("lever")
	return files, page
}

func lever(name string) string { return fmt.Sprintf(`[data-part="Lever"] [data-name=%q]`, name) }

// typeOver clicks a box and types in place of its text, a key at a time.
func (p tab) typeOver(selector, text string) {
	p.t.Helper()
	p.click(selector)
	p.withControl("a", 0)
	p.do(chromedp.KeyEvent(text))
}

func (p tab) withControl(key string, more chromedp.Modifier) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(key, chromedp.KeyModifiers(chromedp.ModifierCtrl|more)))
}

// dragSlowly moves in several steps, as a hand does.
func (p tab) dragSlowly(x, y float64, to func() (x, y float64)) {
	p.t.Helper()
	held := func(event *input.DispatchMouseEventParams) { event.Button, event.Buttons = input.MouseButtonLeft, 1 }
	p.do(chromedp.MouseEvent(chromedp.MousePressed, x, y, held, chromedp.ClickCount(1)), chromedp.MouseEvent(chromedp.MouseMoved, x+10, y, held))
	toX, toY := to()
	p.do(
		chromedp.MouseEvent(chromedp.MouseMoved, (x+toX)/2, (y+toY)/2, held),
		chromedp.MouseEvent(chromedp.MouseMoved, toX, toY, held),
		chromedp.MouseEvent(chromedp.MouseReleased, toX, toY, chromedp.ButtonLeft, chromedp.ClickCount(1)),
	)
}

// awaitTree waits until the tree's rows have these names, from the top down.
func (p tab) awaitTree(names string) {
	p.t.Helper()
	eventually(p.t, func() error {
		got := call[string](p, `() => [...document.querySelectorAll(".row")].sort((a, b) => a.offsetTop - b.offsetTop).map(row => row.textContent).join(" ")`)
		if got != names {
			return fmt.Errorf("the tree has %q, want %q", got, names)
		}
		return nil
	})
}

func TestTypedValuesAreNeitherLostNorCutShort(t *testing.T) {
	files, page := level(t, false)
	force := lever("force") + " input"

	page.typeOver(force, "2")
	call[bool](page, `() => document.activeElement.dispatchEvent(new Event("blur"))`) // as a switch to the editor's window does
	files.replace("lever.ts", "@field force", "@field grip = 0;\n  @field force")
	page.await(lever("grip")+" input", "^0$")
	page.do(chromedp.KeyEvent("5"), chromedp.Reload())
	page.await(force+":focus", "^25$")
	if strings.Contains(files.read(scene), "force") {
		t.Errorf("a part of the value was written:\n%s", files.read(scene))
	}
	page.do(chromedp.KeyEvent("0"))
	page.selectEntity("copy")
	files.await(scene, `"force": 250 } }] }, { "id": "copy"`, true)

	page.typeOver(lever("grip")+" input", "7")
	files.replace("lever.ts", "@field grip = 0;", "")
	page.await(".toast.error", "“7” was not stored: grip")

	page.typeOver(force, "31")
	page.withControl("\r", 0)
	page.await("#mode", "Playing")
	files.await(scene, `"force": 31`, true)
	page.await(".tuned", "^$")
}

func TestNullsAndReferences(t *testing.T) {
	files, page := level(t, false)
	page.await(lever("spark")+" .problem-note", `no file "gone.prefab.json"`)
	page.enter(lever("spark")+" input", "lost.prefab.json")
	page.await(".toast.error", `no file "lost.prefab.json"`)
	page.choose(lever("spark")+" .reference button", "lever")
	page.await(".problem-note", "^$")

	page.click(lever("door") + " .picker")
	page.await(".menu .choices span:first-of-type", "^None\ngate$")
	page.click(".menu .choices button:last-child")
	files.await(scene, `"door": "gate"`, true)

	// A null that is opened and left stays null.
	pivot := lever("pivot")
	page.click(pivot + " .null")
	page.click(pivot + " .axis:last-child input")
	page.await(pivot+" .axis:last-child input:focus", "^0$")
	page.do(chromedp.KeyEvent("\x1b"))
	page.await(pivot+" .null", "null")
	files.await(scene, "pivot", false)
	page.click(pivot + " .null")
	page.do(chromedp.KeyEvent("-123.456\t7\r"))
	files.await(scene, `"pivot": [-123.456, 7, 0]`, true)
	page.enter(field("Transform", "position")+" input", "-123.456")
	page.awaitTrue(`[...document.querySelectorAll(".vector input")].every(box => box.scrollWidth <= box.clientWidth)`)

	delay := lever("delay")
	for _, mode := range []string{"Editing", "Playing"} {
		page.await("#mode", mode)
		page.click(delay + " .null")
		page.do(chromedp.KeyEvent("3\r"))
		page.await(delay+".overridden input, "+delay+".tuned input", "^3$")
		page.click(delay + " .clear")
		page.await(delay+" .null", "null")
		page.click(delay + " .null")
		page.await(delay+" input", "^0$")
		page.do(chromedp.KeyEvent("\r"))
		if mode == "Playing" {
			page.click("#keep")
		}
		files.await(scene, `"delay": 0`, true)
		page.click(delay + " .reset")
		page.await(delay+" .null", "null")
		page.click("#play")
	}
}

func TestValuesFromAPrefab(t *testing.T) {
	files, page := level(t, true)
	page.selectEntity("copy")
	force := lever("force")
	page.enter(force+" input", "8")
	page.await(".tuned .label", "^force$")
	page.enter("#command", ".save game.json")
	page.click(force + " .discard")
	page.await(force+".inherited input", "^5$")
	page.enter("#command", ".load game.json")
	page.await(force+".tuned input", "^8$")
	page.click(force + " .discard")

	page.click(force + " .reset")
	page.await(force+".tuned input", "^1$")
	page.click(".orphan button")
	page.await("#keep", "Keep 2")
	page.click("#keep")
	page.await(".toast.done", "Kept 2")
	files.await(scene, `"force": 1`, true)
	files.await("lever.prefab.json", "rust", false)

	page.click("#stop")
	page.await("#mode", "Editing")
	page.click(force + ` .reset[title="Reset to the prefab's value"]`)
	page.await(force+".inherited input", "^5$")
	files.await(scene, `"force"`, false)
}

func TestGroupsAndButtons(t *testing.T) {
	_, page := level(t, false)
	page.await(`.nested [data-group="Grip"] .label`, "^width$")
	page.await(`[data-group="Movement"] .label`, "^speed\npivot$")
	page.await(".method:disabled", `^Pull it\(only in Play\)\nsnap\(only in Play\)$`)
	page.click(`[data-group="Movement"] summary`)
	page.await(`[data-group="Movement"] .label`, "^$")
	page.click("#play")
	page.click(`[data-method="pull"]`)
	page.await(lever("pulls")+" code", "^1$")

	page.do(chromedp.Reload())
	page.await(".field-group:not([open]) summary", "^Movement$")
	page.click(`[data-method="snap"]`)
	page.await(".callout.error", "the lever has snapped")
}

func TestUndoDuplicateAndReparent(t *testing.T) {
	files, page := level(t, false)
	original := files.read(scene)
	page.typeOver(lever("force")+" input", "6")
	page.click("#undo") // which had nothing to undo before the typing
	page.await(".toast.done", `Undid changing Lever\.force`)
	awaitOriginal := func() {
		t.Helper()
		files.await(scene, original, true)
		page.await("#undo:enabled", "^$")
	}
	x, y := page.place(lever("force")+" .label", 0.3, 0.5)
	page.dragSlowly(x, y, func() (float64, float64) { return x + 100, y })
	files.await(scene, `"force": 3 `, true)
	page.withControl("z", 0)
	awaitOriginal()
	page.withControl("y", 0)
	page.await(lever("force")+" input", "^3$")

	// In a text box, the keys are the box's.
	page.typeOver(lever("force")+" input", "9")
	page.withControl("z", 0)
	page.do(chromedp.KeyEvent("\x1b"))
	page.withControl("d", 0)
	page.await(".facts code", "^lever-2$")
	page.await(lever("force")+" input", "^3$")
	page.click("#undo")
	page.await(".toast.done", "Undid duplicating")
	page.withControl("Z", chromedp.ModifierShift)
	page.await(".toast.done", "Redid duplicating")

	row := func(key string) string { return fmt.Sprintf(".row[data-key=%q] .name", key) }
	dragRow := func(key, onto string) {
		x, y := page.place(row(key), 0.2, 0.5)
		page.dragSlowly(x, y, func() (float64, float64) { return page.place(onto, 0.5, 0.5) })
	}
	position := field("Transform", "position") + " input"
	dragRow("rock", row("gate"))
	page.await(position, "^-3\n0\n0$")
	page.await(`.row[aria-level="2"]`, "^rock$")
	dragRow("rock", "#top-level")
	page.await(position, "^1\n0\n0$")

	x, y = page.place(row("gate"), 0.5, 0.5)
	page.do(chromedp.MouseClickXY(x, y, chromedp.ButtonRight))
	page.enter(".menu input", "Duplicate")
	files.await(scene, `"gate-2"`, true)

	// The tree follows the file's order, though an edited entity is a new one.
	page.await(".facts code", "^gate-2$")
	page.enter(`#inspector [aria-label="Name"]`, "twin")
	page.selectEntity("lever")
	rotation := field("Transform", "rotation") + " input"
	page.enter(rotation, "100")
	page.enter(`#inspector [aria-label="Name"]`, "first")
	page.awaitTree("first lever-2 copy gate twin rock")
	page.selectEntity("gate")
	page.selectEntity("lever")
	page.await(rotation, "^100\n0\n0$")

	// In Play, the shortcuts are the game's.
	edited := files.read(scene)
	page.click("#play")
	page.await("#mode", "Playing")
	page.withControl("z", 0)
	page.withControl("d", 0)
	page.click("#stop")
	page.await("#mode", "Editing")
	if files.read(scene) != edited || page.text(".toast.error") != "" {
		t.Errorf("a shortcut acted in Play: %s", page.text(".toast"))
	}

	// An entity inside a prefab is found by its id, and its deletion is refused with no question first.
	files.replace("lever.prefab.json", `}] }] }`, `}] }, { "id": "knob", "name": "Handle", "parent": "lever" }] }`)
	page.await("#entity-count", "^7$")
	page.choose(field("Transform", "parent")+" .picker", "copy/knob")
	page.await(field("Transform", "parent")+" .picker", "^Handle$")
	page.click(field("Transform", "parent") + ` [title="Select it"]`)
	page.await(".facts code", "^copy/knob$")
	page.click(`#inspector [title^="Delete"]`)
	page.await(".toast.error", "part of a prefab")
	page.await("#confirm", "^$")
}
