package rewrite

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// esbuild's helpers are a program of their own, so that it is compiled once for all the files that have the same ones.

// helpersName is the variable that holds them, and the file that their program goes by in a stack.
const helpersName = "<helpers>"

// Helpers gives a program whose function takes the hooks, and gives an array of the file's HelpersUsed.
func Helpers(resolved *resolve.File) *ast.Program {
	// As in a file's own program, a closure names the hooks, so that the runtime can tell whose each helper is.
	keepHooks := syntax.Arrow(1, nil, syntax.Return(syntax.Identifier(syntax.Hooks, 1), 1))
	body := []ast.Statement{syntax.Do(syntax.Text("use strict", 1)), syntax.Let(syntax.Identifier("<keep>", 1), keepHooks)}
	body = append(body, neededHelpers(resolved)...)
	all := &ast.ArrayLiteral{LeftBracket: 1, RightBracket: 1}
	for _, name := range resolved.HelpersUsed {
		all.Value = append(all.Value, syntax.Identifier(name, 1))
	}
	function := syntax.Function(1, []string{syntax.Hooks}, append(body, syntax.Return(all, 1))...)
	return &ast.Program{Body: []ast.Statement{syntax.Do(function)}, File: file.NewFile(helpersName, resolved.HelperCode, 1)}
}

// neededHelpers declares those that the file calls, and those that they call.
func neededHelpers(resolved *resolve.File) []ast.Statement {
	nameOf := func(helper ast.Statement) string { return syntax.NameOf(syntax.Bindings(helper)[0].Target) }
	declared, needed := map[string]ast.Statement{}, map[string]bool{}
	for _, helper := range resolved.Helpers {
		declared[nameOf(helper)] = helper
	}
	var need func(name string)
	need = func(name string) {
		if declared[name] != nil && !needed[name] {
			needed[name] = true
			syntax.Walk(declared[name], func(node ast.Node) bool {
				need(syntax.NameOf(node))
				return true
			})
		}
	}
	for _, name := range resolved.HelpersUsed {
		need(name)
	}
	return slices.DeleteFunc(slices.Clone(resolved.Helpers), func(helper ast.Statement) bool { return !needed[nameOf(helper)] })
}

// takeHelpers declares those that the file calls.
func (r *rewriter) takeHelpers() (list []ast.Statement) {
	if len(r.file.HelpersUsed) == 0 {
		return nil
	}
	list = append(list, syntax.Let(syntax.Identifier(helpersName, 1), syntax.Hook("helpers", 1)))
	for i, name := range r.file.HelpersUsed {
		helper := &ast.BracketExpression{Left: syntax.Identifier(helpersName, 1), Member: syntax.Number(i, 1), LeftBracket: 1, RightBracket: 1}
		list = append(list, syntax.Let(syntax.Identifier(name, 1), helper))
	}
	return list
}
