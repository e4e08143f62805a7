package live

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/storage"
)

// This file keeps the values of fields that an edit retypes or removes.

// retypeField carries a @field's value to a new type: by name for an enum, and
// otherwise only without loss. What does not fit waits in storage.
func (t *reload) retypeField(done *renewal, tr *transition, change fieldChange, current, fresh goja.Value, overridden bool) goja.Value {
	was, now := &tr.from.schema.Fields[change.oldField], &tr.to.schema.Fields[change.field]
	value := tr.from.stored(change.oldField, current)
	byValue := func(kind storage.DataType) bool {
		return kind == storage.Enum || kind == storage.Int64 || kind == storage.Uint64
	}
	if was.Type.Kind == now.Type.Kind && !was.Type.Contains(byValue) && !now.Type.Contains(byValue) && !overridden {
		merged := tr.merger.merge(current, change.old, change.next, fresh)
		var misfit error
		// A value with a dead view in it throws, and so cannot be checked. It is play's, and stays.
		if thrown := t.VM.Try(func() { _, misfit = t.b.Values.FromScript(now.Type, merged) }); thrown != nil || misfit == nil {
			return merged
		}
	}
	if !overridden && storage.Equal(value, was.Default) {
		return tr.merger.adopt(change.next, fresh)
	}
	converted, fits := storage.Convert(value, was.Type, now.Type)
	if !fits { // play may have put there what only the new type can hold
		var err error
		converted, err = t.b.Values.FromScript(now.Type, current)
		fits = err == nil && was.Type.Check(value) != nil
	}
	if fits {
		if made, err := t.b.Values.ToScript(now.Type, converted, fresh); err == nil {
			return made
		}
	}
	done.stash(change.oldField, value)
	t.noteSetAside(t.nameOf(change.old), "does not fit its new type")
	return tr.merger.adopt(change.next, fresh)
}

func (done *renewal) stash(field int, value storage.Value) {
	if done.stashed == nil {
		done.stashed = map[int]storage.Value{}
	}
	done.stashed[field] = value
}

func (t *reload) removeField(done *renewal, tr *transition, old *shape, value goja.Value) {
	object := done.script.script.Object
	must(object.Delete(old.name))
	must(object.Delete(seam.BackingName(old.name)))
	field, played := tr.from.fieldAt(old.name), !tr.merger.untouched(value, old)
	switch {
	case !played || slices.Contains(tr.from.transient, old.name):
		tr.merger.abandon(value, old)
	case field >= 0 && done.script.script.Instance.Overridden(field):
		t.noteSetAside(t.nameOf(old), "the scene or play had set and the edit removed")
	default:
		t.noteSetAside(t.nameOf(old), "play had changed and the edit removed")
	}
	if field >= 0 {
		done.stash(field, tr.from.stored(field, value))
		return
	}
	// A copy, since the reload may yet fail.
	done.shelved = maps.Clone(done.shelved)
	switch {
	case !played:
		delete(done.shelved, old.name)
	case done.shelved == nil:
		done.shelved = map[string]goja.Value{old.name: value}
	default:
		done.shelved[old.name] = value
	}
}
