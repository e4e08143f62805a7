package live

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/storage"
)

// This file keeps the values of fields that an edit retypes or removes.

// storeAlike reports whether two types are the same but for the names of classes. A live object has its class whatever that is called.
func storeAlike(a, b storage.Type) bool { return withoutClasses(a).Equal(withoutClasses(b)) }

func withoutClasses(t storage.Type) storage.Type {
	t.Class, t.Inferred, t.Fields = "", false, slices.Clone(t.Fields)
	if t.Elem != nil {
		t.Elem = new(withoutClasses(*t.Elem))
	}
	if t.Key != nil {
		t.Key = new(withoutClasses(*t.Key))
	}
	for i, field := range t.Fields {
		t.Fields[i].Type = withoutClasses(field.Type)
	}
	return t
}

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
		if thrown := t.VM.Try(func() { _, _, misfit = t.b.Values.Stored(now.Type, merged) }); thrown != nil || misfit == nil {
			return merged
		}
	}
	if !overridden && storage.Equal(value, was.Default) {
		return tr.merger.adopt(change.next, fresh)
	}
	converted, fits := storage.Convert(value, was.Type, now.Type)
	if !fits { // play may have put there what only the new type can hold
		var err error
		converted, _, err = t.b.Values.Stored(now.Type, current)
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

func (done *renewal) regain(key string, value goja.Value) {
	if done.regained == nil {
		done.regained = map[string]goja.Value{}
	}
	done.regained[key] = value
}

// fieldHome describes a field of the instance that is being merged.
func (t *reload) fieldHome(defaults *shape, value goja.Value) *home {
	object := t.renewing.script.script.Object
	return &home{holder: object, key: defaults.name, name: defaults.name, path: t.nameOf(defaults), value: value, defaults: defaults, owner: object}
}

func (t *reload) removeField(done *renewal, tr *transition, old *shape, value goja.Value) {
	object := done.script.script.Object
	must(object.Delete(old.name))
	must(object.Delete(seam.BackingName(old.name)))
	played, h := !tr.merger.untouched(value, old), t.fieldHome(old, value)
	h.vacate = func() { done.shelve(old.name, nil) }
	h.leave = func() { t.setFieldAside(tr, old, value, played) }
	t.deleteHome(h)
}

func (t *reload) setFieldAside(tr *transition, old *shape, value goja.Value, played bool) {
	done, field := t.renewing, tr.from.fieldAt(old.name)
	switch {
	case !played || slices.Contains(tr.from.transient, old.name):
		tr.merger.abandon(value, old)
	case field >= 0 && done.script.script.Instance.Overridden(field):
		t.noteSetAside(t.nameOf(old), "the scene or play had set and the edit removed")
	default:
		t.noteSetAside(t.nameOf(old), "play had changed and the edit removed")
	}
	switch {
	case field >= 0:
		done.stash(field, tr.from.stored(field, value))
	case played:
		done.shelve(old.name, value)
	default:
		done.shelve(old.name, nil)
	}
}

// shelve keeps play's value of a removed field, or with nil forgets it. It makes a new map, since the reload may yet fail.
func (s *script) shelve(key string, value goja.Value) {
	shelved := map[string]goja.Value{}
	maps.Copy(shelved, s.shelved)
	if shelved[key] = value; value == nil {
		delete(shelved, key)
	}
	s.shelved = shelved
}
