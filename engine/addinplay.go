package engine

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file creates and duplicates entities during Play, with the ids that Keep will give them in the file.

// addInPlay applies an EditCreate or an EditDuplicate. e is the parent, which may be nil, or the original.
func (w *World) addInPlay(e *Entity, edit Edit) error {
	change := authoring.Change{What: describeEdit(e, edit)}
	anchor, refusal := w.anchorOf(e)
	if edit.Op == EditDuplicate {
		refusal = cmp.Or(refusal, checkDetachable(e, anchor))
		if refusal != nil {
			return fmt.Errorf("entity %q cannot be duplicated: %w", e.name, refusal)
		}
	} else if refusal != nil {
		made, err := w.createLive(e, edit)
		if err == nil {
			change.Kind, change.Key, change.Refusal = authoring.AddEntity, made.key, refusal.Error()
			w.run.unkept.Add(change)
		}
		return err
	}
	file := anchor.scene.Path
	root, err := w.draftRoot(file)
	if err != nil {
		return err
	}
	change, err = w.addTo(root, e, anchor, edit)
	if err != nil {
		return err
	}
	scene, err := w.expandDraft(file, root)
	if err != nil {
		return err
	}
	top := draftedByKey(scene, change.Key)
	change.What, change.Origin = describeEdit(e, edit), top.Origin
	if parent := top.parent(); parent.Entity != nil {
		change.Parent = parent.Key
	}
	change.Keys = top.subtreeKeys()
	if err := w.roomFor(len(change.Keys)); err != nil {
		return err
	}
	w.run.unkept.Add(change)
	return w.buildDrafted(top)
}

// anchorOf finds an entity in the playing scene's draft. For nil it gives only that scene.
func (w *World) anchorOf(e *Entity) (drafted, error) {
	source := w.run.source
	if source == nil || source.Path == "" {
		return drafted{}, errors.New("it is not known which scene is being played")
	}
	if e == nil {
		w.readOrigin(source.Path)
		if scene := w.fileInUse(source.Path); scene != nil && scene.Saved == nil {
			return drafted{scene: scene}, nil
		}
		return drafted{}, fmt.Errorf("%s cannot be read", source.Path)
	}
	if e.authoredIn() != source.Path {
		return drafted{}, fmt.Errorf("%q is not in %s", e.name, source.Path)
	}
	return e.drafted(false)
}

func checkDetachable(e *Entity, d drafted) error {
	if d.Entity == nil {
		return nil
	}
	return authoring.Entity{Name: e.name, Origin: d.Origin}.CheckDetachable()
}

// addTo adds entries to a draft, and gives the change that does so.
func (w *World) addTo(root *jsonc.Node, e *Entity, anchor drafted, edit Edit) (authoring.Change, error) {
	// An entity that is deleted and not kept so may yet come back.
	reserved := w.reservedIDs()
	for _, change := range w.run.unkept {
		reserved = append(append(reserved, change.Key), change.Keys...)
	}
	if edit.Op == EditDuplicate {
		for _, value := range w.run.tuning.Waiting() {
			target := editor{w}.Locate(value)
			if owner := value.Owner.entity.in(anchor.scene); owner.isWithin(anchor) {
				target.Entity.Origin = owner.Origin
				_ = target.Patch(value.Field, value.Data, value.Orphan)(root) // what no file can keep is no part of the copy
			}
		}
		original := authoring.Entity{Name: e.name, Origin: anchor.Origin}
		return authoring.Addition(root, original.Duplicate(editor{w}, reserved), anchor.Origin.ID)
	}
	if edit.Value.Kind != jsonc.String && edit.File == "" {
		return authoring.Change{}, fmt.Errorf("a name must be a string, not %s", edit.Value.Kind)
	}
	parent := ""
	if anchor.Entity != nil {
		parent = anchor.Key
	}
	return authoring.Addition(root, authoring.Create(edit.Value.Text, parent, edit.File, reserved), "")
}
