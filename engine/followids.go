package engine

import (
	"slices"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/merge"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/jsonc"
)

// followIDs keeps the unkept changes with their entities when an edit renames or renumbers those. before is the scene's file as it was.
func (w *World) followIDs(before *scenefile.Scene) (gaveWay bool) {
	after := w.fileInUse(before.Path)
	if after == nil {
		return false
	}
	successors := merge.Successors(before, after, w.presentCode())
	// A live entity keeps its key if it is only renumbered.
	liveKey := func(key string) string {
		if next := successors[key]; next != nil && w.ByKey(key) == nil && draftedByKey(after, key).Entity == nil {
			return next.Key
		}
		return key
	}
	var standing authoring.Changes
	for _, change := range w.run.unkept {
		if d := draftedAt(before, change.Origin); d.Entity != nil {
			next := successors[d.Key]
			if next == nil && draftedAt(after, change.Origin).Entity != nil { // it is deleted, and a namesake has its id
				w.inform(before.Path, change.What+" gives way to the file's edit")
				gaveWay = true
				continue
			}
			if next != nil {
				change.Origin, change.Key, change.Keys = next.Origin, liveKey(change.Key), slices.Clone(change.Keys)
				for i, key := range change.Keys {
					change.Keys[i] = liveKey(key)
				}
			}
		}
		if next := successors[change.Parent]; next != nil && next.Key != change.Parent {
			change = withParent(change, next.Key)
		}
		standing = append(standing, change)
	}
	w.run.unkept = standing
	return gaveWay
}

func withParent(change authoring.Change, id string) authoring.Change {
	if change.Kind == authoring.AddEntity {
		change.Value = change.Value.Clone()
		for _, entry := range change.Value.Items {
			if parent := entry.Get("parent"); parent != nil && parent.Text == change.Parent {
				entry.Set("parent", jsonc.NewString(id))
			}
		}
	}
	change.Parent = id
	return change
}
