package e2e

import (
	"strings"
	"testing"
)

func TestEntitiesChangedInPlayAreKeptOrDiscarded(t *testing.T) {
	files, page := level(t, true)
	page.typeOver(lever("force")+" input", "6")
	page.click("#keep") // which had nothing to keep before the typing
	files.await(scene, `"force": 6`, true)

	page.selectEntity("copy")
	page.click(`#inspector [title^="Delete"]`)
	page.awaitTree("lever gate rock")
	page.click("#discard")
	page.awaitTree("lever copy gate rock")
	const rock = `{ "id": "rock", "transform": { "position": [1, 0, 0] } }`
	files.write(scene, strings.NewReplacer(",\n    "+rock, "", `"entities": [`, `"entities": [`+rock+",").Replace(files.read(scene)))
	page.awaitTree("rock lever copy gate")

	page.selectEntity("copy")
	page.enter(`#inspector [aria-label="Name"]`, "Spare")
	page.enter(lever("force")+" input", "7")
	page.await("#unkept", `(?s)Not kept: 2 changes.*renaming "copy"\nchanging Lever\.force`)
	page.click("#unkept button")
	page.await("#keep", `^\s*Keep\s*$`)

	page.enter(`[data-part="Transform"] input`, "12.25")
	page.await("#unkept", "changing the position")
	page.click(`#inspector [title^="Duplicate"]`)
	page.await("#unkept", "duplicating")
	page.await("#keep", "Keep 2")
	page.click("#keep")
	page.await(".toast.done", "Kept 2 changes")
	files.await(scene, `"copy-2"`, true)
	files.await(scene, `12.25`, true)
	files.await(scene, "Spare", false)

	page.click(`#inspector [title^="Delete"]`)
	page.await("#keep", "Keep 1")
	page.click("#discard")
	page.await("#keep", `^\s*Keep\s*$`)
	page.selectEntity("copy-2")
}
