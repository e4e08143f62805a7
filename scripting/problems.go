package scripting

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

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
	basis checkBasis
	files []string
	next  func() (found diag.List, done bool) // nil unless a check is under way
	found diag.List
}

// checkBasis changes whenever a check might come out differently.
type checkBasis struct {
	begun     bool
	saves     uint64 // that the project has seen
	loads     uint64 // of code, in this world
	scene     string
	replaying bool
	stamps    string // of the files, if no watcher would see the world's own writes
}

func (c *fileCheck) basisOf(w *World) checkBasis {
	basis := checkBasis{begun: true, saves: w.scripts.project.Saves(), loads: w.loader.Loads(), scene: w.ScenePath(), replaying: w.Timeline().Replaying}
	if w.Playing() {
		basis.scene = w.Started().Scene // the game may go from scene to scene
	}
	if options := w.scripts.options; options.Dir != "" && !options.Watch {
		basis.stamps = stampsOf(options.Files, c.files)
	}
	return basis
}

func stampsOf(files fs.FS, names []string) string {
	var stamps strings.Builder
	for _, name := range names {
		if !strings.HasSuffix(name, ".json") {
			continue
		}
		if info, err := fs.Stat(files, name); err == nil {
			fmt.Fprintln(&stamps, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamps.String()
}

// advance does some of the work that is due, and reports whether none is left.
func (c *fileCheck) advance(w *World) (done bool) {
	w.loader.Runtime() // or the check itself would load the code, and so outdate its basis
	if basis := c.basisOf(w); basis != c.basis {
		c.begin(w, basis)
	}
	for began := time.Now(); c.next != nil; {
		if found, done := c.next(); done {
			c.next, c.found = nil, found
		} else if time.Since(began) > checkSlice {
			return false
		}
	}
	return true
}

func (c *fileCheck) begin(w *World, basis checkBasis) {
	files, err := w.scripts.projectFiles()
	next := w.CheckInTurns(files, !w.loader.ReplaysOtherCode())
	c.basis, c.files = basis, files
	c.basis.stamps = c.basisOf(w).stamps
	c.next = func() (diag.List, bool) {
		found, done := next()
		return append(found, diag.From(err)...), done
	}
}
