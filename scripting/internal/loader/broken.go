package loader

import (
	"github.com/filbert/filbert/scripting/internal/live"
	"github.com/filbert/filbert/scripting/internal/project"
)

// This file is what the worlds of one project do together about code that is broken.

// loadFallback puts the last code that loads into a world that has had none. The errors of the others are out of date.
func (l *Loader) loadFallback(root int, broken *project.Build) *live.Report {
	r := l.project.Roots[root]
	for _, code := range r.Fallbacks(broken) {
		if report, err := l.runtime.Load(r.Name, code, false); err == nil {
			l.loaded[root].Good = code
			r.NoteGood(code)
			return report
		}
	}
	return nil
}

// reportBroken reports an error, which may be nil, unless some world has already done so for this build.
// That world says it again if its host asks for a reload, which would otherwise get no answer in a console.
func (l *Loader) reportBroken(build *project.Build, err error) {
	if err == nil || l.World.Muted() || l.options.Heard == nil || !l.options.Heard() {
		return
	}
	if owner, isNew := build.Claim(err, l.Inbox); isNew || l.asked && owner == l.Inbox {
		l.World.Report(err)
	}
}

// askedFor marks the reloads until done as the host's own.
func (l *Loader) askedFor() (done func()) {
	l.asked = true
	return func() { l.asked = false }
}
