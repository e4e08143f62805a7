package engine

import (
	"errors"
	"fmt"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/project"
)

// Undo takes back the last edit or Keep that the world wrote, byte for byte, and says what that was.
// It works outside Play. It refuses if the file has been changed elsewhere since.
func (w *World) Undo() (what string, err error) { return w.revert(w.written.Undo) }

// Redo takes back the last Undo.
func (w *World) Redo() (what string, err error) { return w.revert(w.written.Redo) }

// UndoCounts gives how many times Undo can be called, and how many times Redo.
func (w *World) UndoCounts() (undo, redo int) {
	if w.run.playing {
		return 0, 0
	}
	return w.written.Counts()
}

func (w *World) revert(revert func(project.Disk) (string, []authoring.Write, error)) (string, error) {
	if w.run.playing {
		return "", errors.New("undo and redo work in edit mode; stop the game first")
	}
	what, written, err := revert(w.disk)
	for _, write := range written {
		err = errors.Join(err, w.Apply(Edit{Op: EditKept, File: write.File, Data: write.After}))
	}
	return what, err
}

// describeEdit gives words such as `deleting "Door"`. e is nil for an EditCreate with no parent.
func describeEdit(e *Entity, edit Edit) string {
	if edit.Op == EditCreate {
		return fmt.Sprintf("creating %q", edit.Value.Text)
	}
	doing := "changing"
	switch edit.Op {
	case EditSetField, EditResetField:
		doing = fmt.Sprintf("changing %s.%s on", edit.Script, edit.Field)
	case EditDiscardField:
		doing = fmt.Sprintf("discarding %s.%s on", edit.Script, edit.Field)
	case EditSetEnabled, EditSetComponent:
		doing = fmt.Sprintf("setting %s on", edit.Script)
	case EditAddScript:
		doing = fmt.Sprintf("adding %s to", edit.Script)
	case EditRemoveScript, EditRemoveComponent:
		doing = fmt.Sprintf("removing %s from", edit.Script)
	case EditSetActive:
		doing = "changing the active flag of"
	case EditSetName:
		doing = "renaming"
	case EditSetParent, EditReparent:
		doing = "changing the parent of"
	case EditSetTransform:
		doing = fmt.Sprintf("changing the %s of", edit.Field)
	case EditDelete:
		doing = "deleting"
	case EditDuplicate:
		doing = "duplicating"
	}
	return fmt.Sprintf("%s %q", doing, e.name)
}
