package rewrite

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// esbuild's helpers are a program of their own, so that it is compiled once for all the files that have the same ones.

// helpersName is the variable that holds them, and the file that their program goes by in a stack.
const helpersName = "<helpers>"

// Helpers gives a program whose function takes the hooks, and gives an object with each of a file's helpers.
func Helpers(resolved *resolve.File) *ast.Program {
	// As in a file's own program, a closure names the hooks, so that the runtime can tell whose each helper is.
	keepHooks := syntax.Arrow(1, nil, syntax.Return(syntax.Identifier(syntax.Hooks, 1), 1))
	body := []ast.Statement{syntax.Do(syntax.Text("use strict", 1)), syntax.Let(syntax.Identifier("<keep>", 1), keepHooks)}
	all := &ast.ObjectLiteral{LeftBrace: 1, RightBrace: 1}
	for _, helper := range resolved.Helpers {
		name := syntax.NameOf(syntax.Bindings(helper)[0].Target)
		body = append(body, helper)
		all.Value = append(all.Value, &ast.PropertyKeyed{Key: syntax.Text(name, 1), Kind: ast.PropertyKindValue, Value: syntax.Identifier(name, 1)})
	}
	function := syntax.Function(1, []string{syntax.Hooks}, append(body, syntax.Return(all, 1))...)
	return &ast.Program{Body: []ast.Statement{syntax.Do(function)}, File: file.NewFile(helpersName, resolved.HelperCode, 1)}
}

// takeHelpers declares those that the file calls.
func (r *rewriter) takeHelpers() (list []ast.Statement) {
	if len(r.file.HelpersUsed) == 0 {
		return nil
	}
	list = append(list, syntax.Let(syntax.Identifier(helpersName, 1), syntax.Hook("helpers", 1)))
	for _, name := range r.file.HelpersUsed {
		list = append(list, syntax.Let(syntax.Identifier(name, 1), syntax.Dot(syntax.Identifier(helpersName, 1), name, 1)))
	}
	return list
}
