package session

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools/internal/typecheck"
	"github.com/filbert/filbert/storage/diag"
)

const (
	maxProblems = 200
	missing     = "missing" // the stamp of a file that is not there
)

// problems knows what is wrong now. The world says so itself for code. Of a
// scene or a prefab it tells only once, so that report stands until the file changes.
type problems struct {
	reports []report
	round   int // of the session's loop
}

type report struct {
	problem *diag.Diagnostic
	round   int
	stamp   string // of its file
}

func (p *problems) note(problem *diag.Diagnostic) {
	inCode := problem.IsError() && !strings.HasSuffix(problem.File, ".json")
	// Type warnings are listed from the latest check. One that is told late would outlive the save that mended it.
	if problem.File == "" || problem.Severity == diag.Info || inCode || typecheck.IsWarning(problem) {
		return
	}
	p.reports = slices.DeleteFunc(p.reports, func(r report) bool { return r.problem.Error() == problem.Error() })
	p.reports = append(p.reports[max(0, len(p.reports)+1-maxProblems):], report{problem: problem, round: p.round})
}

// reloaded drops the warnings about the code before, which the new code may have answered.
func (p *problems) reloaded() {
	p.reports = slices.DeleteFunc(p.reports, func(r report) bool { return !r.problem.IsError() && r.round < p.round })
}

// refresh stamps the new reports, and drops those whose file has changed since.
func (p *problems) refresh(files fs.FS, all bool) {
	stamps, standing := map[string]string{}, p.reports[:0]
	for _, r := range p.reports {
		if file := r.problem.File; all || r.stamp == "" {
			if stamps[file] == "" {
				stamps[file] = stampOf(files, file)
			}
			if r.stamp != "" && r.stamp != stamps[file] {
				continue
			}
			r.stamp = stamps[file]
		}
		standing = append(standing, r)
	}
	p.reports = standing
}

func stampOf(files fs.FS, name string) string {
	info, err := fs.Stat(files, name)
	if filepath.IsAbs(name) {
		info, err = os.Stat(name)
	}
	if err != nil {
		return missing
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// list is never nil, which would leave the page with the problems that it has.
func (p *problems) list(world *scripting.World, typeWarnings func() diag.List) diag.List {
	list := append(diag.List{}, diag.From(world.Err())...)
	for _, fault := range world.Behaviors().Faults() {
		if fault.Script != "" || fault.Line > 0 { // not a slip at the console
			list = append(list, &fault)
		}
	}
	p.refresh(world.Options().Files, true)
	for _, r := range p.reports {
		list = append(list, r.problem)
	}
	if scene := world.ScenePath(); world.EntityCount() == 0 && stampOf(world.Options().Files, scene) == missing {
		list = append(list, diag.Errorf(diag.Place{File: scene}, "there is no such scene; it starts as soon as it is saved"))
	}
	if typeWarnings != nil {
		list = append(list, typeWarnings()...)
	}
	return list[:min(len(list), maxProblems)]
}
