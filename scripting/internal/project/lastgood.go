package project

import (
	"slices"
	"sync"

	"github.com/filbert/filbert/scripting/internal/unit"
)

// mostUntried bounds what a project keeps while no world is there to try its saves.
const mostUntried = 4

// fallbacks is what a new world may run while a root's newest code is broken. Code that
// builds may still throw at its top level, and only a world that loads it can tell.
type fallbacks struct {
	lock    sync.Mutex
	good    *unit.Code   // the newest that has loaded in some world
	untried []*unit.Code // what has built since, oldest first
}

func (f *fallbacks) built(code *unit.Code) {
	f.lock.Lock()
	defer f.lock.Unlock()
	f.untried = append(f.untried, code)
	if len(f.untried) > mostUntried {
		f.untried = slices.Delete(f.untried, 0, 1)
	}
}

// NoteGood is told that code has loaded in a world. It passes over older code, and that of a recording.
func (r *Root) NoteGood(code *unit.Code) {
	f := &r.fallbacks
	f.lock.Lock()
	defer f.lock.Unlock()
	if i := slices.Index(f.untried, code); i >= 0 {
		f.good, f.untried = code, slices.Delete(f.untried, 0, i+1)
	}
}

// Fallbacks lists what is worth trying if a build does not load, newest first.
func (r *Root) Fallbacks(build *Build) []*unit.Code {
	f := &r.fallbacks
	f.lock.Lock()
	defer f.lock.Unlock()
	codes := append([]*unit.Code{f.good}, f.untried...)
	slices.Reverse(codes)
	return slices.DeleteFunc(codes, func(code *unit.Code) bool { return code == nil || code == build.Code })
}

// Claim says which world is to report an error of the build, given by its inbox: the first that asks.
// It goes by the text, since a reload may fail in one world for a reason of its own.
func (b *Build) Claim(err error, asker *Inbox) (owner *Inbox, isNew bool) {
	claimed, known := b.reporters.LoadOrStore(err.Error(), asker)
	return claimed.(*Inbox), !known
}
