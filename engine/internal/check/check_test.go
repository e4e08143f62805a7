package check_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine/internal/check"
	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// code is an Engine with two script types and no components.
type code struct{ broken bool }

var schemas = map[string]*storage.Schema{
	"Door": {Name: "Door", Fields: []storage.Field{
		{Name: "speed", Type: storage.Type{Kind: storage.Float64}},
		{Name: "key", Type: storage.Type{Kind: storage.Entity}},
		{Name: "twin", Type: storage.Type{Kind: storage.Script, Script: "Door"}},
		{Name: "sounds", Type: storage.Type{Kind: storage.Array, Elem: &storage.Type{Kind: storage.Asset}}},
	}},
	"Gun": {Name: "Gun", Fields: []storage.Field{{Name: "shot", Type: storage.Type{Kind: storage.Prefab}, Default: "shot.prefab.json"}}},
}

func (c code) ScriptNames() ([]string, bool) { return slices.Sorted(maps.Keys(schemas)), !c.broken }

func (code) Schema(script string) *storage.Schema { return schemas[script] }

func (code) Extends(script, base string) bool { return script == base }

func (code) Build(scene *scenefile.Scene, _ scenefile.Kind) (entities []check.Entity, _ diag.List) {
	for _, e := range scene.Entities {
		entities = append(entities, check.Entity{Key: scene.Root + e.Key, Name: e.Name, CopyKey: scene.Root, Scripts: scene.Scripts.Scripts(e.Key)})
	}
	return entities, scene.Warnings
}

func newProject(t *testing.T, files map[string]string) (disk project.Disk, names []string) {
	t.Helper()
	dir := t.TempDir()
	disk = project.Disk{Dir: dir, Files: os.DirFS(dir), MaxBytes: 1000, Limits: scenefile.Limits{ValueDepth: 9, HierarchyDepth: 9, Entities: 99}}
	for name, content := range files {
		if err := os.WriteFile(disk.Path(name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return disk, slices.Sorted(maps.Keys(files))
}

func expect(t *testing.T, got diag.List, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(problem *diag.Diagnostic, part string) bool { return strings.Contains(problem.Error(), part) }) {
		t.Errorf("want %q, got:\n%v", want, got)
	}
}

func TestEachProblemIsFoundOnce(t *testing.T) {
	disk, names := newProject(t, map[string]string{
		"broken.scene.json": `{}`,
		"input.json":        `{ "deadZone": 2 }`,
		"main.scene.json": `{ "entities": [
			{ "id": "a", "name": "Lever", "tagz": [], "scripts": [{ "type": "Gun" }] },
			{ "id": "b", "scripts": [{ "type": "Dor" }, { "type": "Door", "fields": { "key": "Lever", "twin": "a", "sounds": ["none.wav"] } }] },
			{ "id": "c", "prefab": "hut.prefab.json" }, { "id": "d", "prefab": "hut.prefab.json" } ] }`,
		"hut.prefab.json": `{ "entities": [{ "id": "hut", "scripts": [{ "type": "Door", "fields": { "key": "a", "twin": "hut", "sped": 1 } }] }] }`,
	})
	problems := check.Problems(disk, code{}, names)
	expect(t, problems, `no "entities"`, `unknown key "tagz"`, `did you mean "Door"`,
		`no entity has the id "Lever"; did you mean "a"`, `"Lever" has no script Door`, `no file "none.wav"`,
		`"sped"`, `"deadZone"`, "the default of Gun.shot")
	if source := problems[1].Source; !strings.Contains(source, "tagz") {
		t.Errorf("the problem shows the line %q", source)
	}
}

func TestPruneRemovesOnlyValuesWithNoField(t *testing.T) {
	disk, names := newProject(t, map[string]string{
		"shot.prefab.json": `{ "entities": [{ "id": "shot" }] }`,
		"main.scene.json": `{ "entities": [{ "id": "a", "scripts": [
			{ "type": "Gone", "fields": { "old": 1 } },
			{ "type": "Door", "fields": { "old": 1, "speed": "fast" } } ] }] }`,
	})
	expect(t, check.Problems(disk, code{broken: true}, names), `"old"`, "speed")
	if _, err := check.Prune(disk, code{broken: true}, names); err == nil {
		t.Error("it pruned while the scripts were broken")
	}
	removed, err := check.Prune(disk, code{}, names)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, removed, `removed "old": 1`)
	expect(t, check.Problems(disk, code{}, names), `no script is called "Gone"`, "speed")
	if data, err := disk.Read("main.scene.json"); strings.Count(string(data), `"old"`) != 1 {
		t.Errorf("the unknown script's value must stay: %s, %v", data, err)
	}
}
