// Package jsonschema describes a project's files to editors. The fixed parts are
// in scene.json and input.json; the code here fills in the project's own.
package jsonschema

import (
	_ "embed"
	"encoding/json"
	"slices"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

var (
	//go:embed scene.json
	sceneOutline []byte
	//go:embed input.json
	inputOutline []byte
)

type object = map[string]any

// Input gives the schema of input.json.
func Input(controls []string) []byte {
	root, names := parse(inputOutline), slices.Clone(controls)
	for _, name := range controls {
		names = append(names, "-"+name)
	}
	root.Get("definitions").Get("control").Set("enum", node(names))
	return jsonc.Format(root)
}

// Scene gives the schema of scenes and saved games.
func Scene(scripts, components []*storage.Schema) []byte {
	return jsonc.Format(scene(scripts, components))
}

// Prefab gives the schema of prefabs.
func Prefab(scripts, components []*storage.Schema) []byte {
	root := scene(scripts, components)
	root.Set("title", jsonc.NewString("Filbert prefab"))
	root.Get("properties").Delete("saved")
	root.Get("properties").Get("entities").Set("minItems", jsonc.NewNumber(1))
	return jsonc.Format(root)
}

func scene(scripts, components []*storage.Schema) *jsonc.Node {
	root := parse(sceneOutline)
	entity, script := root.Get("definitions").Get("entity").Get("properties"), root.Get("definitions").Get("script")
	types := &describer{definitions: root.Get("definitions")}
	vec3, quat := ofScalar(storage.Vec3), ofScalar(storage.Quat)
	entity.Get("transform").Set("properties", node(object{"position": vec3, "rotation": quat, "scale": vec3}))
	for _, component := range components {
		values := types.fields(component.Fields)
		values["type"] = []string{"object", "null"} // null takes a prefab's component off
		entity.Get("components").Get("properties").Set(component.Name, node(values))
	}
	var names []string
	var cases []object
	for _, schema := range scripts {
		own := append([]string{schema.Name}, schema.Formerly...)
		names = append(names, own...)
		cases = append(cases, object{
			"if":   object{"required": []string{"type"}, "properties": object{"type": object{"enum": own}}},
			"then": object{"properties": object{"fields": types.fields(schema.Fields)}},
		})
	}
	if len(cases) > 0 {
		slices.Sort(names)
		script.Get("properties").Get("type").Set("enum", node(slices.Compact(names)))
		script.Set("allOf", node(cases))
	}
	return root
}

// parse and node are given only this package's own data.
func parse(data []byte) *jsonc.Node {
	root, err := jsonc.Parse("", data)
	if err != nil {
		panic(err)
	}
	return root
}

func node(value any) *jsonc.Node {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return parse(data)
}
