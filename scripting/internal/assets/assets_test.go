package assets

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func TestChanges(t *testing.T) {
	old := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	files := fstest.MapFS{"art/a.png": {Data: []byte("1")}, "art/b.png": {Data: []byte("1")}, "artful.wav": {ModTime: old}, "game.ts": {}}
	tracker := NewTracker(files)
	expect := func(want string, hints ...string) {
		t.Helper()
		if got := strings.Join(tracker.Changes(hints), " "); got != want {
			t.Errorf("with the hints %q: got %q, want %q", hints, got, want)
		}
	}
	expect("")
	expect("", "art/a.png", "never.png")

	files["art/a.png"].Data = []byte("2") // of the same size and time
	files["artful.wav"].ModTime = old.Add(time.Second)
	expect("art/a.png", "art", "art/a.png")
	expect("artful.wav")

	for _, name := range []string{"game.ts", "a.scene.json", "b/c.prefab.json", "input.json", ".saves/slot.json", "node_modules/d/e.png", "../f.png", "levels.json"} {
		files[name] = &fstest.MapFile{Data: []byte("new")}
	}
	expect("levels.json", ".", ".saves/slot.json", "node_modules/d", "../f.png")

	delete(files, "art/a.png")
	delete(files, "art/b.png")
	expect("art/a.png art/b.png", "art")
	expect("")
}
