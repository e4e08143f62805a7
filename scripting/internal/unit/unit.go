// Package unit turns one built file into a program that can run again in a live
// runtime, and links a set of such units.
package unit

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/go-sourcemap/sourcemap"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage/diag"
)

// Data is a built file as recordings and bundles store it.
type Data struct {
	Path string `json:"path"`
	// Entry marks a file that is loaded for its own sake, and whose exported scripts count.
	Entry bool `json:"entry,omitempty"`
	// Dialect says what form Code has. It is 0 in version 1 recordings and bundles.
	Dialect int `json:"dialect,omitempty"`
	// Package marks a file that runs as it is: one of an npm package, or a project's CommonJS.
	// In dialect 0 it is an entry point, bundled whole.
	Package bool `json:"package,omitempty"`
	// ESModule marks a package file that was written as an ES module.
	ESModule bool   `json:"esModule,omitempty"`
	Source   string `json:"source,omitempty"`
	Code     string `json:"code"` // esbuild's CommonJS output
	Map      string `json:"map,omitempty"`
	// Own lists the #private names and the underscored variables that the author
	// wrote, to tell them from those that esbuild makes up, and the abstract classes.
	Own []string `json:"own,omitempty"`
	// Imports gives the path of the unit that each specifier means.
	Imports map[string]string `json:"imports,omitempty"`
}

// Dialect is that of the units that are built today.
const Dialect = 2

// AbstractPrefix goes before the name of an abstract class in Own.
const AbstractPrefix = "abstract "

// Digest identifies the content.
func (d *Data) Digest() string {
	sum := sha256.New()
	_, _ = fmt.Fprintf(sum, "%q %t %q %q", d.Path, d.Entry, d.Code, d.Map) // a hash cannot fail
	if d.Dialect != 0 {
		_, _ = fmt.Fprintf(sum, " %d %t %t", d.Dialect, d.Package, d.ESModule)
	}
	for _, specifier := range slices.Sorted(maps.Keys(d.Imports)) {
		_, _ = fmt.Fprintf(sum, " %q %q", specifier, d.Imports[specifier])
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

// Unit is a built file, compiled. It never changes, so runtimes may share it.
type Unit struct {
	Data
	*Compiled
	ID string // Data's Digest
}

// Compiled is what compiling learns of a file.
type Compiled struct {
	// Program gives a function. package.go describes a package file's. A
	// project file's takes (scope, hooks, require), does what hoisting would, and
	// gives a function that runs the rest.
	Program   *goja.Program
	Requires  []Require
	Variables []Variable
	Exports   map[string]bool
	Classes   []string
	// Formerly gives the names in each class's `static formerly`, which a reload needs before that line has run.
	Formerly map[string][]string
	// AssignsHooks is true if the code names a hook of every step other than to define or call it.
	AssignsHooks bool
	// Functions gives each function's place, by its text.
	Functions map[string]*Function
	// FixedExports is for a package file that is an ES module.
	FixedExports []FixedExport
}

// Require is one imported specifier.
type Require struct {
	Specifier string
	Place     diag.Place
	Uses      []Use
	Eager     bool // the file's top level uses it
	Star      bool // export * from it
}

// Use is an imported name, and the member of it that is read, if one is.
type Use struct {
	Name, Member string
	Place        diag.Place
}

// Variable is a top-level declaration, which lives on the module's scope object.
type Variable struct {
	Key         string
	Initializer string // its text
}

// Function is where a function was written.
type Function struct {
	Name  string
	Site  string // a short id of its text
	Place diag.Place
	// Stateless is true if it closes over nothing but the module and `this`, so that a newer copy can stand in for it.
	Stateless bool
}

// New pairs compiled code with data whose imports are resolved.
func New(data Data, compiled *Compiled) *Unit { return &Unit{data, compiled, data.Digest()} }

// Compile makes a program of a built file.
func Compile(data *Data) (*Compiled, error) { return compile(data, false) }

// CompileLine compiles a console line. Its variables keep their values from
// line to line, and its function gives the last expression's value.
func CompileLine(data *Data) (*Compiled, error) { return compile(data, true) }

func compile(data *Data, console bool) (compiled *Compiled, err error) {
	defer func() {
		if cause := recover(); cause != nil { // a damaged bundle may hold any code at all
			err = diag.Errorf(diag.Place{File: data.Path}, "the file cannot be compiled: %v", cause)
		}
	}()
	program, err := parser.ParseFile(nil, data.Path, data.Code, 0, parser.WithDisableSourceMaps)
	var positions *sourcemap.Consumer
	if data.Map != "" {
		positions, _ = sourcemap.Parse("", []byte(countFromOne(data.Map))) // a file with no code has an empty map, which is refused
	}
	if err != nil {
		return nil, syntaxError(data, positions, err)
	}
	program.File.SetSourceMap(positions)
	compiled = &Compiled{Exports: map[string]bool{}, Formerly: map[string][]string{}, Functions: map[string]*Function{}}
	compiled.AssignsHooks = mentionsHook(data.Code)
	var wrapper *ast.FunctionLiteral
	if data.Package {
		wrapper = packageFunction(data, program, compiled)
	} else {
		wrapper = newRewriter(data, program, compiled, console).module()
	}
	program.Body, program.DeclarationList = []ast.Statement{statement(wrapper)}, nil
	if compiled.Program, err = goja.CompileAST(program, !data.Package || data.ESModule); err != nil {
		return nil, compileError(data, program.File, err)
	}
	return compiled, nil
}

func mentionsHook(code string) bool {
	for hook := range engine.HookCount {
		if name := hook.String(); hook.Signature() == engine.TakesDelta && strings.Count(code, name) != strings.Count(code, name+"(") {
			return true
		}
	}
	return false
}

// PlaceOf turns goja's mapped position, whose columns count from 0, into a place.
func PlaceOf(path string, position file.Position) diag.Place {
	return diag.Place{File: path, Line: position.Line, Column: position.Column + 1}
}

// Explain adds the source line to a diagnostic that is in this file.
func (d *Data) Explain(problem *diag.Diagnostic) *diag.Diagnostic {
	problem.Source = diag.LineOf(d.Source, problem.Line)
	return problem
}

func syntaxError(data *Data, positions *sourcemap.Consumer, err error) error {
	problem := diag.Errorf(diag.Place{File: data.Path}, "the script engine cannot run this: %v", err)
	if list, ok := err.(parser.ErrorList); ok && len(list) > 0 { //nolint:errorlint // the parser returns it bare
		problem.Message = "the script engine cannot run this: " + list[0].Message
		if source := list[0].File; source != nil && positions != nil {
			source.SetSourceMap(positions)
			problem.Place = PlaceOf(data.Path, source.Position(list[0].Offset))
		}
	}
	return data.Explain(problem)
}

func compileError(data *Data, source *file.File, err error) error {
	problem := diag.Errorf(diag.Place{File: data.Path}, "%s", strings.TrimPrefix(err.Error(), "SyntaxError: "))
	if syntax, ok := err.(*goja.CompilerSyntaxError); ok { //nolint:errorlint // the compiler returns it bare
		problem.Message, problem.Place = syntax.Message, PlaceOf(data.Path, source.Position(syntax.Offset))
	}
	return data.Explain(problem)
}
