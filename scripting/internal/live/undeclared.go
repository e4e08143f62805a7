package live

import (
	"maps"
	"slices"

	"github.com/filbert/filbert/storage/diag"
)

// This file reports a name that an edit has left undeclared, as a forgotten or mistyped import does.
// It builds and loads, and would otherwise show only when its line runs, which may be minutes later.

// globalMention is a name that a file does not declare.
type globalMention struct {
	name  string
	place diag.Place
}

// newGlobals lists those that the old version of their file did not mention. It is called while the old code is in force.
func (t *reload) newGlobals() (mentions []globalMention) {
	for _, m := range t.stale {
		next := t.next[m]
		if next == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(next.file.Globals)) {
			if m.version == nil || m.version.file.Globals[name] == nil {
				mentions = append(mentions, globalMention{name, next.file.Place(next.file.Globals[name].Idx0())})
			}
		}
	}
	return mentions
}

// noteUndeclared comes after the top levels have run, since those may set globals.
func (t *reload) noteUndeclared() {
	for _, mention := range t.before.newGlobals {
		if _, defined := t.b.Objects.Property(t.VM.GlobalObject(), mention.name); !defined {
			t.note("%s: nothing declares or imports `%s`, so using it will fail", mention.place, mention.name)
		}
	}
}
