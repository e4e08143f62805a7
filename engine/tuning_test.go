package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
)

const lampFile = "lamp.prefab.json"

func lampFixture(t *testing.T) *fixture {
	return newFixture(t, engine.Options{}, files{
		sceneFile: `{ "entities": [{ "id": "a", "prefab": "lamp.prefab.json" }] }`,
		lampFile:  `{ "entities": [{ "id": "lamp", "scripts": [{ "type": "Hooked", "fields": { "level": 5, "old": 1 } }] }] }`,
	}, idle())
}

func (f *fixture) editLamp(op engine.EditOp, field, value string) error {
	return f.Apply(engine.Edit{Op: op, Entity: "a", Script: "Hooked", Field: field, Value: f.json(value)})
}

// expectLamp takes the level, its marks and the names of the orphans.
func (f *fixture) expectLamp(want string) {
	f.t.Helper()
	fields, orphans := f.Behaviors().Get(f.ByKey("a"), "Hooked").Inspect()
	got := []string{fields[0].Value.String()}
	for i, marked := range []bool{fields[0].Inherited, fields[0].OverPrefab, fields[0].Tuned} {
		if marked {
			got = append(got, []string{"inherited", "over", "tuned"}[i])
		}
	}
	for _, orphan := range orphans {
		got = append(got, orphan.Name)
	}
	if text := strings.Join(got, " "); text != want {
		f.t.Errorf("the lamp shows %q, want %q", text, want)
	}
}

func TestTheTunedMarkFollowsTheFiles(t *testing.T) {
	f := lampFixture(t).play()
	f.expectLamp("5 inherited old")
	f.must(f.editLamp(engine.EditSetField, "level", "7"))
	f.must(f.editLamp(engine.EditDiscardField, "old", "null"))
	f.expectLamp("7 over tuned")
	game, err := f.SavedGame()
	f.must(err)
	f.must(f.editLamp(engine.EditDiscardField, "level", "null"))
	f.expectLamp("5 inherited")
	f.refuses(f.editLamp(engine.EditDiscardField, "level", "null"), "no tuned or unused value")

	f.Stop()
	f.must(f.Restore(game))
	f.expectLamp("7 over tuned")
	f.write(lampFile, strings.Replace(f.read(lampFile), `5, "old": 1`, "7", 1))
	f.Rescan(nil)
	f.expectLamp("7 inherited")
	f.write(lampFile, strings.Replace(f.read(lampFile), "7", "8", 1))
	f.Rescan(nil)
	f.expectLamp("8 inherited")
	if f.TunedCount() != 0 {
		t.Errorf("%d values are waiting", f.TunedCount())
	}
}

func TestAPrefabsOrphanIsDiscardedFromThePrefab(t *testing.T) {
	f := lampFixture(t)
	scene, prefab := f.read(sceneFile), f.read(lampFile)
	f.must(f.editLamp(engine.EditDiscardField, "old", "null"))
	f.expectLamp("5 inherited")
	if f.read(sceneFile) != scene || f.read(lampFile) != strings.Replace(prefab, `, "old": 1`, "", 1) {
		t.Errorf("the files are now:\n%s\n%s", f.read(sceneFile), f.read(lampFile))
	}
	_, err := f.Undo()
	f.must(err)
	f.expectLamp("5 inherited old")
}

func TestAComponentTakesOnlyAFileThatExists(t *testing.T) {
	for _, playing := range []bool{false, true} {
		f := lampFixture(t)
		if playing {
			f.play()
		}
		setImage := func(path string) error {
			return f.Apply(engine.Edit{Op: engine.EditSetComponent, Entity: "a", Script: "sprite", Value: f.json(fmt.Sprintf(`{ "image": %q }`, path))})
		}
		f.refuses(setImage("lamp.png"), `sprite.image: there is no file "lamp.png"`)
		f.write("lamp.png", "")
		f.must(setImage("lamp.png"))
		f.must(setImage(""))
	}
}
