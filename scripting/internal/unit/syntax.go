package unit

import (
	"reflect"
	"sync"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// This file makes, matches and walks goja's syntax trees.

// The parameters of a module's function. No script can spell them.
const (
	scopeName = "<scope>"
	hooksName = "<hooks>"
)

func identifier(name string, at file.Idx) *ast.Identifier {
	return &ast.Identifier{Name: unistring.NewFromString(name), Idx: at}
}

func dot(object ast.Expression, name string, at file.Idx) *ast.DotExpression {
	return &ast.DotExpression{Left: object, Identifier: *identifier(name, at)}
}

func text(value string, at file.Idx) *ast.StringLiteral {
	return &ast.StringLiteral{Value: unistring.NewFromString(value), Literal: value, Idx: at}
}

func callHook(name string, at file.Idx, args ...ast.Expression) *ast.CallExpression {
	return &ast.CallExpression{Callee: dot(identifier(hooksName, at), name, at), ArgumentList: args, LeftParenthesis: at, RightParenthesis: at}
}

func assign(target, value ast.Expression) *ast.AssignExpression {
	return &ast.AssignExpression{Operator: token.ASSIGN, Left: target, Right: value}
}

func statement(expression ast.Expression) ast.Statement {
	return &ast.ExpressionStatement{Expression: expression}
}

func function(parameters []string, body []ast.Statement, variables []*ast.VariableDeclaration) *ast.FunctionLiteral {
	list := &ast.ParameterList{}
	for _, name := range parameters {
		list.List = append(list.List, &ast.Binding{Target: identifier(name, 1)})
	}
	return &ast.FunctionLiteral{Function: 1, ParameterList: list, Body: &ast.BlockStatement{LeftBrace: 1, List: body}, DeclarationList: variables}
}

func nameOf(node ast.Node) string {
	if name, ok := node.(*ast.Identifier); ok && name != nil {
		return name.Name.String()
	}
	return ""
}

// callTo gives the arguments if node calls the function of that name.
func callTo(node ast.Node, name string) []ast.Expression {
	if call, ok := node.(*ast.CallExpression); ok && nameOf(call.Callee) == name {
		return call.ArgumentList
	}
	return nil
}

// boundNames lists the names that a declaration's target binds.
func boundNames(target ast.Node) (names []string) {
	switch node := target.(type) {
	case *ast.Identifier:
		return []string{nameOf(node)}
	case *ast.AssignExpression:
		return boundNames(node.Left)
	case *ast.PropertyShort:
		return boundNames(&node.Name)
	case *ast.PropertyKeyed:
		return boundNames(node.Value)
	case *ast.ArrayPattern:
		for _, element := range node.Elements {
			names = append(names, boundNames(element)...)
		}
		return append(names, boundNames(node.Rest)...)
	case *ast.ObjectPattern:
		for _, property := range node.Properties {
			names = append(names, boundNames(property)...)
		}
		return append(names, boundNames(node.Rest)...)
	}
	return nil
}

// replaceChildren calls visit on each node directly under parent, and puts what it gives in that node's place.
func replaceChildren(parent any, visit func(ast.Node) ast.Node) {
	replaceIn(reflect.ValueOf(parent).Elem(), visit)
}

var (
	nodeType  = reflect.TypeFor[ast.Node]()
	nodeSlots sync.Map // the fields of each node type that can hold other nodes
)

func replaceIn(value reflect.Value, visit func(ast.Node) ast.Node) {
	switch value.Kind() {
	case reflect.Slice:
		for i := range value.Len() {
			replaceIn(value.Index(i), visit)
		}
	case reflect.Struct:
		for _, slot := range slotsOf(value.Type()) {
			replaceIn(value.Field(slot), visit)
		}
	case reflect.Pointer, reflect.Interface:
		if value.IsNil() {
			return
		}
		node := value.Interface().(ast.Node)
		if _, isName := node.(*ast.Identifier); isName && value.Kind() == reflect.Pointer {
			return // a label, or the name of a function or class
		}
		if replaced := visit(node); replaced != node && reflect.TypeOf(replaced).AssignableTo(value.Type()) {
			value.Set(reflect.ValueOf(replaced))
		}
	}
}

func slotsOf(t reflect.Type) []int {
	if known, found := nodeSlots.Load(t); found {
		return known.([]int)
	}
	var slots []int
	for i := range t.NumField() {
		field := t.Field(i)
		held := field.Type
		if held.Kind() == reflect.Slice {
			held = held.Elem()
		}
		// A DeclarationList repeats bindings that are in the body.
		if field.Name != "DeclarationList" && (held.Implements(nodeType) || held.Kind() == reflect.Struct) {
			slots = append(slots, i)
		}
	}
	nodeSlots.Store(t, slots)
	return slots
}
