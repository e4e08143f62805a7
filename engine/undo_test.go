package engine_test

import (
	"math"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
)

// pointing has fields that name entities, and one that only looks as if it did.
type pointing struct {
	Target *engine.Entity   `field:"target"`
	Others []*engine.Entity `field:"others"`
	Label  string           `field:"label"`
}

func pointers() map[string]any { return map[string]any{"Pointing": &pointing{}} }

func (f *fixture) edit(op engine.EditOp, entity, part, field, value string) {
	f.t.Helper()
	f.must(f.Apply(engine.Edit{Op: op, Entity: entity, Script: part, Field: field, Value: f.json(value), ForKeep: true}))
}

func (f *fixture) expectEntities(entries string) {
	f.t.Helper()
	if got := f.read(sceneFile); !f.json(got).Get("entities").Equal(f.json("[" + entries + "]")) {
		f.t.Errorf("want the entities %s, got %s", entries, got)
	}
}

func (f *fixture) expectReports(parts ...string) {
	f.t.Helper()
	matches := len(f.reports) == len(parts)
	for i := 0; matches && i < len(parts); i++ {
		matches = strings.Contains(f.reports[i], parts[i])
	}
	if !matches {
		f.t.Errorf("want the reports %q, got %q", parts, f.reports)
	}
	f.reports = nil
}

func errOf[T any](_ T, err error) error { return err }

func TestUndoSparesAChangeMadeElsewhere(t *testing.T) {
	const scene = `{"entities":[{"id":"a"}]}`
	f := newFixture(t, engine.Options{}, files{sceneFile: scene}, nil)
	f.refuses(errOf(f.Undo()), "nothing to undo")
	f.edit(engine.EditSetName, "a", "", "", `"A"`)
	renamed := f.read(sceneFile)
	f.write(sceneFile, renamed+"// typed")
	f.refuses(errOf(f.Undo()), `cannot undo renaming "a": main.scene.json has been changed elsewhere`)
	if f.read(sceneFile) != renamed+"// typed" {
		t.Fatal("the typed comment is gone")
	}
	f.write(sceneFile, renamed)
	f.must(errOf(f.Undo()))
	if f.read(sceneFile) != scene || f.ByKey("a").Name() != "a" {
		t.Errorf("the scene is %s", f.read(sceneFile))
	}
	f.write(sceneFile, scene+" ")
	f.refuses(errOf(f.Redo()), "changed elsewhere")
	f.edit(engine.EditSetName, "a", "", "", `"B"`)
	f.refuses(errOf(f.Redo()), "nothing to redo")
	f.refuses(errOf(f.play().Undo()), "edit mode")
}

func TestADragIsOneStep(t *testing.T) {
	f := newFixture(t, engine.Options{}, files{sceneFile: `{ "entities": [{ "id": "a" }] }`}, nil)
	f.edit(engine.EditSetTransform, "a", "", "position", `[1, 0, 0]`)
	before := f.read(sceneFile)
	// The first move writes nothing, and the rest must not join the edit before it.
	for i, position := range []string{`[1, 0, 0]`, `[2, 0, 0]`, `[3, 0, 0]`} {
		f.must(f.Apply(engine.Edit{Op: engine.EditSetTransform, Entity: "a", Field: "position", Value: f.json(position), Joins: i > 0}))
	}
	f.must(errOf(f.Undo()))
	if undo, redo := f.UndoCounts(); f.read(sceneFile) != before || undo != 1 || redo != 1 {
		t.Errorf("with %d to undo and %d to redo, the scene is %s", undo, redo, f.read(sceneFile))
	}
}

func TestDuplicatePointsInnerReferencesAtTheCopy(t *testing.T) {
	const original = `{ "id": "gate", "scripts": [{ "type": "Pointing", "fields": { "target": "cart/wheel", "others": ["gate", "far"], "label": "gate" } }] },
		{ "id": "cart", "parent": "gate", "prefab": "cart.prefab.json", "overrides": { "wheel": { "components": { "joint": { "other": "gate" } } } } },
		{ "name": "Flag", "parent": "cart/wheel", "scripts": [{ "type": "Gone", "fields": { "pole": "gate" } }] }`
	f := newFixture(t, engine.Options{}, files{
		sceneFile:          `{ "entities": [` + original + `, { "id": "far" }] }`,
		"cart.prefab.json": `{ "entities": [{ "id": "body" }, { "id": "wheel" }] }`,
	}, pointers())
	f.refuses(f.Apply(engine.Edit{Op: engine.EditDuplicate, Entity: "cart/wheel"}), "part of a prefab")
	f.edit(engine.EditDuplicate, "gate", "", "", "null")
	f.expectEntities(original + `,
		{ "id": "gate-2", "scripts": [{ "type": "Pointing", "fields": { "target": "cart-2/wheel", "others": ["gate-2", "far"], "label": "gate" } }] },
		{ "id": "cart-2", "name": "cart", "parent": "gate-2", "prefab": "cart.prefab.json", "overrides": { "wheel": { "components": { "joint": { "other": "gate-2" } } } } },
		{ "id": "flag", "name": "Flag", "parent": "cart-2/wheel", "scripts": [{ "type": "Gone", "fields": { "pole": "gate" } }] }, { "id": "far" }`)
	f.expectReports(`no field reads Gone.pole`)
}

func TestReparentKeepsThePlaceInTheWorld(t *testing.T) {
	f := newFixture(t, engine.Options{}, files{sceneFile: `{ "entities": [
		{ "id": "shelf", "transform": { "position": [1, 2, 3] } }, { "id": "flat", "transform": { "scale": [1, 0, 1] } },
		{ "id": "odd", "transform": { "position": [4, 0, 1], "rotation": [0.1, 0.7, 0.2, 0.6], "scale": [-3, 1, 0.5] } },
		{ "id": "cup", "transform": { "position": [1.1, 2.3, 3], "rotation": [0, 0.6, 0, 0.8] } },
		{ "id": "spoon", "parent": "cup", "transform": { "position": [1, 1, 1], "rotation": [0.6, 0, 0, 0.8] } }] }`}, nil)
	spoon := f.ByKey("spoon")
	position, rotation, scale := spoon.WorldPosition(), spoon.WorldRotation(), spoon.WorldScale()
	for _, parent := range []string{`"odd"`, `null`, `"shelf"`} {
		f.edit(engine.EditReparent, "cup", "", "", parent)
		spoon = f.ByKey("spoon")
		if off := spoon.WorldPosition().Sub(position).Len() + spoon.WorldScale().Sub(scale).Len() + 1 - math.Abs(spoon.WorldRotation().Dot(rotation)); off > 1e-9 {
			t.Errorf("under %s, it is off by %v: %s", parent, off, f.read(sceneFile))
		}
	}
	if got := f.json(f.read(sceneFile)).Get("entities").Items[3].Get("transform").Get("position").String(); got != "[0.1,0.3,0]" {
		t.Errorf("the position is written as %s", got)
	}
	f.refuses(f.Apply(engine.Edit{Op: engine.EditReparent, Entity: "cup", Value: f.json(`"spoon"`)}), "own descendant")
	f.expectReports()
	f.edit(engine.EditReparent, "cup", "", "", `"flat"`)
	f.expectReports("cannot keep its place")
}
