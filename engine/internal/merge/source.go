package merge

import (
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
)

// Settled gives a scene or prefab with its values as the present code reads them, to be
// stored as a source. A later version of the code might read the files differently.
func Settled(scene *scenefile.Scene, code Code) *scenefile.Scene {
	return scene.WithValues(
		func(_ *scenefile.Entity, _ int, script *storage.ScriptFields) *storage.ScriptFields {
			return settle(script, code.Script(script.Type), code)
		},
		func(_ *scenefile.Entity, component *storage.ScriptFields) *storage.ScriptFields {
			return settle(component, code.Component(component.Type), code)
		})
}

// settle gives values in the form that a capture has, so that the two can be compared: under their
// present names, one for each field, and whole. So "#f00" is [1, 0, 0, 1], and a record has all its members.
func settle(stored *storage.ScriptFields, schema *storage.Schema, code Code) *storage.ScriptFields {
	settled := &storage.ScriptFields{Type: stored.Type, Enabled: stored.Enabled, Place: stored.Place, AttachedIn: stored.AttachedIn}
	if schema == nil {
		settled.Fields = slices.Clone(stored.Fields)
		return settled
	}
	settled.Type = schema.Name
	binding := stored.Bind(schema)
	for _, bound := range binding.Values {
		field, value := &schema.Fields[bound.Index], bound.StoredField
		value.Name = field.Name
		if data := code.Encode(field.Type, bound.Value); !data.Equal(value.Data) {
			value.Data = data // otherwise the node as it was read is better, since it knows its line
		}
		if !scenefile.HoldsReferences(field.Type) {
			value.Scope = storage.Scope{}
		}
		settled.Fields = append(settled.Fields, value)
	}
	for _, orphan := range binding.Orphans {
		orphan.Orphan = orphan.Orphan || schema.StoredIndex(orphan.Name) >= 0
		settled.Fields = append(settled.Fields, orphan.StoredField)
	}
	return settled
}
