package authoring_test

import (
	"errors"
	"testing"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

var target = storage.Field{Name: "target", Type: storage.Type{Kind: storage.Entity}}

// game has a Door, once called Gate, on each entity. An owner is an entity's id, or "made" for one made in play.
type game struct {
	folder
	authoring.Tuning[string]
	known     string
	destroyed bool
}

func newGame(t *testing.T, entries string) *game {
	return &game{folder: newFolder(t, sceneOf(entries)), known: sceneOf(entries)}
}

func (g *game) Content(string) []byte { return []byte(g.known) }

func (g *game) Locate(value authoring.Tuned[string]) authoring.Target {
	owner := value.Owner
	schema := &storage.Schema{Name: "Door", Formerly: []string{"Gate"}, Fields: []storage.Field{speed, target}}
	script := authoring.Script{Entity: entity(owner, ""), Type: "Door", Schema: schema}
	if owner == "made" {
		script.Entity = authoring.Entity{Name: owner}
	}
	return authoring.Target{Script: script, Destroyed: g.destroyed, IDOf: func(key storage.Ref) (storage.Ref, error) {
		if key != "cart#1/wheel" {
			return "", errors.New("it has no id")
		}
		return "wheel", nil
	}}
}

func (g *game) keep(wantKept, wantLeft int) error {
	g.t.Helper()
	kept, err := g.Keep(g)
	if kept != wantKept || g.Count() != wantLeft {
		g.t.Errorf("kept %d and left %d, not %d and %d: %v", kept, g.Count(), wantKept, wantLeft, err)
	}
	return err
}

func TestKeepWritesTheLastValueUnderPresentNames(t *testing.T) {
	g := newGame(t, `{ "id": "a", "scripts": [{ "type": "Gate", "fields": { "pace": 1 } }] }`)
	g.Set("a", storage.Field{Name: "pace"}, jsonc.NewNumber(2))
	_, onA := g.Find("a", speed)
	_, onB := g.Find("b", speed)
	if !onA || onB {
		t.Error("a tuned value must follow its field's rename, on its own script alone")
	}
	g.Set("a", speed, jsonc.NewNumber(3))
	g.Set("a", target, jsonc.NewString("cart#1/wheel"))
	g.must(g.keep(2, 0))
	g.expect(`{ "id": "a", "scripts": [{ "type": "Gate", "fields": { "speed": 3, "target": "wheel" } }] }`)
}

func TestWhatKeepCannotWriteStaysWhileItsScriptLives(t *testing.T) {
	g := newGame(t, `{ "id": "a", "scripts": [{ "type": "Door" }] }, { "id": "b", "scripts": [{ "type": "Door" }] }`)
	const edited = `{ "id": "a", "scripts": [{ "type": "Door", "fields": { "speed": 9 } }] }, { "id": "b" }`
	g.write(sceneFile, sceneOf(edited))
	for _, owner := range []string{"a", "b", "made"} {
		g.Set(owner, speed, jsonc.NewNumber(2))
	}
	g.Set("a", target, jsonc.NewString("bullet#7"))
	err := g.keep(0, 4)
	for _, cause := range []string{"edited meanwhile", "no longer has that script", "was made in play", "it has no id"} {
		g.refuses(err, cause)
	}
	g.destroyed = true
	g.refuses(g.keep(0, 0), "edited meanwhile")
	g.expect(edited)
}

func TestKeepForgetsNothingIfTheFileIsBroken(t *testing.T) {
	g := newGame(t, `{ "id": "a", "scripts": [{ "type": "Door" }] }`)
	g.Set("a", speed, jsonc.NewNumber(2))
	g.write(sceneFile, "{ broken")
	g.refuses(g.keep(0, 1), sceneFile)
	g.write(sceneFile, g.known)
	g.must(g.keep(1, 0))
}
