package engine

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// editor is a world as package authoring sees it. It turns an Edit into a patch,
// and brings each file that is written back into the world.
type editor struct{ world *World }

// Rewrite patches a file on disk.
func (ed editor) Rewrite(file string, patch authoring.Patch) error {
	w := ed.world
	before, after, err := authoring.Rewrite(w.disk, file, authoring.PinningNamesakes(patch, ed))
	if err != nil {
		return err
	}
	w.written.Note(authoring.Write{File: file, Before: before, After: after})
	// The file may hold someone else's edit that the world has not met. That must
	// reach the live entities, whereas the world's own write already has.
	if seen, inUse := w.files.Seen(file); inUse && w.run.playing && !bytes.Equal(seen, before) {
		w.Report(w.Apply(Edit{Op: EditFile, File: file, Data: before}))
	}
	return w.Apply(Edit{Op: EditKept, File: file, Data: after})
}

// apply writes an edit to the scene's file, outside Play. e is nil only for an EditCreate with no parent.
func (ed editor) apply(e *Entity, edit Edit) error {
	if e != nil && e.spec == nil {
		return fmt.Errorf("entity %q is not in the scene's file", e.name)
	}
	if !edit.Joins {
		ed.world.written.Begin(describeEdit(e, edit))
	}
	if in, name := e.orphanToDrop(edit); in != nil {
		script := in.locateOrphan(ed.locateEntity(e), name)
		return ed.Rewrite(script.Entity.Origin.File, script.SetField(storage.Field{Name: name}, nil))
	}
	if edit.Op == EditDelete {
		defer ed.warnOfUnreadNames(e.subtreeKeys())
	}
	patch, err := ed.patch(e, edit)
	if err == nil {
		err = ed.Rewrite(ed.world.authored.Path, patch)
	}
	if err != nil {
		ed.world.showAuthored() // to undo what patch tried on the entity
	}
	return err
}

func (ed editor) patch(e *Entity, edit Edit) (authoring.Patch, error) {
	if edit.Op == EditCreate {
		name, err := editValue[string](edit, storage.String)
		return authoring.Create(name, string(refTo(e)), edit.File, ed.world.reservedIDs()), err
	}
	entity := ed.locateEntity(e)
	if slices.Contains([]EditOp{EditDelete, EditDuplicate, EditSetParent, EditReparent}, edit.Op) {
		if err := entity.CheckDetachable(); err != nil {
			return nil, err
		}
	}
	switch edit.Op {
	case EditEvent, EditPressButton:
		return nil, ErrNotPlaying
	case EditSetField, EditResetField, EditDiscardField, EditSetEnabled, EditRemoveScript:
		in, err := e.editTarget(edit)
		if err != nil {
			return nil, err
		}
		return in.patch(in.locate(entity), edit)
	case EditDelete:
		return entity.Delete(), nil
	case EditDuplicate:
		return entity.Duplicate(ed, ed.world.reservedIDs()), nil
	}
	before := e.local
	// The rest are tried on the entity first, which refuses whatever the file should not hold.
	if err := e.editLive(edit); err != nil {
		return nil, err
	}
	switch edit.Op {
	case EditAddScript:
		added := e.instances[len(e.instances)-1]
		return added.locate(entity).Add(), nil
	case EditSetActive:
		return entity.SetActive(edit.Value), nil
	case EditSetName:
		return entity.SetName(edit.Value), nil
	case EditSetParent:
		return entity.SetParent(string(refTo(e.parent))), nil
	case EditReparent:
		return entity.Reparent(string(refTo(e.parent)), e.local.partsUnlike(before)), nil
	case EditSetTransform:
		return entity.SetTransform(edit.Field, edit.Value), nil
	case EditSetComponent:
		return entity.SetComponent(edit.Script, edit.Value), nil
	case EditRemoveComponent:
		return entity.RemoveComponent(edit.Script), nil
	}
	return nil, errUnknownEdit(edit)
}

// CheckDetachable gives the error with which edit mode would refuse to delete, duplicate or reparent
// the entity because it is inside a prefab, or else nil.
func (e *Entity) CheckDetachable() error {
	if e.spec == nil || e.world.authored == nil {
		return nil
	}
	return editor{e.world}.locateEntity(e).CheckDetachable()
}

// locateEntity says where the open file has an entity. A saved game has each one
// under its key, and its origin is the scene or prefab that it once came from.
func (ed editor) locateEntity(e *Entity) authoring.Entity {
	if open := ed.world.authored; open.Saved != nil {
		return authoring.Entity{Name: e.name, Origin: scenefile.Origin{File: open.Path, ID: e.key}}
	}
	return authoring.Entity{Name: e.name, Origin: e.spec.Origin}
}

// locate says where the instance is written, given where its entity is.
func (in *Instance) locate(entity authoring.Entity) authoring.Script {
	script := authoring.Script{Entity: entity, Type: in.stored.Type, Nth: in.nth, Inherited: in.stored.AttachedIn != entity.Origin.File}
	if kind := in.Type(); kind != nil {
		script.Schema = kind.Schema()
		script.AnyName = !slices.ContainsFunc(in.entity.instances, func(other *Instance) bool {
			return other.stored.Type != in.stored.Type && other.Type() == kind
		})
	}
	return script
}

func (in *Instance) patch(script authoring.Script, edit Edit) (authoring.Patch, error) {
	switch edit.Op {
	case EditSetEnabled:
		return script.SetEnabled(edit.Value), nil
	case EditRemoveScript:
		return script.Remove(), nil
	case EditDiscardField:
		return nil, in.errNothingToDiscard(edit.Field)
	}
	index, err := in.fieldIndex(edit.Field)
	if err != nil {
		return nil, err
	}
	field := script.Schema.Fields[index]
	data, err := in.editedData(index, edit)
	return script.SetField(field, data), err
}

func (e *Entity) subtreeKeys() (keys []string) {
	for _, member := range e.subtree(nil) {
		keys = append(keys, member.key)
	}
	return keys
}

// Script gives a script's schema, or nil.
func (ed editor) Script(name string) *storage.Schema { return checked{world: ed.world}.Schema(name) }

// Component gives a component's schema, or nil.
func (ed editor) Component(name string) *storage.Schema {
	if kind := ed.world.options.Registry.component(name); kind != nil {
		return kind.schema
	}
	return nil
}

// Warn tells of something that a patch could not do.
func (ed editor) Warn(node *jsonc.Node, message string) {
	ed.world.Report(diag.Warnf(node.Place(ed.world.authored.Path), "%s", message))
}
