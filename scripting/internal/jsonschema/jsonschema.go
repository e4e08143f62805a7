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
	vec3, quat := ofType(storage.Type{Kind: storage.Vec3}), ofType(storage.Type{Kind: storage.Quat})
	entity.Get("transform").Set("properties", node(object{"position": vec3, "rotation": quat, "scale": vec3}))
	for _, component := range components {
		values := ofFields(component)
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
			"then": object{"properties": object{"fields": ofFields(schema)}},
		})
	}
	if len(cases) > 0 {
		slices.Sort(names)
		script.Get("properties").Get("type").Set("enum", node(slices.Compact(names)))
		script.Set("allOf", node(cases))
	}
	return root
}

func ofFields(schema *storage.Schema) object {
	properties := object{}
	for _, field := range schema.Fields {
		for _, name := range field.Formerly {
			former := ofType(field.Type)
			former["deprecationMessage"], properties[name] = "It is now called "+field.Name+".", former
		}
	}
	for _, field := range schema.Fields {
		// Min and Max are left out: they shape the inspector's control, and allow any value.
		value := ofType(field.Type)
		if value["description"] = field.Type.String(); field.Tooltip != "" {
			value["description"] = field.Tooltip + " (" + field.Type.String() + ")"
		}
		if fallback, err := field.Type.Encode(field.Default); err == nil {
			value["default"] = fallback
		}
		properties[field.Name] = value
	}
	return object{"type": "object", "properties": properties, "additionalProperties": false}
}

func ofType(t storage.Type) object {
	switch t.Kind {
	case storage.Script:
		return ofType(storage.Type{Kind: storage.Entity})
	case storage.Array:
		return object{"type": "array", "items": ofType(*t.Elem)}
	case storage.Map:
		return object{"type": "object", "additionalProperties": ofType(*t.Elem)}
	case storage.Enum:
		names := []string{}
		for _, member := range t.Members {
			names = append(names, member.Name)
		}
		return object{"enum": names}
	case storage.Record:
		properties := object{}
		for _, field := range t.Fields {
			properties[field.Name] = ofType(field.Type)
		}
		return object{"type": "object", "properties": properties, "additionalProperties": false}
	}
	var schema object
	if err := json.Unmarshal([]byte(t.Kind.Traits().JSONSchema), &schema); err != nil {
		panic(err) // storage tests that each row parses
	}
	return schema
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
