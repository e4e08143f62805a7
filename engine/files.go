package engine

import (
	"github.com/filbert/filbert/engine/internal/input"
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
	for change := range w.files.Changes(w.disk.Read, hints) {
		if change.Err != nil && change.Name != input.File { // deleting the input map is an edit like any other
			w.files.NoteMissing(change.Name)
			w.Report(diag.Warnf(diag.Place{File: change.Name}, "%v; its last good content stays in use", change.Err))
			continue
		}
		w.Report(w.Apply(Edit{Op: EditFile, File: change.Name, Data: change.Data}))
	}
}

// replaceFile applies an EditFile or an EditKept, unless the new content is broken.
func (w *World) replaceFile(edit Edit) error {
	if edit.File == input.File {
		return w.replaceInputMap(edit.Data)
	}
	ownWrite := edit.Op == EditKept
	if !ownWrite {
		w.files.ForgetWarnings()
	}
	var authored, played *scenefile.Scene
	err := w.files.Replace(edit.File, edit.Data, func() (err error) {
		authored, played, err = w.rereadUsers(edit.File)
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
	case played != nil && wasUnread:
		w.switchTo(played) // play began with no scene, and at last has one
	case played != nil:
		w.followSceneEdit(played, ownWrite)
	case w.run.playing && !ownWrite:
		w.noteUnreachedSurvivor(edit.File)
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
