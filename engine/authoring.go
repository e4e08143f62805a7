package engine

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// rewrite patches a file as it is on disk now, so that someone else's edit
// survives, and writes it only if the result still reads.
func (w *World) rewrite(name string, patch func(root *jsonc.Node) error) error {
	if w.options.Dir == "" && !filepath.IsAbs(name) || name == "" {
		return errors.New("this world has no scene file that it can write")
	}
	original, err := w.disk.Read(name)
	if err != nil {
		return err
	}
	check := func(data []byte) error {
		kind := scenefile.AsScene
		if strings.HasSuffix(name, project.PrefabSuffix) {
			kind = scenefile.AsPrefab
		}
		_, err := project.Reader(w.disk.Read).With(name, data).Expand(name, kind, w.disk.Limits)
		return err
	}
	if err := check(original); err != nil {
		return err
	}
	root, err := jsonc.Parse(name, original)
	if err != nil {
		return err
	}
	unpatched := jsonc.Format(root)
	if err := patch(root); err != nil {
		return err
	}
	data := jsonc.Format(root)
	unchanged := bytes.Equal(data, unpatched)
	if lf, crlf := []byte("\n"), []byte("\r\n"); bytes.Contains(original, crlf) { // or a diff would show every line
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, crlf, lf), lf, crlf)
	}
	if unchanged {
		data = original // with nothing to change, the file keeps its own layout
	} else if err := check(data); err != nil {
		return err
	} else if err := storage.WriteFile(w.disk.Path(name), data); err != nil {
		return err
	}
	// Someone else's edit is news to the live world, and the world's own is not.
	if seen, inUse := w.files.Seen(name); inUse && w.playing && string(seen) != string(original) {
		w.Report(w.Apply(Edit{Op: EditFile, File: name, Data: original}))
	}
	return w.Apply(Edit{Op: EditKept, File: name, Data: data})
}

// editAuthored makes an edit in the scene's file. The live edit goes first, as the check.
func (w *World) editAuthored(e *Entity, edit Edit) error {
	if e != nil && e.spec == nil {
		return fmt.Errorf("entity %q is not in the scene's file", e.name)
	}
	patch, err := w.authoredPatch(e, edit)
	if err == nil {
		err = w.rewrite(w.authored.Path, patch)
	}
	if err != nil {
		w.showAuthored()
	}
	return err
}

func (w *World) authoredPatch(e *Entity, edit Edit) (func(root *jsonc.Node) error, error) {
	if edit.Op == EditCreate {
		return func(root *jsonc.Node) error { return addEntry(root, e, edit) }, nil
	}
	origin := e.spec.Origin
	if w.authored.Saved != nil {
		origin = scenefile.Origin{File: w.authored.Path, ID: e.key}
	}
	if origin.Inner != "" && (edit.Op == EditDelete || edit.Op == EditSetParent) {
		return nil, fmt.Errorf("entity %q is part of a prefab; change the prefab's file, or make the entity inactive", e.name)
	}
	if edit.Op == EditDelete {
		return func(root *jsonc.Node) error { removeEntries(root, e); return nil }, nil
	}
	change, err := w.entryPatch(e, edit)
	return func(root *jsonc.Node) error {
		entry, err := scenefile.Entry(root, origin)
		if err != nil {
			return err
		}
		if edit.Op == EditSetName && origin.Inner == "" {
			scenefile.PinIDs(root)
			entry.Set("id", jsonc.NewString(origin.ID))
		}
		return change(entry)
	}, err
}

func (w *World) entryPatch(e *Entity, edit Edit) (func(entry *jsonc.Node) error, error) {
	switch edit.Op {
	case EditSetField, EditResetField, EditSetEnabled, EditRemoveScript:
		in, err := e.editTarget(edit)
		if err != nil {
			return nil, err
		}
		return in.scriptPatch(edit)
	case EditEvent:
		return nil, ErrNotPlaying
	}
	err := w.editLive(e, edit)
	return func(entry *jsonc.Node) error {
		switch edit.Op {
		case EditAddScript:
			added := e.instances[len(e.instances)-1]
			scenefile.Script(entry, added.stored.Type, added.nth)
		case EditSetActive:
			entry.Set("active", edit.Value)
		case EditSetName:
			entry.Set("name", edit.Value)
		case EditSetParent:
			if entry.Delete("parent"); e.parent != nil {
				entry.Set("parent", jsonc.NewString(e.parent.key))
			}
		case EditSetTransform:
			scenefile.Object(entry, "transform").Set(edit.Field, edit.Value)
		case EditSetComponent:
			values := scenefile.Object(scenefile.Object(entry, "components"), edit.Script)
			for i, key := range edit.Value.Keys {
				values.Set(key, edit.Value.Items[i])
			}
		case EditRemoveComponent:
			if components := scenefile.Object(entry, "components"); fromPrefab(entry, e) {
				components.Set(edit.Script, jsonc.NewNull())
			} else {
				components.Delete(edit.Script)
			}
		}
		return nil
	}, err
}

func fromPrefab(entry *jsonc.Node, e *Entity) bool {
	return entry.Get("prefab") != nil || e.spec.Origin.Inner != ""
}

func (in *Instance) scriptPatch(edit Edit) (func(entry *jsonc.Node) error, error) {
	names := []string{edit.Field}
	var data *jsonc.Node
	if edit.Op == EditSetField || edit.Op == EditResetField {
		index, err := in.fieldIndex(edit.Field)
		if _, orphaned := in.stored.Field(edit.Field); err != nil && (edit.Op == EditSetField || !orphaned) {
			return nil, err
		}
		if err == nil {
			field := in.Type().Schema().Fields[index]
			names = append(names, field.Formerly...)
			if edit.Op == EditSetField {
				if data, err = in.tunedData(field, edit.Value); err != nil {
					return nil, err
				}
			}
		}
	}
	return func(entry *jsonc.Node) error {
		script := scenefile.Script(entry, in.stored.Type, in.nth)
		switch edit.Op {
		case EditSetEnabled:
			script.Set("enabled", edit.Value)
		case EditRemoveScript:
			if fromPrefab(entry, in.entity) && in.inherited() {
				return fmt.Errorf("%s comes from a prefab; change the prefab's file, or disable the script", in.TypeName())
			}
			scenefile.RemoveItems(entry.Get("scripts"), func(_ int, item *jsonc.Node) bool { return item == script })
		default:
			setStored(script, names, data)
		}
		return nil
	}, nil
}

// inherited reports whether a prefab, and not the scene, attaches the script.
func (in *Instance) inherited() bool { return in.stored.AttachedIn != in.entity.world.authored.Path }

// setStored writes a value under names[0] and drops its former names. No data drops them all.
func setStored(script *jsonc.Node, names []string, data *jsonc.Node) {
	fields := scenefile.Object(script, "fields")
	for _, name := range names[1:] {
		fields.Delete(name)
	}
	if data != nil {
		fields.Set(names[0], data)
	} else if fields.Delete(names[0]); len(fields.Keys) == 0 {
		script.Delete("fields")
	}
}

func addEntry(root *jsonc.Node, parent *Entity, edit Edit) error {
	return editValue(edit, storage.String, func(name string) error {
		name = cmp.Or(strings.TrimSpace(name), "Entity")
		ids, stem := scenefile.IDs(root.Get("entities").Items), strings.ToLower(strings.Join(strings.Fields(name), "-"))
		id := stem
		for n := 2; slices.Contains(ids, id); n++ {
			id = fmt.Sprintf("%s-%d", stem, n)
		}
		entry := jsonc.NewObject()
		entry.Set("id", jsonc.NewString(id))
		entry.Set("name", jsonc.NewString(name))
		if parent != nil {
			entry.Set("parent", jsonc.NewString(parent.key))
		}
		if edit.File != "" {
			entry.Set("prefab", jsonc.NewString(edit.File))
		}
		root.Get("entities").Append(entry)
		return nil
	})
}

func removeEntries(root *jsonc.Node, top *Entity) {
	scenefile.PinIDs(root)
	gone := map[string]bool{}
	for _, e := range top.subtree(nil) {
		gone[e.key] = true
	}
	ids := scenefile.IDs(root.Get("entities").Items)
	scenefile.RemoveItems(root.Get("entities"), func(i int, _ *jsonc.Node) bool { return gone[ids[i]] })
}
