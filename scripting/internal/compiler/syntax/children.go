package syntax

import (
	"fmt"

	"github.com/dop251/goja/ast"
)

// This file lists the children of each kind of node.

func (m *mapper) expression(node ast.Expression) ast.Node {
	switch n := node.(type) {
	case *ast.DotExpression:
		c := *n
		one(m, &c.Left)
		return result(m, n, c)
	case *ast.CallExpression:
		c := *n
		one(m, &c.Callee)
		all(m, &c.ArgumentList)
		return result(m, n, c)
	case *ast.BinaryExpression:
		c := *n
		one(m, &c.Left)
		one(m, &c.Right)
		return result(m, n, c)
	case *ast.AssignExpression:
		c := *n
		one(m, &c.Left)
		one(m, &c.Right)
		return result(m, n, c)
	case *ast.UnaryExpression:
		c := *n
		one(m, &c.Operand)
		return result(m, n, c)
	case *ast.BracketExpression:
		c := *n
		one(m, &c.Left)
		one(m, &c.Member)
		return result(m, n, c)
	case *ast.PrivateDotExpression:
		c := *n
		one(m, &c.Left)
		return result(m, n, c)
	case *ast.ConditionalExpression:
		c := *n
		one(m, &c.Test)
		one(m, &c.Consequent)
		one(m, &c.Alternate)
		return result(m, n, c)
	case *ast.NewExpression:
		c := *n
		one(m, &c.Callee)
		all(m, &c.ArgumentList)
		return result(m, n, c)
	case *ast.SequenceExpression:
		c := *n
		all(m, &c.Sequence)
		return result(m, n, c)
	case *ast.TemplateLiteral:
		c := *n
		one(m, &c.Tag)
		all(m, &c.Expressions)
		return result(m, n, c)
	case *ast.ArrayLiteral:
		c := *n
		all(m, &c.Value)
		return result(m, n, c)
	case *ast.ObjectLiteral:
		c := *n
		all(m, &c.Value)
		return result(m, n, c)
	case *ast.PropertyKeyed:
		c := *n
		one(m, &c.Key)
		one(m, &c.Value)
		return result(m, n, c)
	case *ast.PropertyShort:
		c := *n
		one(m, &c.Initializer)
		return result(m, n, c)
	case *ast.SpreadElement:
		c := *n
		one(m, &c.Expression)
		return result(m, n, c)
	case *ast.ArrayPattern:
		c := *n
		all(m, &c.Elements)
		one(m, &c.Rest)
		return result(m, n, c)
	case *ast.ObjectPattern:
		c := *n
		all(m, &c.Properties)
		one(m, &c.Rest)
		return result(m, n, c)
	case *ast.Binding:
		c := *n
		one(m, &c.Target)
		one(m, &c.Initializer)
		return result(m, n, c)
	case *ast.OptionalChain:
		c := *n
		one(m, &c.Expression)
		return result(m, n, c)
	case *ast.Optional:
		c := *n
		one(m, &c.Expression)
		return result(m, n, c)
	case *ast.AwaitExpression:
		c := *n
		one(m, &c.Argument)
		return result(m, n, c)
	case *ast.YieldExpression:
		c := *n
		one(m, &c.Argument)
		return result(m, n, c)
	case *ast.FunctionLiteral:
		c := *n
		one(m, &c.ParameterList)
		one(m, &c.Body)
		return result(m, n, c)
	case *ast.ArrowFunctionLiteral:
		c := *n
		one(m, &c.ParameterList)
		one(m, &c.Body)
		return result(m, n, c)
	case *ast.ClassLiteral:
		c := *n
		one(m, &c.SuperClass)
		all(m, &c.Body)
		return result(m, n, c)
	case *Class:
		c := *n
		all(m, &c.Before)
		one(m, &c.Literal)
		all(m, &c.Setup)
		all(m, &c.Statics)
		return result(m, n, c)
	case *Statics:
		c := *n
		one(m, &c.Self)
		all(m, &c.Steps)
		return result(m, n, c)
	case *Field:
		c := *n
		one(m, &c.Object)
		one(m, &c.Key)
		one(m, &c.Value)
		return result(m, n, c)
	case *Private:
		c := *n
		one(m, &c.Object)
		one(m, &c.Slot)
		return result(m, n, c)
	case *Marked:
		c := *n
		one(m, &c.Object)
		one(m, &c.Slot)
		return result(m, n, c)
	case *Named:
		c := *n
		one(m, &c.Function)
		return result(m, n, c)
	case *Deferred:
		c := *n
		one(m, &c.Value)
		return result(m, n, c)
	}
	return m.part(node)
}

func (m *mapper) statement(node ast.Statement) ast.Node {
	switch n := node.(type) {
	case *ast.ExpressionStatement:
		c := *n
		one(m, &c.Expression)
		return result(m, n, c)
	case *ast.BlockStatement:
		c := *n
		all(m, &c.List)
		return result(m, n, c)
	case *ast.LexicalDeclaration:
		c := *n
		all(m, &c.List)
		return result(m, n, c)
	case *ast.VariableStatement:
		c := *n
		all(m, &c.List)
		return result(m, n, c)
	case *ast.ReturnStatement:
		c := *n
		one(m, &c.Argument)
		return result(m, n, c)
	case *ast.ThrowStatement:
		c := *n
		one(m, &c.Argument)
		return result(m, n, c)
	case *ast.IfStatement:
		c := *n
		one(m, &c.Test)
		one(m, &c.Consequent)
		one(m, &c.Alternate)
		return result(m, n, c)
	case *ast.ForStatement:
		c := *n
		one(m, &c.Initializer)
		one(m, &c.Test)
		one(m, &c.Update)
		one(m, &c.Body)
		return result(m, n, c)
	case *ast.ForOfStatement:
		c := *n
		one(m, &c.Into)
		one(m, &c.Source)
		one(m, &c.Body)
		return result(m, n, c)
	case *ast.ForInStatement:
		c := *n
		one(m, &c.Into)
		one(m, &c.Source)
		one(m, &c.Body)
		return result(m, n, c)
	case *ast.WhileStatement:
		c := *n
		one(m, &c.Test)
		one(m, &c.Body)
		return result(m, n, c)
	case *ast.DoWhileStatement:
		c := *n
		one(m, &c.Body)
		one(m, &c.Test)
		return result(m, n, c)
	case *ast.SwitchStatement:
		c := *n
		one(m, &c.Discriminant)
		all(m, &c.Body)
		return result(m, n, c)
	case *ast.CaseStatement:
		c := *n
		one(m, &c.Test)
		all(m, &c.Consequent)
		return result(m, n, c)
	case *ast.TryStatement:
		c := *n
		one(m, &c.Body)
		one(m, &c.Catch)
		one(m, &c.Finally)
		return result(m, n, c)
	case *ast.CatchStatement:
		c := *n
		one(m, &c.Parameter)
		one(m, &c.Body)
		return result(m, n, c)
	case *ast.LabelledStatement:
		c := *n
		one(m, &c.Statement)
		return result(m, n, c)
	case *ast.WithStatement:
		c := *n
		one(m, &c.Object)
		one(m, &c.Body)
		return result(m, n, c)
	case *ast.FunctionDeclaration:
		c := *n
		one(m, &c.Function)
		return result(m, n, c)
	case *ast.ClassDeclaration:
		c := *n
		one(m, &c.Class)
		return result(m, n, c)
	}
	return m.part(node)
}

func (m *mapper) part(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.ParameterList:
		c := *n
		all(m, &c.List)
		one(m, &c.Rest)
		return result(m, n, c)
	case *ast.ExpressionBody:
		c := *n
		one(m, &c.Expression)
		return result(m, n, c)
	case *ast.MethodDefinition:
		c := *n
		one(m, &c.Key)
		one(m, &c.Body)
		return result(m, n, c)
	case *ast.FieldDefinition:
		c := *n
		one(m, &c.Key)
		one(m, &c.Initializer)
		return result(m, n, c)
	case *ast.ClassStaticBlock:
		c := *n
		one(m, &c.Block)
		return result(m, n, c)
	case *ast.ForLoopInitializerExpression:
		c := *n
		one(m, &c.Expression)
		return result(m, n, c)
	case *ast.ForLoopInitializerVarDeclList:
		c := *n
		all(m, &c.List)
		return result(m, n, c)
	case *ast.ForLoopInitializerLexicalDecl:
		c := *n
		all(m, &c.LexicalDeclaration.List)
		return result(m, n, c)
	case *ast.ForIntoVar:
		c := *n
		one(m, &c.Binding)
		return result(m, n, c)
	case *ast.ForDeclaration:
		c := *n
		one(m, &c.Target)
		return result(m, n, c)
	case *ast.ForIntoExpression:
		c := *n
		one(m, &c.Expression)
		return result(m, n, c)
	}
	panic(fmt.Errorf("the compiler does not know the syntax %T", node))
}
