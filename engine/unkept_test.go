package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/internal/property"
)

var yard = files{
	sceneFile: `{ "entities": [
  { "id": "gate", "transform": { "position": [1, 0, 0] }, "components": { "light": { "range": 4 } } }, // north
  { "id": "post", "parent": "gate", "scripts": [{ "type": "Pointing", "fields": { "target": "gate" /* its own */ } }] },
  { "id": "cart", "prefab": "cart.prefab.json", "transform": { "position": [0, 0, 5], "scale": [2, 2, 2] } }
] }`,
	"cart.prefab.json": `{ "entities": [{ "id": "body" }, { "id": "wheel", "components": { "mesh": {} } }] }`,
}

func (f *fixture) keeps(want int, refusals ...string) {
	f.t.Helper()
	kept, err := f.Keep()
	if kept != want || f.TunedCount() != 0 || err != nil && len(refusals) == 0 {
		f.t.Errorf("kept %d and not %d, with %d left: %v", kept, want, f.TunedCount(), err)
	}
	for _, refusal := range refusals {
		f.refuses(err, refusal)
	}
}

// outline describes the entities, in an order of its own.
func (f *fixture) outline() string {
	var lines []string
	for _, e := range f.Entities() {
		parent, scripts := "", []string{}
		if e.Parent() != nil {
			parent = e.Parent().Key()
		}
		for _, in := range f.Behaviors().On(e) {
			scripts = append(scripts, fmt.Sprint(in.TypeName(), in.Enabled()))
		}
		slices.Sort(scripts)
		light, _ := engine.Component[engine.Light](e)
		lines = append(lines, fmt.Sprintln(e.Key(), e.Name(), parent, e.Active(), e.Position(), e.Scale(), slices.Sorted(slices.Values(e.Components())), light.Range, scripts))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func randomEdit(f *fixture, random *rand.Rand) engine.Edit {
	keys := []string{""}
	for _, e := range f.Entities() {
		keys = append(keys, e.Key())
	}
	slices.Sort(keys)
	key, other, n := keys[random.IntN(len(keys))], keys[random.IntN(len(keys))], random.IntN(3)
	choices := []engine.Edit{
		{Op: engine.EditSetTransform, Field: "position", Value: f.json(fmt.Sprintf("[%d, 0, 0]", n))},
		{Op: engine.EditSetName, Value: f.json(fmt.Sprintf(`"N%d"`, n))},
		{Op: engine.EditSetActive, Value: f.json(fmt.Sprint(n == 0))},
		{Op: engine.EditSetComponent, Script: "light", Value: f.json(fmt.Sprintf(`{ "range": %d }`, n+3))},
		{Op: engine.EditRemoveComponent, Script: "light"},
		{Op: engine.EditRemoveComponent, Script: "mesh"},
		{Op: engine.EditReparent, Value: f.json(fmt.Sprintf("%q", other))},
		{Op: engine.EditSetParent, Value: f.json(fmt.Sprintf("%q", other))},
		{Op: engine.EditCreate, Value: f.json(`"Box"`)},
		{Op: engine.EditCreate, Value: f.json(`"Cart"`), File: "cart.prefab.json"},
		{Op: engine.EditDuplicate},
		{Op: engine.EditDelete},
		{Op: engine.EditAddScript, Script: "Pointing"},
		{Op: engine.EditRemoveScript, Script: "Pointing"},
		{Op: engine.EditSetEnabled, Script: "Pointing", Value: f.json(fmt.Sprint(n == 0))},
	}
	edit := choices[random.IntN(len(choices))]
	edit.Entity, edit.ForKeep = key, true
	isDetaching := slices.Contains([]engine.EditOp{engine.EditReparent, engine.EditSetParent, engine.EditDelete}, edit.Op)
	isSecond := edit.Op == engine.EditAddScript && key != "" && len(f.Behaviors().On(f.ByKey(key))) > 0
	if isDetaching && strings.Contains(key, "/") || isSecond { // no file could hold it
		return randomEdit(f, random)
	}
	return edit
}

// TestKeepStoresWhatTheWorldShows makes random edits in Play. A Discard then gives the world that play began
// with. After a Keep, the file gives the edited world, and a later edit of the file brings nothing in twice.
func TestKeepStoresWhatTheWorldShows(t *testing.T) {
	for _, seed := range property.Seeds(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f, random := newFixture(t, engine.Options{}, yard, pointers()).play(), rand.New(rand.NewPCG(seed, 0))
			var made []string
			expect := func(when, want string) {
				if got := f.outline(); got != want || f.TunedCount() != 0 {
					t.Fatalf("%s, with %q unkept, want\n%sgot\n%sedits:\n%s\n%s", when, f.UnkeptChanges(""), want, got, strings.Join(made, "\n"), f.read(sceneFile))
				}
			}
			for range 3 {
				before := f.outline()
				for range 6 {
					if edit := randomEdit(f, random); f.Apply(edit) == nil {
						made = append(made, fmt.Sprint(edit))
					}
				}
				if random.IntN(3) == 0 {
					made = append(made, "save and load")
					f.must(f.SaveGame("game.json"))
					f.must(f.LoadGame("game.json"))
				}
				if random.IntN(3) == 0 {
					made = append(made, "discard")
					f.must(f.Apply(engine.Edit{Op: engine.EditDiscard}))
					expect("after a discard", before)
					continue
				}
				made = append(made, "keep")
				edited := f.outline()
				f.must(errOf(f.Keep()))
				f.write(sceneFile, strings.Replace(f.read(sceneFile), "{", fmt.Sprintf(`{ "note%d": 0,`, len(made)), 1))
				f.Rescan(nil)
				expect("after a keep and an edit", edited)
			}
			kept := f.outline()
			f.Stop()
			expect("in edit mode", kept)
		})
	}
}

// TestAFileEditMeetsUnkeptChanges makes random edits in Play, while another world makes others in the file.
// Whichever win, the world then shows what a Keep stores, unless it has said that an entity has lost its parent.
func TestAFileEditMeetsUnkeptChanges(t *testing.T) {
	for _, seed := range property.Seeds(100) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f, random := newFixture(t, engine.Options{}, yard, pointers()).play(), rand.New(rand.NewPCG(seed, 1))
			other := newFixture(t, engine.Options{}, yard, pointers())
			var made []string
			for i, world := range []*fixture{f, f, f, other, other} {
				if edit := randomEdit(world, random); world.Apply(edit) == nil {
					made = append(made, fmt.Sprint(i, edit))
				}
			}
			f.write(sceneFile, other.read(sceneFile))
			f.Rescan(nil)
			shown := f.outline()
			_, err := f.Keep()
			f.Stop()
			reports := strings.Join(f.reports, "\n")
			lostParent := strings.Contains(reports, "its parent is gone") || strings.Contains(reports, "which play has destroyed")
			if (f.outline() != shown || err != nil) && !lostParent {
				t.Errorf("Play showed\n%sand the file has\n%sedits:\n%s\n%s\n%v", shown, f.outline(), strings.Join(made, "\n"), reports, err)
			}
		})
	}
}

func TestKeepLeavesOutWhatPlayChanged(t *testing.T) {
	f := newFixture(t, engine.Options{}, yard, pointers()).play()
	gate := f.ByKey("gate")
	f.edit(engine.EditSetComponent, "gate", "light", "", `{ "intensity": 3 }`)
	f.edit(engine.EditSetTransform, "gate", "", "scale", `[3, 3, 3]`)
	f.must(gate.SetScale(mgl64.Vec3{9, 9, 9}))
	f.must(gate.SetPosition(mgl64.Vec3{9, 9, 9}))
	f.must(gate.SetComponent("light", engine.Fields{"range": 9}))
	f.must(gate.SetComponent("mesh", nil))
	f.must(f.Apply(engine.Edit{Op: engine.EditCreate, Value: f.json(`"spark"`)}))
	f.must(f.Apply(engine.Edit{Op: engine.EditSetTransform, Entity: "cart", Field: "position", Value: f.json(`[8, 8, 8]`)}))
	f.edit(engine.EditSetComponent, "gate", "mesh", "", `{ "shape": "sphere" }`)
	f.edit(engine.EditSetName, "spark", "", "", `"Spark"`)
	f.edit(engine.EditReparent, "cart", "", "", `"gate"`)
	f.edit(engine.EditSetField, "post", "Pointing", "label", `"tuned"`)
	f.edit(engine.EditDuplicate, "post", "", "", "null")
	f.edit(engine.EditSetField, "post-2", "Pointing", "target", `"post-2"`)
	f.edit(engine.EditSetTransform, "gate", "", "position", `[1, 0, 0]`) // as the file has it
	if got := f.UnkeptChanges("cart"); f.TunedCount() != 8 || len(got) != 1 {
		t.Errorf("%d are unkept, and on the cart %q", f.TunedCount(), got)
	}
	f.keeps(6, `on "gate" is not kept: play has added that component`, `renaming "spark" is not kept: the entity was made in play`)
	want := strings.NewReplacer(
		`[1, 0, 0] }`, `[1, 0, 0], "scale": [3, 3, 3] }`, `"range": 4`, `"range": 4, "intensity": 3`,
		`/* its own */ } }] },`, `/* its own */, "label": "tuned" } }] },
  { "id": "post-2", "parent": "gate", "scripts": [{ "type": "Pointing", "fields": { "target": "post-2" /* its own */, "label": "tuned" } }] },`,
		`[0, 0, 5], "scale": [2, 2, 2] }`, `[-0.333333333333, 0, 1.666666666667], "scale": [0.666666666667, 0.666666666667, 0.666666666667] }, "parent": "gate"`,
	).Replace(yard[sceneFile])
	if got := f.read(sceneFile); got != want {
		t.Errorf("want\n%s\ngot\n%s", want, got)
	}
	f.Stop()
	f.must(errOf(f.Undo()))
	if got := f.read(sceneFile); got != yard[sceneFile] {
		t.Errorf("after an undo, the scene is\n%s", got)
	}
}

func TestALaterEditOfTheFileOvertakesAnUnkeptChange(t *testing.T) {
	f := newFixture(t, engine.Options{}, yard, pointers()).play()
	f.edit(engine.EditSetTransform, "gate", "", "position", `[2, 0, 0]`)
	f.edit(engine.EditCreate, "", "", "", `"Box"`)
	f.write(sceneFile, strings.Replace(yard[sceneFile], "[1, 0, 0]", "[7, 0, 0]", 1))
	f.keeps(1)
	if !strings.Contains(f.read(sceneFile), "[7, 0, 0]") || f.ByKey("gate").Position()[0] != 7 || f.ByKey("box") == nil {
		t.Errorf("the world is\n%sand the scene\n%s", f.outline(), f.read(sceneFile))
	}
	if len(f.reports) != 1 || !strings.Contains(f.reports[0], `changing the position of "gate" gives way`) {
		t.Errorf("the reports are %q", f.reports)
	}
}

func TestAMoveInTheFileReachesAnEntityWithAnUnkeptParent(t *testing.T) {
	for op, want := range map[engine.EditOp]mgl64.Vec3{engine.EditReparent: {3.5, 0, -2.5}, engine.EditSetParent: {7, 0, 0}} {
		f := newFixture(t, engine.Options{}, yard, pointers()).play()
		f.edit(op, "gate", "", "", `"cart"`)
		f.write(sceneFile, strings.Replace(yard[sceneFile], "[1, 0, 0]", "[7, 0, 0]", 1))
		f.Rescan(nil)
		shown := f.ByKey("gate").Position()
		f.keeps(1)
		f.Stop()
		if gate := f.ByKey("gate"); shown != want || gate.Position() != want || gate.Parent() != f.ByKey("cart") {
			t.Errorf("%s: Play showed %v, and the scene is\n%s", op, shown, f.read(sceneFile))
		}
		if len(f.reports) != 1 || !strings.Contains(f.reports[0], "applied: changed the position of gate") {
			t.Errorf("%s: the reports are %q", op, f.reports)
		}
	}
}

func TestAChangeWhoseParentTheFileHasLostHoldsUpNoOther(t *testing.T) {
	f := newFixture(t, engine.Options{}, yard, pointers()).play()
	f.edit(engine.EditCreate, "post", "", "", `"Box"`)
	f.edit(engine.EditReparent, "gate", "", "", `"cart"`)
	f.edit(engine.EditSetName, "gate", "", "", `"Gate"`)
	f.write(sceneFile, `{ "entities": [{ "id": "gate", "transform": { "position": [1, 0, 0] } }] }`)
	f.Rescan(nil)
	f.keeps(1, `creating "Box" is not kept: main.scene.json no longer has its parent`)
	if got := f.read(sceneFile); !strings.Contains(got, `"Gate"`) || f.ByKey("gate").Position() != (mgl64.Vec3{1, 0, 0}) || f.ByKey("box") == nil {
		t.Errorf("the world is\n%sand the scene\n%s", f.outline(), got)
	}
}

func TestAnEntryThatTakesANewEntitysIDReplacesIt(t *testing.T) {
	f := newFixture(t, engine.Options{}, yard, pointers()).play()
	f.edit(engine.EditCreate, "", "", "", `"Box"`)
	f.write(sceneFile, strings.Replace(yard[sceneFile], "[\n", `[{ "id": "box", "name": "Box", "transform": { "position": [7, 0, 0] } },`, 1))
	f.Rescan(nil)
	f.keeps(0)
	if f.ByKey("box").Position()[0] != 7 || f.EntityCount() != 5 {
		t.Errorf("the world is\n%s", f.outline())
	}
}

func TestChangesToASpawnedCopyGoToItsPrefab(t *testing.T) {
	f := newFixture(t, engine.Options{}, yard, pointers()).play()
	for i := 1; i <= 2; i++ {
		f.must(errOf(f.Instantiate("cart.prefab.json", engine.Spawn{})))
		f.edit(engine.EditSetTransform, fmt.Sprintf("cart#%d/wheel", i), "", "position", fmt.Sprintf("[%d, 0, 0]", i))
	}
	f.edit(engine.EditSetTransform, "cart#1", "", "position", "[5, 5, 5]")
	f.keeps(1, "another copy was changed later", "would change every copy")
	if got := f.read("cart.prefab.json"); !strings.HasSuffix(got, `{} }, "transform": { "position": [2, 0, 0] } }] }`) || f.read(sceneFile) != yard[sceneFile] {
		t.Errorf("the prefab is %s", got)
	}
	if f.ByKey("cart/wheel").Position()[0] != 2 || f.ByKey("cart#1/wheel").Position()[0] != 1 {
		t.Errorf("only the untouched copy should follow, and the world is\n%s", f.outline())
	}
}
