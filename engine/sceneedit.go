package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/merge"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// This file shows a playing world to package merge, which works out what an edit of a scene or prefab does to it.

// sceneEdit is a new version of one file, which is its good content already.
type sceneEdit struct {
	world *World
	file  string
	// played is the playing scene with the edit in it, or nil if that does not use the file.
	played *scenefile.Scene
	// quiet is true if play is not to notice the edit: it changes only comments or layout, or Keep
	// has written a scene, whose entities have it all already. A prefab has other copies, which must follow.
	quiet    bool
	ownWrite bool
	// draft is the playing scene as a Keep would have left it before the edit, or nil if that is not needed.
	draft      *scenefile.Scene
	reparented []reparented
	added      *addedCopies // may be nil
	// filed is the playing scene's file before the edit, or nil if that is not needed.
	filed     *scenefile.Scene
	reordered bool
	// tuned has the waiting values whose scripts the files had before the edit, and ended the scripts that the edit has deleted.
	tuned []tunedValue
	ended map[*Instance]bool

	expanded map[expansion]*scenefile.Scene // nil for a file that the edit is no part of
	reaches  bool                           // whether anything in the world is made from the file
	err      error                          // why a file that is in play can no longer be expanded
}

type expansion struct {
	path string
	kind scenefile.Kind
}

// newSceneEdit comes before the file's good content is replaced.
func (w *World) newSceneEdit(edit Edit) *sceneEdit {
	live := &sceneEdit{world: w, file: edit.File, ownWrite: edit.Op == EditKept, ended: map[*Instance]bool{}}
	live.quiet = live.ownWrite && w.kindInPlay(edit.File) == scenefile.AsScene || w.files.SaysTheSame(edit.File, edit.Data)
	if !live.quiet {
		live.tuned = slices.DeleteFunc(w.run.tuning.Waiting(), func(value tunedValue) bool { return value.Owner.filed() == nil })
	}
	source := w.run.source
	if !live.quiet && source != nil && len(w.run.unkept) > 0 {
		live.filed = w.fileInUse(source.Path)
	}
	needsDraft := func(c authoring.Change) bool {
		return (c.Kind == authoring.AddEntity || c.Kind == authoring.SetParent) && c.Origin.File == source.Path
	}
	if !live.quiet && source != nil && source.Path != "" && slices.ContainsFunc(w.run.unkept, needsDraft) {
		var err error
		live.draft, err = w.draft(source.Path)
		w.Report(err)
		live.reparented = w.reparentedIn(live.draft)
	}
	return live
}

// plan changes nothing. It fails if the edit breaks a file that is in play, or would pass a limit.
func (edit *sceneEdit) plan() (merge.Changes, error) {
	w := edit.world
	edit.expanded = map[expansion]*scenefile.Scene{}
	outline := w.outline()
	outline.Path = edit.file
	added, err := edit.showAddedCopies(outline)
	if err != nil {
		w.Report(diag.Warnf(diag.Place{File: edit.file}, "the edit does not reach the entities that were added in Play: %v", err))
	}
	edit.added = added
	planned := merge.Edit{Played: outline, Versions: edit.versions, Quiet: edit.quiet, Unkept: w.unkeptValues()}
	changes, err := merge.Live(planned, playingWorld{w, edit.ownWrite}, w.presentCode(), w.disk.Limits)
	if added != nil {
		added.takeOut(&changes)
	}
	return changes, cmp.Or(edit.err, err)
}

// versions is a merge.Versions.
func (edit *sceneEdit) versions(source *scenefile.Scene, path string, kind scenefile.Kind) (before, after *scenefile.Scene) {
	w := edit.world
	if added := edit.added; added != nil && source == added.before {
		edit.reaches = true
		return source, added.after
	}
	after = edit.expand(expansion{path, kind}, source)
	switch {
	case source != nil:
		edit.reaches = edit.reaches || after != nil
		return source, cmp.Or(after, source)
	case after != nil && path == w.run.scene.Path && kind == scenefile.AsScene && w.run.scene.Saved == nil:
		// The saved game does not say what its scene was like, so the version from before this edit stands in.
		edit.reaches = true
		return w.withPresentNames(w.run.scene), after
	case after != nil && !edit.quiet:
		w.warnOfFile(diag.Warnf(diag.Place{File: edit.file}, "edits do not reach what the loaded game has of %s, since it does not record how play began", path))
	}
	return nil, nil
}

// expand gives a file as it is with the edit, or nil if the edited file is no part of it.
func (edit *sceneEdit) expand(file expansion, source *scenefile.Scene) *scenefile.Scene {
	w := edit.world
	scene, known := edit.expanded[file]
	if known || w.files.Good(file.path) == nil {
		return scene
	}
	var err error
	if edit.played != nil && file == (expansion{edit.played.Path, scenefile.AsScene}) {
		scene = edit.played
	} else {
		scene, err = w.files.Expand(file.path, file.kind)
	}
	switch {
	case err != nil && source != nil && source.IsMadeFrom(edit.file):
		edit.err = cmp.Or(edit.err, err)
	case err != nil: // it is broken by something else, which was reported then
	case scene.IsMadeFrom(edit.file) && scene.Saved == nil: // a saved game that is written again is not an edit
		edit.expanded[file] = w.withPresentNames(scene)
		return edit.expanded[file]
	}
	edit.expanded[file] = nil
	return nil
}

// apply makes the changes, and tells what they were.
func (edit *sceneEdit) apply(changes merge.Changes) {
	w := edit.world
	w.run.scene = cmp.Or(edit.played, w.run.scene)
	w.run.fileEdits++
	for _, file := range slices.SortedFunc(maps.Keys(edit.expanded), func(a, b expansion) int { return cmp.Compare(a.path, b.path) }) {
		if scene := edit.expanded[file]; scene != nil {
			for _, warning := range scene.Warnings {
				w.warnOfFile(warning)
			}
		}
	}
	summary := changes.Summary(edit.follow(changes))
	told := edit.settleUnkept() || len(changes.Encircled) > 0
	encircled := slices.DeleteFunc(changes.Encircled, edit.takeFreedParent)
	switch {
	case summary != "":
		w.inform(edit.file, "applied: "+summary)
	case edit.ownWrite, told:
	case edit.reordered:
		w.inform(edit.file, "applied: changed the order")
	case !edit.reaches && !edit.quiet:
		w.inform(edit.file, "reloaded; nothing in the game is made from it yet")
	case len(changes.Notes) == 0:
		w.inform(edit.file, "reloaded; nothing in the game has changed")
	}
	w.Report(append(changes.Notes, merge.NoteEncircled(edit.file, encircled)...))
	w.reviveMended(true)
}

// outline gives the entities as merge.Edit wants them.
func (w *World) outline() *scenefile.Scene {
	r := &w.run
	outline := &scenefile.Scene{Saved: &scenefile.Saved{Scene: r.scene.Path, Source: r.source}}
	if r.source != nil {
		outline.Saved.Scene = r.source.Path
	}
	entities := r.entities.all.All()
	positions := positionsOf(entities)
	for _, e := range entities {
		spec := e.outline(positions[e.parent])
		spec.From = e.from
		for _, in := range r.store.On(e) {
			script := *in.stored
			script.Enabled = in.enabled
			stored := outline.Scripts.Entity(e.key)
			stored.Scripts = append(stored.Scripts, &script)
			spec.ScriptLinks = append(spec.ScriptLinks, in.from.ScriptLink)
		}
		outline.Entities = append(outline.Entities, spec)
	}
	return outline
}

// unkeptValues is for merge.Edit.
func (w *World) unkeptValues() map[merge.Value]bool {
	values := map[merge.Value]bool{}
	for _, change := range w.run.unkept {
		name := map[authoring.ChangeKind]string{
			authoring.SetName: merge.OwnName, authoring.SetActive: merge.OwnActive, authoring.SetParent: merge.OwnParent,
			authoring.SetTransform: change.Field, authoring.SetComponent: change.Field,
			authoring.RemoveComponent: merge.Removal, authoring.RemoveScript: merge.Removal,
		}[change.Kind]
		if name != "" && change.Refusal == "" {
			values[merge.Value{Key: change.Key, Component: change.Part, Name: name}] = true
		}
		for i := 0; change.Kind == authoring.DeleteEntity && i < len(change.Keys); i++ {
			values[merge.Value{Key: change.Keys[i], Name: merge.Removal}] = true
		}
		for i := 0; isNewParent(change) && i < len(transformParts); i++ {
			values[merge.Value{Key: change.Key, Name: transformParts[i]}] = true // see followMoves
		}
	}
	return values
}

// playingWorld is a merge.Playing.
type playingWorld struct {
	*World
	keeping bool // the edit is the world's own write
}

func (w playingWorld) script(key string, index int) *Instance {
	return w.run.store.On(w.ByKey(key))[index]
}

func (w playingWorld) Component(key, name string) (values *storage.ScriptFields, held merge.Held, usable bool) {
	e := w.ByKey(key)
	w.run.physics.refresh(e)
	for _, c := range e.components {
		if c.name == name {
			return c.capture().Fields, c.held, c.kind != nil
		}
	}
	return nil, nil, false
}

func (w playingWorld) Held(key string, script int) merge.Held { return w.script(key, script).from.held }

func (w playingWorld) Field(key string, script, index int) merge.Field {
	in := w.script(key, script)
	if in.behavior == nil || in.Parked() {
		return merge.Field{}
	}
	field := &in.kind.Schema().Fields[index]
	live := merge.Field{Data: in.liveData(index), Default: merge.DefaultOf(field, in.firstDefaults(w.presentCode()))}
	if value, tuned := w.run.tuning.Find(in, *field); tuned {
		// One that was reset is to have whatever the files give it.
		live.Tuned, live.Stays = field.DefaultData(), w.keeping && value.Data != nil
		live.Reset = value.Data == nil
		if bound, stored := in.stored.Bind(in.kind.Schema()).Value(index); stored {
			live.Tuned = encodeField(field.Type, bound.Value)
		}
	}
	return live
}
