package authoring_test

import (
	"os"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

const sceneFile = "main.scene.json"

// folder is a project with one scene, and a prefab for it to use.
type folder struct {
	t    *testing.T
	disk project.Disk
}

func newFolder(t *testing.T, scene string) folder {
	dir := t.TempDir()
	f := folder{t, project.Disk{Dir: dir, Files: os.DirFS(dir), MaxBytes: 1000, Limits: scenefile.Limits{ValueDepth: 9, HierarchyDepth: 9, Entities: 99}}}
	f.write(sceneFile, scene)
	f.write("cart.prefab.json", `{ "entities": [{ "id": "body" }, { "id": "wheel", "scripts": [{ "type": "Door" }, { "type": "Door" }] }] }`)
	return f
}

func sceneOf(entries string) string { return `{ "entities": [` + entries + `] }` }

func (f folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f folder) refuses(err error, cause string) {
	f.t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		f.t.Errorf("want an error with %q, got %v", cause, err)
	}
}

func (f folder) write(name, content string) {
	f.t.Helper()
	f.must(os.WriteFile(f.disk.Path(name), []byte(content), 0o644))
}

func (f folder) scene() string {
	f.t.Helper()
	data, err := f.disk.Read(sceneFile)
	f.must(err)
	return string(data)
}

func (f folder) Rewrite(file string, patch authoring.Patch) error {
	_, _, err := authoring.Rewrite(f.disk, file, patch)
	return err
}

func (f folder) expect(entries string) {
	f.t.Helper()
	if got := f.scene(); !parse(f.t, got).Equal(parse(f.t, sceneOf(entries))) {
		f.t.Errorf("want the entities %s, got %s", entries, got)
	}
}

func parse(t *testing.T, text string) *jsonc.Node {
	t.Helper()
	node, err := jsonc.Parse("", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func entity(id, inner string) authoring.Entity {
	return authoring.Entity{Name: id, Origin: scenefile.Origin{File: sceneFile, ID: id, Inner: inner}}
}

var speed = storage.Field{Name: "speed", Type: storage.Type{Kind: storage.Float64}, Formerly: []string{"pace"}}

func TestPatches(t *testing.T) {
	const cart = `"id": "cart", "prefab": "cart.prefab.json"`
	a := entity("a", "")
	for name, test := range map[string]struct {
		before string
		patch  authoring.Patch
		after  string
	}{
		"a new entity gets a free id": {
			`{ "id": "tail-lamp" }`, authoring.Create(" Tail Lamp ", "tail-lamp", "", nil),
			`{ "id": "tail-lamp" }, { "id": "tail-lamp-2", "name": "Tail Lamp", "parent": "tail-lamp" }`,
		},
		"deleting does not shift a numbered id": {
			`{ "name": "Tree" }, { "name": "Tree" }`, entity("Tree", "").Delete(),
			`{ "name": "Tree", "id": "Tree~2" }`,
		},
		"renaming keeps the ids": {
			`{ "name": "a" }, { "name": "a" }`, a.SetName(jsonc.NewString("b")),
			`{ "name": "b", "id": "a" }, { "name": "a", "id": "a~2" }`,
		},
		"no parent leaves no key": {
			`{ "id": "a", "parent": "b" }, { "id": "b" }`, a.SetParent(""),
			`{ "id": "a" }, { "id": "b" }`,
		},
		"a component keeps its other values": {
			`{ "id": "a", "components": { "light": { "range": 1, "intensity": 2 } } }`, a.SetComponent("light", parse(t, `{ "range": 3 }`)),
			`{ "id": "a", "components": { "light": { "range": 3, "intensity": 2 } } }`,
		},
		"a prefab's component is hidden": {
			`{` + cart + `}`, entity("cart", "").RemoveComponent("mesh"),
			`{` + cart + `, "components": { "mesh": null } }`,
		},
		"an override of a second script comes second": {
			`{` + cart + `}`, authoring.Script{Entity: entity("cart", "wheel"), Type: "Door", Nth: 1}.SetEnabled(jsonc.NewBool(false)),
			`{` + cart + `, "overrides": { "wheel": { "scripts": [{ "type": "Door" }, { "type": "Door", "enabled": false }] } } }`,
		},
		"a value replaces its former name": {
			`{ "id": "a", "scripts": [{ "type": "Door", "fields": { "pace": 1 } }] }`, authoring.Script{Entity: a, Type: "Door"}.SetField(speed, jsonc.NewNumber(2)),
			`{ "id": "a", "scripts": [{ "type": "Door", "fields": { "speed": 2 } }] }`,
		},
		"a reset leaves no empty object": {
			`{ "id": "a", "scripts": [{ "type": "Door", "fields": { "speed": 1 } }] }`, authoring.Script{Entity: a, Type: "Door"}.SetField(speed, nil),
			`{ "id": "a", "scripts": [{ "type": "Door" }] }`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, sceneOf(test.before))
			f.must(f.Rewrite(sceneFile, test.patch))
			f.expect(test.after)
		})
	}
}

func TestRewriteLeavesTheFileUnlessThereIsAGoodChange(t *testing.T) {
	const scene = `{"entities":[{"id":"a","active":true},{"id":"cart","prefab":"cart.prefab.json"}]}`
	f := newFolder(t, scene)
	wheel := entity("cart", "wheel")
	f.must(f.Rewrite(sceneFile, entity("a", "").SetActive(jsonc.NewBool(true))))
	f.refuses(f.Rewrite(sceneFile, entity("a", "").SetParent("a")), "cycle")
	f.refuses(f.Rewrite(sceneFile, entity("b", "").SetParent("a")), `no longer has the entity "b"`)
	f.refuses(f.Rewrite(sceneFile, authoring.Script{Entity: wheel, Type: "Door", Inherited: true}.Remove()), "comes from a prefab")
	f.refuses(wheel.CheckDetachable(), "part of a prefab")
	readOnly := f
	readOnly.disk.Dir = ""
	f.refuses(readOnly.Rewrite(sceneFile, authoring.Create("b", "", "", nil)), "no scene file that it can write")
	if got := f.scene(); got != scene {
		t.Errorf("the scene became %s", got)
	}
	f.write(sceneFile, `{ "entities": 1 }`)
	f.refuses(f.Rewrite(sceneFile, authoring.Create("b", "", "", nil)), `"entities" must be`)
}
