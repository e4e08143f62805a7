package authoring

import (
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// Script says where a script is written. Its methods give the patches that change it there.
type Script struct {
	Entity Entity
	Type   string // the name that it is stored under
	Nth    int    // among the entity's scripts of that type
	// Schema is nil if no code defines the type.
	Schema *storage.Schema
	// Inherited is true if a prefab attaches the script, and not the file that the entity is written in.
	Inherited bool
	// AnyName is true if Nth counts all the entity's scripts of the type, so a file may call it by a former name too.
	AnyName bool
}

// Add attaches the script.
func (s Script) Add() Patch {
	return s.Entity.patch(func(entry *jsonc.Node) { s.findOrAdd(entry) })
}

// Remove detaches the script.
func (s Script) Remove() Patch {
	return func(root *jsonc.Node) error {
		entry, err := s.Entity.entry(root)
		if err != nil {
			return err
		}
		if s.Inherited && s.Entity.overridesPrefab(entry) {
			return fmt.Errorf("%s comes from a prefab; change the prefab's file, or disable the script", s.name())
		}
		script := s.findOrAdd(entry)
		scripts := entry.Get("scripts")
		scripts.Items = slices.DeleteFunc(scripts.Items, func(item *jsonc.Node) bool { return item == script })
		return nil
	}
}

// SetEnabled sets the script's own flag.
func (s Script) SetEnabled(enabled *jsonc.Node) Patch {
	return s.Entity.patch(func(entry *jsonc.Node) { s.findOrAdd(entry).Set("enabled", enabled) })
}

// SetField stores a value under the field's name, and drops any under its former
// names. With no data it drops them all, so that the field has its default.
func (s Script) SetField(field storage.Field, data *jsonc.Node) Patch {
	set := s.Entity.patch(func(entry *jsonc.Node) {
		script := s.findOrAdd(entry)
		fields := objectUnder(script, "fields")
		for _, name := range field.Formerly {
			at := slices.Index(fields.Keys, name)
			fields.DeleteLeavingComments(name)
			if at >= 0 && data != nil && fields.Get(field.Name) == nil { // the value keeps its place
				fields.Keys, fields.Items = slices.Insert(fields.Keys, at, field.Name), slices.Insert(fields.Items, at, data)
			}
		}
		if data != nil {
			fields.Set(field.Name, inOrderOf(fields.Get(field.Name), data, field.Type))
			return
		}
		fields.Delete(field.Name)
		if len(fields.Keys) == 0 {
			script.DeleteLeavingComments("fields")
		}
	})
	return func(root *jsonc.Node) error {
		scenefile.RaiseVersion(root, data)
		return set(root)
	}
}

// inOrderOf gives data with the members of its objects in the order that the author wrote them.
// The order of a Map's keys is a part of its value, and stays.
func inOrderOf(written, data *jsonc.Node, t storage.Type) *jsonc.Node {
	if written == nil || written.Kind != data.Kind || len(written.Items) == 0 || len(data.Items) == 0 {
		return data
	}
	var elem storage.Type
	if t.Elem != nil {
		elem = *t.Elem
	}
	if data.Kind == jsonc.Array {
		ordered := jsonc.NewArray()
		for i, item := range data.Items {
			model := written.Items[min(i, len(written.Items)-1)]
			if item.Kind == jsonc.Object && !item.Equal(model) {
				if same := slices.IndexFunc(written.Items, item.Equal); same >= 0 {
					model = written.Items[same]
				}
			}
			ordered.Append(inOrderOf(model, item, elem))
		}
		return ordered
	}
	keys := data.Keys
	if t.Kind != storage.Map {
		keys = slices.Concat(written.Keys, data.Keys)
	}
	ordered := jsonc.NewObject()
	for _, key := range keys {
		if data.Get(key) == nil || ordered.Get(key) != nil {
			continue
		}
		member := elem
		if at := slices.IndexFunc(t.Fields, func(f storage.RecordField) bool { return f.Name == key }); at >= 0 {
			member = t.Fields[at].Type
		}
		ordered.Set(key, inOrderOf(written.Get(key), data.Get(key), member))
	}
	return ordered
}

// name gives the type's present name.
func (s Script) name() string {
	if s.Schema != nil {
		return s.Schema.Name
	}
	return s.Type
}

func (s Script) isCalled(name string) bool {
	return name == s.Type || s.AnyName && (name == s.Schema.Name || slices.Contains(s.Schema.Formerly, name))
}

// find gives the script's object in an entry, or nil.
func (s Script) find(entry *jsonc.Node) *jsonc.Node {
	scripts := entry.Get("scripts")
	if scripts == nil {
		return nil
	}
	earlier := 0
	for _, script := range scripts.Items {
		if name := script.Get("type"); name == nil || !s.isCalled(name.Text) {
			continue
		}
		if earlier == s.Nth {
			return script
		}
		earlier++
	}
	return nil
}

// findOrAdd may add more than one object. Overrides pair with a prefab's scripts by
// their order, so to override its second Door, an entry needs an empty Door first.
func (s Script) findOrAdd(entry *jsonc.Node) *jsonc.Node {
	for s.find(entry) == nil {
		if scripts := entry.Get("scripts"); scripts == nil || scripts.Kind != jsonc.Array {
			entry.Set("scripts", jsonc.NewArray())
		}
		script := jsonc.NewObject()
		script.Set("type", jsonc.NewString(s.Type))
		entry.Get("scripts").Append(script)
	}
	return s.find(entry)
}

// asWrittenIn gives the script under whichever of its names, present or former, an
// entry has it. The file may have been brought up to date since play began.
func (s Script) asWrittenIn(entry *jsonc.Node) Script {
	if s.Schema == nil {
		return s
	}
	for _, name := range slices.Concat([]string{s.Schema.Name}, s.Schema.Formerly) {
		renamed := s
		renamed.Type = name
		if renamed.find(entry) != nil {
			return renamed
		}
	}
	return s
}
