package engine

import (
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine/internal/authoring"
)

// This file tells tools of the values that wait for Keep, and of what has stopped waiting.

// TunedFields describes the fields of scripts that [World.UnkeptChanges] leaves out, for the same key.
func (w *World) TunedFields(key string) (changes []string) {
	for _, value := range w.run.tuning.Waiting() {
		if key == "" || value.Owner.entity.key == key {
			changes = append(changes, describeTuned(value))
		}
	}
	return changes
}

func describeTuned(value tunedValue) string {
	edit := Edit{Op: EditSetField, Script: value.Owner.TypeName(), Field: value.Field}
	if value.Orphan {
		edit.Op = EditDiscardField
	}
	return describeEdit(value.Owner.entity, edit)
}

// WatchUnkept notes all that waits for Keep. After a rewind, lost describes what of that is gone, or has another value.
func (w *World) WatchUnkept() (lost func() []string) {
	changes := slices.Clone(w.run.unkept)
	var tuned, descriptions []string
	for _, value := range w.run.tuning.Waiting() {
		tuned, descriptions = append(tuned, tunedIdentity(value)), append(descriptions, describeTuned(value))
	}
	return func() []string {
		gone, left := lostChanges(changes, w.run.unkept), map[string]int{}
		for _, value := range w.run.tuning.Waiting() {
			left[tunedIdentity(value)]++
		}
		for i, identity := range tuned {
			left[identity]--
			if left[identity] < 0 {
				gone = append(gone, descriptions[i])
			}
		}
		return gone
	}
}

// tunedIdentity is the same in a run that is played again, where the scripts are new ones.
func tunedIdentity(value tunedValue) string {
	data := ""
	if value.Data != nil {
		data = value.Data.String()
	}
	return fmt.Sprintf("%q %q %q %t %s", value.Owner.entity.key, value.Owner.TypeName(), value.Field, value.Orphan, data)
}

func lostChanges(before, now authoring.Changes) (lost []string) {
	for i, c := range before {
		stays := slices.ContainsFunc(now, func(other authoring.Change) bool {
			return other.Key == c.Key && other.What == c.What && other.Nth == c.Nth && other.Parent == c.Parent && other.Value.Equal(c.Value)
		})
		// A change to a new entity counts as a part of making it, so it is named only if that entity stays.
		if !stays && (before.Counts(i) || now.AddedBy(c.Key) >= 0) {
			lost = append(lost, c.What)
		}
	}
	return lost
}
