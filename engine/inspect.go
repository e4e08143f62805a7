package engine

import (
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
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
	Tuned      bool // it was set in Play, and the files do not have that value
	// Inherited is true if the value is a prefab's, and OverPrefab if it overrides one that a reset would bring back.
	Inherited, OverPrefab bool
	// Problem says that a file or a script which the value names is missing. It may be nil.
	Problem error
}

// Inspect gives the fields with their live values, or outside Play their
// authored ones, and the stored values that no field takes.
func (in *Instance) Inspect() (fields []FieldState, orphans []storage.Orphan) {
	fields = in.inspect(func(index int) storage.Value {
		data := in.liveData(index)
		if tag, _ := tags.Of(data); tag == tags.Any || tag == tags.Undefined {
			return in.behavior.Field(index) // the whole of it is of some other type
		}
		return data
	})
	filed := in.filed()
	for i := range fields {
		in.mark(&fields[i], i, filed)
	}
	return fields, in.orphans()
}

// inspect gives only the values. It takes the way to read a live one.
func (in *Instance) inspect(live func(index int) storage.Value) (fields []FieldState) {
	kind := in.Type()
	if kind == nil {
		return nil
	}
	binding := in.stored.Bind(kind.Schema())
	for i, field := range kind.Schema().Fields {
		value := defaultOf(&field)
		if in.behavior != nil {
			value = live(i)
		} else if bound, stored := binding.Value(i); stored {
			value, _ = in.entity.resolve(bound, field.Type)
		}
		fields = append(fields, FieldState{Field: field, Value: encodeField(field.Type, value)})
	}
	return fields
}

// mark says where a field's value comes from, and what is wrong with it.
func (in *Instance) mark(state *FieldState, index int, filed *storage.ScriptFields) {
	w := in.entity.world
	tuned, isTuned := w.run.tuning.Find(in, state.Field)
	if isTuned && tuned.Data != nil {
		_, _, misfit := state.Read(tuned.Data, nil)
		isTuned = misfit == nil // otherwise a reload has changed its type, and it is among the orphans
	}
	source := in.source(filed, index)
	state.Tuned, state.Inherited = isTuned, source == fromPrefab
	state.Overridden = source != fromDefault || in.Overridden(index)
	state.OverPrefab = source == fromOwnFile && in.sourceIn(scenefile.Beneath(filed, in.origin().File), index) == fromPrefab
	if value, _, err := state.Read(state.Value, nil); err == nil {
		state.Problem = w.missingTarget(state.Type, value, nil, w.disk.Find)
	}
}

// orphans lists the stored values that no field takes.
func (in *Instance) orphans() (orphans []storage.Orphan) {
	if kind := in.Type(); kind != nil {
		return slices.Clone(in.stored.Bind(kind.Schema()).Orphans)
	}
	for _, stored := range in.stored.Fields {
		orphans = append(orphans, storage.Orphan{StoredField: stored,
			Problem: diag.Warnf(stored.Data.Place(stored.File), "no script is called %q", in.stored.Type)})
	}
	return orphans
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
	tell, err := in.replaceField(index, value)
	if err == nil {
		tell()
	}
	return err
}

// replaceField is changeField, but leaves it to tell to run onFieldChanged.
func (in *Instance) replaceField(index int, value storage.Value) (tell func(), err error) {
	field, old := &in.kind.Schema().Fields[index], in.behavior.Field(index)
	if _, isExact := in.behavior.(exactBehavior); isExact {
		old = in.liveData(index)
	}
	if err := in.behavior.SetField(index, value); err != nil {
		return nil, fmt.Errorf("%s.%s: %w", in.TypeName(), field.Name, err)
	}
	return func() {
		if !in.paused() {
			in.store().call(in, OnFieldChanged, &HookArgs{Name: field.Name, Payload: old, Type: &field.Type})
		}
	}, nil
}
