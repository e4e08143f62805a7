package authoring

import (
	"errors"
	"slices"

	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// Changes are those that wait for Keep, in the order that they were made. Written in that
// order, they turn a file into its draft: what it would be had they been made in edit mode.
type Changes []Change

// Forget drops the earlier changes of the same value of the same entity.
func (log *Changes) Forget(c Change) {
	*log = slices.DeleteFunc(*log, func(old Change) bool { return old.Key == c.Key && old.isOfSameThing(c) })
}

// Add notes a change, and drops those that it makes pointless.
func (log *Changes) Add(c Change) {
	if c.IsValue() {
		log.Forget(c)
	}
	if addedBy := map[ChangeKind]ChangeKind{RemoveComponent: AddComponent, RemoveScript: AddScript}[c.Kind]; addedBy != "" {
		cancels := false
		*log = slices.DeleteFunc(*log, func(old Change) bool {
			isOfPart := old.Key == c.Key && old.Part == c.Part && (old.Kind == addedBy || old.IsValue())
			cancels = cancels || isOfPart && old.Kind == addedBy
			return isOfPart
		})
		if cancels {
			return
		}
	}
	*log = append(*log, c)
}

// AddedBy gives the index of the change that has added an entity, or -1.
func (log Changes) AddedBy(key string) int {
	return slices.IndexFunc(log, func(c Change) bool { return c.Kind == AddEntity && slices.Contains(c.Keys, key) })
}

// Counts is false for a change that is a part of another, as the position of a new entity is, or that a later one overtakes.
func (log Changes) Counts(i int) bool {
	c := log[i]
	for _, later := range log[i+1:] {
		if later.Kind == DeleteEntity && slices.Contains(later.Keys, c.Key) || later.Kind == SetParent && c.Kind == SetParent && later.Key == c.Key {
			return false
		}
	}
	isOld := func(key string) bool { return log[:i].AddedBy(key) < 0 }
	return c.Refusal != "" || isOld(c.Key) || slices.ContainsFunc(c.Keys, isOld)
}

// Waiting lists the changes that count.
func (log Changes) Waiting() (waiting []Change) {
	for i, c := range log {
		if log.Counts(i) {
			waiting = append(waiting, c)
		}
	}
	return waiting
}

// Write patches a file with its changes. It counts those that made a difference, and names those that it could not make.
func (log Changes) Write(file string, root *jsonc.Node) (written int, problems diag.List) {
	for i, c := range log {
		if c.Origin.File != file {
			continue
		}
		altered, err := false, log.checkAgreement(i)
		if err == nil {
			altered, err = c.Alters(root)
		}
		if err != nil {
			problems = append(problems, c.NotKept(err.Error()))
		} else if altered && log.Counts(i) {
			written++
		}
	}
	return written, problems
}

// checkAgreement refuses a change if the same thing was later changed otherwise on another copy of its prefab.
func (log Changes) checkAgreement(i int) error {
	c := log[i]
	for _, later := range log[i+1:] {
		if later.Key != c.Key && later.Origin == c.Origin && later.isOfSameThing(c) && !later.Value.Equal(c.Value) {
			return errors.New("a prefab has one value for all its copies, and another copy was changed later")
		}
	}
	return nil
}

// NotKept gives the error for a change that Keep leaves out.
func (c Change) NotKept(reason string) *diag.Diagnostic {
	return diag.Errorf(diag.Place{File: c.Origin.File}, "%s is not kept: %s", c.What, reason)
}
