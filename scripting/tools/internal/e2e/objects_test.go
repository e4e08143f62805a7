package e2e

import "testing"

func packPage(t *testing.T) (project, tab) {
	t.Helper()
	page, files := newTab(t), copyProject(t, "testdata/pack")
	page.visit(files.play().url)
	page.selectEntity("pack")
	return files, page
}

// member selects the row of something inside a field, such as "1" and then "weight".
func member(row string, names ...string) string {
	for _, name := range names {
		row += ` [data-name="` + name + `"]`
	}
	return row
}

func TestTheInspectorAuthorsObjectsSetsAndKeyedMaps(t *testing.T) {
	files, page := packPage(t)
	page.click("#stop")
	page.await("#mode", "Editing")
	items, hand, seen, floors := field("Pack", "items"), field("Pack", "hand"), field("Pack", "seen"), field("Pack", "floors")

	page.click(items + " > .nested > .add")
	page.await(".menu button > span:not(.dim)", "^Bomb\nPotion$") // Item is abstract
	page.enter(".menu input", "Bomb")
	files.await(scene, `"$class": "Bomb"`, true)
	files.await(scene, `"version": 2`, true)
	page.await(member(items, "1", "weight")+" input", "^1$")
	page.enter(member(items, "1", "aim")+" input", "3")
	files.await(scene, `[3, 0, 0]`, true)
	page.click(member(items, "1", "#armed") + " input")
	files.await(scene, `"#armed": true`, true)

	page.choose(hand+" .picker", "Potion")
	page.enter(member(hand, "heals")+" .number", "12")
	files.await(scene, `"heals": 12`, true)
	page.click(seen + " .add")
	page.enter(seen+" input", "cave")
	files.await(scene, `"cave"`, true)
	page.click(floors + " .add")
	page.enter(floors+" .key input", "7")
	files.await(scene, `[7, ""]`, true)

	page.click("#play")
	page.await("#mode", "Playing")
	const line = `const p = $("pack"); [p.items[1].armed, p.items[1].aim.x, p.hand.heals, p.seen.has("cave"), p.floors.has(7)].join()`
	if got := page.evaluate(line); got != "true,3,12,true,true" {
		t.Errorf("the game has %s", got)
	}
}

func TestTheInspectorTunesAnObjectThatHoldsItself(t *testing.T) {
	_, page := packPage(t)
	hand := field("Pack", "hand")
	page.evaluate(`$("pack").loop(); 0`)
	page.await(hand+" .picker", "^Shared object 1$")
	page.click(hand + " .picker")
	page.enter(member(hand, "weight")+" input", "4")
	page.await(".tuned > .label", "^hand$")
	if got := page.evaluate(`const { hand } = $("pack"); [hand.weight, hand.next === hand].join()`); got != "4,true" {
		t.Errorf("the game has %s", got)
	}
}
