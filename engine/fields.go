package engine

import (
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
			scripts[i] = script.Without(schema.Fields[index].Formerly...).With(storage.StoredField{Name: name, Data: data})
			taken = true
		}
		if !taken {
			return fmt.Errorf("no script there has a @field called %q%s", name, diag.Hint(name, known))
		}
	}
	return nil
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// fieldValue reads anything that Fields takes as a value of type t.
func fieldValue(t storage.Type, value any) (storage.Value, error) {
	switch given := value.(type) {
	case *jsonc.Node:
		decoded, err := t.Decode(given)
		if err != nil {
			return nil, withoutPlace(err)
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

// withoutPlace is for an error in a value that came from no file, where a line and column would mislead.
func withoutPlace(err error) error { return errors.New(diag.From(err)[0].Message) }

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

// seenRef is refTo for a reference that this entity holds. A doomed entity still sees
// the other doomed ones, so that the onDestroy of a rag doll's arm can read `joint.other`.
func (e *Entity) seenRef(other *Entity) storage.Ref {
	if e.state == doomed && other != nil && other.state == doomed {
		return storage.Ref(other.key)
	}
	return refTo(other)
}

// encodeField gives a value that Behavior.Field returned as JSON.
func encodeField(t storage.Type, value storage.Value) *jsonc.Node {
	if misfit, ok := value.(*jsonc.Node); ok {
		return misfit
	}
	if value == nil {
		return jsonc.NewNull()
	}
	data, err := t.Encode(value)
	if err != nil {
		return jsonc.NewString(fmt.Sprint(value))
	}
	return data
}
