package engine

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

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
	EditSetEnabled      EditOp = "setEnabled"      // Script, Nth, Value
	EditAddScript       EditOp = "addScript"       // Script
	EditRemoveScript    EditOp = "removeScript"    // Script, Nth
	EditSetActive       EditOp = "setActive"       // Value
	EditSetName         EditOp = "setName"         // Value
	EditSetParent       EditOp = "setParent"       // Value: a key, or null
	EditSetTransform    EditOp = "setTransform"    // Field: position, rotation or scale; Value
	EditSetComponent    EditOp = "setComponent"    // Script: the component; Value: an object of values
	EditRemoveComponent EditOp = "removeComponent" // Script: the component
	EditDelete          EditOp = "delete"
	EditCreate          EditOp = "create"  // Value: the name; Entity: the parent, if any; File: a prefab, if any
	EditEvent           EditOp = "event"   // Field: its name; Value: its arguments
	EditDrive           EditOp = "drive"   // make Entity, if any, the driven one
	EditRestart         EditOp = "restart" // Script: make its instances anew
	EditFile            EditOp = "file"    // File, Data: the new content of a scene, prefab or input file
	EditKept            EditOp = "kept"    // as EditFile, for a write of the world's own
	EditLoad            EditOp = "load"    // File, Data: a saved game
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
}

// Apply makes an edit. In Play it changes the live world, and a field so set is
// tuned, for Keep to store. Outside Play it is written to the scene's file.
func (w *World) Apply(edit Edit) error {
	if w.store.depth > 0 {
		return ErrBusy
	}
	if edit.Value == nil {
		edit.Value = jsonc.NewNull()
	}
	if w.options.Tape != nil && w.playing && edit.Op != EditEvent && edit.Op != EditDrive {
		w.options.Tape.Edit(edit)
	}
	defer w.store.FlushFaults()
	switch edit.Op {
	case EditFile, EditKept:
		return w.replaceFile(edit)
	case EditLoad:
		return w.load(edit)
	case EditRestart:
		return w.restart(edit.Script)
	}
	var e *Entity
	if edit.Op != EditCreate && edit.Op != EditDrive || edit.Entity != "" {
		var err error
		if e, err = w.Lookup(edit.Entity); err != nil {
			return err
		}
	}
	if edit.Op == EditDrive {
		w.SetDriven(e)
		return nil
	}
	if w.playing {
		return w.editLive(e, edit)
	}
	return w.editAuthored(e, edit)
}

func (w *World) load(edit Edit) error {
	scene, err := w.parseSaved(edit.File, edit.Data)
	if err == nil && !w.playing {
		err = ErrNotPlaying
	}
	if err == nil {
		w.enterSaved(scene)
	}
	return err
}

func (w *World) restart(script string) error {
	wanted := w.store.Type(script)
	if !w.playing {
		return ErrNotPlaying
	}
	if wanted == nil {
		return w.store.errUnknownType(script)
	}
	w.store.Recreate(w.store.All(func(_ string, kind BehaviorType) bool { return kind == wanted }), nil)
	return nil
}

// noteHostCall records a call that the host makes between steps, if its arguments are plain data.
func (w *World) noteHostCall(op EditOp, key, name string, args []any) {
	if w.hostTape() == nil {
		return
	}
	var value jsonc.Node
	if data, err := json.Marshal(args); err == nil && json.Unmarshal(data, &value) == nil {
		w.options.Tape.Edit(Edit{Op: op, Entity: key, Field: name, Value: &value})
	}
}

func editValue[T any](edit Edit, kind storage.DataType, use func(T) error) error {
	value, err := fieldValue(storage.Type{Kind: kind}, edit.Value)
	if err != nil {
		return err
	}
	return use(value.(T))
}

func (w *World) editLive(e *Entity, edit Edit) error {
	switch edit.Op {
	case EditSetField, EditResetField, EditSetEnabled, EditRemoveScript:
		in, err := e.editTarget(edit)
		if err != nil {
			return err
		}
		return in.editLive(edit)
	case EditAddScript:
		_, err := w.store.Add(e, edit.Script, nil)
		return err
	case EditSetActive:
		return editValue(edit, storage.Bool, e.SetActive)
	case EditSetName:
		return editValue(edit, storage.String, e.SetName)
	case EditSetParent:
		return editValue(edit, storage.Entity, func(key storage.Ref) (err error) {
			var parent *Entity
			if key != "" {
				if parent, err = w.Lookup(string(key)); err != nil {
					return err
				}
			}
			return e.SetParent(parent)
		})
	case EditSetTransform:
		return e.editTransform(edit)
	case EditSetComponent:
		values := Fields{}
		for i, key := range edit.Value.Keys {
			values[key] = edit.Value.Items[i]
		}
		return e.SetComponent(edit.Script, values)
	case EditRemoveComponent:
		return e.RemoveComponent(edit.Script)
	case EditDelete:
		e.DestroyNow()
		return nil
	case EditCreate:
		return w.createLive(e, edit)
	case EditEvent:
		var args []any
		if err := json.Unmarshal([]byte(edit.Value.String()), &args); err != nil {
			return fmt.Errorf("an event's arguments must be an array: %w", err)
		}
		_, _, err := e.Event(edit.Field, args...)
		return err
	}
	return fmt.Errorf("unknown edit %q", edit.Op)
}

func (w *World) createLive(parent *Entity, edit Edit) error {
	if edit.File != "" {
		_, err := w.Instantiate(edit.File, Spawn{Parent: parent})
		return err
	}
	return editValue(edit, storage.String, func(name string) error {
		made, err := w.Create(name)
		if err != nil {
			return err
		}
		return made.SetParent(parent)
	})
}

func (e *Entity) editTransform(edit Edit) error {
	switch edit.Field {
	case "position":
		return editValue[mgl64.Vec3](edit, storage.Vec3, e.SetPosition)
	case "rotation":
		return editValue[mgl64.Quat](edit, storage.Quat, e.SetRotation)
	case "scale":
		return editValue[mgl64.Vec3](edit, storage.Vec3, e.SetScale)
	}
	return errors.New("a transform has a position, a rotation and a scale")
}

func (e *Entity) editTarget(edit Edit) (*Instance, error) {
	if in := e.world.store.nth(e, edit.Script, edit.Nth); in != nil {
		return in, nil
	}
	var names []string
	for _, in := range e.instances {
		names = append(names, in.TypeName())
	}
	return nil, fmt.Errorf("entity %q has no script %q%s", e.name, edit.Script, diag.Hint(edit.Script, names))
}

func (in *Instance) editLive(edit Edit) error {
	switch edit.Op {
	case EditSetEnabled:
		return editValue(edit, storage.Bool, in.SetEnabled)
	case EditRemoveScript:
		in.entity.world.store.Destroy(in)
		return nil
	}
	return in.tune(edit)
}
