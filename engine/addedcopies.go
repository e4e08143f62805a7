package engine

import (
	"cmp"
	"slices"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/merge"
	"github.com/filbert/filbert/engine/internal/scenefile"
)

// This file brings an edit of a prefab to the copies that were added in Play and are not yet kept. No file
// has made those, so for the one merge they are shown as a part of the scene, as its draft has them.

// addedCopies is the playing scene with the added entities in it, before and after the edit.
type addedCopies struct {
	before, after *scenefile.Scene
	plain         *scenefile.Scene // after, without them
	draft         *scenefile.Scene // with the edit in it
	keys          []string
}

// addedKeys gives the keys of what a change has added, as a draft has them.
func addedKeys(change authoring.Change, draft *scenefile.Scene) (keys []string) {
	if change.Kind != authoring.AddEntity || change.Origin.File != draft.Path {
		return nil
	}
	ids := scenefile.IDs(change.Value.Items)
	for _, spec := range draft.Entities {
		if slices.Contains(ids, spec.Origin.ID) {
			keys = append(keys, spec.Key)
		}
	}
	return keys
}

// showAddedCopies puts them into an outline. It gives nil if the edit can reach none.
func (edit *sceneEdit) showAddedCopies(outline *scenefile.Scene) (*addedCopies, error) {
	w, source := edit.world, edit.world.run.source
	if edit.draft == nil || edit.file == source.Path || !edit.draft.IsMadeFrom(edit.file) {
		return nil, nil
	}
	draft, err := w.draft(source.Path)
	if err != nil {
		return nil, err
	}
	added := &addedCopies{draft: draft, plain: cmp.Or(edit.expand(expansion{source.Path, scenefile.AsScene}, source), source)}
	var oldKeys []string
	for _, change := range w.run.unkept {
		oldKeys, added.keys = append(oldKeys, addedKeys(change, edit.draft)...), append(added.keys, addedKeys(change, draft)...)
	}
	added.before, added.after = source.WithEntitiesOf(edit.draft, oldKeys), added.plain.WithEntitiesOf(draft, added.keys)
	outline.Saved.Source = added.before
	for _, spec := range outline.Entities {
		if spec.From.Source == source {
			spec.From.Source = added.before
		} else if spec.From.Source == nil && slices.Contains(oldKeys, spec.Key) {
			spec.From = scenefile.Link{Source: added.before, Key: spec.Key}
		}
	}
	return added, nil
}

// takeOut undoes showAddedCopies in the result, so that they go on passing for entities that play has made.
func (added *addedCopies) takeOut(changes *merge.Changes) {
	changes.Source = added.plain
	for _, change := range changes.Entities {
		result := change.Result
		if result.From.Source != added.after {
			continue
		}
		result.From.Source = added.plain
		if slices.Contains(added.keys, result.From.Key) {
			change.Authored = new(*change.Authored)
			change.Authored.Origin, result.Origin, result.From = scenefile.Origin{}, scenefile.Origin{}, scenefile.Link{}
		}
	}
}

// noteParts counts what the edit has put into a copy as added along with it.
func (added *addedCopies) noteParts(unkept authoring.Changes) {
	for i, change := range unkept {
		if keys := addedKeys(change, added.draft); len(keys) > 0 {
			unkept[i].Keys = keys
		}
	}
}
