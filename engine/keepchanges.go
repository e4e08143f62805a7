package engine

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file writes the unkept changes to their files, and follows what becomes of them when a file changes or a game is loaded.

// keepChanges gives the number written. Those of a file that cannot be written go on waiting. Any other that it leaves out, it names and drops.
func (w *World) keepChanges() (kept int, problems diag.List) {
	var files []string
	for _, change := range w.run.unkept {
		if !slices.Contains(files, change.Origin.File) {
			files = append(files, change.Origin.File)
		}
	}
	for _, change := range w.run.unkept.Waiting() {
		if change.Refusal != "" {
			problems = append(problems, change.NotKept(change.Refusal))
		}
	}
	for _, file := range files {
		written, refused, err := w.writeChanges(file)
		if err != nil {
			problems = append(problems, diag.From(err)...)
			continue
		}
		kept, problems = kept+written, append(problems, refused...)
		// A run that is played again writes no file, so this is an edit of its own.
		problems = append(problems, diag.From(w.Apply(Edit{Op: editChangesKept, File: file}))...)
	}
	return kept, problems
}

func (w *World) writeChanges(file string) (written int, refused diag.List, err error) {
	if file == "" {
		return 0, nil, nil
	}
	w.Rescan([]string{file}) // an edit that the world has not met may overtake some
	err = editor{w}.Rewrite(file, func(root *jsonc.Node) error {
		written, refused = w.run.unkept.Write(file, root)
		return nil
	})
	return written, refused, err
}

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

// dropOvertaken follows a change of the files. What a file now has in the place of an unkept change came later, and stands.
func (w *World) dropOvertaken(ownWrite bool) (gaveWay bool) {
	gaveWay = !ownWrite && w.dropMisplaced()
	for i := len(w.run.unkept) - 1; i >= 0; i-- {
		change := w.run.unkept[i]
		if change.Refusal != "" || w.filedState(change) == change.Was {
			continue
		}
		w.run.unkept = slices.Delete(w.run.unkept, i, i+1)
		isRevertible := change.IsValue() || change.Kind == authoring.SetParent
		if ownWrite || change.Was == "" && !isRevertible { // the file has taken it up, or the entity that it was made on
			continue
		}
		root, err := jsonc.Parse(change.Origin.File, w.files.Good(change.Origin.File))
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

// dropMisplaced finds the changes that put an entity under one that the scene no longer has, or now has
// beneath it. Just one of those would keep the whole scene from being written. A new entity stays in the game.
func (w *World) dropMisplaced() (gaveWay bool) {
	if w.run.source == nil || !slices.ContainsFunc(w.run.unkept, func(c authoring.Change) bool { return c.Parent != "" }) {
		return false
	}
	file := w.run.source.Path
	root, err := jsonc.Parse(file, w.files.Good(file))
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
