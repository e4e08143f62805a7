package scripting_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
)

// writtenTypes is the folder that WriteTypes has filled for a project.
type writtenTypes struct {
	t       *testing.T
	dir     string
	scripts *scripting.ScriptEngine
}

func writeTypesOf(t *testing.T, options scripting.Options) writtenTypes {
	t.Helper()
	scripts, err := scripting.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(scripts.Close)
	dir := t.TempDir()
	if _, err := scripts.WriteTypes(dir); err != nil {
		t.Fatal(err)
	}
	return writtenTypes{t, dir, scripts}
}

func (w writtenTypes) validator(kind string) func(document []byte) error {
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join(w.dir, kind+".schema.json"))
	if err != nil {
		w.t.Fatal(err)
	}
	return func(document []byte) error {
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(document))
		if err != nil {
			w.t.Fatal(err)
		}
		return schema.Validate(value)
	}
}

func TestSchemasFitTheSampleGameAndItsSavedGame(t *testing.T) {
	types := writeTypesOf(t, sampleGame(t))
	for kind, pattern := range map[string]string{"scene": "*.scene.json", "prefab": "prefabs/*.prefab.json", "input": "input.json"} {
		files, _ := filepath.Glob("../scripts/" + pattern)
		if len(files) == 0 {
			t.Errorf("no file matches %s", pattern)
		}
		validate := types.validator(kind)
		for _, file := range files {
			data, _ := os.ReadFile(file)
			if err := validate(data); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}

	world := playSample(t, types.scripts)
	for range 240 {
		world.Step()
	}
	saved, err := world.SavedGame()
	if err != nil || !bytes.Contains(saved, []byte(`"Beetle"`)) {
		t.Fatalf("no saved game with a beetle in it: %v", err)
	}
	if err := types.validator("scene")(saved); err != nil {
		t.Error(err)
	}
	if types.validator("input")([]byte(`{ "actions": { "Jump": ["-Spcae"] } }`)) == nil {
		t.Error("the input schema takes an unknown control")
	}
}

func TestSchemasAndCheckAgreeOnEachKindOfValue(t *testing.T) {
	rows := [][3]string{ // a field's options and default, a value that fits, and one that does not
		{`{}) f = true`, `false`, `0`},
		{`{ type: "uint8" }) f = 0`, `255`, `256`},
		{`{ type: "int16" }) f = 0`, `-32768`, `0.5`},
		{`{ type: "int64" }) f = 0n`, `"-9007199254740993"`, `"many"`},
		{`{ type: "uint64" }) f = 0n`, `7`, `"-1"`},
		{`{ min: 0, max: 1 }) f = 0`, `5`, `"5 m"`},
		{`{}) f = NaN`, `"-Infinity"`, `null`},
		{`{}) f = ""`, `"a"`, `1`},
		{`{ enum: ["up", "down"] }) f = "up"`, `"down"`, `"left"`},
		{`{}) f = new Vec2()`, `[1, 2]`, `[1, 2, 3]`},
		{`{}) f = new Quat()`, `[0, 0, 0, 1]`, `[0, 0, 1]`},
		{`{}) f = new Color()`, `"#f80"`, `"orange"`},
		{`{ type: "entity" }) f = null`, `null`, `1`},
		{`{ type: ["bool"] }) f = []`, `[true]`, `[1]`},
		{`{ type: { map: "string" } }) f = new Map()`, `{ "a": "b" }`, `{ "a": 1 }`},
		{`{ type: { hp: "int32" } }) f = { hp: 1 }`, `{ "hp": 2 }`, `{ "mp": 2 }`},
		{`{ formerly: "f" }) g = 0`, `1`, `true`},
		{`{ type: "string" }) f = null`, `null`, `1`},
		{`{ type: "int32" }) f = 0`, `{ "$any": 10.5 }`, `{ "$anything": 10.5 }`},
		{`{ type: { set: "string" } }) f = new Set()`, `["a"]`, `[1]`},
		{`{ type: { map: "bool", key: "int32" } }) f = new Map()`, `{ "7": true }`, `{ "seven": true }`},
		{`{ type: { map: "bool", key: Vec2 } }) f = new Map()`, `{ "$pairs": [[[1, 2], true]] }`, `{ "$pairs": [[1, true]] }`},
		{`{ type: Item }) f = null`, `{ "label": "rock", "next": { "$class": "Potion", "next": null } }`, `{ "heals": 1 }`},
		{`{ type: [Item] }) f = []`, `[null, { "$class": "Potion", "heals": 2, "#sips": 1 }]`, `[{ "$class": "Potion", "heals": "two" }]`},
		{`{ type: [Item] }) f = []`, `[{ "$class": "Flask" }]`, `[{ "$class": "Poton" }]`},
		{`{ type: Potion }) f = null`, `{ "heals": 2 }`, `{ "$class": "Item" }`},
		{`{ type: Item }) f = null`, `{ "icon": "all.ts" }`, `{ "next": { "icon": 1 } }`},
		{`{}) f = [new Potion()]`, `[{ "heals": 1 }, { "$class": "Item" }]`, `[{ "$class": "Item", "heals": 1 }]`},
	}
	source, files := `import { Script, field, Vec2, Quat, Color } from "filbert";
		class Item { label = ""; @field({ type: "asset" }) icon = ""; @field({ type: () => Item }) next = null; }
		class Potion extends Item { static formerly = "Flask"; heals = 5; #sips = 3; }`, fstest.MapFS{}
	for i, row := range rows {
		source += fmt.Sprintf("\nexport class S%d extends Script { @field(%s; }", i, row[0])
		for verdict, value := range map[string]string{"good": row[1], "bad": row[2]} {
			files[fmt.Sprint(verdict, i, ".scene.json")] = &fstest.MapFile{
				Data: fmt.Appendf(nil, `{ "entities": [{ "id": "a", "scripts": [{ "type": "S%d", "fields": { "f": %s } }] }] }`, i, value),
			}
		}
	}
	for name, entity := range map[string]string{
		"bad-script": `{ "id": "a", "scripts": [{ "type": "Nobody" }] }`, "bad-field": `{ "id": "a", "scripts": [{ "type": "S0", "fields": { "x": 1 } }] }`,
		"bad-component": `{ "id": "a", "components": { "mesh": { "shape": "cone" } } }`, "bad-nameless": `{}`,
		"good-extra": `{ "name": "a", "comment": "mine", "components": { "mesh": null } }`,
	} {
		files[name+".scene.json"] = &fstest.MapFile{Data: []byte(`{ "entities": [` + entity + `] }`)}
	}
	files["all.ts"] = &fstest.MapFile{Data: []byte(source)}
	types := writeTypesOf(t, scripting.Options{Files: files})
	validate, refused := types.validator("scene"), map[string]bool{}
	for _, problem := range types.scripts.Check() {
		refused[problem.File] = true
	}
	for name, file := range files {
		if bad := strings.HasPrefix(name, "bad"); name != "all.ts" && (refused[name] != bad || (validate(file.Data) != nil) != bad) {
			t.Errorf("%s: %s: Check refuses it: %t; the schema says: %v", name, file.Data, refused[name], validate(file.Data))
		}
	}
}

func TestWrittenTypesHaveWhatTheHostAdds(t *testing.T) {
	options := scripting.Options{Files: fstest.MapFS{}, Calls: &glue.Registry{}, Natives: &engine.Registry{}}
	if err := options.Calls.Add(glue.Call{Name: "Weather_WindAt", Doc: "Gives the wind.", Params: []string{"height"}, Func: func(height float64) float64 { return height }}); err != nil {
		t.Fatal(err)
	}
	if err := options.Natives.AddComponent("sail", &struct {
		Area float64 `field:"area" doc:"In square metres."`
	}{}); err != nil {
		t.Fatal(err)
	}
	dir := writeTypesOf(t, options).dir
	for _, want := range [][2]string{
		{"filbert.d.ts", "/** Gives the wind. */\n    windAt(height: number): number;"},
		{"filbert.d.ts", "interface SailComponent"},
		{"prefab.schema.json", "In square metres."},
	} {
		if data, _ := os.ReadFile(filepath.Join(dir, want[0])); !bytes.Contains(data, []byte(want[1])) {
			t.Errorf("%s lacks %q", want[0], want[1])
		}
	}
}
