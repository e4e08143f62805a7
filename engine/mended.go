package engine

import (
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/storage/diag"
)

// This file revives the scripts that were paused because a prefab or scene that they asked for was missing or broken.

// unreadFile is one that play has asked for, and could not have.
type unreadFile struct {
	expansion
	// refusal is the first line of the error that play was given. A script's language keeps only
	// the text of an error, so that is how the fault which comes of it is known.
	refusal string
	paused  []*Instance
	// tried is true if the file has had good content since, and that did not help.
	tried bool
}

func (w *World) noteUnread(path string, kind scenefile.Kind, err error) {
	name, badPath := scenefile.CleanPath(path)
	if badPath != nil {
		return // no file can mend that
	}
	log, file := &w.run.store.faults, expansion{name, kind}
	at := slices.IndexFunc(log.unread, func(other *unreadFile) bool { return other.expansion == file })
	if at < 0 {
		at, log.unread = len(log.unread), append(log.unread, &unreadFile{expansion: file})
	}
	log.unread[at].refusal, _, _ = strings.Cut(err.Error(), "\n")
}

// blameUnread takes an instance that an error is about to pause.
func (log *faultLog) blameUnread(in *Instance, err error) {
	for _, file := range log.unread {
		if strings.Contains(err.Error(), file.refusal) {
			file.paused = appendUnended(file.paused, in)
		}
	}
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
		s.faults.drop(func(fault *diag.Diagnostic) bool { return strings.Contains(fault.Message, file.refusal) })
		if len(paused) > 0 {
			w.inform(file.path, "revived "+plural.Count(len(paused), "script")+" that had failed to read it")
			s.makeBehaviors(slices.DeleteFunc(slices.Clone(paused), func(in *Instance) bool { return in.behavior != nil }))
			s.bringUp(paused)
		}
	}
}
