package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file settles the unkept changes against a new version of their file.

// adoptAdded takes the entities and scripts that were added in Play for those that a new version of
// the playing scene has in their places. Otherwise that version would bring each in a second time.
//
// The new version may have another entry under the same id. Given the draft that the entity was made from, the edit changes it into that.
func (w *World) adoptAdded(scene, draft *scenefile.Scene) {
	r, old := &w.run, w.run.source
	if scene == nil || old == nil || scene.Path != old.Path || len(r.unkept) == 0 {
		return
	}
	scene = w.withPresentNames(scene)
	for _, change := range r.unkept {
		if change.Kind != authoring.AddEntity || change.Origin.File != scene.Path {
			continue
		}
		isFiled := func(key string) bool { return draftedByKey(scene, key).Entity != nil }
		if !slices.ContainsFunc(change.Keys, isFiled) {
			continue
		}
		madeFrom := cmp.Or(draft, scene)
		for _, key := range change.Keys {
			if e := w.ByKey(key); e != nil && e.from.Source == nil && e.in(madeFrom).Entity != nil {
				e.spec, e.from = e.in(madeFrom).Entity, scenefile.Link{Source: old, Key: key}
			}
		}
		r.source = r.source.WithEntitiesOf(madeFrom, change.Keys)
	}
	for _, change := range r.unkept {
		if e := w.ByKey(change.Key); change.Kind == authoring.AddScript && e.in(scene).Entity != nil {
			e.adoptScript(change.Part, e.in(scene))
		}
	}
	for _, e := range r.entities.all.All() {
		if e.from.Source == old {
			e.from.Source = r.source
		}
	}
}

func (e *Entity) adoptScript(name string, now drafted) {
	r := &e.world.run
	before := draftedByKey(r.source, e.from.Key)
	places, live := now.scripts(&r.store, name), e.scriptsCalled(name)
	if before.Entity == nil || len(places) == 0 || len(live) == 0 {
		return
	}
	if len(before.scripts(&r.store, name)) == 0 {
		r.source = r.source.WithScript(before.Key, now.scene.Scripts.Scripts(now.Key)[places[0]])
		before.scene = r.source
	}
	in := live[0]
	in.from.Number, in.stored = before.scripts(&r.store, name)[0]+1, in.stored.Without() // a copy
	in.stored.AttachedIn = now.scene.Path
}

// settleUnkept follows an edit, and reports whether it had anything to say.
func (edit *sceneEdit) settleUnkept() (told bool) {
	w := edit.world
	if edit.added != nil {
		edit.added.noteParts(w.run.unkept)
	}
	if edit.filed != nil {
		told = w.followIDs(edit.filed)
	}
	var moved []scenefile.Origin
	if !edit.quiet {
		moved = w.acceptMoves()
	}
	told = w.dropOvertaken(edit.ownWrite) || told
	w.Report(w.placeAgain(moved))
	if edit.filed != nil {
		w.Report(w.restoreMovedOut(edit.filed.Path))
	}
	told = edit.dropHomelessTuning() || told
	return edit.followMoves() || told
}

// dropHomelessTuning forgets what was tuned on the scripts that the edit has deleted. One that is put back is another script.
func (edit *sceneEdit) dropHomelessTuning() (told bool) {
	for _, value := range edit.tuned {
		if in := value.Owner; edit.ended[in] || !in.Valid() && in.filed() == nil {
			edit.world.run.tuning.Remove(value)
			edit.world.inform(edit.file, fmt.Sprintf("tuning %s.%s on %q gives way to the file's edit", in.TypeName(), value.Field, in.entity.name))
			told = true
		}
	}
	return told
}

// dropOvertaken follows a change of the files. What a file now has in the place of an unkept change came later, and stands.
func (w *World) dropOvertaken(ownWrite bool) (gaveWay bool) {
	gaveWay = !ownWrite && w.dropMisplaced()
	for i := len(w.run.unkept) - 1; i >= 0; i-- {
		change := w.run.unkept[i]
		if change.Refusal != "" || w.filedState(change) == change.Was {
			continue
		}
		w.run.unkept = slices.Delete(w.run.unkept, i, i+1)
		isRevertible := change.IsValue() || change.Kind == authoring.SetParent || change.Kind == authoring.AddScript && change.Was == ""
		if !ownWrite && change.Kind == authoring.AddEntity && !w.hasEntries(change) {
			w.inform(change.Origin.File, fmt.Sprintf("%s gives way to the file's edit, which has taken the id %q", change.What, change.Key))
			gaveWay = true
		}
		if ownWrite || change.Was == "" && !isRevertible { // the file has taken it up, or the entity that it was made on
			continue
		}
		root, err := w.files.Parsed(change.Origin.File)
		differs := true
		if err == nil {
			differs, err = change.Alters(root)
		}
		if differs || err != nil && change.Kind != authoring.DeleteEntity {
			w.inform(change.Origin.File, change.What+" gives way to the file's edit")
			gaveWay = true
		}
		if differs && isRevertible {
			w.Report(w.revertChange(change))
		}
	}
	return gaveWay
}

// hasEntries reports whether a file has the very entries that a change adds.
func (w *World) hasEntries(change authoring.Change) bool {
	root, err := w.files.Parsed(change.Origin.File)
	return err == nil && !slices.ContainsFunc(change.Value.Items, func(added *jsonc.Node) bool {
		return !slices.ContainsFunc(root.Get("entities").Items, added.Equal)
	})
}

// dropMisplaced finds the changes that put an entity under one that the scene no longer has, or now has
// beneath it. Just one of those would keep the whole scene from being written. A new entity stays in the game.
func (w *World) dropMisplaced() (gaveWay bool) {
	if w.run.source == nil || !slices.ContainsFunc(w.run.unkept, func(c authoring.Change) bool { return c.Parent != "" }) {
		return false
	}
	file := w.run.source.Path
	root, err := w.files.Parsed(file)
	if err != nil {
		w.Report(err)
		return false
	}
	var standing, dropped authoring.Changes
	for _, change := range w.run.unkept {
		switch {
		case change.Origin.File != file || w.tryOnDraft(file, &root, change):
			standing = append(standing, change)
		case change.Kind == authoring.AddEntity:
			change.Origin, change.Refusal = scenefile.Origin{}, file+" no longer has its parent"
			standing = append(standing, change)
			w.inform(file, change.What+" can no longer be kept, since its parent is gone")
		default:
			dropped = append(dropped, change)
		}
	}
	w.run.unkept = standing
	for _, change := range dropped {
		w.inform(file, change.What+" gives way to the file's edit")
		w.Report(w.revertChange(change))
	}
	return len(dropped) > 0
}

// tryOnDraft writes a change into a draft, unless it gives an entity a parent that it cannot have.
func (w *World) tryOnDraft(file string, root **jsonc.Node, change authoring.Change) (fits bool) {
	tried := (*root).Clone()
	if change.Patch()(tried) != nil {
		return true // Keep names it, and writes the rest
	}
	if change.Parent != "" {
		if scene, err := w.expandDraft(file, tried); err != nil || draftedByKey(scene, change.Parent).Entity == nil {
			return false
		}
	}
	*root = tried
	return true
}
