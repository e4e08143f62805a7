package e2e

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// onTile is a spot at the middle of a tile of the example's maze.
func onTile(what string, x, y int, want uint32) spot { return spot{what, 30 + 50*x, 575 - 50*y, want} }

func TestTheExamplePlaysThroughALiveEdit(t *testing.T) {
	const floor, hedge, orange, gold = 0x1b2a22, 0x3f864a, 0xe88430, 0xffd166
	d := newDesktop(t, "../../example/game")
	example := filepath.Join(d.dir, "example")
	t.Setenv("FILBERT_CACHE", "off") // the binary cannot tell that a test has started it
	run := func(args ...string) string {
		t.Helper()
		output, err := exec.Command(args[0], args[1:]...).CombinedOutput()
		if err != nil {
			t.Fatalf("%q: %v\n%s", args, err, output)
		}
		return string(output)
	}
	run("go", "build", "-o", example, "../../example")
	run(example, "check", filepath.Join(d.dir, "game"))
	run(example, "test", filepath.Join(d.dir, "game"), "--budget=1m")

	d.replace("game/walkers.ts", "speed = 2.5", "speed = 0") // the fox would catch a slow machine's player
	d.play(example)
	d.see(onTile("a hedge", 0, 0, hedge), onTile("a nut's place", 9, 5, 0x0f1420))
	d.do("mousemove", 480, 365, "mousedown", 1)
	d.see(spot{"the pressed button", 395, 365, 0x294993})
	d.do("mouseup", 1)
	d.see(onTile("a nut", 9, 5, orange), onTile("the squirrel", 1, 1, orange))

	// The edit comes in while the squirrel stands at the start of a route that Go has found.
	d.replace("game/walkers.ts", "this.walk(this.speed * dt);", "this.walk(0);")
	d.replace("game/game.ts", "onRender(): void {", "onRender(): void { Draw.rect(0.9, 0, 0.1, 0.05, gold);")
	d.see(spot{"what the edit draws", 950, 10, gold})
	d.do("mousemove", 180, 425, "mousedown", 1)
	d.see(spot{"a mark of the route", 182, 425, gold}, onTile("the squirrel, waiting", 1, 1, orange))
	d.do("mouseup", 1)
	d.replace("game/walkers.ts", "this.walk(0);", "this.walk(this.speed * dt);")
	d.see(onTile("where the squirrel was", 1, 1, floor), spot{"the tail of the squirrel, which has arrived", 195, 425, 0x965c2c})

	output := d.read("output")
	page, err := http.Get(regexp.MustCompile(`http://127\.0\.0\.1:\S+`).FindString(output))
	d.check(err)
	d.check(page.Body.Close())
	if page.StatusCode != http.StatusOK || strings.Contains(output, "error: ") {
		t.Errorf("the page gave %s, and the game printed:\n%s", page.Status, output)
	}
}
