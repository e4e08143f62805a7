package engine

import (
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/storage/diag"
)

// This file revives the scripts that were paused because a prefab or scene that they asked for was missing or broken.

// unreadFile is one that play has asked for, and could not have.
type unreadFile struct {
	expansion
	// faults are those of the calls that asked for it, and paused has the instances that they stopped.
	faults []*diag.Diagnostic
	paused []*Instance
	// tried is true if the file has had good content since, and that did not help.
	tried bool
}

// vainAsks has the files that the calls now running have asked for in vain. A script may catch the
// error and throw another, so a fault is put down to a file by when it comes, and not by what it says.
type vainAsks struct {
	files []*unreadFile
	from  int // where those of the innermost call begin
	depth int
}

// beginCall comes before a hook, a job or a constructor. endCall takes its result, once any fault has been noted.
func (a *vainAsks) beginCall() (outer int) {
	if a.depth == 0 {
		a.files = a.files[:0]
	}
	a.depth++
	outer, a.from = a.from, len(a.files)
	return outer
}

// endCall leaves a call's files to its caller, since a promise that it has rejected is a fault only when the outermost call ends.
func (a *vainAsks) endCall(outer int) {
	a.depth--
	a.from = outer
	if a.depth == 0 {
		a.files = a.files[:0]
	}
}

func (a *vainAsks) ofThisCall() []*unreadFile { return a.files[a.from:] }

func (w *World) noteUnread(path string, kind scenefile.Kind) {
	name, badPath := scenefile.CleanPath(path)
	if badPath != nil {
		return // no file can mend that
	}
	log, asks, file := &w.run.store.faults, &w.run.store.asks, expansion{name, kind}
	at := slices.IndexFunc(log.unread, func(other *unreadFile) bool { return other.expansion == file })
	if at < 0 {
		at, log.unread = len(log.unread), append(log.unread, &unreadFile{expansion: file})
	}
	if !slices.Contains(asks.ofThisCall(), log.unread[at]) {
		asks.files = append(asks.files, log.unread[at])
	}
}

// blameFault takes one that is in the log, or nil.
func (a *vainAsks) blameFault(fault *diag.Diagnostic) {
	for _, file := range a.ofThisCall() {
		if fault != nil && !slices.Contains(file.faults, fault) {
			file.faults = append(file.faults, fault)
		}
	}
}

// blamePause takes an instance that an error is about to pause.
func (a *vainAsks) blamePause(in *Instance) {
	for _, file := range a.ofThisCall() {
		file.paused = appendUnended(file.paused, in)
	}
}

// dropFaultsOf follows the revival of a file's instances. A fault stays while another file still holds an instance at the same line.
func (log *faultLog) dropFaultsOf(mended *unreadFile) {
	for _, other := range log.unread {
		other.paused = slices.DeleteFunc(other.paused, func(in *Instance) bool { return in.ended() || !in.Faulted() })
	}
	log.drop(func(fault *diag.Diagnostic) bool {
		stands := func(other *unreadFile) bool { return len(other.paused) > 0 && slices.Contains(other.faults, fault) }
		return slices.Contains(mended.faults, fault) && !slices.ContainsFunc(log.unread, stands)
	})
}

// reviveMended follows a good edit of a file. The drain runs it too, since play
// may read a mended file before the world hears of the save, and then there is no edit.
func (w *World) reviveMended(afterEdit bool) {
	s := &w.run.store
	for _, file := range slices.Clone(s.faults.unread) {
		if w.files.Good(file.path) == nil || file.tried && !afterEdit {
			continue
		}
		file.tried = true
		if _, err := w.files.Expand(file.path, file.kind); err != nil {
			continue // its fault still stands
		}
		s.faults.unread = slices.DeleteFunc(s.faults.unread, func(other *unreadFile) bool { return other == file })
		paused := slices.DeleteFunc(file.paused, func(in *Instance) bool { return in.ended() || !in.Faulted() })
		for _, in := range paused {
			s.revive(in)
		}
		s.faults.dropFaultsOf(file)
		if len(paused) > 0 {
			w.inform(file.path, "revived "+plural.Count(len(paused), "script")+" that had failed to read it")
			s.makeBehaviors(slices.DeleteFunc(slices.Clone(paused), func(in *Instance) bool { return in.behavior != nil }))
			s.bringUp(paused)
		}
	}
}
