package unit

import (
	"errors"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/scripting/internal/compiler/recognise"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/scripting/internal/tier"
	"github.com/filbert/filbert/storage/diag"
)

// Compile makes a program of a built file. The mode is for a project file; a package file runs as it is.
func Compile(data *Data, mode rewrite.Mode) (compiled *Compiled, err error) {
	defer func() {
		// A damaged bundle may hold any code at all, and a rewrite that does not fit must not pass for one that does.
		if cause := recover(); cause != nil {
			compiled, err = nil, diag.Errorf(diag.Place{File: data.Path}, "the file cannot be compiled: %v", cause)
		}
		var problem *diag.Diagnostic
		if errors.As(err, &problem) {
			_ = data.Explain(problem) // it gives back what it has filled in
		}
	}()
	if data.Dialect > Dialect {
		return nil, diag.Errorf(diag.Place{File: data.Path}, "the file was built in dialect %d, and this Filbert knows up to %d", data.Dialect, Dialect)
	}
	source, program, err := syntax.Parse(data.Path, data.Code, data.Map)
	if err != nil {
		return nil, err
	}
	if data.Package {
		compiled = &Compiled{AssignsHooks: anyStepHook(func(name string) bool {
			return strings.Count(data.Code, name) != strings.Count(data.Code, name+"(") // a false alarm costs only speed
		})}
		program = &ast.Program{Body: []ast.Statement{syntax.Do(packageFunction(data, program, compiled))}, File: program.File}
	} else {
		if mode == rewrite.AwaitingConsole {
			program.Body = outOfAsyncCall(program.Body)
		}
		compiled = describe(resolve.Resolve(recognise.Recognise(source, program)), mode)
		if compiled.Helpers, err = assembleHelpers(compiled.File); err != nil {
			return nil, err
		}
		program = rewrite.File(compiled.File, mode, nil)
	}
	compiled.Program, err = Assemble(source, program, data.ESModule)
	return compiled, err
}

func describe(file *resolve.File, mode rewrite.Mode) *Compiled {
	compiled := &Compiled{File: file, Mode: mode, Exports: map[string]bool{}, bySource: map[gojaprivate.SourceID]resolve.Entry{}}
	compiled.Sites = sync.OnceValue(func() *rewrite.Sites { return rewrite.FindSites(file) })
	compiled.Instrumented = sync.OnceValues(func() (*goja.Program, error) {
		return Assemble(file.Source, rewrite.File(file, mode, compiled.Sites()), false)
	})
	compiled.AssignsHooks = anyStepHook(func(name string) bool { return file.Values[name] })
	for _, required := range file.Requires {
		compiled.Requires = append(compiled.Requires, *required)
	}
	for _, export := range file.Exports {
		compiled.Exports[export.Name] = true
	}
	for _, function := range file.Functions {
		compiled.bySource[gojaprivate.IDOf(function.Source)] = function
	}
	for _, class := range file.Classes {
		compiled.bySource[gojaprivate.IDOf(class.Syntax.Literal.Source)] = class
	}
	return compiled
}

func anyStepHook(test func(name string) bool) bool {
	for hook := range engine.HookCount {
		if hook.Signature() == engine.TakesDelta && test(hook.String()) {
			return true
		}
	}
	return false
}

// Assemble has goja compile a rewritten program. A project file's makes itself strict.
func Assemble(source *syntax.Source, program *ast.Program, strict bool) (*goja.Program, error) {
	if Cooperative {
		program = countingTurns(program)
	}
	assembled, err := goja.CompileAST(withoutDeadJumps(program), strict)
	if refusal, ok := err.(*goja.CompilerSyntaxError); ok { //nolint:errorlint // the compiler returns it bare
		return nil, diag.Errorf(PlaceOf(source.Path, source.File.Position(refusal.Offset)), "%s", refusal.Message)
	}
	if err != nil {
		return nil, diag.Errorf(diag.Place{File: source.Path}, "%s", strings.TrimPrefix(err.Error(), "SyntaxError: "))
	}
	tier.Prepare(assembled)
	return assembled, nil
}
