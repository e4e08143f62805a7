package engine

import (
	"slices"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file writes the unkept changes to their files.

// keepChanges gives the number written. Those of a file that cannot be written go on waiting. Any other that it leaves out, it names, and forgetKept drops.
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

// forgetKept applies an editChangesKept. A parent that no file can hold goes on waiting, so that it can still be discarded.
func (w *World) forgetKept(file string) {
	var left authoring.Changes
	for i, change := range w.run.unkept {
		if change.Origin.File != file || w.strayed(change) != nil && w.run.unkept.Counts(i) {
			left = append(left, change)
		}
	}
	w.run.unkept = left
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
