package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// tunedField is a value that was set in Play and is not yet in a file. It is
// the value as tuned, whatever play has done with the field since.
type tunedField struct {
	name string
	data *jsonc.Node // nil for a reset
}

func (in *Instance) tunedIndex(field storage.Field) int {
	return slices.IndexFunc(in.tuned, func(t tunedField) bool { return t.name == field.Name || slices.Contains(field.Formerly, t.name) })
}

func (in *Instance) untune(field storage.Field) {
	if i := in.tunedIndex(field); i >= 0 {
		in.tuned = slices.Delete(in.tuned, i, i+1)
	}
}

// tunedData checks a typed value, and turns the entity names in it into keys.
func (in *Instance) tunedData(field storage.Field, typed *jsonc.Node) (*jsonc.Node, error) {
	value, err := field.Decode(typed)
	switch {
	case err != nil:
		err = errors.New(diag.From(err)[0].Message) // a position in no file would mislead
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

func (in *Instance) tune(edit Edit) error {
	index, err := in.fieldIndex(edit.Field)
	if _, orphaned := in.stored.Field(edit.Field); err != nil && orphaned && edit.Op == EditResetField {
		in.noteTuned(in.stored.Without(edit.Field), tunedField{name: edit.Field})
		return nil
	}
	if err != nil {
		return err
	}
	if in.behavior == nil {
		return fmt.Errorf("%s on entity %q could not be made, so it has no live fields", in.TypeName(), in.entity.name)
	}
	field := in.kind.Schema().Fields[index]
	stored, tuned, value := in.stored.Without(field.Formerly...).Without(field.Name), tunedField{name: field.Name}, field.Default
	if edit.Op == EditSetField {
		if tuned.data, err = in.tunedData(field, edit.Value); err != nil {
			return err
		}
		if value, err = field.Decode(tuned.data); err != nil {
			return err
		}
		stored = stored.With(storage.StoredField{Name: field.Name, Data: tuned.data})
	}
	if err := in.changeField(index, value); err != nil {
		return err
	}
	in.untune(field)
	in.noteTuned(stored, tuned)
	return nil
}

// noteTuned puts the instance on the world's list, where its values wait for Keep even if it is destroyed.
func (in *Instance) noteTuned(stored *storage.ScriptFields, tuned tunedField) {
	w := in.entity.world
	in.stored, in.tuned = stored, append(in.tuned, tuned)
	w.tuned = append(slices.DeleteFunc(w.tuned, func(other *Instance) bool { return other == in || len(other.tuned) == 0 }), in)
}

// TunedCount gives the number of values that Keep would write.
func (w *World) TunedCount() (count int) {
	for _, in := range w.tuned {
		count += len(in.tuned)
	}
	return count
}

// Keep writes the tuned values, and nothing else of play, to the scene, or for
// a spawned entity to its prefab. It gives the number written. A value that it
// cannot write stays tuned, and the error says why.
func (w *World) Keep() (kept int, err error) {
	if w.store.depth > 0 {
		return 0, ErrBusy
	}
	var problems diag.List
	byFile := map[string][]*Instance{}
	for _, in := range w.tuned {
		if len(in.tuned) == 0 {
			continue
		}
		if spec := in.entity.spec; spec == nil || spec.Origin.File == "" || in.stored.AttachedIn == "" {
			problems = append(problems, diag.Errorf(diag.Place{}, "%s on entity %q was made in play, so no file can keep its values", in.TypeName(), in.entity.name))
			if in.released {
				in.tuned = nil // nothing is left to hold them
			}
		} else {
			byFile[spec.Origin.File] = append(byFile[spec.Origin.File], in)
		}
	}
	for _, file := range sortedKeys(byFile) {
		var settled []func()
		written := 0
		err := w.rewrite(file, func(root *jsonc.Node) error {
			known, _ := jsonc.Parse(file, w.files.Good(file)) // nil if this run has not read it
			untouched := root.Clone()
			for _, in := range byFile[file] {
				for _, tuned := range in.tuned {
					untune := func() { in.untune(storage.Field{Name: tuned.name}) }
					if err := in.writeTuned(root, untouched, known, tuned); err != nil {
						problems = append(problems, diag.Errorf(diag.Place{File: file}, "%s.%s on entity %q is not kept: %v", in.TypeName(), tuned.name, in.entity.name, err))
						if in.released {
							settled = append(settled, untune) // no one can mend it now
						}
						continue
					}
					settled, written = append(settled, untune), written+1
				}
			}
			return nil
		})
		if err != nil {
			problems = append(problems, diag.From(err)...)
			continue
		}
		for _, untune := range settled {
			untune()
		}
		kept += written
	}
	return kept, problems.Err()
}

// writeTuned patches root. onDisk is the file before any patch, and known what the world last read.
func (in *Instance) writeTuned(root, onDisk, known *jsonc.Node, tuned tunedField) error {
	if known != nil && in.storedIn(onDisk, tuned.name) != in.storedIn(known, tuned.name) {
		return errors.New("the file's own value was edited meanwhile, and that edit stands")
	}
	entry, err := scenefile.Entry(root, in.entity.spec.Origin)
	if err != nil {
		return err
	}
	if scenefile.FindScript(entry, in.fileType(entry), in.nth) == nil && !fromPrefab(entry, in.entity) {
		return errors.New("the file no longer has that script there")
	}
	names, data := []string{tuned.name}, tuned.data
	if kind := in.Type(); kind != nil {
		if index := kind.Schema().StoredIndex(tuned.name); index >= 0 {
			field := kind.Schema().Fields[index]
			names = append([]string{field.Name}, field.Formerly...)
			if data, err = in.entity.asAuthored(field.Type, data); err != nil {
				return err
			}
		}
	}
	setStored(scenefile.Script(entry, in.fileType(entry), in.nth), names, data)
	return nil
}

// fileType gives the name, present or former, that an entry has for the script.
func (in *Instance) fileType(entry *jsonc.Node) string {
	if kind := in.Type(); kind != nil {
		for _, name := range append([]string{kind.Schema().Name}, kind.Schema().Formerly...) {
			if scenefile.FindScript(entry, name, in.nth) != nil {
				return name
			}
		}
	}
	return in.stored.Type
}

func (in *Instance) storedIn(root *jsonc.Node, name string) string {
	entry, err := scenefile.Entry(root, in.entity.spec.Origin)
	if err != nil {
		return ""
	}
	if data := scenefile.FindScript(entry, in.fileType(entry), in.nth).Get("fields").Get(name); data != nil {
		return data.String()
	}
	return ""
}

// asAuthored turns the keys in a value back into the ids that the entity's file uses.
func (e *Entity) asAuthored(t storage.Type, data *jsonc.Node) (*jsonc.Node, error) {
	value, err := t.Decode(data)
	if data == nil || err != nil || !t.Contains(isReference) {
		return data, nil // a value that no longer fits is kept as it was typed
	}
	value = storage.MapRefs(value, func(ref storage.Ref) storage.Ref {
		target := e.world.byKey[string(ref)]
		switch {
		case ref == "":
		case target == nil || target.spec == nil || target.copy != "" && target.copy != e.copy:
			err = fmt.Errorf("it refers to %q, which exists only in this run", ref)
		case target.copy != "":
			return storage.Ref(strings.TrimSuffix(target.spec.Origin.ID+"/"+target.spec.Origin.Inner, "/"))
		}
		return ref
	})
	if err != nil {
		return nil, err
	}
	return t.Encode(value)
}
