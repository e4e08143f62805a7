package engine

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/filbert/filbert/storage"
)

// This file applies an Edit to the entities, and to no file.

func (w *World) createLive(parent *Entity, edit Edit) (*Entity, error) {
	if edit.File != "" {
		return w.Instantiate(edit.File, Spawn{Parent: parent})
	}
	name, err := editValue[string](edit, storage.String)
	if err != nil {
		return nil, err
	}
	made, err := w.Create(name)
	if err != nil {
		return nil, err
	}
	return made, made.SetParent(parent)
}

func (e *Entity) editLive(edit Edit) error {
	switch edit.Op {
	case EditSetField, EditResetField, EditDiscardField, EditPressButton, EditSetEnabled, EditRemoveScript:
		in, err := e.editTarget(edit)
		if err != nil {
			return err
		}
		return in.editLive(edit)
	case EditAddScript:
		_, err := e.world.run.store.Add(e, edit.Script, nil)
		return err
	case EditSetActive:
		return setEdited(edit, storage.Bool, e.SetActive)
	case EditSetName:
		return setEdited(edit, storage.String, e.SetName)
	case EditSetParent:
		return setEdited(edit, storage.Entity, e.setParentNamed)
	case EditReparent:
		return setEdited(edit, storage.Entity, e.reparent)
	case EditSetTransform:
		return e.editTransform(edit)
	case EditSetComponent:
		if err := e.checkComponentTargets(edit.Script, edit.Value); err != nil {
			return err
		}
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
	case EditEvent:
		var args []any
		if err := json.Unmarshal([]byte(edit.Value.String()), &args); err != nil {
			return fmt.Errorf("an event's arguments must be an array: %w", err)
		}
		_, _, err := e.Event(edit.Field, args...)
		return err
	}
	return errUnknownEdit(edit)
}

func (in *Instance) editLive(edit Edit) error {
	switch edit.Op {
	case EditSetEnabled:
		return setEdited(edit, storage.Bool, in.SetEnabled)
	case EditRemoveScript:
		in.store().Destroy(in)
		return nil
	case EditPressButton:
		return in.press(edit.Field)
	}
	return in.tune(edit)
}

func (e *Entity) editTransform(edit Edit) error {
	switch edit.Field {
	case "position":
		return setEdited(edit, storage.Vec3, e.SetPosition)
	case "rotation":
		return setEdited(edit, storage.Quat, e.SetRotation)
	case "scale":
		return setEdited(edit, storage.Vec3, e.SetScale)
	}
	return errors.New("a transform has a position, a rotation and a scale")
}

func (e *Entity) setParentNamed(keyOrName storage.Ref) error {
	if keyOrName == "" {
		return e.SetParent(nil)
	}
	parent, err := e.world.Lookup(string(keyOrName))
	if err != nil {
		return err
	}
	return e.SetParent(parent)
}

// setEdited hands an edit's Value to a setter, if it is of the right kind.
func setEdited[T any](edit Edit, kind storage.DataType, set func(T) error) error {
	value, err := editValue[T](edit, kind)
	if err != nil {
		return err
	}
	return set(value)
}
