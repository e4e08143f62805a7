package loader

import (
	"slices"

	"github.com/filbert/filbert/storage/diag"
)

// Problems lists what is wrong with the code: the newest builds, and what runs in their place. An error may come twice.
func (l *Loader) Problems() diag.List {
	// During a replay, the world has yet to try the newest builds.
	return slices.Concat(diag.From(l.Err()), diag.From(l.project.Err()), l.project.Warnings(), l.Runtime().Warnings())
}

// ReplaysOtherCode reports whether a replay is running code that is not the project's present code.
func (l *Loader) ReplaysOtherCode() bool {
	if !l.History.Timeline().Replaying {
		return false
	}
	for root, newest := range l.project.Newest() {
		if running := l.loaded[root].Good; running == nil || newest.Code == nil || running.Digest() != newest.Code.Digest() {
			return true
		}
	}
	return false
}

// Blame puts a warning at the line of script that is running. unedited reports whether that
// line's file is still as it is now. It is nil if no file's code is running.
func (l *Loader) Blame(warning *diag.Diagnostic) (unedited func() bool) {
	if l.runtime == nil {
		return nil
	}
	here := l.runtime.Here()
	blamed := l.runtime.UnitID(here.File)
	if blamed == "" {
		return nil
	}
	warning.Place, warning.Source = here.Place, here.Source
	return func() bool { return l.runtime != nil && l.runtime.UnitID(here.File) == blamed }
}

// Interpreted says which hot functions have not been compiled.
func (l *Loader) Interpreted() diag.List {
	if l.runtime == nil {
		return nil
	}
	return l.runtime.Interpreted()
}

// Loads goes up whenever the world tries to load a build.
func (l *Loader) Loads() uint64 { return l.loads }
