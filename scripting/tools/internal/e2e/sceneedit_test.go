package e2e

import "testing"

func TestASavedSceneShowsOnThePageInPlay(t *testing.T) {
	files, running, page := workshop(t)
	page.awaitColor(0.5, 0.5, "red")
	page.evaluate(`$("crate").weight = 99`)
	files.replace(scene, `"entities": [`,
		`"entities": [{ "id": "lid", "transform": { "position": [0, 0, 3] }, "components": { "mesh": { "color": "#00ff00" } } },`)
	page.await(`.row[data-key="lid"]`, "lid")
	page.awaitColor(0.5, 0.5, "green")
	running.await("applied: added lid")
	page.await("#mode", "Playing")
	if got := page.evaluate(`$("crate").weight`); got != "99" {
		t.Errorf("the crate weighs %s, which is not what play made it", got)
	}
}
