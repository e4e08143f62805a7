package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file sets, resets, discards and keeps the values of fields during Play.

type tunedValue = authoring.Tuned[*Instance]

// TunedCount gives the number of values and other changes that were made in Play, and that the files do not have.
func (w *World) TunedCount() int { return w.run.tuning.Count() + len(w.run.unkept.Waiting()) }

// Keep writes what the author has changed during Play, and nothing that play has, to the scene, or for
// a spawned entity to its prefab. It gives the number stored. A value that it
// cannot write stays tuned, and the error says why.
func (w *World) Keep() (kept int, err error) {
	if w.run.store.Busy() {
		return 0, ErrBusy
	}
	w.written.Begin("keeping the changes made in Play")
	changes, problems := w.keepChanges() // first, since a tuned value may be on an entity that they add
	before := len(w.run.tuning.Serials())
	kept, err = w.run.tuning.Keep(editor{w})
	// A run that is played again writes no file, so it must be told which values are tuned no longer.
	if tape := w.hostTape(); tape != nil && len(w.run.tuning.Serials()) < before {
		left := jsonc.NewArray()
		for _, serial := range w.run.tuning.Serials() {
			left.Append(jsonc.NewNumber(float64(serial)))
		}
		tape.Edit(Edit{Op: editStillTuned, Value: left})
	}
	return changes + kept, append(problems, diag.From(err)...).Err()
}

// retainTuned applies an editStillTuned.
func (w *World) retainTuned(left *jsonc.Node) {
	var serials []int
	for _, item := range left.Items {
		if serial, isNumber := item.Float(); isNumber {
			serials = append(serials, int(serial))
		}
	}
	w.run.tuning.Retain(serials)
}

// compareTuning finds out which tuned values the files have now.
func (w *World) compareTuning() { w.run.tuning.Compare(isInFile) }

func isInFile(value tunedValue) bool {
	in := value.Owner
	filed := in.filed()
	if filed == nil {
		return false
	}
	stored, present := filed.Field(value.Field)
	index := in.storedIndex(value.Field)
	switch {
	case value.Orphan:
		return !present
	case index < 0:
		return present && stored.Data.Equal(value.Data) || !present && value.Data == nil
	case value.Data == nil:
		return in.sourceIn(filed, index) != fromOwnFile
	}
	// Both are read and written again, since one value has many spellings.
	field := &in.Type().Schema().Fields[index]
	bound, isBound := filed.Bind(in.Type().Schema()).Value(index)
	tuned, misfit := field.Decode(value.Data)
	if !isBound || misfit != nil {
		return present && stored.Data.Equal(value.Data)
	}
	resolved, missing := in.entity.resolve(bound, field.Type)
	return missing == "" && encodeField(field.Type, resolved).Equal(encodeField(field.Type, tuned))
}

// storedIndex gives the position of the field that a stored name means, or -1.
func (in *Instance) storedIndex(name string) int {
	if in.Type() == nil {
		return -1
	}
	return in.Type().Schema().StoredIndex(name)
}

// Content gives a file as the world last read it.
func (ed editor) Content(file string) []byte { return ed.world.files.Good(file) }

// Locate says where a tuned value belongs.
func (editor) Locate(value tunedValue) authoring.Target {
	in, e := value.Owner, value.Owner.entity
	entity := authoring.Entity{Name: e.name, Origin: in.origin()}
	script := in.locate(entity)
	if value.Orphan {
		script = in.locateOrphan(entity, value.Field)
	}
	return authoring.Target{Script: script, Destroyed: !in.Valid(), IDOf: e.idOf}
}

// idOf undoes resolve: it gives the id that the entity's file would use for a key.
func (e *Entity) idOf(key storage.Ref) (storage.Ref, error) {
	target := e.world.run.entities.byKey[string(key)]
	switch {
	case target == nil || target.spec == nil || target.copyKey != "" && target.copyKey != e.copyKey:
		return "", fmt.Errorf("it refers to %q, which exists only in this run", key)
	case target.copyKey != "":
		return storage.Ref(strings.TrimSuffix(target.spec.Origin.ID+"/"+target.spec.Origin.Inner, "/")), nil
	case target.from.Source != nil && target.from.Source == e.world.run.source:
		return storage.Ref(target.from.Key), nil
	}
	return key, nil
}

// tune applies an EditSetField, an EditResetField or an EditDiscardField in Play.
func (in *Instance) tune(edit Edit) error {
	w := in.entity.world
	w.readOrigin(in.origin().File)
	defer w.run.tuning.CompareNewest(isInFile)
	if in.dropsOrphan(edit) {
		in.discardOrphan(edit.Field)
		return nil
	}
	if edit.Op == EditDiscardField {
		return in.discardTuned(edit.Field)
	}
	index, err := in.fieldIndex(edit.Field)
	if err != nil {
		return err
	}
	if in.behavior == nil {
		return fmt.Errorf("%s on entity %q could not be made, so it has no live fields", in.TypeName(), in.entity.name)
	}
	data, err := in.editedData(index, edit)
	if err != nil {
		return err
	}
	field := in.kind.Schema().Fields[index]
	wanted := scenefile.Beneath(in.filed(), in.origin().File)
	if data != nil {
		wanted = &storage.ScriptFields{Fields: []storage.StoredField{{Name: field.Name, Data: data}}}
	}
	if err := in.takeFrom(wanted, index); err != nil {
		return err
	}
	w.run.tuning.Set(in, field, data)
	return nil
}

// editedData gives what an EditSetField or an EditResetField would have the entity's file hold, which is nil for no value.
//
// A reset takes out the file's own value, which leaves the prefab's, or else the default.
// A scene cannot take out a prefab's value, so there a reset overrides it with the default.
func (in *Instance) editedData(index int, edit Edit) (*jsonc.Node, error) {
	field := in.Type().Schema().Fields[index]
	if edit.Op == EditSetField {
		return in.checkTyped(index, edit.Value)
	}
	if in.source(in.filed(), index) != fromPrefab {
		return nil, nil
	}
	if field.Varies || field.DefaultData() == nil {
		return nil, fmt.Errorf("%s.%s comes from a prefab, and has no fixed default to override that with; change the prefab's file", in.TypeName(), field.Name)
	}
	return field.DefaultData(), nil
}

// takeFrom gives a live field the value that some stored ones have for it, or else its default. Those may be nil.
func (in *Instance) takeFrom(values *storage.ScriptFields, index int) error {
	schema := in.kind.Schema()
	field := &schema.Fields[index]
	value, stored := defaultOf(field), in.stored.Without(field.Formerly...).Without(field.Name)
	if values != nil {
		if bound, found := values.Bind(schema).Value(index); found {
			value, _ = in.entity.resolve(bound, field.Type) // what play has destroyed is null
			stored = stored.With(bound.StoredField)
		}
	}
	if err := in.changeField(index, value); err != nil {
		return err
	}
	in.stored = stored
	return nil
}

// defaultOf gives nil for a field that starts as null. Its Default is then only the zero of its type.
func defaultOf(field *storage.Field) storage.Value {
	if field.Nullable {
		return nil
	}
	return field.Default
}

// discardTuned puts a tuned field back to what the files hold.
func (in *Instance) discardTuned(name string) error {
	tuning, field, index := &in.entity.world.run.tuning, in.fieldCalled(name), in.storedIndex(name)
	if _, tuned := tuning.Find(in, field); !tuned {
		return in.errNothingToDiscard(name)
	}
	if index >= 0 && in.behavior != nil {
		if err := in.takeFrom(in.filed(), index); err != nil {
			return err
		}
	} else {
		in.stored = in.stored.Without(name)
		if stored, found := in.filedValue(name); found {
			in.stored = in.stored.With(stored)
		}
	}
	tuning.Forget(in, field)
	return nil
}

// fieldCalled gives the field that a stored name means, or else one that has nothing but that name.
func (in *Instance) fieldCalled(name string) storage.Field {
	if index := in.storedIndex(name); index >= 0 {
		return in.Type().Schema().Fields[index]
	}
	return storage.Field{Name: name}
}

func (in *Instance) errNothingToDiscard(name string) error {
	return fmt.Errorf("%s on entity %q has no tuned or unused value called %q", in.TypeName(), in.entity.name, name)
}

// dropsOrphan reports whether an edit takes out a stored value that no field takes.
func (in *Instance) dropsOrphan(edit Edit) bool {
	if !slices.ContainsFunc(in.orphans(), func(orphan storage.Orphan) bool { return orphan.Name == edit.Field }) {
		return false
	}
	if edit.Op == EditDiscardField {
		// A tuned value that a reload has left with no field is in no file.
		tuned, found := in.entity.world.run.tuning.Find(in, in.fieldCalled(edit.Field))
		return !found || tuned.Field != edit.Field
	}
	_, err := in.fieldIndex(edit.Field)
	return edit.Op == EditResetField && err != nil
}

// orphanToDrop gives the script and the name of the orphan that an edit takes out, or nil.
func (e *Entity) orphanToDrop(edit Edit) (*Instance, string) {
	if e == nil {
		return nil, ""
	}
	if in := e.world.run.store.nth(e, edit.Script, edit.Nth); in != nil && in.dropsOrphan(edit) {
		return in, edit.Field
	}
	return nil, ""
}

// discardOrphan leaves a value of the same name that a field does take.
func (in *Instance) discardOrphan(name string) {
	orphans := in.orphans()
	in.stored = in.stored.Without() // a copy
	in.stored.Fields = slices.DeleteFunc(in.stored.Fields, func(stored storage.StoredField) bool {
		return stored.Name == name && slices.ContainsFunc(orphans, func(orphan storage.Orphan) bool { return orphan.Data == stored.Data })
	})
	tuning := &in.entity.world.run.tuning
	tuning.Forget(in, storage.Field{Name: name})
	if in.origin().File != "" {
		tuning.DiscardOrphan(in, name)
	}
}
