package unit

import (
	"runtime"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// Cooperative is true where Go never takes the thread from a running goroutine. The watchdog's would then
// wait for ever behind an endless loop, so there each turn of a loop calls the function named [TurnName].
const Cooperative = runtime.GOARCH == "wasm"

// TurnName is no identifier, so that no script can use or hide it.
const TurnName = "<turn>"

// DeclareTurn is a program whose result is a function that takes the value for [TurnName].
// That is a `let`, and so not a property of the global object.
func DeclareTurn() (*goja.Program, error) {
	set := syntax.Assign(syntax.Identifier(TurnName, 1), syntax.Identifier("turn", 1))
	return goja.CompileAST(&ast.Program{Body: []ast.Statement{
		syntax.Let(syntax.Identifier(TurnName, 1), nil),
		syntax.Do(syntax.Function(1, []string{"turn"}, syntax.Do(set))),
	}}, true)
}

// countingTurns gives a copy of a program in which `while (a) b` is `while (a) { <turn>(); b }`, and so for every loop.
func countingTurns(program *ast.Program) *ast.Program {
	counting := *program
	counting.Body = withTurns(syntax.Block(1, program.Body...)).(*ast.BlockStatement).List
	return &counting
}

func withTurns(node ast.Node) ast.Node {
	var body ast.Node = resolve.LoopBody(node)
	return syntax.Map(node, func(child ast.Node) ast.Node {
		if child != body {
			return withTurns(child)
		}
		at := node.Idx0()
		return syntax.Block(at, syntax.Do(syntax.Call(syntax.Identifier(TurnName, at), at)), withTurns(child).(ast.Statement))
	})
}
