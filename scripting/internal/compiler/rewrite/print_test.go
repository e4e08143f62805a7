package rewrite_test

import (
	"fmt"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// This file shows a rewritten tree as text for the golden files, since goja has no printer. It is
// for people to read: variables such as <scope> keep their spelling, and only operators get brackets.

func join[T ast.Node](nodes []T, separator string) string {
	parts := make([]string, len(nodes))
	for i, node := range nodes {
		parts[i] = show(node)
	}
	return strings.Join(parts, separator)
}

func around(before string, node ast.Node, after string) string {
	if text := show(node); text != "" {
		return before + text + after
	}
	return ""
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func braces(body string) string {
	if body == "" {
		return "{}"
	}
	return "{\n  " + strings.ReplaceAll(body, "\n", "\n  ") + "\n}"
}

func operand(node ast.Node) string {
	switch node.(type) {
	case *ast.BinaryExpression, *ast.AssignExpression, *ast.ConditionalExpression, *ast.ArrowFunctionLiteral, *ast.FunctionLiteral, *ast.ObjectLiteral:
		return "(" + show(node) + ")"
	}
	return show(node)
}

func withRest[T ast.Node](items []T, rest ast.Expression) string {
	return join(items, ", ") + when(len(items) > 0 && rest != nil, ", ") + around("...", rest, "")
}

func showMember(kind ast.PropertyKind, key ast.Expression, computed bool, function *ast.FunctionLiteral) string {
	name := when(computed, "[") + show(key) + when(computed, "]")
	return when(kind != ast.PropertyKindMethod, string(kind)+" ") + when(function.Async, "async ") + when(function.Generator, "*") + name + show(function.ParameterList) + " " + show(function.Body)
}

func show(node ast.Node) string {
	if statement, ok := node.(ast.Statement); ok {
		return showStatement(statement)
	}
	switch n := node.(type) {
	case nil:
		return ""
	case *ast.Identifier:
		if n == nil {
			return ""
		}
		return n.Name.String()
	case *ast.StringLiteral:
		return fmt.Sprintf("%q", n.Value.String())
	case *ast.NumberLiteral:
		return n.Literal
	case *ast.BooleanLiteral:
		return n.Literal
	case *ast.NullLiteral:
		return "null"
	case *ast.ThisExpression:
		return "this"
	case *ast.SuperExpression:
		return "super"
	case *ast.DotExpression:
		if n.Identifier.Name == "" {
			return operand(n.Left) + `[""]`
		}
		return operand(n.Left) + "." + show(&n.Identifier)
	case *ast.BracketExpression:
		return operand(n.Left) + "[" + show(n.Member) + "]"
	case *ast.CallExpression:
		return operand(n.Callee) + "(" + join(n.ArgumentList, ", ") + ")"
	case *ast.NewExpression:
		return "new " + operand(n.Callee) + "(" + join(n.ArgumentList, ", ") + ")"
	case *ast.BinaryExpression:
		return operand(n.Left) + " " + n.Operator.String() + " " + operand(n.Right)
	case *ast.AssignExpression:
		return show(n.Left) + " " + when(n.Operator != token.ASSIGN, n.Operator.String()) + "= " + show(n.Right)
	case *ast.UnaryExpression:
		if n.Postfix {
			return operand(n.Operand) + n.Operator.String()
		}
		return n.Operator.String() + when(len(n.Operator.String()) > 2, " ") + operand(n.Operand)
	case *ast.ConditionalExpression:
		return operand(n.Test) + " ? " + operand(n.Consequent) + " : " + operand(n.Alternate)
	case *ast.SequenceExpression:
		return "(" + join(n.Sequence, ", ") + ")"
	case *ast.ArrayLiteral:
		return "[" + join(n.Value, ", ") + "]"
	case *ast.ArrayPattern:
		return "[" + withRest(n.Elements, n.Rest) + "]"
	case *ast.ObjectLiteral:
		return "{ " + join(n.Value, ", ") + " }"
	case *ast.ObjectPattern:
		return "{ " + withRest(n.Properties, n.Rest) + " }"
	case *ast.PropertyKeyed:
		if n.Kind != ast.PropertyKindValue {
			return showMember(n.Kind, n.Key, n.Computed, n.Value.(*ast.FunctionLiteral))
		}
		return when(n.Computed, "[") + show(n.Key) + when(n.Computed, "]") + ": " + show(n.Value)
	case *ast.SpreadElement:
		return "..." + show(n.Expression)
	case *ast.AwaitExpression:
		return "await " + operand(n.Argument)
	case *ast.YieldExpression:
		return "yield" + when(n.Delegate, "*") + around(" ", n.Argument, "")
	case *ast.Binding:
		return show(n.Target) + around(" = ", n.Initializer, "")
	case *ast.ParameterList:
		return "(" + withRest(n.List, n.Rest) + ")"
	case *ast.FunctionLiteral:
		return when(n.Async, "async ") + "function" + when(n.Generator, "*") + " " + show(n.Name) + show(n.ParameterList) + " " + show(n.Body)
	case *ast.ArrowFunctionLiteral:
		return when(n.Async, "async ") + show(n.ParameterList) + " => " + show(n.Body)
	case *ast.ClassLiteral:
		return "class " + around("extends ", n.SuperClass, " ") + braces(join(n.Body, "\n"))
	case *ast.MethodDefinition:
		return when(n.Static, "static ") + showMember(n.Kind, n.Key, n.Computed, n.Body)
	case *ast.ForLoopInitializerExpression:
		return show(n.Expression)
	case *ast.ForLoopInitializerLexicalDecl:
		return strings.TrimSuffix(show(&n.LexicalDeclaration), ";")
	case *ast.ForDeclaration:
		return "let " + show(n.Target)
	case *ast.ForIntoExpression:
		return show(n.Expression)
	}
	panic(fmt.Sprintf("the golden files have no way to show a %T", node))
}

func showStatement(node ast.Statement) string {
	switch n := node.(type) {
	case *ast.ExpressionStatement:
		return show(n.Expression) + ";"
	case *ast.BlockStatement:
		if n == nil {
			return ""
		}
		return braces(join(n.List, "\n"))
	case *ast.LexicalDeclaration:
		return n.Token.String() + " " + join(n.List, ", ") + ";"
	case *ast.VariableStatement:
		return "var " + join(n.List, ", ") + ";"
	case *ast.FunctionDeclaration:
		return show(n.Function)
	case *ast.ReturnStatement:
		return "return" + around(" ", n.Argument, "") + ";"
	case *ast.ThrowStatement:
		return "throw " + show(n.Argument) + ";"
	case *ast.BranchStatement:
		return n.Token.String() + around(" ", n.Label, "") + ";"
	case *ast.LabelledStatement:
		return show(n.Label) + ": " + show(n.Statement)
	case *ast.IfStatement:
		return "if (" + show(n.Test) + ") " + show(n.Consequent) + around(" else ", n.Alternate, "")
	case *ast.ForStatement:
		return "for (" + show(n.Initializer) + "; " + show(n.Test) + "; " + show(n.Update) + ") " + show(n.Body)
	case *ast.ForOfStatement:
		return "for (" + show(n.Into) + " of " + show(n.Source) + ") " + show(n.Body)
	case *ast.ForInStatement:
		return "for (" + show(n.Into) + " in " + show(n.Source) + ") " + show(n.Body)
	case *ast.DoWhileStatement:
		return "do " + show(n.Body) + " while (" + show(n.Test) + ");"
	case *ast.WithStatement:
		return "with (" + show(n.Object) + ") " + show(n.Body)
	case *ast.SwitchStatement:
		return "switch (" + show(n.Discriminant) + ") " + braces(join(n.Body, "\n"))
	case *ast.CaseStatement:
		return when(n.Test == nil, "default") + around("case ", n.Test, "") + ": " + join(n.Consequent, " ")
	case *ast.TryStatement:
		text := "try " + show(n.Body)
		if n.Catch != nil {
			text += " catch " + around("(", n.Catch.Parameter, ") ") + show(n.Catch.Body)
		}
		return text + around(" finally ", n.Finally, "")
	}
	panic(fmt.Sprintf("the golden files have no way to show a %T", node))
}
