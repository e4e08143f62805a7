package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine/internal/merge"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// This file gives running scripts and components the values that an edit of their file has changed.

func (f *follower) changeFields(e *Entity, change *merge.Change) {
	for _, part := range change.Scripts {
		if part.Authored == nil || part.Whole {
			continue
		}
		in := f.scripts[e][part.Played]
		if !in.Valid() {
			continue
		}
		var schema *storage.Schema
		if kind := in.Type(); kind != nil {
			schema = kind.Schema()
		}
		in.stored = withEdits(in.stored, part.Fields, schema)
		if change.Authored != nil {
			in.stored.Place, in.stored.AttachedIn = part.Authored.Place, part.Authored.AttachedIn
		}
		if in.behavior != nil && !in.Parked() {
			f.followFields(in, part.Fields)
		}
	}
}

// withEdits changes only the edited values, since the others may be tuned.
func withEdits(stored *storage.ScriptFields, edits []merge.FieldEdit, schema *storage.Schema) *storage.ScriptFields {
	stored = stored.Without() // a copy
	for _, edit := range edits {
		stored = stored.Without(edit.Stored.Name)
		if schema != nil && schema.Index(edit.Stored.Name) >= 0 {
			stored = stored.Without(schema.Fields[schema.Index(edit.Stored.Name)].Formerly...)
		}
		if edit.Stored.Data != nil {
			stored = stored.With(edit.Stored)
		}
	}
	return stored
}

func (f *follower) followFields(in *Instance, edits []merge.FieldEdit) {
	w, schema := f.world, in.kind.Schema()
	for _, edit := range edits {
		index := schema.Index(edit.Stored.Name)
		value, err := in.entity.editedValue(edit, in.stored, schema)
		if index < 0 || in.behavior == nil {
			continue
		}
		if !f.quiet && !f.ownWrite {
			w.run.tuning.Forget(in, schema.Fields[index])
		}
		if edit.Tuned != nil {
			w.run.tuning.Set(in, schema.Fields[index], edit.Tuned)
			in.stored = in.stored.With(storage.StoredField{Name: edit.Stored.Name, Data: edit.Tuned})
		}
		if err == nil && edit.Follows {
			var tell func()
			tell, err = in.replaceField(index, value)
			if err == nil {
				f.changedFields = append(f.changedFields, tell)
			}
		}
		if err != nil {
			w.Report(diag.Warnf(in.stored.Place, "entity %q keeps its value: %v", in.entity.name, err))
		}
		in.from.held = f.hold(in.from.held, edit, err != nil)
	}
}

// followComponent makes all of its edits or none, since one value may be allowed only with another.
func (f *follower) followComponent(e *Entity, part merge.Part) {
	c := e.component(part.Name)
	if c == nil || len(part.Fields) == 0 {
		return
	}
	schema, values := c.kind.schema, Fields{}
	c.stored = withEdits(cmp.Or(c.stored, &storage.ScriptFields{Type: c.name}), part.Fields, schema)
	var refused error
	for _, edit := range part.Fields {
		value, err := e.editedValue(edit, c.stored, schema)
		refused = cmp.Or(refused, err)
		if edit.Follows {
			values[edit.Stored.Name] = FieldSource(func(storage.Type) (storage.Value, error) { return value, nil })
		}
	}
	if refused == nil && len(values) > 0 {
		refused = e.SetComponent(c.name, values)
	}
	if refused != nil {
		e.world.Report(diag.Warnf(part.Authored.Place, "entity %q keeps its values: %v", e.name, refused))
	}
	for _, edit := range part.Fields {
		c.held = f.hold(c.held, edit, edit.Follows && refused != nil)
	}
}

// editedValue gives the value that an edit leads to, and warns of what a fresh run would warn of in it.
func (e *Entity) editedValue(edit merge.FieldEdit, stored *storage.ScriptFields, schema *storage.Schema) (storage.Value, error) {
	w, binding := e.world, stored.Bind(schema)
	if at := slices.IndexFunc(binding.Orphans, func(o storage.Orphan) bool { return o.Name == edit.Stored.Name }); at >= 0 {
		w.warnOfFile(binding.Orphans[at].Problem)
		return nil, nil
	}
	for _, warning := range binding.Warnings {
		w.warnOfFile(warning)
	}
	index := schema.Index(edit.Stored.Name)
	if index < 0 {
		return nil, nil
	}
	field := &schema.Fields[index]
	bound, isStored := binding.Value(index)
	value := defaultOf(field)
	if isStored {
		value, _ = e.resolve(bound, field.Type)
		e.warnOfDangling(schema, bound)
	}
	if edit.Merged == nil {
		return value, nil
	}
	value, _, err := field.Read(edit.Merged, nil) // its parts are the file's, whose warnings have been given, or play's
	if err != nil {
		return nil, fmt.Errorf("%s.%s: %w", schema.Name, field.Name, withoutPlace(err))
	}
	return value, nil
}

// hold notes whether an edit of a value has been held back.
func (f *follower) hold(held merge.Held, edit merge.FieldEdit, refused bool) merge.Held {
	if !edit.Misfit && !refused {
		delete(held, edit.Stored.Name)
		return held
	}
	if held == nil {
		held = merge.Held{}
	}
	held[edit.Stored.Name], f.refused[edit.Subject] = edit.Was, true
	return held
}
