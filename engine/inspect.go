package engine

import (
	"fmt"
	"slices"

	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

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
	return in.inspect(func(index int) storage.Value {
		data := in.liveData(index)
		if tag, _ := tags.Of(data); tag == tags.Any || tag == tags.Undefined {
			return in.behavior.Field(index) // the whole of it is of some other type
		}
		return data
	})
}

// inspect takes the way to read a live value.
func (in *Instance) inspect(live func(index int) storage.Value) (fields []FieldState, orphans []storage.Orphan) {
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
			value = live(i)
		} else if stored {
			value, _ = in.entity.resolve(bound, field.Type)
		}
		fields = append(fields, FieldState{
			Field: field, Value: encodeField(field.Type, value),
			Overridden: stored && !bound.Played, Tuned: in.entity.world.run.tuning.Has(in, field),
		})
	}
	return fields, slices.Clone(binding.Orphans)
}

func (in *Instance) fieldIndex(name string) (int, error) {
	if !in.Valid() {
		return 0, in.Err()
	}
	kind := in.Type()
	if kind == nil {
		return 0, in.store().errUnknownType(in.stored.Type)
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
	value, err = fieldValue(in.kind.Schema().Fields[index].Type, value)
	if err != nil {
		return fmt.Errorf("%s.%s: %w", in.TypeName(), name, err)
	}
	w := in.entity.world
	if tape, ok := w.argumentTape(); ok {
		tape.NoteField(in, name, encodeField(in.kind.Schema().Fields[index].Type, value))
		w.callBack(func() { err = in.behavior.SetField(index, value) }) // it may run a script's setter
		return err
	}
	w.noteChange("SetField")
	return in.behavior.SetField(index, value)
}

// changeField sets a field from outside play, and tells the behaviour.
func (in *Instance) changeField(index int, value storage.Value) error {
	field, old := &in.kind.Schema().Fields[index], in.behavior.Field(index)
	if _, isExact := in.behavior.(exactBehavior); isExact {
		old = in.liveData(index)
	}
	if err := in.behavior.SetField(index, value); err != nil {
		return fmt.Errorf("%s.%s: %w", in.TypeName(), field.Name, err)
	}
	if !in.paused() {
		in.store().call(in, OnFieldChanged, &HookArgs{Name: field.Name, Payload: old, Type: &field.Type})
	}
	return nil
}
