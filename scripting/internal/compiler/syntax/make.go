package syntax

import (
	"strconv"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// Identifier makes a name. at is the offset that an error in it is reported at.
func Identifier(name string, at file.Idx) *ast.Identifier {
	return &ast.Identifier{Name: unistring.NewFromString(name), Idx: at}
}

// Text makes a string literal.
func Text(value string, at file.Idx) *ast.StringLiteral {
	return &ast.StringLiteral{Value: unistring.NewFromString(value), Literal: strconv.Quote(value), Idx: at}
}

// Number makes an integer literal.
func Number(value int, at file.Idx) *ast.NumberLiteral {
	return &ast.NumberLiteral{Value: int64(value), Literal: strconv.Itoa(value), Idx: at}
}

// Boolean makes true or false.
func Boolean(value bool, at file.Idx) *ast.BooleanLiteral {
	return &ast.BooleanLiteral{Value: value, Literal: strconv.FormatBool(value), Idx: at}
}

// Undefined makes `void 0`, since a script may have a variable called undefined.
func Undefined(at file.Idx) ast.Expression {
	return &ast.UnaryExpression{Operator: token.VOID, Idx: at, Operand: Number(0, at)}
}

// Dot makes `object.name`. The name may be any text.
func Dot(object ast.Expression, name string, at file.Idx) *ast.DotExpression {
	return &ast.DotExpression{Left: object, Identifier: *Identifier(name, at)}
}

// Index makes `object[key]`.
func Index(object, key ast.Expression, at file.Idx) *ast.BracketExpression {
	return &ast.BracketExpression{Left: object, Member: key, LeftBracket: at, RightBracket: at}
}

// Call makes `callee(args)`.
func Call(callee ast.Expression, at file.Idx, args ...ast.Expression) *ast.CallExpression {
	return &ast.CallExpression{Callee: callee, ArgumentList: args, LeftParenthesis: at, RightParenthesis: at}
}

// Assign makes `target = value`. Unlike the author's own assignments, it gives a function no name.
func Assign(target, value ast.Expression) *ast.AssignExpression {
	return &ast.AssignExpression{Operator: token.ASSIGN, Left: target, Right: value, ParenthesizedLeft: true}
}

// Binary makes `left operator right`.
func Binary(left ast.Expression, operator token.Token, right ast.Expression) ast.Expression {
	return &ast.BinaryExpression{Operator: operator, Left: left, Right: right}
}

// Same makes `left === right`.
func Same(left, right ast.Expression) ast.Expression {
	return &ast.BinaryExpression{Operator: token.STRICT_EQUAL, Left: left, Right: right, Comparison: true}
}

// Not makes `!operand`.
func Not(operand ast.Expression) ast.Expression {
	return &ast.UnaryExpression{Operator: token.NOT, Idx: operand.Idx0(), Operand: operand}
}

// Choice makes `test ? yes : no`.
func Choice(test, yes, no ast.Expression) ast.Expression {
	return &ast.ConditionalExpression{Test: test, Consequent: yes, Alternate: no}
}

// Sequence makes `(a, b, c)`.
func Sequence(items ...ast.Expression) ast.Expression {
	return &ast.SequenceExpression{Sequence: items}
}

// Do makes a statement of an expression.
func Do(expression ast.Expression) ast.Statement {
	return &ast.ExpressionStatement{Expression: expression}
}

// Block makes `{ statements }`.
func Block(at file.Idx, statements ...ast.Statement) *ast.BlockStatement {
	return &ast.BlockStatement{LeftBrace: at, RightBrace: at, List: statements}
}

// If makes `if (test) { statements }`.
func If(test ast.Expression, statements ...ast.Statement) *ast.IfStatement {
	return &ast.IfStatement{If: test.Idx0(), Test: test, Consequent: Block(test.Idx0(), statements...)}
}

// Return makes `return value`. The value may be nil.
func Return(value ast.Expression, at file.Idx) ast.Statement {
	return &ast.ReturnStatement{Return: at, Argument: value}
}

// Let makes `let target = value`. The value may be nil.
func Let(target ast.BindingTarget, value ast.Expression) *ast.LexicalDeclaration {
	return &ast.LexicalDeclaration{Idx: target.Idx0(), Token: token.LET, List: []*ast.Binding{{Target: target, Initializer: value}}}
}

// Parameters makes a list of plain parameters.
func Parameters(at file.Idx, names ...string) *ast.ParameterList {
	list := &ast.ParameterList{Opening: at, Closing: at}
	for _, name := range names {
		list.List = append(list.List, &ast.Binding{Target: Identifier(name, at)})
	}
	return list
}

// Function makes `function (parameters) { body }`.
func Function(at file.Idx, parameters []string, body ...ast.Statement) *ast.FunctionLiteral {
	return &ast.FunctionLiteral{Function: at, ParameterList: Parameters(at, parameters...), Body: Block(at, body...)}
}

// Arrow makes `(parameters) => { body }`.
func Arrow(at file.Idx, parameters []string, body ...ast.Statement) *ast.ArrowFunctionLiteral {
	return &ast.ArrowFunctionLiteral{Start: at, End: at, ParameterList: Parameters(at, parameters...), Body: Block(at, body...)}
}

// NameOf gives an identifier's spelling, or "" for any other node.
func NameOf(node ast.Node) string {
	if name, ok := node.(*ast.Identifier); ok && name != nil {
		return name.Name.String()
	}
	return ""
}

// KeyOf gives the property that a literal key names. ok is false for any other node.
func KeyOf(key ast.Node) (name string, ok bool) {
	switch literal := key.(type) {
	case *ast.StringLiteral:
		return literal.Value.String(), true
	case *ast.NumberLiteral:
		if whole, isWhole := literal.Value.(int64); isWhole {
			return strconv.FormatInt(whole, 10), true
		}
	}
	return "", false
}

// IsFunction reports whether a node is a function or an arrow.
func IsFunction(node ast.Node) bool {
	switch node.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return true
	}
	return false
}

// Unnamed gives the function inside a Named, and any other expression as it is.
func Unnamed(value ast.Expression) ast.Expression {
	if named, ok := value.(*Named); ok {
		return named.Function
	}
	return value
}

// Bindings gives the declarators of a `var`, `let` or `const`, or nil.
func Bindings(node ast.Node) []*ast.Binding {
	switch declaration := node.(type) {
	case *ast.LexicalDeclaration:
		return declaration.List
	case *ast.VariableStatement:
		return declaration.List
	case *ast.ForLoopInitializerLexicalDecl:
		return declaration.LexicalDeclaration.List
	case *ast.ForLoopInitializerVarDeclList:
		return declaration.List
	}
	return nil
}

// Targets visits the identifiers that a pattern binds or assigns: a and c in `{ a, b: [c = d] }`.
func Targets(pattern ast.Node, visit func(*ast.Identifier)) {
	switch node := pattern.(type) {
	case *ast.Identifier:
		visit(node)
	case *ast.AssignExpression:
		Targets(node.Left, visit)
	case *ast.PropertyShort:
		visit(&node.Name)
	case *ast.PropertyKeyed:
		Targets(node.Value, visit)
	case *ast.Binding:
		Targets(node.Target, visit)
	case *ast.ArrayPattern, *ast.ObjectPattern, *ast.ParameterList:
		Each(node, func(child ast.Node) { Targets(child, visit) })
	}
}

// Suspends reports whether a node awaits or yields, other than inside a function of its own.
func Suspends(node ast.Node) (found bool) {
	Walk(node, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.AwaitExpression, *ast.YieldExpression:
			found = true
		}
		return !found && !IsFunction(node)
	})
	return found
}

// ExpressionOf gives the expression of a statement that is only that, or nil.
func ExpressionOf(statement ast.Statement) ast.Expression {
	if line, ok := statement.(*ast.ExpressionStatement); ok {
		return line.Expression
	}
	return nil
}
