package scripting_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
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

const importAll = `import { Script, field, transient, Entity, Vec3, Scene, Time, Random, onUnload } from "filbert"; `

// playProject writes files, giving each .ts file the usual imports, and enters Play.
func playProject(tb testing.TB, options scripting.Options, files map[string]string) *project {
	tb.Helper()
	p := &project{tb: tb, dir: tb.TempDir()}
	for name, content := range files {
		p.write(name, content)
	}
	if options.Dir = p.dir; options.Limits.Budget == 0 {
		options.Limits.Budget = time.Minute // a busy machine must not look like a runaway
	}
	var err error
	p.scripts, err = scripting.New(options)
	p.check(err)
	p.world = p.scripts.NewWorld(scripting.WorldOptions{
		Seed:     1,
		Log:      func(_, text string) { p.logs = append(p.logs, text) },
		Report:   func(problem *diag.Diagnostic) { p.problems = append(p.problems, problem) },
		Reloaded: func(report *scripting.ReloadReport) { p.reloads = append(p.reloads, report) },
	})
	tb.Cleanup(p.close)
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
	if p.tb.Helper(); err != nil {
		p.tb.Fatal(err)
	}
}

func (p *project) write(name, content string) {
	if strings.HasSuffix(name, ".ts") {
		content = importAll + content
	}
	path := filepath.Join(p.dir, name)
	p.check(os.MkdirAll(filepath.Dir(path), 0o755))
	p.check(os.WriteFile(path, []byte(content), 0o644))
}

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
		if p.world.Sync(); done() {
			return
		}
		select {
		case <-p.world.Pending():
		case <-timeout:
			p.tb.Fatalf("the save was never taken up; reported: %v", p.problems)
		}
	}
}

// crowd gives a scene with entities E0, E1 and so on, each with one script.
func crowd(script string, count int) string {
	entities := make([]string, count)
	for i := range entities {
		entities[i] = fmt.Sprintf(`{ "id": "E%d", "scripts": [{ "type": %q }] }`, i, script)
	}
	return `{ "entities": [` + strings.Join(entities, ",\n") + "] }"
}

func tune(entity, script, field string, value float64) engine.Edit {
	return engine.Edit{Op: engine.EditSetField, Entity: entity, Script: script, Field: field, Value: jsonc.NewNumber(value)}
}
