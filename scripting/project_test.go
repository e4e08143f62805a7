package scripting_test

import (
	"cmp"
	"path/filepath"
	"testing"
	"time"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
	"github.com/filbert/filbert/storage/diag"
)

// project is a folder of scripts with one playing world.
type project struct {
	tb       testing.TB
	dir      string
	scripts  *scripting.ScriptEngine
	world    *scripting.World
	logs     []string
	problems diag.List
	reloads  []*scripting.ReloadReport
}

const importAll = scripttest.Imports

var (
	crowd = scripttest.Crowd
	tune  = scripttest.Tune
)

// openProject writes files, giving each .ts file the usual imports, and makes an empty world. options may name another project.
func openProject(tb testing.TB, options scripting.Options, files map[string]string) *project {
	tb.Helper()
	return openProjectWith(tb, options, scripting.WorldOptions{}, files)
}

// openProjectWith is openProject with some options for the world.
func openProjectWith(tb testing.TB, options scripting.Options, world scripting.WorldOptions, files map[string]string) *project {
	tb.Helper()
	p := &project{tb: tb, dir: tb.TempDir()}
	for name, content := range files {
		p.write(name, content)
	}
	options.Dir = cmp.Or(options.Dir, p.dir)
	options.Limits.Budget = cmp.Or(options.Limits.Budget, time.Minute) // a busy machine must not look like a runaway
	var err error
	p.scripts, err = scripting.New(options)
	p.check(err)
	world.Seed, world.SaveDir = 1, filepath.Join(p.dir, ".saves")
	world.Log = func(_, text string) { p.logs = append(p.logs, text) }
	world.Report = func(problem *diag.Diagnostic) { p.problems = append(p.problems, problem) }
	world.Reloaded = func(report *scripting.ReloadReport) { p.reloads = append(p.reloads, report) }
	p.world = p.scripts.NewWorld(world)
	tb.Cleanup(p.close)
	return p
}

// playProject is openProject, and then enters Play.
func playProject(tb testing.TB, options scripting.Options, files map[string]string) *project {
	tb.Helper()
	p := openProject(tb, options, files)
	p.check(p.world.Open(scripting.DefaultScene))
	p.check(p.world.Play())
	p.check(p.problems.Err())
	return p
}

func (p *project) close() {
	p.world.Close()
	p.scripts.Close()
}

func (p *project) check(err error) {
	p.tb.Helper()
	if err != nil {
		p.tb.Fatal(err)
	}
}

func (p *project) write(name, content string) { scripttest.Write(p.tb, p.dir, name, content) }

func (p *project) eval(line string) string {
	p.tb.Helper()
	text, _, err := p.world.Eval(line)
	p.check(err)
	return text
}

// syncUntil takes up saves until a condition holds.
func (p *project) syncUntil(done func() bool) {
	p.tb.Helper()
	for timeout := time.After(time.Minute); ; {
		p.world.Sync()
		if done() {
			return
		}
		select {
		case <-p.world.Pending():
		case <-timeout:
			p.tb.Fatalf("the save was never taken up; reported: %v", p.problems)
		}
	}
}
