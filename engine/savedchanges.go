package engine

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file carries the unkept changes through a saved game.

// captureChanges gives nil if there are none.
func (w *World) captureChanges() (saved *jsonc.Node) {
	if len(w.run.unkept) == 0 {
		return nil
	}
	data, err := json.Marshal(w.run.unkept)
	if err == nil {
		saved, err = jsonc.Parse("", data)
	}
	w.Report(err)
	return saved
}

// restoreChanges takes up those that a saved game has, which may be nil.
func (w *World) restoreChanges(saved *jsonc.Node) {
	if saved == nil {
		return
	}
	var changes authoring.Changes
	if err := json.Unmarshal([]byte(saved.String()), &changes); err != nil {
		w.Report(diag.Warnf(saved.Place(w.run.scene.Path), "the saved game's unkept changes are damaged, and are left out: %v", err))
		return
	}
	for _, change := range changes {
		w.readOrigin(change.Origin.File)
		if change.Refusal != "" || w.fileInUse(change.Origin.File) != nil {
			w.run.unkept = append(w.run.unkept, change)
		}
	}
	// A Keep may have come since the save.
	if w.run.source != nil {
		w.adoptAdded(w.fileInUse(w.run.source.Path), nil)
	}
	w.run.unkept = slices.DeleteFunc(w.run.unkept, func(c authoring.Change) bool { return c.Refusal == "" && w.filedState(c) != c.Was })
}

// reportLostChanges follows a load, and names the changes that were waiting before it and are not now.
func (w *World) reportLostChanges(before []string) {
	now := w.UnkeptChanges("")
	if lost := slices.DeleteFunc(before, func(what string) bool { return slices.Contains(now, what) }); len(lost) > 0 {
		w.inform("", "the loaded game does not have these changes, so they can no longer be kept: "+strings.Join(lost, ", "))
	}
}
