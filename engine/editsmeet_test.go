package engine_test

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
)

// swap edits a file as a text editor would.
func (f *fixture) swap(name, old, now string) {
	f.t.Helper()
	f.write(name, strings.Replace(f.read(name), old, now, 1))
	f.Rescan(nil)
}

// told checks that one of the reports so far has a text, and forgets them.
func (f *fixture) told(text string) {
	f.t.Helper()
	if !strings.Contains(strings.Join(f.reports, "\n"), text) {
		f.t.Errorf("want a report with %q, got %q", text, f.reports)
	}
	f.reports = nil
}

// keepsWhatItShows ends Play.
func (f *fixture) keepsWhatItShows(count int) {
	f.t.Helper()
	shown := f.outline()
	f.keeps(count)
	f.Stop()
	if got := f.outline(); got != shown {
		f.t.Errorf("Play showed\n%sand the file has\n%s", shown, got)
	}
}

var quarry = files{sceneFile: `{ "entities": [
  { "name": "Rock", "tags": ["a"] },
  { "name": "Rock", "tags": ["b"] },
  { "id": "post", "name": "Post", "scripts": [{ "type": "Pointing" }] }
] }`}

func TestAWriteThatRefersToANamesakeGivesItAnID(t *testing.T) {
	for _, inPlay := range []bool{false, true} {
		for op, follow := range map[engine.EditOp]string{engine.EditSetField: `"target": "Rock~2"`, engine.EditReparent: `"parent": "Rock~2"`} {
			f := newFixture(t, engine.Options{}, quarry, pointers())
			if inPlay {
				f.play()
			}
			if op == engine.EditSetField {
				f.edit(op, "post", "Pointing", "target", `"Rock~2"`)
			} else {
				f.edit(op, "post", "", "", `"Rock~2"`)
			}
			if inPlay {
				f.keeps(1)
				f.Stop()
			}
			written := f.read(sceneFile)
			f.swap(sceneFile, "[\n", `[{ "name": "Rock" },`)
			if !strings.Contains(written, follow) || f.ByKey("Rock~2").Tags()[0] != "b" || len(f.reports) > 0 {
				t.Errorf("with the reports %q, the scene is\n%s", f.reports, written)
			}
			f.write(sceneFile, written)
			f.must(errOf(f.Undo()))
			if got := f.read(sceneFile); got != quarry[sceneFile] {
				t.Errorf("after an undo, the scene is\n%s", got)
			}
		}
	}
}

func TestATypedReferenceToANamesakeGivesAWarning(t *testing.T) {
	scene := strings.Replace(quarry[sceneFile], `"Pointing"`, `"Pointing", "fields": { "target": "Rock~2", "label": "Rock" }`, 1)
	f := newFixture(t, engine.Options{}, files{sceneFile: scene}, pointers())
	const want = `Pointing.target: "Rock~2" goes by the order`
	f.told(want)
	next := f.CheckInTurns([]string{sceneFile}, true)
	advice, done := next()
	for !done {
		advice, done = next()
	}
	if problems := f.Check([]string{sceneFile}); len(problems) > 0 || len(advice) != 1 || !strings.Contains(advice[0].Message, want) {
		t.Errorf("the check gives %v, with the advice %v", problems, advice)
	}
}

func TestUnkeptChangesFollowTheirEntitiesToNewIDs(t *testing.T) {
	f := newFixture(t, engine.Options{}, quarry, pointers()).play()
	f.edit(engine.EditReparent, "post", "", "", `"Rock~2"`)
	f.edit(engine.EditSetActive, "Rock~2", "", "", "false")
	f.swap(sceneFile, `"post"`, `"pole"`)
	f.told("applied: changed the id of post")
	f.swap(sceneFile, "[\n", `[{ "name": "Rock" },`)
	f.keeps(2)
	f.Stop()
	if rock := f.ByKey("pole").Parent(); rock == nil || rock.Tags()[0] != "b" || rock.Active() {
		t.Errorf("the scene is\n%s", f.read(sceneFile))
	}
}

func TestACopyAddedInPlayFollowsItsPrefab(t *testing.T) {
	f := newFixture(t, engine.Options{}, yard, pointers()).play()
	f.edit(engine.EditDuplicate, "cart", "", "", "null")
	f.edit(engine.EditSetTransform, "cart-2/wheel", "", "scale", "[3, 3, 3]")
	f.swap("cart.prefab.json", `{} } }`, `{} }, "transform": { "position": [4, 0, 0] } }, { "id": "seat" }`)
	if wheel := f.ByKey("cart-2/wheel"); wheel.Position()[0] != 4 || wheel.Scale()[0] != 3 || f.ByKey("cart-2/seat") == nil {
		t.Errorf("the world is\n%s", f.outline())
	}
	f.swap(sceneFile, "[1, 0, 0]", "[7, 0, 0]")
	f.swap("cart.prefab.json", "[4, 0, 0]", "[5, 0, 0]")
	f.edit(engine.EditSetActive, "cart-2/seat", "", "", "false")
	f.keepsWhatItShows(1)
}

func TestAParentThatCannotBeKeptCanBeDiscarded(t *testing.T) {
	f := newFixture(t, engine.Options{}, yard, pointers()).play()
	f.must(errOf(f.Instantiate("cart.prefab.json", engine.Spawn{Position: &mgl64.Vec3{5, 5, 5}})))
	before := f.outline()
	f.edit(engine.EditReparent, "post", "", "", `"cart#1"`)
	f.refuses(errOf(f.Keep()), "is not in main.scene.json")
	f.must(f.Apply(engine.Edit{Op: engine.EditDiscard}))
	if got := f.outline(); got != before || f.TunedCount() != 0 {
		t.Errorf("want\n%sgot\n%s", before, got)
	}
}

func TestAnUnkeptParentGivesWayToAnEditThatClosesACycle(t *testing.T) {
	f := newFixture(t, engine.Options{}, yard, pointers()).play()
	f.edit(engine.EditReparent, "gate", "", "", `"cart"`)
	f.swap(sceneFile, `"id": "cart",`, `"id": "cart", "parent": "gate",`)
	f.told(`changing the parent of "gate" gives way`)
	f.keepsWhatItShows(0)
}

func TestAnEntryThatTakesACopysIDSaysSo(t *testing.T) {
	f := newFixture(t, engine.Options{}, yard, pointers()).play()
	f.edit(engine.EditDuplicate, "cart", "", "", "null")
	f.edit(engine.EditAddScript, "cart-2", "Pointing", "", "null")
	f.swap(sceneFile, "[\n", `[{ "id": "cart-2" },`)
	f.told(`which has taken the id "cart-2"`)
	f.keepsWhatItShows(0)
}

func TestReportsNameANewOrderAndTheAuthorsDeletions(t *testing.T) {
	f := newFixture(t, engine.Options{}, files{sceneFile: `{ "entities": [{ "id": "a" }, { "id": "b" }] }`}, nil).play()
	f.swap(sceneFile, `"a" }, { "id": "b"`, `"b" }, { "id": "a"`)
	f.told("applied: changed the order")
	f.edit(engine.EditDelete, "a", "", "", "null")
	f.swap(sceneFile, `"a"`, `"a", "active": false`)
	f.told("since you have deleted them in Play: a")
}

func TestAChildThatTheFileMovesOutOfADeletedParentComesBack(t *testing.T) {
	f := newFixture(t, engine.Options{}, yard, pointers()).play()
	f.edit(engine.EditDelete, "gate", "", "", "null")
	f.swap(sceneFile, `"parent": "gate"`, `"parent": "cart"`)
	f.told("post is back")
	f.keepsWhatItShows(1)
}
