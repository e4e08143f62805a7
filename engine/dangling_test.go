package engine_test

import (
	"testing"

	"github.com/filbert/filbert/engine"
)

func TestAnIDThatAnythingNamesIsNotUsedAgain(t *testing.T) {
	for name, test := range map[string]struct{ entry, prefab, warning string }{
		"a field":     {entry: `"scripts": [{ "type": "Pointing", "fields": { "target": "key" } }]`, warning: `main.scene.json:1:71: Pointing.target: no entity has the id "key"`},
		"a list":      {entry: `"scripts": [{ "type": "Pointing", "fields": { "others": ["a", "key"] } }]`, warning: `:1:77: Pointing.others: no entity has the id "key"`},
		"a joint":     {entry: `"components": { "joint": { "other": "key" } }`, warning: `joint.other: no entity has the id "key"`},
		"an orphan":   {entry: `"scripts": [{ "type": "Pointing", "fields": { "old": { "deep": ["key"] } } }]`, warning: `Pointing.old, which no field reads, may still name`},
		"an override": {entry: `"prefab": "p.prefab.json", "overrides": { "gone": { "scripts": [{ "type": "X", "fields": { "x": "key" } }] } }`, warning: `X.x, which no field reads`},
		"a prefab":    {entry: `"active": true`, prefab: `, "scripts": [{ "type": "Pointing", "fields": { "target": "key" } }]`},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, engine.Options{}, files{
				sceneFile:       `{"entities":[{` + test.entry + `, "id": "a"}, { "id": "key" }] }`,
				"p.prefab.json": `{ "entities": [{ "id": "p"` + test.prefab + ` }] }`,
			}, pointers())
			f.reports = nil
			f.edit(engine.EditDelete, "key", "", "", "null")
			if test.warning != "" {
				f.expectReports(test.warning)
			}
			f.edit(engine.EditCreate, "", "", "", `"Key"`)
			if got := f.Find("Key").Key(); got != "key-2" {
				t.Errorf("the new entity has the id %q", got)
			}
		})
	}
}

func TestEachDanglingReferenceIsReportedOnce(t *testing.T) {
	f := newFixture(t, engine.Options{}, files{sceneFile: `{ "entities": [{ "id": "a", "scripts": [{ "type": "Pointing", "fields": {
"others": ["lost", "a", "gone"], "label": "lost" } }] }] }`}, pointers())
	want := []string{`:2:12: Pointing.others: no entity has the id "lost"`, `:2:25: Pointing.others: no entity has the id "gone"`}
	f.play().expectReports(want...)
	f.must(f.Open(sceneFile))
	f.expectReports(want...)
	f.Report(f.Check([]string{sceneFile}))
	f.expectReports(want...)
}
