package engine

import (
	"errors"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/scenefile"
)

// This file settles an edit that moves an entity against the hierarchy that the author has made in Play. Both stand where they
// can: an entity with a new parent stays under that, and goes where it would be had the file been edited first.

var transformParts = []string{"position", "rotation", "scale"}

// placeMark parts the two halves of what filedState gives for a change of parent.
const placeMark = "\n"

// filedParent tells under what, and where, a file has an entity.
func filedParent(d drafted) string {
	state := "at the top"
	if parent := d.parent(); parent.Entity != nil {
		state = "under " + parent.Key
	}
	local := placementOf(d.Entity)
	for _, part := range transformParts {
		state += placeMark + local.part(part).String()
	}
	return state
}

func isNewParent(c authoring.Change) bool { return c.Kind == authoring.SetParent && c.Refusal == "" }

// reparented is an entity with an unkept parent, as it was before an edit of a file.
type reparented struct {
	entity        *Entity
	live, drafted placement
}

func (w *World) reparentedIn(draft *scenefile.Scene) (all []reparented) {
	for _, change := range w.run.unkept.Waiting() {
		e := w.ByKey(change.Key)
		if d := draftedAt(draft, change.Origin); isNewParent(change) && e != nil && d.Entity != nil {
			all = append(all, reparented{e, e.local, placementOf(d.Entity)})
		}
	}
	return all
}

// acceptMoves keeps the changes of parent from giving way to an edit of a transform, and gives the entities that have had one.
func (w *World) acceptMoves() (moved []scenefile.Origin) {
	parentIn := func(state string) string {
		parent, _, _ := strings.Cut(state, placeMark)
		return parent
	}
	for i, change := range w.run.unkept {
		if !isNewParent(change) {
			continue
		}
		if now := w.filedState(change); now != change.Was && parentIn(now) == parentIn(change.Was) {
			w.run.unkept[i].Was, moved = now, append(moved, change.Origin)
		}
	}
	return moved
}

// placeAgain works out anew the transforms that go with the new parents of some entities of one file.
func (w *World) placeAgain(moved []scenefile.Origin) error {
	if len(moved) == 0 {
		return nil
	}
	file := moved[0].File
	root, err := w.files.Parsed(file)
	if err != nil {
		return err
	}
	for i := range w.run.unkept {
		change := &w.run.unkept[i]
		if isNewParent(*change) && change.Value != nil && slices.Contains(moved, change.Origin) {
			scene, err := w.expandDraft(file, root)
			if err != nil {
				return err
			}
			if d := draftedAt(scene, change.Origin); d.Entity != nil {
				change.Value = d.partsUnder(draftedByKey(scene, change.Parent))
			}
		}
		if change.Origin.File == file {
			_ = change.Patch()(root) // Keep names one that no longer fits
		}
	}
	return nil
}

// followMoves gives reparented entities the transforms that a Keep would now store, but for the parts that play has changed.
func (edit *sceneEdit) followMoves() (told bool) {
	if len(edit.reparented) == 0 {
		return false
	}
	w := edit.world
	draft, err := w.draft(edit.draft.Path)
	if err != nil {
		w.Report(err)
		return false
	}
	for _, was := range edit.reparented {
		e := was.entity
		d := e.in(draft)
		if !e.Valid() || d.Entity == nil {
			continue
		}
		now := placementOf(d.Entity)
		for _, part := range transformParts {
			subject, value := "the "+part+" of "+e.key, now.part(part)
			switch {
			case e.local.part(part).Equal(value):
			case was.live.part(part).Equal(was.drafted.part(part)) && e.parent == w.liveOf(d.parent()):
				w.Report(e.editTransform(Edit{Field: part, Value: value}))
				w.inform(edit.file, "applied: changed "+subject)
				told = true
			case !was.drafted.part(part).Equal(value):
				w.inform(edit.file, "play has changed these, so they are kept: "+subject)
				told = true
			}
		}
	}
	return told
}

// takeFreedParent gives an entity its new parent after all, if only an unkept change that has given way had put that inside it.
func (edit *sceneEdit) takeFreedParent(key string) (taken bool) {
	w, e := edit.world, edit.world.ByKey(key)
	if e == nil || edit.draft == nil || e.in(edit.draft).Entity == nil {
		return false
	}
	d, err := e.drafted(true)
	parent := w.liveOf(d.parent())
	if err != nil || parent == nil || e.checkParent(parent) != nil {
		return false
	}
	if e.local == placementOf(e.in(edit.draft).Entity) {
		w.Report(e.returnToParent())
	} else {
		w.Report(e.reparent(refTo(parent))) // play has moved it, so it stays where it is in the world
	}
	w.inform(edit.file, "applied: changed the parent of "+key)
	return true
}

// restoreMovedOut brings back what was deleted along with its parent in Play, and is no longer under that in the scene's file.
func (w *World) restoreMovedOut(file string) error {
	isDeletion := func(c authoring.Change) bool { return c.Kind == authoring.DeleteEntity && c.Origin.File == file }
	if !slices.ContainsFunc(w.run.unkept, isDeletion) {
		return nil
	}
	draft, err := w.draft(file)
	if err != nil {
		return err
	}
	var freed []drafted
	for i, change := range w.run.unkept {
		if !isDeletion(change) {
			continue
		}
		w.run.unkept[i].Keys = slices.DeleteFunc(slices.Clone(change.Keys), func(key string) bool {
			d := draftedByKey(draft, key)
			if d.Entity == nil || key == change.Key || strings.HasPrefix(key, change.Key+"/") {
				return false
			}
			freed = append(freed, d)
			return true
		})
	}
	for _, d := range freed {
		if w.liveOf(d) == nil && (d.Parent < 0 || w.liveOf(d.parent()) != nil) {
			w.inform(file, d.Key+" is back, since it is no longer under what you have deleted in Play")
			err = errors.Join(err, w.buildDrafted(d))
		}
	}
	return err
}
