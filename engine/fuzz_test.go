package engine_test

import (
	"bytes"
	"testing"
	"testing/fstest"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage/diag"
)

const (
	seedScene = `{ "version": 1, "entities": [
	{ "id": "a", "name": "A", "tags": ["player"], "persistent": true, "note": [1],
	  "transform": { "position": [0, -0, 1e3], "rotation": [0, 1, 0, 1], "scale": [1, 2, 3] },
	  "components": { "collider": { "shape": "capsule", "layer": "x" }, "body": { "velocity": [1, 0, 0] }, "joint": { "other": "b" }, "odd": { "n": 1 } },
	  "scripts": [{ "type": "Chest", "enabled": false, "fields": { "mass": 1, "key": "b/lid", "loot": [{ "count": 2 }], "lock": 3 } }, { "type": "Gone", "fields": { "v": 1 } }] },
	{ "id": "b", "parent": "a", "active": false, "prefab": "a.prefab.json", "overrides": { "lid": { "components": { "mesh": null } } } } ] }`
	seedPrefab = `{ "entities": [{ "id": "box", "scripts": [{ "type": "Chest", "fields": { "key": "lid" } }] }, { "name": "lid", "components": { "mesh": {} } }] }`
	seedGame   = `{ "saved": { "scene": "main.scene.json", "step": 3, "time": 0.05, "timeScale": 0.3, "spawned": 2, "driven": "a#1", "random": "00", "gravity": [0, 1, 0] },
	"entities": [{ "id": "a#1", "origin": { "file": "a.prefab.json", "id": "box" },
	  "scripts": [{ "type": "Chest", "fields": { "weight": "NaN" }, "overridden": ["weight"], "orphans": { "lock": 1 }, "memory": "AAE=" }] }] }`
)

// FuzzScene checks that whatever opens also plays and saves, and that the save loads as the same world.
func FuzzScene(f *testing.F) {
	f.Add([]byte(seedScene), []byte(seedPrefab))
	f.Add([]byte(seedGame), []byte(seedPrefab))
	f.Add([]byte(`{"entities":[{"id":1,"prefab":"a.prefab.json"}]}`), []byte(seedScene))
	registry := &engine.Registry{}
	if err := registry.AddBehavior("Chest", &chest{Lock: "shut"}); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, scene, prefab []byte) {
		w := &fixture{t: t, World: engine.NewWorld(engine.Options{
			Files: fstest.MapFS{sceneFile: {Data: scene}, "a.prefab.json": {Data: prefab}}, Registry: registry, Physics: withArcade,
		})}
		defer w.Close()
		if err := w.Open(sceneFile); err != nil {
			if diag.From(err)[0].File == "" {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		_, _ = w.play().Instantiate("a.prefab.json", engine.Spawn{}) // it may be broken
		w.steps(2)
		saved, err := w.SavedGame()
		w.must(err)
		hash := w.Hash()
		w.must(w.Apply(engine.Edit{Op: engine.EditLoad, File: "game.json", Data: saved}))
		again, err := w.SavedGame()
		w.must(err)
		if w.Hash() != hash || !bytes.Equal(saved, again) {
			t.Fatalf("saved:\n%s\nafter loading that:\n%s", saved, again)
		}
	})
}

// FuzzInputMap checks that no map gives an action a value outside -1 to 1.
func FuzzInputMap(f *testing.F) {
	f.Add([]byte(`{ "version": 1, "deadZone": 0.2, "actions": { "Move": ["KeyD", "KeyD", "-KeyA"], "Jump": "Space" } }`))
	f.Add([]byte(`[{ "actions": 1 }]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		w := &fixture{t: t, World: engine.NewWorld(engine.Options{
			Files: fstest.MapFS{"input.json": {Data: data}},
			Report: func(problem *diag.Diagnostic) {
				if problem.File != "input.json" {
					t.Errorf("the report names no file: %v", problem)
				}
			},
		})}
		w.play().Input().SetControl("KeyD", 1)
		w.Input().SetControl("Space", 1)
		w.Step()
		for _, action := range w.Input().Sample().Actions {
			if action.Value < -1 || action.Value > 1 {
				t.Errorf("got %+v", action)
			}
		}
	})
}
