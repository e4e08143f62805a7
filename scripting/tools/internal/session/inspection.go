package session

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools/internal/web"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

const (
	maxRemarkRunes = 400
	// maxListedFiles keeps a menu from holding up the game in a huge folder.
	maxListedFiles = 5000
)

func inspect(world *scripting.World, key string) *web.Inspection {
	e := world.ByKey(key)
	if e == nil {
		return &web.Inspection{}
	}
	rotation := e.Rotation()
	inspection := &web.Inspection{
		Key: key, Playing: world.Playing(), Name: e.Name(), Active: e.Active(), Tags: e.Tags(),
		Unkept:   append(world.UnkeptChanges(key), world.TunedFields(key)...),
		Position: e.Position(), Rotation: rotation.V.Vec4(rotation.W), Scale: e.Scale(),
	}
	if parent := e.Parent(); parent != nil {
		inspection.Parent = parent.Key()
	}
	for _, schema := range world.Options().Registry.Components() {
		if e.HasComponent(schema.Name) {
			inspection.Components = append(inspection.Components, inspectComponent(e, schema))
		}
	}
	for _, in := range world.Behaviors().On(e) {
		inspection.Scripts = append(inspection.Scripts, inspectScript(world, in))
	}
	return inspection
}

func inspectComponent(e *engine.Entity, schema *storage.Schema) web.Part {
	part := web.Part{Name: schema.Name}
	shape, _ := e.ComponentField(schema.Name, "shape") // most have none
	for _, field := range schema.Fields {
		value, _ := e.ComponentField(schema.Name, field.Name)
		if data, err := field.Type.Encode(value); err == nil && !unusedBy(shape, field.Name) {
			part.Fields = append(part.Fields, web.Field{Field: field, Value: rawJSON(data)})
		}
	}
	return part
}

// unusedBy reports whether a field is a measure that a shape does not have.
func unusedBy(shape storage.Value, field string) bool {
	switch shape {
	case "box":
		return field == "radius" || field == "halfHeight"
	case "sphere":
		return field == "size" || field == "halfHeight"
	}
	return shape == "capsule" && field == "size"
}

func inspectScript(world *scripting.World, in *engine.Instance) web.Part {
	part := web.Part{Name: in.TypeName(), Enabled: in.Enabled(), Native: isNative(world, in.TypeName()), Missing: in.Type() == nil || in.Parked()}
	if !part.Missing {
		part.Buttons = in.Type().Schema().Buttons
	}
	fields, orphans := in.Inspect()
	var classes []*storage.Class
	for _, field := range fields {
		value, _, err := field.Read(field.Value, nil) // the load has given the warnings
		if err != nil {
			// No control fits what play has put there.
			part.State = append(part.State, remark(field.Name, fmt.Sprintf("%s, which is not a %s", field.Value, field.Type), ""))
			continue
		}
		shown := web.Field{
			Field: field.Field, Value: rawJSON(field.Value),
			Overridden: field.Overridden, Tuned: field.Tuned, Inherited: field.Inherited, OverPrefab: field.OverPrefab,
		}
		if field.Problem != nil {
			shown.Problem = field.Problem.Error()
		}
		part.Fields = append(part.Fields, shown)
		classes = storage.AppendClasses(classes, field.Type, value)
	}
	for _, class := range classes {
		part.Classes = append(part.Classes, storedClass(class))
	}
	for _, orphan := range orphans {
		reason := *orphan.Problem
		reason.Place = diag.Place{}
		shown := remark(orphan.Name, orphan.Data.String(), reason.Error())
		shown.File = orphan.File
		part.Orphans = append(part.Orphans, shown)
	}
	for _, entry := range world.PrivateState(in) {
		part.State = append(part.State, remark(entry.Name, entry.Text, ""))
	}
	if in.Faulted() {
		part.Fault = "it failed"
		for _, fault := range world.Behaviors().Faults() {
			if fault.Script == part.Name {
				part.Fault = fault.Message
			}
		}
	}
	return part
}

func storedClass(class *storage.Class) web.StoredClass {
	described := web.StoredClass{Name: class.Name, Bases: class.Bases, Abstract: class.Abstract}
	for _, field := range class.Members {
		member := web.StoredMember{Field: field}
		if data := field.DefaultData(); data != nil {
			member.Default = rawJSON(data)
		}
		described.Members = append(described.Members, member)
	}
	return described
}

func isNative(world *scripting.World, name string) bool {
	return slices.Contains(world.Options().Registry.BehaviorNames(), name)
}

func remark(name, text, reason string) web.Remark {
	if short := fmt.Sprintf("%.*s", maxRemarkRunes, text); short != text {
		text = short + "…"
	}
	return web.Remark{Name: name, Text: text, Reason: reason}
}

func rawJSON(data *jsonc.Node) json.RawMessage { return json.RawMessage(data.String()) }

// catalogOf lists the holders of a script too, unless that is "".
func catalogOf(world *scripting.World, script string) *web.Catalog {
	var catalog web.Catalog
	for _, e := range world.Entities() {
		if script != "" && e.HasScript(script) {
			catalog.Holders = append(catalog.Holders, e.Key())
		}
	}
	for _, name := range world.Behaviors().TypeNames() {
		catalog.Scripts = append(catalog.Scripts, web.ScriptType{Name: name, Native: isNative(world, name)})
	}
	for _, schema := range world.Options().Registry.Components() {
		catalog.Components = append(catalog.Components, schema.Name)
	}
	seen := 0
	// A folder that cannot be read offers nothing.
	_ = fs.WalkDir(world.Options().Files, ".", func(name string, entry fs.DirEntry, err error) error {
		base := path.Base(name)
		hidden := name != "." && base[0] == '.' || base == "node_modules"
		seen++
		switch {
		case seen > maxListedFiles:
			return fs.SkipAll
		case err != nil:
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir() || path.Ext(name) == ".ts":
		case strings.HasSuffix(name, ".prefab.json"):
			catalog.Prefabs = append(catalog.Prefabs, name)
		default:
			catalog.Assets = append(catalog.Assets, name)
		}
		return nil
	})
	return &catalog
}
