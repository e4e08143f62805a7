package engine

import (
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// resolve points a stored value's references into the entity's own copy of its prefab.
func (e *Entity) resolve(bound storage.BoundValue, t storage.Type) (value storage.Value, missing string) {
	return scenefile.Resolve(bound, t, e.copyKey, e.mayReferTo)
}

// applyStored sets the fields that have stored values. After a reload, before is how
// the old code took them, and those it took are skipped, since play may have changed them.
func (in *Instance) applyStored(before *storage.Binding) {
	if len(in.stored.Fields) == 0 {
		return
	}
	s := in.store()
	binding := in.stored.Bind(in.kind.Schema())
	in.hadOrphans = len(binding.Orphans) > 0
	for _, orphan := range binding.Orphans {
		s.warnOnce(orphan.Problem)
	}
	for _, warning := range binding.Warnings {
		s.warnOnce(warning)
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
		in.entity.warnOfDangling(in.kind.Schema(), bound)
	}
	if err != nil {
		s.warnOnce(diag.Warnf(bound.Data.Place(bound.File), "%s.%s: %v", in.TypeName(), field.Name, err))
		if missing == "" {
			if len(in.dangling) == 0 {
				s.faults.dangling = appendUnended(s.faults.dangling, in)
			}
			in.dangling = append(in.dangling, field.Name)
		}
	}
}

// resolveDangling tries again the references to scripts that were missing.
func (s *BehaviorStore) resolveDangling() {
	waiting := s.faults.dangling
	s.faults.dangling = nil
	for _, in := range waiting {
		var unresolved []storage.BoundValue
		if in.behavior != nil {
			unresolved = slices.Clone(in.stored.Bind(in.kind.Schema()).Values)
			unresolved = slices.DeleteFunc(unresolved, func(bound storage.BoundValue) bool { return !in.unresolved(bound.Index) })
		}
		in.dangling = nil
		for _, bound := range unresolved {
			in.applyBound(bound)
		}
	}
}

// unresolved reports whether a field that could not take its stored value still has its default.
func (in *Instance) unresolved(index int) bool {
	field := &in.kind.Schema().Fields[index]
	if !slices.Contains(in.dangling, field.Name) {
		return false
	}
	data := in.liveData(index)
	return data.Equal(encodeField(field.Type, field.Default)) || field.Nullable && data.Kind == jsonc.Null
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
// It leaves those of an exactBehavior with no Data, for World.captureAll to fill in.
func (in *Instance) capture(warnings *diag.List) *storage.ScriptFields {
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
		kept := storage.StoredField{Name: field.Name, File: in.stored.Place.File, Played: !stored || bound.Played}
		_, isExact := in.behavior.(exactBehavior)
		switch dangles := stored && in.unresolved(i); {
		// A reference to a script that is missing reads as null. What was stored is saved instead, for when it is back.
		case dangles && bound.Objects != nil:
			kept.Data, kept.Objects = bound.Data, bound.Objects
		case dangles:
			value, _ := in.entity.resolve(bound, field.Type)
			kept.Data = encodeField(field.Type, value)
		case !isExact:
			kept.Data = in.nativeData(i, warnings)
		}
		captured.Fields = append(captured.Fields, kept)
	}
	for _, orphan := range binding.Orphans {
		// A value of the wrong type has the same name as its field, so it goes in a list of its own.
		orphan.Orphan = orphan.Orphan || schema.Index(orphan.Name) >= 0
		captured.Fields = append(captured.Fields, orphan.StoredField)
	}
	return captured
}

// nativeData gives a field's value for a saved game, and warns if it does not fit its type.
func (in *Instance) nativeData(index int, warnings *diag.List) *jsonc.Node {
	field, value := &in.kind.Schema().Fields[index], in.behavior.Field(index)
	if err := field.Type.Check(value); err != nil && value != nil {
		*warnings = append(*warnings, diag.Warnf(diag.Place{}, "entity %q: %s.%s will not load as it is: %s", in.entity.name, in.TypeName(), field.Name, diag.From(err)[0].Message))
	}
	return encodeField(field.Type, value)
}
