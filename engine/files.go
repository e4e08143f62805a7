package engine

import (
	"github.com/filbert/filbert/engine/internal/input"
	"github.com/filbert/filbert/engine/internal/merge"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/diag"
)

// This file brings edits of the project's files into the world.

// ReadAsset reads any file inside the project.
func (w *World) ReadAsset(name string) ([]byte, error) {
	name, err := scenefile.CleanPath(name)
	if err != nil {
		return nil, err
	}
	return w.fetch(name)
}

// fetch reads a file in a way that a replay can stand in for.
func (w *World) fetch(name string) ([]byte, error) {
	return w.Exchange("file "+name, func() ([]byte, error) { return w.disk.Read(name) })
}

// warnOfFile reports a mistake in a file once, however often Play, Stop and spawning build its entities.
func (w *World) warnOfFile(warning *diag.Diagnostic) {
	if w.files.FirstWarning(warning) {
		w.Report(warning)
	}
}

// Rescan applies the edits to the scene, prefab and input files in use. With
// hints, it looks only at those project paths and what is under them.
func (w *World) Rescan(hints []string) {
	anyGood := false
	for change := range w.files.Changes(w.disk.Read, hints) {
		if change.Err != nil && change.Name != input.File { // deleting the input map is an edit like any other
			w.files.NoteMissing(change.Name)
			w.Report(diag.Warnf(diag.Place{File: change.Name}, "%v; its last good content stays in use", change.Err))
			continue
		}
		err := w.Apply(Edit{Op: EditFile, File: change.Name, Data: change.Data})
		w.Report(err)
		anyGood = anyGood || err == nil && change.Name != input.File
	}
	// A scene that was refused for want of a prefab is good once that prefab is.
	for _, name := range w.files.Refused() {
		if data, _ := w.files.Seen(name); anyGood && name != input.File && w.isSound(name, data) {
			w.Report(w.Apply(Edit{Op: EditFile, File: name, Data: data}))
		}
	}
}

// isSound reports whether some content for a file can be expanded, given the good content of the others. It puts no file to use.
func (w *World) isSound(name string, data []byte) bool {
	_, err := w.files.GoodOr(w.disk.Read).With(name, data).Expand(name, kindOfFile(name), w.disk.Limits)
	return err == nil
}

// watchSources puts to use the files that a loaded game's entities were made from, so that edits of those are noticed.
func (w *World) watchSources() {
	for _, e := range w.run.entities.all.All() {
		source := e.from.Source
		if source == nil {
			continue
		}
		name, err := scenefile.CleanPath(source.Path)
		if _, inUse := w.files.Seen(name); err == nil && !inUse {
			_, _ = w.files.Expand(name, kindOfFile(name)) // a game holds all that it needs, so it is no error if the file is gone or broken
		}
	}
}

func (w *World) inform(file, message string) {
	w.Report(&diag.Diagnostic{Severity: diag.Info, Place: diag.Place{File: file}, Message: message})
}

// replaceFile applies an EditFile or an EditKept, unless the new content is broken.
func (w *World) replaceFile(edit Edit) error {
	if edit.File == input.File {
		err := w.replaceInputMap(edit.Data)
		if err == nil && w.run.playing {
			w.inform(edit.File, "reloaded")
		}
		return err
	}
	live := w.newSceneEdit(edit)
	if !live.ownWrite {
		w.files.ForgetWarnings()
	}
	var authored *scenefile.Scene
	var changes merge.Changes
	err := w.files.Replace(edit.File, edit.Data, func() (err error) {
		authored, live.played, err = w.rereadUsers(edit.File)
		if err == nil && w.run.playing {
			w.adoptAdded(live.played, live.draft)
			changes, err = live.plan()
		}
		return err
	})
	if err != nil {
		return err
	}
	wasUnread := w.authoredUnread
	if authored != nil {
		w.authored, w.authoredUnread = authored, false
	}
	switch {
	case !w.run.playing && authored != nil:
		w.showAuthored()
	case !w.run.playing:
	case live.played != nil && wasUnread:
		w.switchTo(live.played) // play began with no scene, and at last has one
	default:
		live.apply(changes)
	}
	w.compareTuning()
	return nil
}

// rereadUsers expands the authored scene and the one being played again. Each is nil if it does not use the file.
func (w *World) rereadUsers(name string) (authored, played *scenefile.Scene, err error) {
	if w.authored.IsMadeFrom(name) || w.authoredUnread {
		authored, err = w.files.Expand(w.authored.Path, scenefile.AsScene)
		if err != nil {
			return nil, nil, err
		}
	}
	switch {
	case w.run.scene.Path == w.authored.Path:
		played = authored
	case w.run.scene.IsMadeFrom(name):
		played, err = w.files.Expand(w.run.scene.Path, scenefile.AsScene)
	}
	if err == nil && authored == nil && played == nil {
		// Nothing has read the new content yet, as for a prefab that only scripts spawn, and it may be broken.
		_, err = w.files.Expand(name, kindOfFile(name))
	}
	return authored, played, err
}

// loadInputMap puts the input map to use, reading it if no earlier run has.
func (w *World) loadInputMap() {
	if _, inUse := w.files.Seen(input.File); inUse {
		mapping, _ := input.ParseMap(w.files.Good(input.File)) // its problems have been reported
		w.input.state.SetMap(mapping)
		return
	}
	data, err := w.disk.ReadOptional(input.File)
	w.Report(err)
	w.Report(w.replaceInputMap(data))
}

func (w *World) replaceInputMap(data []byte) error {
	mapping, problems := input.ParseMap(data)
	if err := w.files.Replace(input.File, data, problems.Err); err != nil {
		return err
	}
	w.Report(problems)
	w.input.state.SetMap(mapping)
	return nil
}
