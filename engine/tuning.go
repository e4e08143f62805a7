package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// TunedCount gives the number of values that Keep would write.
func (w *World) TunedCount() int { return w.run.tuning.Count() }

// Keep writes the tuned values, and nothing else of play, to the scene, or for
// a spawned entity to its prefab. It gives the number written. A value that it
// cannot write stays tuned, and the error says why.
func (w *World) Keep() (kept int, err error) {
	if w.run.store.Busy() {
		return 0, ErrBusy
	}
	w.written.Begin("keeping the changes made in Play")
	before := w.TunedCount()
	kept, err = w.run.tuning.Keep(editor{w})
	// A run that is played again writes no file, so it must be told which values are tuned no longer.
	if tape := w.hostTape(); tape != nil && w.TunedCount() < before {
		left := jsonc.NewArray()
		for _, serial := range w.run.tuning.Serials() {
			left.Append(jsonc.NewNumber(float64(serial)))
		}
		tape.Edit(Edit{Op: editStillTuned, Value: left})
	}
	return kept, err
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

// tunedField is a tuned value and its place, in terms that outlast a run.
type tunedField struct {
	entity, script, field string
	origin                scenefile.Origin
	nth                   int // among the entity's scripts of that type; -1 if the script is gone
	data                  *jsonc.Node
}

func (e *Entity) instancesNamed(script string) []*Instance {
	return slices.DeleteFunc(slices.Clone(e.instances), func(in *Instance) bool { return !in.Valid() || in.TypeName() != script })
}

func (w *World) tunedFields() (tuned []tunedField) {
	w.run.tuning.Each(func(in *Instance, field string, data *jsonc.Node) {
		tuned = append(tuned, tunedField{
			entity: in.entity.key, script: in.TypeName(), field: field, data: data,
			origin: editor{w}.Locate(in).Entity.Origin, nth: slices.Index(in.entity.instancesNamed(in.TypeName()), in),
		})
	})
	return tuned
}

// retune follows a load. What was tuned before it stays tuned if the loaded game has that value there, and the rest is named.
func (w *World) retune(tuned []tunedField) {
	var dropped []string
	for _, value := range tuned {
		if in, field, found := value.findIn(w); found {
			w.run.tuning.Set(in, field, value.data)
		} else {
			dropped = append(dropped, fmt.Sprintf("%s.%s on %s", value.script, value.field, value.entity))
		}
	}
	if len(dropped) > 0 {
		w.Report(&diag.Diagnostic{Severity: diag.Info, Message: "the loaded game does not have these tuned values, so they can no longer be kept: " + strings.Join(dropped, ", ")})
	}
}

func (t tunedField) findIn(w *World) (in *Instance, field storage.Field, found bool) {
	e := w.ByKey(t.entity)
	if e == nil || t.nth < 0 || t.nth >= len(e.instancesNamed(t.script)) {
		return nil, field, false
	}
	in = e.instancesNamed(t.script)[t.nth]
	if in.behavior == nil || (editor{w}).Locate(in).Entity.Origin != t.origin {
		return nil, field, false
	}
	index := in.kind.Schema().StoredIndex(t.field)
	if index < 0 {
		return nil, field, false
	}
	field = in.kind.Schema().Fields[index]
	if t.data == nil {
		return in, field, !in.Overridden(index)
	}
	value, misfit := field.Decode(t.data)
	return in, field, misfit == nil && in.Overridden(index) && bearsOut(in.liveData(index), encodeField(field.Type, value))
}

// bearsOut reports whether a live value is a tuned one, which may leave out the members of objects.
func bearsOut(live, tuned *jsonc.Node) bool {
	if live == nil || live.Kind != tuned.Kind || len(tuned.Items) == 0 {
		return live.Equal(tuned)
	}
	if tuned.Kind == jsonc.Array {
		return slices.EqualFunc(live.Items, tuned.Items, bearsOut)
	}
	for i, key := range tuned.Keys {
		if !bearsOut(live.Get(key), tuned.Items[i]) {
			return false
		}
	}
	return true
}

// Content gives a file as the world last read it.
func (ed editor) Content(file string) []byte { return ed.world.files.Good(file) }

// Locate says where an instance's tuned values belong.
func (editor) Locate(in *Instance) authoring.Target {
	e := in.entity
	entity := authoring.Entity{Name: e.name}
	if e.spec != nil && in.stored.AttachedIn != "" {
		entity.Origin = e.spec.Origin
	}
	return authoring.Target{Script: in.locate(entity), Destroyed: !in.Valid(), IDOf: e.idOf}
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

// tune applies an EditSetField or an EditResetField in Play, and notes the value for Keep.
func (in *Instance) tune(edit Edit) error {
	tuning := &in.entity.world.run.tuning
	if in.dropsOrphan(edit) {
		in.stored = in.stored.Without(edit.Field)
		tuning.Set(in, storage.Field{Name: edit.Field}, nil)
		return nil
	}
	index, err := in.fieldIndex(edit.Field)
	if err != nil {
		return err
	}
	if in.behavior == nil {
		return fmt.Errorf("%s on entity %q could not be made, so it has no live fields", in.TypeName(), in.entity.name)
	}
	field := in.kind.Schema().Fields[index]
	stored := in.stored.Without(field.Formerly...).Without(field.Name)
	value := field.Default
	var data *jsonc.Node
	if edit.Op == EditSetField {
		data, err = in.checkTyped(field, edit.Value)
		if err != nil {
			return err
		}
		value, err = field.Decode(data)
		if err != nil {
			return err
		}
		stored = stored.With(storage.StoredField{Name: field.Name, Data: data})
	}
	if err := in.changeField(index, value); err != nil {
		return err
	}
	in.stored = stored
	tuning.Set(in, field, data)
	return nil
}

// dropsOrphan reports whether an edit resets a stored value that has no field.
func (in *Instance) dropsOrphan(edit Edit) bool {
	if _, stored := in.stored.Field(edit.Field); !stored || edit.Op != EditResetField {
		return false
	}
	_, err := in.fieldIndex(edit.Field)
	return err != nil
}

// checkTyped checks a value that a person typed for a field, and turns the entity names in it into keys.
func (in *Instance) checkTyped(field storage.Field, typed *jsonc.Node) (*jsonc.Node, error) {
	value, err := field.Decode(typed)
	switch {
	case err != nil:
		err = withoutPlace(err)
	case value == nil:
		return typed, nil
	default:
		value = storage.MapRefs(value, func(ref storage.Ref) storage.Ref {
			if ref == "" {
				return ""
			}
			target, lookupErr := in.entity.world.Lookup(string(ref))
			err = cmp.Or(err, lookupErr)
			return refTo(target)
		})
	}
	if err != nil {
		return nil, fmt.Errorf("%s.%s: %w", in.TypeName(), field.Name, err)
	}
	return field.Type.Encode(value)
}
