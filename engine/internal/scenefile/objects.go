package scenefile

import (
	"slices"

	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file reads and writes the values of a saved game that belong to no one entity: shared objects and statics.

func (r *reader) readObjects(file string, node *jsonc.Node, saved *Saved) {
	if list := r.member(file, node, "objects", jsonc.Array); list != nil {
		saved.Objects = &storage.Objects{Items: list.Items, OfGame: true}
	}
	saved.FieldClasses = r.member(file, node, "fieldClasses", jsonc.Object)
	saved.Aliases = r.texts(file, node, "aliases", "an alias")
	list := r.member(file, node, "statics", jsonc.Array)
	if list == nil {
		return
	}
	for _, entry := range list.Items {
		if !r.is(file, entry, jsonc.Object, "the statics of a class") {
			continue
		}
		statics := &storage.ScriptFields{Type: r.text(file, entry, "class"), Enabled: true, Place: entry.Place(file)}
		unchanged := r.member(file, entry, "unchanged", jsonc.Array)
		r.fields(context{file: file}, r.member(file, entry, "fields", jsonc.Object), statics, func(field *storage.StoredField) {
			field.Objects = saved.Objects
			field.Played = unchanged == nil || !slices.ContainsFunc(unchanged.Items, func(name *jsonc.Node) bool { return name.Text == field.Name })
		})
		r.fields(context{file: file}, r.member(file, entry, "orphans", jsonc.Object), statics, func(field *storage.StoredField) {
			field.Objects, field.Orphan, field.Played = saved.Objects, true, true
		})
		saved.Statics = append(saved.Statics, statics)
	}
}

func (s *Saved) writeObjects(node *jsonc.Node) {
	list := jsonc.NewArray()
	for _, statics := range s.Statics {
		entry, fields, orphans, unchanged := jsonc.NewObject(), jsonc.NewObject(), jsonc.NewObject(), jsonc.NewArray()
		for _, field := range statics.Fields {
			if field.Orphan {
				orphans.Set(field.Name, field.Data)
				continue
			}
			fields.Set(field.Name, field.Data)
			if !field.Played {
				unchanged.Append(jsonc.NewString(field.Name))
			}
		}
		setText(entry, "class", statics.Type)
		setFilled(entry, "fields", fields)
		setFilled(entry, "unchanged", unchanged)
		setFilled(entry, "orphans", orphans)
		list.Append(entry)
	}
	setFilled(node, "statics", list)
	aliases := jsonc.NewArray()
	for _, alias := range s.Aliases {
		aliases.Append(jsonc.NewString(alias))
	}
	setFilled(node, "aliases", aliases)
	if s.FieldClasses != nil {
		setFilled(node, "fieldClasses", s.FieldClasses)
	}
	if s.Objects != nil {
		setFilled(node, "objects", jsonc.NewArray(s.Objects.Items...))
	}
}

// NoteFieldClasses records the classes that the types of a script's fields name.
func (s *Saved) NoteFieldClasses(schema *storage.Schema) {
	byField := jsonc.NewObject()
	for _, field := range schema.Fields {
		names := jsonc.NewArray()
		for _, name := range field.Type.ClassNames() {
			names.Append(jsonc.NewString(name))
		}
		setFilled(byField, field.Name, names)
	}
	if s.FieldClasses == nil {
		s.FieldClasses = jsonc.NewObject()
	}
	setFilled(s.FieldClasses, schema.Name, byField)
}

// PlayedStatics leaves out the statics that had their defaults, which an updating load lets follow the code.
func (s *Saved) PlayedStatics() (played []*storage.ScriptFields) {
	for _, statics := range s.Statics {
		statics = statics.Without() // a copy
		statics.Fields = slices.DeleteFunc(statics.Fields, func(field storage.StoredField) bool { return !field.Played })
		if len(statics.Fields) > 0 {
			played = append(played, statics)
		}
	}
	return played
}

// hasTags reports whether any script's value uses a form that version 1 does not have.
func (s *Scene) hasTags() bool {
	for _, entity := range s.Entities {
		for _, script := range s.Scripts.Scripts(entity.Key) {
			if slices.ContainsFunc(script.Fields, func(field storage.StoredField) bool { return tags.Within(field.Data) }) {
				return true
			}
		}
	}
	return false
}
