package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// Fields gives values to new behaviours by field name, as a scene would. A
// value is a storage.Value, a *jsonc.Node or a FieldSource.
type Fields map[string]any

// FieldSource is a value that can be read as whatever type its field turns out to have.
type FieldSource func(storage.Type) (storage.Value, error)

// storeIn gives each value to every script that has such a field, replacing the scripts with changed copies.
func (f Fields) storeIn(scripts []*storage.ScriptFields, s *BehaviorStore) error {
	if len(f) == 0 {
		return nil
	}
	for _, name := range sortedKeys(f) {
		var known []string
		taken := false
		for i, script := range scripts {
			kind := s.Type(script.Type)
			if kind == nil {
				continue
			}
			schema := kind.Schema()
			index := schema.Index(name)
			if index < 0 {
				known = append(known, schema.FieldNames()...)
				continue
			}
			data, err := fieldData(schema.Fields[index].Type, f[name])
			if err != nil {
				return fmt.Errorf("%s.%s: %w", schema.Name, name, err)
			}
			scripts[i], taken = script.Without(schema.Fields[index].Formerly...).With(storage.StoredField{Name: name, Data: data}), true
		}
		if !taken {
			return fmt.Errorf("no script there has a @field called %q%s", name, diag.Hint(name, known))
		}
	}
	return nil
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func firstError(errs ...error) error { return cmp.Or(errs...) }

// fieldValue reads anything that Fields takes as a value of type t.
func fieldValue(t storage.Type, value any) (storage.Value, error) {
	switch given := value.(type) {
	case *jsonc.Node:
		decoded, err := t.Decode(given)
		if err != nil {
			return nil, errors.New(diag.From(err)[0].Message) // a position in no file would mislead
		}
		return decoded, nil
	case FieldSource:
		return given(t)
	case int:
		return fieldValue(t, jsonc.NewNumber(float64(given)))
	case *Entity:
		value = refTo(given)
	}
	data, err := t.Encode(value)
	if err != nil {
		return nil, err
	}
	return t.Decode(data)
}

func fieldData(t storage.Type, value any) (*jsonc.Node, error) {
	value, err := fieldValue(t, value)
	if err != nil {
		return nil, err
	}
	return t.Encode(value)
}

func refTo(entity *Entity) storage.Ref {
	if !entity.Valid() {
		return ""
	}
	return storage.Ref(entity.key)
}

// encodeField gives a value that Behavior.Field returned as JSON.
func encodeField(t storage.Type, value storage.Value) *jsonc.Node {
	if misfit, ok := value.(*jsonc.Node); ok {
		return misfit
	}
	data, err := t.Encode(value)
	if err != nil {
		return jsonc.NewString(fmt.Sprint(value))
	}
	return data
}

func isReference(kind storage.DataType) bool { return kind == storage.Entity || kind == storage.Script }

// resolve points a stored value's references into the entity's own copy of its prefab.
func (e *Entity) resolve(bound storage.BoundValue, t storage.Type) (value storage.Value, missing string) {
	if !t.Contains(isReference) {
		return bound.Value, ""
	}
	return storage.MapRefs(bound.Value, func(ref storage.Ref) storage.Ref {
		if ref == "" {
			return ""
		}
		if bound.Scope.Root != "" {
			if key := e.copy + bound.Scope.Resolve(string(ref)); e.world.byKey[key] != nil {
				return storage.Ref(key)
			}
		}
		if e.world.byKey[string(ref)] == nil {
			missing, ref = string(ref), ""
		}
		return ref
	}), missing
}

// applyStored sets the fields that have stored values, except those that before already held.
func (in *Instance) applyStored(before *storage.Binding) {
	if len(in.stored.Fields) == 0 {
		return
	}
	s := &in.entity.world.store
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
	s, field := &in.entity.world.store, &in.kind.Schema().Fields[bound.Index]
	value, missing := in.entity.resolve(bound, field.Type)
	err := in.behavior.SetField(bound.Index, value)
	if err == nil && missing != "" {
		err = fmt.Errorf("no entity has the id %q", missing)
	}
	if err != nil {
		s.warnOnce(diag.Warnf(bound.Data.Place(bound.File), "%s.%s: %v", in.TypeName(), field.Name, err))
		if !in.dangling && missing == "" {
			in.dangling = true
			s.faults.dangling = appendLiving(s.faults.dangling, in)
		}
	}
}

// resolveDangling tries again the references to scripts that were missing.
func (s *BehaviorStore) resolveDangling() {
	waiting := s.faults.dangling
	s.faults.dangling = nil
	for _, in := range waiting {
		if in.dangling = false; in.behavior == nil {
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
	return field.Type.Contains(func(kind storage.DataType) bool { return kind == storage.Script }) &&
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
	stashed := storage.StoredField{Name: field.Name, Data: encodeField(field.Type, value), File: in.stored.Place.File, Played: !in.Overridden(index)}
	bound, wasBound := in.stored.Bind(in.kind.Schema()).Value(index)
	if wasBound && bound.Data.Equal(stashed.Data) || !wasBound && stashed.Data.Equal(encodeField(field.Type, field.Default)) {
		return
	}
	in.stored = in.stored.Without()
	in.stored.Fields = append(slices.DeleteFunc(in.stored.Fields, func(f storage.StoredField) bool { return f.Data == bound.Data }), stashed)
}

// capture gives the live values, beside every stored one that no field takes.
func (in *Instance) capture() *storage.ScriptFields {
	captured := in.stored.Without()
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
		if stored && in.dangling && in.unresolved(i) {
			value, _ = in.entity.resolve(bound, field.Type)
		}
		captured.Fields = append(captured.Fields, storage.StoredField{
			Name: field.Name, Data: encodeField(field.Type, value), File: in.stored.Place.File, Played: !stored || bound.Played,
		})
	}
	for _, orphan := range binding.Orphans {
		orphan.Orphan = orphan.Orphan || schema.Index(orphan.Name) >= 0
		captured.Fields = append(captured.Fields, orphan.StoredField)
	}
	return captured
}

// FieldState is one field as an inspector shows it.
type FieldState struct {
	storage.Field
	Value      *jsonc.Node
	Overridden bool // the scene, a prefab or tuning sets it
	Tuned      bool // Keep would write it
}

// Inspect gives the fields with their live values, or outside Play their
// authored ones, and the stored values that no field takes.
func (in *Instance) Inspect() (fields []FieldState, orphans []storage.Orphan) {
	kind := in.Type()
	if kind == nil {
		for _, stored := range in.stored.Fields {
			orphans = append(orphans, storage.Orphan{StoredField: stored,
				Problem: diag.Warnf(stored.Data.Place(stored.File), "no script is called %q", in.stored.Type)})
		}
		return nil, orphans
	}
	binding := in.stored.Bind(kind.Schema())
	for i, field := range kind.Schema().Fields {
		bound, stored := binding.Value(i)
		value := field.Default
		if in.behavior != nil {
			value = in.behavior.Field(i)
		} else if stored {
			value, _ = in.entity.resolve(bound, field.Type)
		}
		fields = append(fields, FieldState{field, encodeField(field.Type, value), stored && !bound.Played, in.tunedIndex(field) >= 0})
	}
	return fields, slices.Clone(binding.Orphans)
}

func (in *Instance) fieldIndex(name string) (int, error) {
	if in.released {
		return 0, in.Err()
	}
	kind := in.Type()
	if kind == nil {
		return 0, in.entity.world.store.errUnknownType(in.stored.Type)
	}
	index := kind.Schema().Index(name)
	if index < 0 {
		return 0, fmt.Errorf("%s has no @field called %q%s", kind.Schema().Name, name, diag.Hint(name, kind.Schema().FieldNames()))
	}
	return index, nil
}

// Field reads a field's live value.
func (in *Instance) Field(name string) (storage.Value, error) {
	index, err := in.fieldIndex(name)
	if err != nil {
		return nil, err
	}
	if in.behavior == nil {
		return nil, ErrNotPlaying
	}
	value := in.behavior.Field(index)
	if misfit, ok := value.(*jsonc.Node); ok {
		return nil, fmt.Errorf("%s.%s holds %s, which is not a %s", in.TypeName(), name, misfit, in.kind.Schema().Fields[index].Type)
	}
	return value, nil
}

// SetField changes a field's live value as play would: no hook runs, and Keep does not store it.
// The value is one that Fields takes.
func (in *Instance) SetField(name string, value any) error {
	index, err := in.fieldIndex(name)
	if err != nil {
		return err
	}
	if in.behavior == nil {
		return ErrNotPlaying
	}
	if value, err = fieldValue(in.kind.Schema().Fields[index].Type, value); err != nil {
		return fmt.Errorf("%s.%s: %w", in.TypeName(), name, err)
	}
	return in.behavior.SetField(index, value)
}

// changeField sets a field from outside play, and tells the behaviour.
func (in *Instance) changeField(index int, value storage.Value) error {
	field, old := &in.kind.Schema().Fields[index], in.behavior.Field(index)
	if err := in.behavior.SetField(index, value); err != nil {
		return fmt.Errorf("%s.%s: %w", in.TypeName(), field.Name, err)
	}
	if !in.paused() {
		in.entity.world.store.call(in, OnFieldChanged, &HookArgs{Name: field.Name, Payload: old, Type: &field.Type})
	}
	return nil
}
