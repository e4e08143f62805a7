package scenefile

import (
	"encoding/base64"
	"math"
	"slices"
	"strconv"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// Document gives a saved game as a file holds it: flat, with no prefabs.
func (s *Scene) Document() *jsonc.Node {
	root := jsonc.NewObject()
	root.Set("version", jsonc.NewNumber(float64(s.version())))
	saved, sources := s.Saved.node(), &sourceTable{numbers: map[*Scene]int{}}
	if s.Saved.Source != nil {
		saved.Set("source", sources.number(s.Saved.Source))
	}
	root.Set("saved", saved)
	addUnknown(root, s.Unknown)
	entities := jsonc.NewArray()
	for _, entity := range s.Entities {
		entities.Append(s.savedEntityNode(entity, sources))
	}
	if s.Saved.Defaults != nil {
		setFilled(saved, "defaults", s.Saved.Defaults)
	}
	if s.Saved.ClassDefaults != nil {
		setFilled(saved, "classDefaults", s.Saved.ClassDefaults)
	}
	setFilled(saved, "sources", jsonc.NewArray(sources.nodes...))
	root.Set("entities", entities)
	return root
}

func (s *Saved) node() *jsonc.Node {
	node := jsonc.NewObject()
	setText(node, "scene", s.Scene)
	if s.GameVersion != 0 {
		node.Set("gameVersion", jsonc.NewNumber(float64(s.GameVersion)))
	}
	node.Set("step", jsonc.NewNumber(float64(s.Step)))
	node.Set("time", jsonc.NewNumber(s.Time))
	node.Set("unscaledTime", jsonc.NewNumber(s.Unscaled))
	node.Set("timeScale", jsonc.NewNumber(s.Scale))
	setText(node, "random", s.Random)
	if s.Seed != nil {
		node.Set("seed", jsonc.NewString(strconv.FormatUint(*s.Seed, 10)))
	}
	node.Set("spawned", jsonc.NewNumber(float64(s.Spawned)))
	setText(node, "driven", s.Driven)
	if s.Gravity != DefaultGravity {
		node.Set("gravity", numbersNode(s.Gravity[:]...))
	}
	if s.Systems != nil {
		node.Set("systems", s.Systems)
	}
	setFilled(node, "touches", touchesNode(s.Touches))
	setFilled(node, "characters", textsNode(s.Characters))
	setFilled(node, "tuned", tunedNode(s.Tuned))
	if s.Changes != nil {
		node.Set("changes", s.Changes)
	}
	s.writeObjects(node)
	addUnknown(node, s.Unknown)
	return node
}

// entityNode gives what a saved game and its sources both hold of an entity.
func (s *Scene) entityNode(entity *Entity) *jsonc.Node {
	node := jsonc.NewObject()
	// A prefab's keys, such as "" and "/gun", are written after the id of its root.
	node.Set("id", jsonc.NewString(s.Root+entity.Key))
	node.Set("name", jsonc.NewString(entity.Name))
	if entity.Parent >= 0 {
		setText(node, "parent", s.Root+s.Entities[entity.Parent].Key)
	}
	if !entity.Active {
		node.Set("active", jsonc.NewBool(false))
	}
	if entity.Persistent {
		node.Set("persistent", jsonc.NewBool(true))
	}
	setFilled(node, "tags", textsNode(entity.Tags))
	setFilled(node, "transform", transformNode(entity))
	components := jsonc.NewObject()
	for _, component := range entity.Components {
		values := jsonc.NewObject()
		for _, field := range component.Fields.Fields {
			values.Set(field.Name, field.Data)
		}
		components.Set(component.Name, values)
	}
	setFilled(node, "components", components)
	scripts := jsonc.NewArray()
	for _, script := range s.Scripts.Scripts(entity.Key) {
		scripts.Append(scriptNode(script))
	}
	setFilled(node, "scripts", scripts)
	return node
}

func (s *Scene) savedEntityNode(entity *Entity, sources *sourceTable) *jsonc.Node {
	node, origin := s.entityNode(entity), jsonc.NewObject()
	setText(origin, "file", entity.Origin.File)
	setText(origin, "id", entity.Origin.ID)
	setText(origin, "inner", entity.Origin.Inner)
	s.writeLinks(entity, node, origin, sources)
	setFilled(node, "origin", origin)
	addUnknown(node, entity.Unknown)
	return node
}

func transformNode(entity *Entity) *jsonc.Node {
	node, q := jsonc.NewObject(), entity.Rotation
	set := func(key string, numbers []float64, usual ...float64) {
		// By bits, since -0 equals 0 and must come back all the same.
		if !slices.EqualFunc(numbers, usual, func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }) {
			node.Set(key, numbersNode(numbers...))
		}
	}
	set("position", entity.Position[:], 0, 0, 0)
	set("rotation", []float64{q.V[0], q.V[1], q.V[2], q.W}, 0, 0, 0, 1)
	set("scale", entity.Scale[:], 1, 1, 1)
	addUnknown(node, entity.UnknownInTransform)
	return node
}

func scriptNode(script *storage.ScriptFields) *jsonc.Node {
	node := jsonc.NewObject()
	node.Set("type", jsonc.NewString(script.Type))
	if !script.Enabled {
		node.Set("enabled", jsonc.NewBool(false))
	}
	fields, orphans, overridden := jsonc.NewObject(), jsonc.NewObject(), jsonc.NewArray()
	scopes := jsonc.NewObject()
	for _, field := range script.Fields {
		// With no type to read it by, a prefab's value may still hold that prefab's own ids.
		if field.Scope.Root != "" {
			scopes.Set(field.Name, scopeNode(field.Scope))
		}
		if field.Orphan {
			orphans.Set(field.Name, field.Data)
			continue
		}
		fields.Set(field.Name, field.Data)
		if !field.Played {
			overridden.Append(jsonc.NewString(field.Name))
		}
	}
	setFilled(node, "fields", fields)
	setFilled(node, "overridden", overridden)
	setFilled(node, "orphans", orphans)
	setFilled(node, "scopes", scopes)
	setText(node, "memory", base64.StdEncoding.EncodeToString(script.Memory))
	addUnknown(node, script.Unknown)
	return node
}

func scopeNode(scope storage.Scope) *jsonc.Node { return textsNode([]string{scope.Prefix, scope.Root}) }

func textsNode(texts []string) *jsonc.Node {
	node := jsonc.NewArray()
	for _, text := range texts {
		node.Append(jsonc.NewString(text))
	}
	return node
}

func numbersNode(numbers ...float64) *jsonc.Node {
	node := jsonc.NewArray()
	for _, number := range numbers {
		node.Append(jsonc.NewNumber(number))
	}
	return node
}

func setText(object *jsonc.Node, key, text string) {
	if text != "" {
		object.Set(key, jsonc.NewString(text))
	}
}

func setFilled(object *jsonc.Node, key string, container *jsonc.Node) {
	if len(container.Items) > 0 {
		object.Set(key, container)
	}
}

func addUnknown(object, unknown *jsonc.Node) {
	if unknown != nil {
		for i, key := range unknown.Keys {
			object.Set(key, unknown.Items[i])
		}
	}
}
