package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/filbert/filbert/engine/internal/merge"
	"github.com/filbert/filbert/engine/internal/scenefile"
)

// This file makes the changes that package merge has worked out, in three rounds:
//
//  1. What the edit deletes ends, while the world is still as its hooks know it.
//  2. All else changes, and no hook runs, so none can see half of an edit.
//  3. What the edit adds starts, and the other scripts hear of what has changed.
//
// The hooks of the first round can do anything, so the second checks that what it changes is still there.

// follower is one edit on its way into the world.
type follower struct {
	*sceneEdit
	// byKey has the entities under the keys that the merge knows them by.
	byKey map[string]*Entity
	// scripts has those of each changed entity, in the places that the merge knows them by.
	scripts map[*Entity][]*Instance

	refused       map[string]bool
	added         []*Instance
	toggled       []*Instance // those that may have to be turned on or off
	changedFields []func()    // each runs an onFieldChanged
}

// follow gives the subjects of the values that could not be changed after all.
func (edit *sceneEdit) follow(changes merge.Changes) (refused map[string]bool) {
	w := edit.world
	f := &follower{sceneEdit: edit, refused: map[string]bool{}, byKey: maps.Clone(w.run.entities.byKey), scripts: map[*Entity][]*Instance{}}
	w.run.source = changes.Source
	f.endDeleted(changes)

	// All are made before any is filled in, since a parent or a reference may come later in the file.
	for _, change := range changes.Entities {
		if change.Played == nil {
			w.run.entities.vacate(change.Result.Key)
			f.byKey[change.Result.Key] = w.buildEntity("", change.Result)
		}
	}
	f.each(changes, func(e *Entity, change *merge.Change) {
		if change.Moves {
			e.link(nil) // so that two entities can trade places in the hierarchy
		}
	})
	f.each(changes, f.changeEntity)
	f.each(changes, f.changeParts)
	f.reorder(changes.Order)
	f.each(changes, func(e *Entity, _ *merge.Change) { f.toggled = e.spreadActivity(f.toggled) })
	s := &w.run.store
	s.makeBehaviors(f.added)
	f.each(changes, f.changeFields)
	if len(f.added) > 0 {
		s.resolveDangling()
	}
	f.each(changes, func(e *Entity, change *merge.Change) {
		if change.NewKey != "" && !w.run.entities.hasKey(change.NewKey) {
			w.run.entities.rekey(e, change.NewKey)
		}
	})

	s.bringUp(f.added)
	s.reconcileAll(f.toggled)
	for _, tell := range f.changedFields {
		tell()
	}
	return f.refused
}

func (f *follower) each(changes merge.Changes, do func(*Entity, *merge.Change)) {
	for _, change := range changes.Entities {
		if e := f.byKey[change.Result.Key]; e.Valid() {
			do(e, change)
		}
	}
}

func (f *follower) endDeleted(changes merge.Changes) {
	w, s := f.world, &f.world.run.store
	var deleted []*Entity
	isDeleted := map[*Entity]bool{}
	for _, key := range changes.Deleted {
		deleted, isDeleted[f.byKey[key]] = append(deleted, f.byKey[key]), true
	}
	var removed []*Instance
	f.each(changes, func(e *Entity, change *merge.Change) {
		f.scripts[e] = s.On(e)
		for _, part := range change.Scripts {
			if part.Authored == nil {
				removed = append(removed, f.scripts[e][part.Played])
			}
		}
		if isDeleted[e.parent] { // it is not to go with its parent
			e.local = *e.placed()
			e.link(nil)
		}
	})
	for _, in := range removed {
		in.doomed, f.ended[in] = true, true
	}
	for _, e := range deleted {
		for _, in := range e.instances {
			f.ended[in] = true
		}
	}
	w.doom(deleted...)
	s.reconcileAll(slices.Clone(removed))
	s.end(removed)
	var buried []*Entity
	for _, e := range deleted {
		if e.parent == nil || !isDeleted[e.parent] {
			buried = e.subtree(buried)
		}
	}
	w.bury(buried)
}

// changeEntity changes all but the components and scripts.
func (f *follower) changeEntity(e *Entity, change *merge.Change) {
	was, now := change.Played, change.Result
	if change.Authored != nil {
		e.spec, e.from, e.copyKey = change.Authored, now.From, change.CopyKey
	}
	if change.Moves && change.Parent != "" {
		if err := e.checkParent(f.byKey[change.Parent]); err != nil {
			f.world.Report(fmt.Errorf("entity %q cannot take its new parent, so it is at the top: %w", e.name, err))
		} else {
			e.link(f.byKey[change.Parent])
		}
	}
	if was == nil {
		return
	}
	// These fail only for a dead entity.
	if now.Name != was.Name {
		_ = e.SetName(now.Name)
	}
	if !slices.Equal(now.Tags, was.Tags) {
		_ = e.SetTags(now.Tags...)
	}
	take(&e.active, was.Active, now.Active)
	take(&e.persistent, was.Persistent, now.Persistent)
	local := e.local
	if change.Moves {
		e.local = placementOf(now)
	}
	take(&e.local.position, was.Position, now.Position)
	take(&e.local.rotation, was.Rotation, now.Rotation)
	take(&e.local.scale, was.Scale, now.Scale)
	if e.local != local {
		e.moved()
	}
}

// take leaves a value alone unless the edit changes it, since a hook of the first round may have set it.
func take[T comparable](target *T, was, now T) {
	if was != now {
		*target = now
	}
}

func (f *follower) changeParts(e *Entity, change *merge.Change) {
	for _, part := range change.Components {
		switch {
		case part.Authored == nil:
			e.dropComponent(part.Name)
		case part.Whole:
			e.dropComponent(part.Name)
			e.addComponent(e.loadComponent(scenefile.Component{Name: part.Name, Fields: part.Authored}))
		default:
			f.followComponent(e, part)
		}
	}
	s := &f.world.run.store
	var authored []*Instance
	earlier := map[string]int{}
	for _, part := range change.Scripts {
		var in *Instance
		switch {
		case part.Authored == nil:
			continue
		case part.Whole:
			in = s.attach(e, part.Authored)
			f.added = append(f.added, in)
		default:
			in = f.scripts[e][part.Played]
			if in.enabled != part.Enabled && in.Valid() {
				in.enabled, f.toggled = part.Enabled, append(f.toggled, in)
			}
		}
		in.from.Number, in.nth = part.Number, earlier[part.Authored.Type]
		earlier[part.Authored.Type]++
		if in.Valid() {
			authored = append(authored, in)
		}
	}
	if !f.quiet {
		f.reordered = e.putFirst(authored) || f.reordered
	}
}

// dropComponent is RemoveComponent, but it also takes one that the world cannot use.
func (e *Entity) dropComponent(name string) {
	_ = e.RemoveComponent(name) // fails only for a dead entity
	e.components = slices.DeleteFunc(e.components, func(c component) bool { return c.name == name })
}

// putFirst gives some of an entity's scripts the first places, in the order given.
func (e *Entity) putFirst(first []*Instance) (changed bool) {
	if slices.Equal(first, e.instances[:len(first)]) {
		return false
	}
	rest := slices.DeleteFunc(slices.Clone(e.instances), func(in *Instance) bool { return slices.Contains(first, in) })
	e.instances = slices.Concat(first, rest)
	renumber(e.instances, func(in *Instance) *uint64 { return &in.attached })
	e.world.run.store.reorder()
	return true
}

// reorder puts the entities in the order that a fresh run would have them in, which is the order of their hooks.
func (f *follower) reorder(keys []string) {
	var entities []*Entity
	for _, key := range keys {
		if e := f.byKey[key]; e.Valid() {
			entities = append(entities, e)
		}
	}
	f.reordered = f.reordered || !slices.IsSortedFunc(entities, (*Entity).compare)
	f.world.putInOrder(entities)
}

// putInOrder has some entities trade places, so that they come in the order given.
func (w *World) putInOrder(entities []*Entity) {
	if !slices.IsSortedFunc(entities, (*Entity).compare) {
		renumber(entities, func(e *Entity) *uint64 { return &e.rank })
		w.run.entities.reorder()
		w.run.store.reorder()
	}
}

// renumber deals out the numbers that some items have between them, so that they rise.
func renumber[T any](items []T, number func(T) *uint64) {
	numbers := make([]uint64, len(items))
	for i, item := range items {
		numbers[i] = *number(item)
	}
	slices.Sort(numbers)
	for i, item := range items {
		*number(item) = numbers[i]
	}
}
