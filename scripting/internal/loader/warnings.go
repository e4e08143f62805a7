package loader

import (
	"slices"

	"github.com/filbert/filbert/storage/diag"
)

// reportNewWarnings says each warning of the build once. It goes by the text of a
// warning's line and not its number, so an edit above that line does not repeat it.
func (l *Loader) reportNewWarnings() {
	if l.World.Muted() {
		return
	}
	warnings, before := l.project.Warnings(), l.warned
	for _, warning := range warnings {
		said := slices.ContainsFunc(before, func(old *diag.Diagnostic) bool {
			return old.File == warning.File && old.Message == warning.Message && old.Source == warning.Source
		})
		if !said {
			l.warned = append(l.warned, warning)
			l.World.Report(warning)
		}
	}
	if l.project.Err() == nil { // a file that does not build has no warnings, but is not rid of them
		l.warned = warnings
	}
}
