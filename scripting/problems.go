package scripting

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/filbert/filbert/scripting/internal/project"
	"github.com/filbert/filbert/storage/diag"
)

// checkSlice is how long one call of Problems goes on to further files.
const checkSlice = 4 * time.Millisecond

// Problems lists what is wrong now, errors first: with the code, with the project's scenes, prefabs
// and input map as they are on disk, with the run, and with a replay. It works that out from the
// present state, so it does not matter what has been reported, or when.
//
// The files are checked only after a change, and a few at each call, so that a game does not stall.
// Until that is over, settled is false and the list has the files' problems from before.
// It cannot be called from a hook.
func (w *World) Problems() (problems diag.List, settled bool) {
	settled = w.fileCheck.advance(w)
	all := slices.Concat(w.loader.Problems(), w.RunProblems(), w.fileCheck.found, w.loader.History.Problems(w.loader.Inbox))
	listed := map[[2]string]bool{}
	for _, errors := range []bool{true, false} {
		for _, problem := range all {
			if key := [2]string{problem.Script, problem.Error()}; problem.IsError() == errors && !listed[key] {
				listed[key] = true
				problems = append(problems, problem)
			}
		}
	}
	return problems, settled
}

// fileCheck keeps the problems of the project's files until something that they rest on changes.
type fileCheck struct {
	listing listing
	basis   checkBasis
	next    func() (found diag.List, done bool) // nil unless a check is under way
	found   diag.List
}

// checkBasis changes whenever a check might come out differently.
type checkBasis struct {
	stamps    string // see listing
	jsonSaves uint64 // since two quick saves can have the same stamp
	loads     uint64 // of code, in this world
	scene     string
	replaying bool
}

// advance does some of the work that is due, and reports whether none is left.
func (c *fileCheck) advance(w *World) (done bool) {
	w.loader.Runtime() // or the check itself would load the code, and so outdate its basis
	saves, jsonSaves := w.scripts.project.Saves()
	c.listing.update(w.scripts, saves)
	basis := checkBasis{stamps: c.listing.stamps, jsonSaves: jsonSaves, loads: w.loader.Loads(), scene: w.ScenePath(), replaying: w.Timeline().Replaying}
	if w.Playing() {
		basis.scene = w.Started().Scene // the game may go from scene to scene
	}
	if basis != c.basis {
		c.basis, c.next = basis, w.CheckInTurns(c.listing.files, !w.loader.ReplaysOtherCode())
	}
	for began := time.Now(); c.next != nil; {
		if found, done := c.next(); done {
			c.next, c.found = nil, slices.Concat(found, diag.From(c.listing.err))
		} else if time.Since(began) > checkSlice {
			return false
		}
	}
	return true
}

// listing is the project's files, as of some number of saves.
type listing struct {
	saves uint64
	files []string
	err   error
	// stamps has every name, and the size and time of the files that a check reads.
	// So a log or a recording that grows in the project's folder causes no check.
	stamps string
}

func (l *listing) update(scripts *ScriptEngine, saves uint64) {
	switch options := scripts.options; {
	case saves != l.saves || l.stamps == "":
		l.saves = saves
		l.files, l.err = scripts.projectFiles()
	case options.Watch || options.Dir == "":
		return // otherwise, nothing tells of the world's own writes
	}
	var stamps strings.Builder
	for _, name := range l.files {
		fmt.Fprintln(&stamps, name)
		if !project.IsJSON(name) && !strings.EqualFold(path.Ext(name), ".png") {
			continue
		}
		if info, err := fs.Stat(scripts.options.Files, name); err == nil {
			fmt.Fprintln(&stamps, info.Size(), info.ModTime().UnixNano())
		}
	}
	l.stamps = stamps.String()
}
