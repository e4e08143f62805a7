package syntax

import (
	"fmt"
	"slices"

	"github.com/dop251/goja/ast"
)

// Each visits the nodes directly under a node, in the order that they are written.
func Each(node ast.Node, visit func(child ast.Node)) {
	Map(node, func(child ast.Node) ast.Node {
		visit(child)
		return child
	})
}

// Walk visits a node and all that is under it. It does not go into a node for which visit gives false.
func Walk(node ast.Node, visit func(node ast.Node) bool) {
	var walk func(ast.Node) ast.Node
	walk = func(node ast.Node) ast.Node {
		if visit(node) {
			Map(node, walk)
		}
		return node
	}
	walk(node)
}

// Misfit is what Map panics with when it is given a node that cannot stand
// where the old one did. The compiler turns it into an error.
type Misfit struct{ Old, New ast.Node }

func (m Misfit) Error() string {
	return fmt.Sprintf("a %T cannot take the place of a %T", m.New, m.Old)
}

type mapper struct {
	replace func(ast.Node) ast.Node
	changed bool
}

type node interface {
	comparable
	ast.Node
}

func one[T node](m *mapper, child *T) {
	var none T
	if *child == none {
		return
	}
	replaced := m.replace(*child)
	fitted, fits := replaced.(T)
	if !fits {
		panic(Misfit{*child, replaced})
	}
	if fitted != *child {
		*child, m.changed = fitted, true
	}
}

func all[T node](m *mapper, children *[]T) {
	copied := false
	for i, child := range *children {
		replaced := child
		one(m, &replaced)
		if replaced == child {
			continue
		}
		if !copied {
			*children, copied = slices.Clone(*children), true
		}
		(*children)[i] = replaced
	}
}

// result gives the original unless a child was replaced, so that a walk allocates nothing.
func result[T any](m *mapper, original *T, edited T) *T {
	if !m.changed {
		return original
	}
	copied := edited
	return &copied
}

// Map gives a node with each child replaced by what replace gives for it.
// Labels, member names and the names of functions are not children.
func Map(node ast.Node, replace func(child ast.Node) ast.Node) ast.Node {
	m := &mapper{replace: replace}
	switch n := node.(type) {
	case *ast.Identifier, *ast.StringLiteral, *ast.NumberLiteral, *ast.BooleanLiteral, *ast.NullLiteral, *ast.RegExpLiteral,
		*ast.ThisExpression, *ast.SuperExpression, *ast.MetaProperty, *ast.PrivateIdentifier, *Helper,
		*ast.BranchStatement, *ast.EmptyStatement, *ast.DebuggerStatement:
		return node
	case ast.Statement:
		return m.statement(n)
	case ast.Expression:
		return m.expression(n)
	}
	return m.part(node)
}
