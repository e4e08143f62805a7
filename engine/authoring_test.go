package engine_test

import (
	"os"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
)

func TestEditsOutsidePlayWriteTheScene(t *testing.T) {
	f := newFixture(t, engine.Options{}, files{
		sceneFile:          `{ "entities": [ /* kept */ { "name": "Old" }, { "id": "cart", "prefab": "cart.prefab.json" }, { "id": "junk" }, { "id": "bits", "parent": "junk" }] }`,
		"cart.prefab.json": `{ "entities": [{ "id": "body", "components": { "mesh": {} } }, { "id": "wheel", "scripts": [{ "type": "Hooked" }] }] }`,
	}, idle())
	for _, edit := range []engine.Edit{
		{Op: engine.EditSetName, Entity: "Old", Value: f.json(`"New"`)},
		{Op: engine.EditAddScript, Entity: "New", Script: "Hooked"},
		{Op: engine.EditAddScript, Entity: "New", Script: "Hooked"},
		{Op: engine.EditSetField, Entity: "New", Script: "Hooked", Field: "level", Value: f.json(`1`)},
		{Op: engine.EditSetField, Entity: "New", Script: "Hooked", Nth: 1, Field: "level", Value: f.json(`2`)},
		{Op: engine.EditRemoveScript, Entity: "New", Script: "Hooked"},
		{Op: engine.EditSetEnabled, Entity: "New", Script: "Hooked", Value: f.json(`false`)},
		{Op: engine.EditSetTransform, Entity: "New", Field: "position", Value: f.json(`[1, 2, 3]`)},
		{Op: engine.EditSetComponent, Entity: "New", Script: "light", Value: f.json(`{ "range": 4 }`)},
		{Op: engine.EditSetParent, Entity: "New", Value: f.json(`"cart/wheel"`)},
		{Op: engine.EditSetActive, Entity: "cart/wheel", Value: f.json(`false`)},
		{Op: engine.EditRemoveComponent, Entity: "cart", Script: "mesh"},
		{Op: engine.EditDelete, Entity: "junk"},
		{Op: engine.EditCreate, Entity: "cart", Value: f.json(`"Tail Lamp"`)},
	} {
		f.must(f.Apply(edit))
	}
	written := f.read(sceneFile)
	want := f.json(`{ "entities": [
		{ "id": "Old", "name": "New", "parent": "cart/wheel", "transform": { "position": [1, 2, 3] }, "components": { "light": { "range": 4 } },
		  "scripts": [{ "type": "Hooked", "enabled": false, "fields": { "level": 2 } }] },
		{ "id": "cart", "prefab": "cart.prefab.json", "components": { "mesh": null }, "overrides": { "wheel": { "active": false } } },
		{ "id": "tail-lamp", "name": "Tail Lamp", "parent": "cart" } ] }`)
	if !f.json(written).Equal(want) || !strings.Contains(written, "/* kept */") {
		t.Fatalf("the scene is now:\n%s", written)
	}
	shown := f.Hash()
	for cause, edit := range map[string]engine.Edit{
		"own descendant":      {Op: engine.EditSetParent, Entity: "cart", Value: f.json(`"Old"`)},
		"part of a prefab":    {Op: engine.EditDelete, Entity: "cart/wheel"},
		"comes from a prefab": {Op: engine.EditRemoveScript, Entity: "cart/wheel", Script: "Hooked"},
		"Hooked.level":        {Op: engine.EditSetField, Entity: "New", Script: "Hooked", Field: "level", Value: f.json(`0.5`)},
		"there is no file":    {Op: engine.EditCreate, File: "none.prefab.json", Value: f.json(`"X"`)},
	} {
		f.refuses(f.Apply(edit), cause)
	}
	if f.read(sceneFile) != written || f.Hash() != shown {
		t.Error("a refused edit changed something")
	}
}

func TestFailedWriteKeepsTheFileAndTheTunedValues(t *testing.T) {
	const scene = `{ "entities": [{ "id": "a", "scripts": [{ "type": "Hooked" }] }] }`
	for name, block := range map[string]func(f *fixture) (mend func()){
		"read-only folder": func(f *fixture) func() {
			f.must(os.Chmod(f.path("."), 0o555))
			mend := func() { f.must(os.Chmod(f.path("."), 0o755)) }
			if os.WriteFile(f.path("probe"), nil, 0o644) == nil {
				mend()
				f.t.Skip("this user can write to a read-only folder")
			}
			return mend
		},
		// The world reads through Files, which goes on working, and writes under Dir.
		"folder gone": func(f *fixture) func() {
			dir := f.path(".")
			f.must(os.Rename(dir, dir+"-away"))
			return func() { f.must(os.Rename(dir+"-away", dir)) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			source := newFixture(t, engine.Options{}, files{sceneFile: scene}, nil)
			f := newFixture(t, engine.Options{Files: source.Options().Files}, files{sceneFile: scene, "game.json": "old"}, idle()).play()
			f.must(f.Apply(engine.Edit{Op: engine.EditSetField, Entity: "a", Script: "Hooked", Field: "level", Value: f.json(`7`)}))
			mend := block(f)
			kept, keepErr := f.Keep()
			saveErr := f.SaveGame("game.json")
			mend()
			f.refuses(keepErr, sceneFile)
			f.refuses(saveErr, "game.json")
			if kept != 0 || f.TunedCount() != 1 || f.read(sceneFile) != scene || f.read("game.json") != "old" {
				t.Fatalf("kept %d, with %d still tuned; the scene is %s", kept, f.TunedCount(), f.read(sceneFile))
			}
			if kept, err := f.Keep(); kept != 1 || f.TunedCount() != 0 || !strings.Contains(f.read(sceneFile), `"level": 7`) {
				t.Errorf("the second try kept %d: %v", kept, err)
			}
		})
	}
}

func TestEditsKeepWindowsLineEndings(t *testing.T) {
	f := newFixture(t, engine.Options{}, files{sceneFile: "/* two\r\nlines */\r\n{ \"entities\": [{ \"id\": \"a\" }] }\r\n"}, nil)
	f.must(f.Apply(engine.Edit{Op: engine.EditSetActive, Entity: "a", Value: f.json(`false`)}))
	if written := f.read(sceneFile); !strings.Contains(written, `"active": false`) || strings.ContainsAny(strings.ReplaceAll(written, "\r\n", ""), "\r\n") {
		t.Errorf("got %q", written)
	}
}
