package e2e

import "testing"

func TestEntitiesChangedInPlayAreKeptOrDiscarded(t *testing.T) {
	files, page := level(t, true)
	page.selectEntity("copy")
	page.enter(`#inspector [aria-label="Name"]`, "Spare")
	page.await("#unkept", `Not kept: renaming`)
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
