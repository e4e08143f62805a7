package engine

import (
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

func isScriptReference(kind storage.DataType) bool { return kind == storage.Script }

// resolve points a stored value's references into the entity's own copy of its prefab.
func (e *Entity) resolve(bound storage.BoundValue, t storage.Type) (value storage.Value, missing string) {
	return scenefile.Resolve(bound, t, e.copyKey, e.world.run.entities.hasKey)
}

// applyStored sets the fields that have stored values. After a reload, before is how
// the old code took them, and those it took are skipped, since play may have changed them.
func (in *Instance) applyStored(before *storage.Binding) {
	if len(in.stored.Fields) == 0 {
		return
	}
	s := in.store()
	binding := in.stored.Bind(in.kind.Schema())
	for _, orphan := range binding.Orphans {
		s.warnOnce(orphan.Problem)
	}
	for _, bound := range binding.Values {
		if before == nil || !slices.ContainsFunc(before.Values, func(old storage.BoundValue) bool { return old.Data == bound.Data }) {
			in.applyBound(bound)
		}
	}
}

func (in *Instance) applyBound(bound storage.BoundValue) {
	s, field := in.store(), &in.kind.Schema().Fields[bound.Index]
	value, missing := in.entity.resolve(bound, field.Type)
	err := in.behavior.SetField(bound.Index, value)
	if err == nil && missing != "" {
		err = in.entity.world.run.entities.errUnknownKey(missing)
	}
	if err != nil {
		s.warnOnce(diag.Warnf(bound.Data.Place(bound.File), "%s.%s: %v", in.TypeName(), field.Name, err))
		if !in.dangling && missing == "" {
			in.dangling = true
			s.faults.dangling = appendUnended(s.faults.dangling, in)
		}
	}
}

// resolveDangling tries again the references to scripts that were missing.
func (s *BehaviorStore) resolveDangling() {
	waiting := s.faults.dangling
	s.faults.dangling = nil
	for _, in := range waiting {
		in.dangling = false
		if in.behavior == nil {
			continue
		}
		for _, bound := range in.stored.Bind(in.kind.Schema()).Values {
			if in.unresolved(bound.Index) {
				in.applyBound(bound)
			}
		}
	}
}

// unresolved reports whether a field that refers to scripts still has its default.
func (in *Instance) unresolved(index int) bool {
	field := &in.kind.Schema().Fields[index]
	return field.Type.Contains(isScriptReference) &&
		encodeField(field.Type, in.behavior.Field(index)).Equal(encodeField(field.Type, field.Default))
}

// Overridden reports whether a scene, a prefab or tuning gives the field its own value.
func (in *Instance) Overridden(index int) bool {
	if len(in.stored.Fields) == 0 {
		return false
	}
	bound, found := in.stored.Bind(in.Type().Schema()).Value(index)
	return found && !bound.Played
}

// Stash moves a field's value into storage, where it waits until a field fits it again.
func (in *Instance) Stash(index int, value storage.Value) {
	field := &in.kind.Schema().Fields[index]
	data := encodeField(field.Type, value)
	bound, wasStored := in.stored.Bind(in.kind.Schema()).Value(index)
	usual := bound.Data
	if !wasStored {
		usual = encodeField(field.Type, field.Default)
	}
	if data.Equal(usual) {
		return // play has not changed it, so there is nothing to lose
	}
	stashed := storage.StoredField{Name: field.Name, Data: data, File: in.stored.Place.File, Played: !in.Overridden(index)}
	in.stored = in.stored.Without() // a copy
	in.stored.Fields = slices.DeleteFunc(in.stored.Fields, func(f storage.StoredField) bool { return f.Data == bound.Data })
	in.stored.Fields = append(in.stored.Fields, stashed)
}

// capture gives the live values, beside every stored one that no field takes.
func (in *Instance) capture() *storage.ScriptFields {
	captured := in.stored.Without() // a copy
	captured.Enabled = in.enabled
	if in.behavior == nil {
		return captured
	}
	schema := in.kind.Schema()
	binding := in.stored.Bind(schema)
	captured.Type, captured.Memory = schema.Name, slices.Clone(in.memory)
	captured.Fields = make([]storage.StoredField, 0, len(schema.Fields)+len(binding.Orphans))
	for i, field := range schema.Fields {
		bound, stored := binding.Value(i)
		value := in.behavior.Field(i)
		// A reference to a script that is missing reads as null. What was stored is saved instead, for when it is back.
		if stored && in.dangling && in.unresolved(i) {
			value, _ = in.entity.resolve(bound, field.Type)
		}
		captured.Fields = append(captured.Fields, storage.StoredField{
			Name: field.Name, Data: encodeField(field.Type, value), File: in.stored.Place.File, Played: !stored || bound.Played,
		})
	}
	for _, orphan := range binding.Orphans {
		// A value of the wrong type has the same name as its field, so it goes in a list of its own.
		orphan.Orphan = orphan.Orphan || schema.Index(orphan.Name) >= 0
		captured.Fields = append(captured.Fields, orphan.StoredField)
	}
	return captured
}
