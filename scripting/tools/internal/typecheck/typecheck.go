// Package typecheck runs a project's own TypeScript compiler. Filbert builds
// scripts without one, so its absence is never an error.
package typecheck

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/text"
)

// Compiler is the tsc of one project.
type Compiler struct{ dir, program string }

// Find gives the tsc that npm would run in dir, or nil if there is none or dir has no tsconfig.json.
func Find(dir string) *Compiler {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil
	}
	if _, err := os.Stat(filepath.Join(dir, "tsconfig.json")); err != nil {
		return nil
	}
	for folder := dir; ; folder = filepath.Dir(folder) {
		// LookPath adds the .cmd on Windows.
		if program, err := exec.LookPath(filepath.Join(folder, "node_modules", ".bin", "tsc")); err == nil {
			return &Compiler{dir, program}
		}
		if folder == filepath.Dir(folder) {
			return nil
		}
	}
}

// Check gives the project's type errors. err is for a compiler that could not do its work.
func (c *Compiler) Check(ctx context.Context) (problems diag.List, err error) {
	command := exec.CommandContext(ctx, c.program, "--noEmit", "--pretty", "false", "-p", ".")
	command.Dir, command.WaitDelay = c.dir, time.Second // a child of a killed tsc may hold the pipe open
	output, err := command.CombinedOutput()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	problems = parse(string(output))
	if err != nil && len(problems) == 0 {
		return nil, fmt.Errorf("the project's tsc did not run (%w): %.500s", err, strings.TrimSpace(string(output)))
	}
	for _, problem := range problems {
		if data, err := os.ReadFile(filepath.Join(c.dir, problem.File)); err == nil {
			source, _ := text.Decode(problem.File, data) // the line is only a help
			problem.Source = diag.LineOf(source, problem.Line)
		}
	}
	return problems, nil
}

var errorLine = regexp.MustCompile(`^(?:(.+?)\((\d+),(\d+)\): )?error (TS\d+: .*)$`)

func parse(output string) (problems diag.List) {
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, "\r\n")
		if parts := errorLine.FindStringSubmatch(line); parts != nil {
			row, _ := strconv.Atoi(parts[2]) // 0 when the error has no place
			column, _ := strconv.Atoi(parts[3])
			problems = append(problems, diag.Errorf(diag.Place{File: parts[1], Line: row, Column: column}, "%s", parts[4]))
		} else if len(problems) > 0 && strings.HasPrefix(line, " ") {
			last := problems[len(problems)-1]
			last.Notes = append(last.Notes, strings.TrimSpace(line))
		}
	}
	return problems
}
