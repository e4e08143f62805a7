package rewrite

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// Evaluation rewrites code that a debugger is to run in a stopped call. Its program gives
//
//	function (names, privates, seen) { with (names) return function () { "use strict"; code } }
//
// where `object.#hp` is `privates(object, isCalled)["#hp"]`, and each call's result passes through seen.
// A result that a `?.` may skip cannot, and then blind is true.
func Evaluation(source *syntax.Source, function *ast.FunctionLiteral) (program *ast.Program, blind bool) {
	const namesName, privatesName, seenName = "<names>", "<privates>", "<seen>"
	var rewrite func(node ast.Node) ast.Node
	private := func(dot *ast.PrivateDotExpression, isCalled bool) ast.Expression {
		at, left := dot.Identifier.Idx, dot.Left
		optional, mayBeAbsent := left.(*ast.Optional)
		if mayBeAbsent {
			left = optional.Expression
		}
		var members ast.Expression = syntax.Call(syntax.Identifier(privatesName, at), at, rewrite(left).(ast.Expression), syntax.Boolean(isCalled, at))
		if mayBeAbsent {
			members = &ast.Optional{Expression: members}
		}
		return syntax.Dot(members, "#"+dot.Identifier.Name.String(), at)
	}
	rewrite = func(node ast.Node) ast.Node {
		switch n := node.(type) {
		case *ast.ClassLiteral: // its #private names are its own
			blind = true
			return n
		case *ast.PrivateDotExpression:
			return private(n, false)
		case *ast.CallExpression:
			call, at := *syntax.Map(n, rewrite).(*ast.CallExpression), n.LeftParenthesis
			switch callee := n.Callee.(type) {
			case *ast.PrivateDotExpression:
				call.Callee = private(callee, true)
			case *ast.Identifier: // or names would be its `this`
				call.Callee = syntax.Sequence(syntax.Number(0, at), callee)
			}
			if inOptionalChain(n.Callee) {
				blind = true
				return &call
			}
			return syntax.Call(syntax.Identifier(seenName, at), at, &call)
		}
		return syntax.Map(node, rewrite)
	}
	inner := *rewrite(function).(*ast.FunctionLiteral)
	list := slices.Clone(inner.Body.List)
	if last := len(list) - 1; last >= 0 && syntax.ExpressionOf(list[last]) != nil {
		list[last] = syntax.Return(syntax.ExpressionOf(list[last]), list[last].Idx0())
	}
	inner.Body = syntax.Block(inner.Body.LeftBrace, slices.Insert(list, 0, syntax.Do(syntax.Text("use strict", 1)))...)
	with := &ast.WithStatement{With: 1, Object: syntax.Identifier(namesName, 1), Body: syntax.Return(&inner, 1)}
	return &ast.Program{Body: []ast.Statement{syntax.Do(syntax.Function(1, []string{namesName, privatesName, seenName}, with))}, File: source.File}, blind
}

// Effects reports whether code, with the functions in it, calls anything and assigns to anything. A getter is not seen as a call.
func Effects(code ast.Node) (calls, assigns bool) {
	syntax.Walk(code, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.CallExpression, *ast.NewExpression, *ast.SpreadElement, *ast.ForOfStatement, *ast.ArrayPattern, *ast.YieldExpression:
			calls = true
		case *ast.TemplateLiteral:
			calls = calls || n.Tag != nil
		case *ast.AssignExpression, *ast.ForIntoExpression, *syntax.Field:
			assigns = true
		case *ast.UnaryExpression:
			assigns = assigns || n.Operator == token.INCREMENT || n.Operator == token.DECREMENT || n.Operator == token.DELETE
		}
		return true
	})
	return calls, assigns
}
