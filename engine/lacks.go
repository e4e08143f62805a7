package engine

import (
	"slices"

	"github.com/filbert/filbert/storage/diag"
)

// lack is a sound, an image or an action that a script has asked for in vain.
//
// There are two ways to mend one: supply the thing, or edit the script. The first can be
// tested. For the second, an edit to the file that asked counts, unless it asks again.
type lack struct {
	key      lackKey
	warning  diag.Diagnostic
	describe func() *diag.Diagnostic
	lacking  func() bool
	unedited func() bool
}

type lackKey struct{ kind, name string }

// lacks holds those of one run, in the order that they came.
type lacks []*lack

// maxLacks is for a script that makes up a new name in each step.
const maxLacks = 64

// blamer is a Language that can tell which code is running.
type blamer interface {
	// Blame puts a warning at the running line. unedited reports whether that line's file is
	// still as it is now. It is nil if no file's code is running.
	Blame(warning *diag.Diagnostic) (unedited func() bool)
}

// noteLack keeps a warning for [World.RunProblems]. describe is called again for each list, since its hint may change.
func (w *World) noteLack(key lackKey, describe func() *diag.Diagnostic, lacking func() bool) {
	language, canBlame := w.options.Language.(blamer)
	if w.askedAgain(key) || !canBlame || len(w.run.lacks) == maxLacks {
		return
	}
	warning := describe()
	if unedited := language.Blame(warning); unedited != nil {
		w.run.lacks = append(w.run.lacks, &lack{key: key, warning: *warning, describe: describe, lacking: lacking, unedited: unedited})
	}
}

// askedAgain reports whether a lack is known. If its file has been edited since, the code that now runs takes the blame.
func (w *World) askedAgain(key lackKey) (known bool) {
	i := slices.IndexFunc(w.run.lacks, func(l *lack) bool { return l.key == key })
	if i < 0 {
		return false
	}
	if l := w.run.lacks[i]; !l.unedited() {
		if unedited := w.options.Language.(blamer).Blame(&l.warning); unedited != nil {
			l.unedited = unedited
		}
	}
	return true
}

func (all lacks) standing() (warnings diag.List) {
	for _, l := range all {
		if l.unedited() && l.lacking() {
			warning := l.describe()
			warning.Place, warning.Source = l.warning.Place, l.warning.Source
			warnings = append(warnings, warning)
		}
	}
	return warnings
}
