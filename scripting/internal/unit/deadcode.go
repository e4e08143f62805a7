package unit

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file steers around a fault in goja.
//
// goja compiles code that a constant rules out, as in `if (false) { … }`, into a scratch program that it
// throws away (its "dummy mode"). But a break or a continue there still asks the blocks around it to fill in
// its jump, and they write that into the real program, over whatever has the same index. The file is then
// refused, or silently does something else. An await counts too, since its rewritten form has a break.
//
// goja also uses a scratch program for what follows a break, but only outside all functions, where
// Filbert puts no script code.

// withoutDeadJumps gives a copy of a program in which no break or continue is ruled out by a test that goja sees through.
func withoutDeadJumps(program *ast.Program) *ast.Program {
	safe := *program
	safe.Body = hideConstantTests(syntax.Block(1, program.Body...)).(*ast.BlockStatement).List
	return &safe
}

// hideConstantTests makes each such test a sequence of one expression, which goja leaves for the program to work out.
func hideConstantTests(node ast.Node) ast.Node {
	node = syntax.Map(node, hideConstantTests)
	switch n := node.(type) {
	case *ast.IfStatement:
		if mayRuleOutJump(n.Test, n.Consequent, n.Alternate) {
			hidden := *n
			hidden.Test = syntax.Sequence(n.Test)
			return &hidden
		}
	case *ast.WhileStatement:
		if mayRuleOutJump(n.Test, n.Body, nil) {
			hidden := *n
			hidden.Test = syntax.Sequence(n.Test)
			return &hidden
		}
	case *ast.ForStatement:
		if mayRuleOutJump(n.Test, n.Body, nil) {
			hidden := *n
			hidden.Test = syntax.Sequence(n.Test)
			return &hidden
		}
	}
	return node
}

// mayRuleOutJump may give a false alarm, which costs only the running of the test.
func mayRuleOutJump(test ast.Expression, ifTrue, ifFalse ast.Statement) bool {
	return mayBeConstant(test) && (!isPlainlyTrue(test) && hasJump(ifTrue) || ifFalse != nil && hasJump(ifFalse))
}

// mayBeConstant is true of all that goja works out as it compiles.
func mayBeConstant(expression ast.Expression) bool {
	switch e := expression.(type) {
	case *ast.BooleanLiteral, *ast.NumberLiteral, *ast.StringLiteral, *ast.NullLiteral:
		return true
	case *ast.UnaryExpression:
		return mayBeConstant(e.Operand)
	case *ast.BinaryExpression:
		leftMayDecide := e.Operator == token.LOGICAL_AND || e.Operator == token.LOGICAL_OR || e.Operator == token.COALESCE
		return mayBeConstant(e.Left) && (leftMayDecide || mayBeConstant(e.Right))
	}
	return false
}

// isPlainlyTrue knows the usual tests of an endless loop, which should cost nothing: true, 1 and !0.
func isPlainlyTrue(test ast.Expression) bool {
	switch e := test.(type) {
	case *ast.BooleanLiteral:
		return e.Value
	case *ast.NumberLiteral:
		return e.Value == int64(1)
	case *ast.UnaryExpression:
		number, ok := e.Operand.(*ast.NumberLiteral)
		return ok && e.Operator == token.NOT && number.Value == int64(0)
	}
	return false
}

// hasJump reports whether a statement has a break or a continue, other than inside a function of its own.
func hasJump(statement ast.Statement) (found bool) {
	syntax.Walk(statement, func(node ast.Node) bool {
		if _, jumps := node.(*ast.BranchStatement); jumps {
			found = true
		}
		return !found && !syntax.IsFunction(node)
	})
	return found
}
