package rewrite_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dop251/goja/ast"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/filbert/filbert/scripting/internal/compiler/compilertest"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/scripting/internal/unit"
)

var update = flag.Bool("update", false, "write the golden files again")

// Each golden file is some TypeScript, and then a section for each rewrite of it that is shown. See rewritten for their names.
func TestGoldenFiles(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("there are no golden files: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			file := compilertest.Resolve(t, string(archive.Comment))
			for i, section := range archive.Files {
				program, text := rewritten(t, file, section.Name)
				if _, err := unit.Assemble(file.Source, program, false); err != nil {
					t.Errorf("goja refuses %s: %v", section.Name, err)
				}
				if !*update && text != string(section.Data) {
					t.Errorf("%s has changed; if it should have, run with -update. It is:\n%s", section.Name, text)
				}
				archive.Files[i].Data = []byte(text)
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// rewritten gives a file in one of its modes, or a fragment of its last function, variable or wait.
func rewritten(t *testing.T, file *resolve.File, section string) (*ast.Program, string) {
	modes := map[string]rewrite.Mode{"live": rewrite.Live, "shipped": rewrite.Shipped, "console": rewrite.Console}
	if mode, isMode := modes[section]; isMode {
		program := rewrite.File(file, mode, nil)
		return program, show(program.Body[0]) + "\n"
	}
	var fragment *rewrite.Fragment
	switch section {
	case "closure":
		fragment = rewrite.Closure(file, last[*resolve.Function](file), nil)
	case "value":
		variable := last[*resolve.Variable](file)
		fragment = rewrite.Value(file, variable.Scope, variable.Initializer, nil)
	case "continuation":
		fragment = rewrite.Continuation(file, last[*resolve.Point](file), nil)
	default:
		t.Fatalf("no rewrite is called %q", section)
	}
	var needs []string
	for _, variable := range fragment.Needs {
		needs = append(needs, variable.Name)
	}
	return fragment.Program, fmt.Sprintf("// needs %v\n%s\n", needs, show(fragment.Program.Body[0]))
}

func last[T resolve.Entry](file *resolve.File) (found T) {
	for _, entry := range file.Entries {
		if row, ok := entry.(T); ok {
			found = row
		}
	}
	return found
}

func TestAReplacementMustFit(t *testing.T) {
	defer func() {
		if misfit, ok := recover().(syntax.Misfit); !ok || !strings.Contains(misfit.Error(), "cannot take the place of a *ast.NumberLiteral") {
			t.Errorf("a statement took the place of an expression: %v", misfit)
		}
	}()
	syntax.Map(syntax.Do(syntax.Number(1, 1)), func(ast.Node) ast.Node { return syntax.Block(1) })
}

// No module has a with statement, but a damaged bundle may.
func TestARewriteThatDoesNotFitIsAnError(t *testing.T) {
	for _, mode := range []rewrite.Mode{rewrite.Live, rewrite.Shipped, rewrite.Console} {
		compiled, err := unit.Compile(&unit.Data{Path: "a.ts", Code: "with (a) { b(); }"}, mode)
		if compiled != nil || err == nil || !strings.Contains(err.Error(), "a.ts") || !strings.Contains(err.Error(), "WithStatement") {
			t.Errorf("in mode %d, the error is %v", mode, err)
		}
	}
}
