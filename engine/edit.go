package engine

import (
	"fmt"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// EditOp is the kind of an Edit.
type EditOp string

// The edits, with the parts of Edit that each one reads. All but the last few read Entity.
const (
	EditSetField        EditOp = "setField"        // Script, Nth, Field, Value
	EditResetField      EditOp = "resetField"      // Script, Nth, Field; also drops an orphaned value
	EditDiscardField    EditOp = "discardField"    // Script, Nth, Field: drops its tuned value, or else an orphaned one
	EditPressButton     EditOp = "pressButton"     // Script, Nth, Field: the button's method
	EditSetEnabled      EditOp = "setEnabled"      // Script, Nth, Value
	EditAddScript       EditOp = "addScript"       // Script
	EditRemoveScript    EditOp = "removeScript"    // Script, Nth
	EditSetActive       EditOp = "setActive"       // Value
	EditSetName         EditOp = "setName"         // Value
	EditSetParent       EditOp = "setParent"       // Value: a key, or null
	EditReparent        EditOp = "reparent"        // as EditSetParent, but the entity keeps its place in the world
	EditSetTransform    EditOp = "setTransform"    // Field: position, rotation or scale; Value
	EditSetComponent    EditOp = "setComponent"    // Script: the component; Value: an object of values
	EditRemoveComponent EditOp = "removeComponent" // Script: the component
	EditDelete          EditOp = "delete"
	EditDuplicate       EditOp = "duplicate"   // with all that is under it
	EditCreate          EditOp = "create"      // Value: the name; Entity: the parent, if any; File: a prefab, if any
	EditDiscard         EditOp = "discard"     // take back what is not kept, on Entity or with none on all
	EditEvent           EditOp = "event"       // Field: its name; Value: its arguments
	EditDrive           EditOp = "drive"       // make Entity, if any, the driven one
	EditRestart         EditOp = "restart"     // Script: recreate its instances. With Field, a method: restart only its tasks
	EditFile            EditOp = "file"        // File, Data: the new content of a scene, prefab or input file
	EditKept            EditOp = "kept"        // as EditFile, for a write of the world's own
	EditLoad            EditOp = "load"        // File, Data: a saved game
	EditLoadUpdated     EditOp = "loadUpdated" // as EditLoad, with LoadOptions.Update

	editBeforeSave  EditOp = "beforeSave"  // runs onBeforeSave, where the host once saved
	editChangesKept EditOp = "changesKept" // File: its unkept changes wait no longer
	editStillTuned  EditOp = "stillTuned"  // Value: the serials of the tuned values that a Keep has left
)

// Edit is a change made from outside play, as data, so that it can be sent and recorded.
type Edit struct {
	Op     EditOp      `json:"op"`
	Entity string      `json:"entity,omitempty"` // a key, or else a name
	Script string      `json:"script,omitempty"`
	Nth    int         `json:"nth,omitempty"` // among the entity's scripts of that type
	Field  string      `json:"field,omitempty"`
	Value  *jsonc.Node `json:"value,omitempty"`
	File   string      `json:"file,omitempty"`
	Data   []byte      `json:"data,omitempty"`
	// ForKeep marks an edit in Play as the author's, which Keep stores, and not the game's. A set field or a duplicate always is.
	ForKeep bool `json:"forKeep,omitempty"`
	// Joins makes it one step with the edit before it, for Undo. The moves of a drag are such.
	Joins bool `json:"-"`
}

// Apply makes an edit. In Play it changes the live world, where it may wait
// for Keep to store it. Outside Play it is written to the scene's file.
func (w *World) Apply(edit Edit) error {
	if w.run.store.Busy() {
		return ErrBusy
	}
	if edit.Value == nil {
		edit.Value = jsonc.NewNull()
	}
	notesItself := edit.Op == EditEvent || edit.Op == EditDrive || edit.Op == editBeforeSave // a host can also cause these directly
	if w.options.Tape != nil && w.run.playing && !notesItself {
		w.options.Tape.Edit(edit)
	}
	defer w.run.store.FlushFaults()
	w.beginKeptChange()
	defer w.endKeptChange()
	switch edit.Op {
	case EditFile, EditKept:
		return w.replaceFile(edit)
	case EditLoad, EditLoadUpdated:
		return w.load(edit.File, edit.Data, LoadOptions{Update: edit.Op == EditLoadUpdated})
	case editBeforeSave:
		w.beforeSave()
		return nil
	case editStillTuned:
		w.retainTuned(edit.Value)
		return nil
	case editChangesKept:
		w.forgetKept(edit.File)
		return nil
	case EditDiscard:
		return w.discard(edit.Entity)
	case EditRestart:
		return w.run.store.restart(edit.Script, edit.Field)
	}
	e, err := w.editedEntity(edit)
	switch {
	case err != nil:
		return err
	case edit.Op == EditDrive:
		w.SetDriven(e)
		return nil
	case !w.run.playing:
		return editor{w}.apply(e, edit)
	case edit.Op == EditDuplicate, edit.Op == EditCreate && edit.ForKeep:
		return w.addInPlay(e, edit)
	case edit.ForKeep:
		return e.editInPlay(edit)
	case edit.Op == EditCreate:
		_, err := w.createLive(e, edit)
		return err
	}
	return e.editLive(edit)
}

// editedEntity gives nil for an edit that may name no entity, and does not.
func (w *World) editedEntity(edit Edit) (*Entity, error) {
	if edit.Entity == "" && (edit.Op == EditCreate || edit.Op == EditDrive) {
		return nil, nil
	}
	return w.Lookup(edit.Entity)
}

func (e *Entity) editTarget(edit Edit) (*Instance, error) {
	if in := e.world.run.store.nth(e, edit.Script, edit.Nth); in != nil {
		return in, nil
	}
	var names []string
	for _, in := range e.instances {
		names = append(names, in.TypeName())
	}
	return nil, fmt.Errorf("entity %q has no script %q%s", e.name, edit.Script, diag.Hint(edit.Script, names))
}

// editValue reads an edit's Value as a stored kind, whose Go type must be T.
func editValue[T any](edit Edit, kind storage.DataType) (T, error) {
	value, err := fieldValue(storage.Type{Kind: kind}, edit.Value)
	if err != nil {
		var none T
		return none, err
	}
	return value.(T), nil
}

func errUnknownEdit(edit Edit) error { return fmt.Errorf("unknown edit %q", edit.Op) }
