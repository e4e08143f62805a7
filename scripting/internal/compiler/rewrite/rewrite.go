// Package rewrite is the compiler's last pass. It turns a resolved file, or one
// part of it, into a program for goja.
//
// A file's top-level variables become properties of a scope object that outlives
// each run of the file, so that old and new code share one copy. A #private
// becomes a hidden property, which outlives each run of its class. Live code also
// asks, on entering a function and after each wait, whether newer code is to take over.
//
// Each program gives a function of (scope, hooks, require). Package live provides
// the hooks, which name what they are about by its index in the file's tables.
package rewrite

import (
	"fmt"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// Mode says what a program is for.
type Mode uint8

// The modes.
const (
	Live    Mode = iota // a project file, which may be edited
	Shipped             // a file of a bundle, which has none of the checks
	Console             // a line, whose program gives its last expression's value
	// AwaitingConsole is Console for a line that awaits. Its program gives a promise of the value.
	AwaitingConsole
)

// isLine reports whether the code was typed at the console.
func (m Mode) isLine() bool { return m == Console || m == AwaitingConsole }

// The variables of the compiler's own. No script can spell them.
const (
	scopeName = "<scope>"
	// initName is an object on which setting a key declares that variable.
	initName = "<init>"
	// watchName is true while a load is running, and for ever once the file has a newer version.
	watchName = "<watch>"
)

type rewriter struct {
	file *resolve.File
	mode Mode
	// sites is nil unless the code is for a debugger; see tracing.go.
	sites *Sites
	// borrowed holds the scopes whose variables older code made, and this code reaches through frames.
	borrowed map[*resolve.Scope]bool
	// framed holds the scopes that have a variable for their frame here.
	framed map[*resolve.Scope]bool
	// inDefaults holds the scopes of the parameter lists that are being written.
	inDefaults map[*resolve.Scope]bool
	function   *activation
	needs      map[*resolve.Variable]bool // the borrowed variables that are used
	declares   map[*resolve.Variable]bool // those that this code goes on to declare
}

// activation is the function being written.
type activation struct {
	hidden []string // variables that it needs besides its own
	waits  bool     // it is a coroutine that newer code can take over
	// mayLackThis is true in a constructor and its arrows, where `this` throws until super() has returned.
	mayLackThis bool
}

func newRewriter(file *resolve.File, mode Mode, sites *Sites) *rewriter {
	return &rewriter{
		file: file, mode: mode, sites: sites, function: &activation{}, borrowed: map[*resolve.Scope]bool{}, framed: map[*resolve.Scope]bool{},
		inDefaults: map[*resolve.Scope]bool{}, needs: map[*resolve.Variable]bool{}, declares: map[*resolve.Variable]bool{},
	}
}

func id(entry resolve.Entry, at file.Idx) ast.Expression { return syntax.Number(entry.Row().ID, at) }

// numbered gives the name of a variable that the compiler keeps for an entry.
func numbered(what string, entry resolve.Entry) string {
	return fmt.Sprintf("<%s %d>", what, entry.Row().ID)
}

// File rewrites a whole file. Its function does what hoisting would, and gives a function that runs the statements.
// Here and for a fragment, sites is nil unless the code is to be instrumented for a debugger.
func File(resolved *resolve.File, mode Mode, sites *Sites) *ast.Program {
	r := newRewriter(resolved, mode, sites)
	exports := r.exports()
	hoisted, body := r.statementsOfFile()
	return r.program(slices.Concat(exports, hoisted, []ast.Statement{syntax.Return(body, 1)}))
}

func (r *rewriter) statementsOfFile() (hoisted []ast.Statement, body ast.Expression) {
	var steps []ast.Statement
	for _, statement := range r.file.Statements {
		at := statement.Node.Idx0()
		if declaration, ok := statement.Node.(*ast.FunctionDeclaration); ok {
			hoisted = append(hoisted, syntax.Do(syntax.Hook("declare", at, id(statement.Declares[0], at), r.declaredFunction(declaration))))
			continue
		}
		rewritten := r.traced(statement.Node.(ast.Statement), func(ast.Statement) []ast.Statement { return r.topLevel(statement) })
		if r.mode == Live {
			rewritten = []ast.Statement{syntax.If(syntax.Hook("begin", at, id(statement, at)), rewritten...)}
		}
		steps = append(steps, rewritten...)
	}
	function := syntax.Function(1, nil, r.withHidden(steps)...)
	function.Async = r.mode == AwaitingConsole
	return hoisted, function
}

func (r *rewriter) topLevel(statement *resolve.Statement) []ast.Statement {
	if statement.Defines {
		return r.hoistedClass(statement.Class)
	}
	line, isExpression := statement.Node.(*ast.ExpressionStatement)
	if r.mode.isLine() && isExpression && statement.Class == nil && statement.Index == len(r.file.Statements)-1 {
		return []ast.Statement{syntax.Return(r.expression(line.Expression), line.Idx0())}
	}
	return r.statement(statement.Node.(ast.Statement))
}

// exports lets importers read the scope object itself. Only an export under another name needs a getter.
func (r *rewriter) exports() (statements []ast.Statement) {
	getters := &ast.ObjectLiteral{LeftBrace: 1, RightBrace: 1}
	for _, export := range r.file.Exports {
		if variable := r.file.Variable(export.Value); variable == nil || variable.Key != export.Name {
			getter := syntax.Arrow(1, nil, syntax.Return(r.expression(export.Value), 1))
			getters.Value = append(getters.Value, &ast.PropertyKeyed{Key: syntax.Text(export.Name, 1), Kind: ast.PropertyKindValue, Value: getter, Computed: true})
		}
	}
	if len(getters.Value) > 0 {
		statements = append(statements, syntax.Do(syntax.Hook("exportAs", 1, getters)))
	}
	for _, imported := range r.file.Imports {
		if imported.Variable == nil {
			statements = append(statements, syntax.Do(syntax.Hook("exportAll", imported.At, syntax.Text(imported.Specifier, imported.At))))
		}
	}
	return statements
}

// preamble declares what any part of the file may use.
func (r *rewriter) preamble() []ast.Statement {
	name := func(spelling string) *ast.Identifier { return syntax.Identifier(spelling, 1) }
	list := []ast.Statement{syntax.Do(syntax.Text("use strict", 1)), syntax.Let(name(initName), syntax.Dot(name(syntax.Hooks), "init", 1))}
	// The setter names the hooks, so that every closure keeps them, and the runtime can tell whose it is.
	setter := syntax.Arrow(1, []string{"on"}, syntax.Do(syntax.Assign(name(watchName), name("on"))), syntax.Return(name(syntax.Hooks), 1))
	list = append(list, syntax.Let(name(watchName), nil), syntax.Do(syntax.Hook("watch", 1, setter)))
	list = append(list, r.tracingPreamble()...)
	list = append(list, r.takeHelpers()...)
	for _, temporary := range r.file.Temporaries {
		list = append(list, syntax.Let(temporary, nil))
	}
	for _, imported := range r.file.Imports {
		if imported.Variable != nil {
			list = append(list, syntax.Let(imported.Variable, withoutHelpers(imported.Value).(ast.Expression)))
		}
	}
	for _, class := range r.file.Classes {
		if class.Syntax.Hoisted && len(class.Slots) > 0 {
			list = append(list, r.openClass(class)...)
		}
	}
	return list
}

func withoutHelpers(node ast.Node) ast.Node {
	if helper, ok := node.(*syntax.Helper); ok {
		return syntax.Identifier(helper.Spelling, helper.From)
	}
	return syntax.Map(node, withoutHelpers)
}

func (r *rewriter) program(body []ast.Statement) *ast.Program {
	parameters := []string{scopeName, syntax.Hooks, "require"}
	wrapper := syntax.Function(1, parameters, append(r.preamble(), body...)...)
	if r.file.Evals || r.mode.isLine() {
		// What eval is given has not been rewritten, so it finds the file's variables through `with`.
		// A line finds the console's names that way, since they come and go while its functions last.
		passedOn := []string{scopeName, syntax.Hooks, "<require>"}
		var args []ast.Expression
		for _, name := range passedOn {
			args = append(args, syntax.Identifier(name, 1))
		}
		inside := syntax.Return(syntax.Call(wrapper, 1, args...), 1)
		wrapper = syntax.Function(1, passedOn, &ast.WithStatement{With: 1, Object: syntax.Hook("names", 1), Body: inside})
	}
	return &ast.Program{Body: []ast.Statement{syntax.Do(wrapper)}, File: r.file.Source.File}
}

// hide gives a variable of the present function's that only the compiler uses.
func (r *rewriter) hide(name string, at file.Idx) *ast.Identifier {
	if !slices.Contains(r.function.hidden, name) {
		r.function.hidden = append(r.function.hidden, name)
	}
	return syntax.Identifier(name, at)
}

// withHidden declares the hidden variables of a function whose body has been written.
func (r *rewriter) withHidden(body []ast.Statement) (list []ast.Statement) {
	for _, name := range r.function.hidden {
		list = append(list, syntax.Let(syntax.Identifier(name, 1), nil))
	}
	return append(list, body...)
}
