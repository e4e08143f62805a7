package match

import (
	"fmt"
	"hash/maphash"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// Tree is one version of a file, in the form that is compared.
type Tree struct {
	File  *resolve.File
	root  *node
	nodes map[ast.Node]*node
}

type node struct {
	syntax   ast.Node
	tree     *Tree
	kind     reflect.Type
	parent   *node
	children []*node
	// name is a variable's or a member's, which a rename changes. detail is the rest: an operator, or a literal's value.
	name, detail string
	variable     *resolve.Variable
	// hash covers all that is under it. shape leaves out the names.
	hash, shape uint64
	// code covers only the functions that are made at or under it.
	code uint64
	// makes is true if a function is made at or under it, and waits if it has an await or a yield of its own function's.
	makes, waits bool
	words        []uint64 // see bag
}

var (
	seed            = maphash.MakeSeed()
	functionKind    = reflect.TypeFor[*ast.FunctionLiteral]()
	declarationKind = reflect.TypeFor[*ast.LexicalDeclaration]()
	callKind        = reflect.TypeFor[*ast.CallExpression]()
	arrayKind       = reflect.TypeFor[*ast.ArrayLiteral]()
	objectKind      = reflect.TypeFor[*ast.ObjectLiteral]()
	textKind        = reflect.TypeFor[*ast.StringLiteral]()
)

// NewTree reads a file.
func NewTree(file *resolve.File) *Tree {
	tree := &Tree{File: file, nodes: map[ast.Node]*node{}}
	tree.root = tree.read(file.Top.Node, nil)
	return tree
}

func mix(a, b uint64) uint64 { return (a ^ b + 0x9e3779b97f4a7c15 + a<<6 + a>>2) * 0xff51afd7ed558ccd }

func (t *Tree) read(source ast.Node, parent *node) *node {
	if named, ok := source.(*syntax.Named); ok { // the name is its variable's or its member's
		source = named.Function
	}
	n := &node{syntax: source, tree: t, kind: reflect.TypeOf(source), parent: parent}
	t.nodes[source] = n
	t.describe(n)
	add := func(child ast.Node) { n.children = append(n.children, t.read(child, n)) }
	if declaration, ok := source.(*ast.FunctionDeclaration); ok {
		add(declaration.Function.Name)
	}
	syntax.Each(source, add)
	n.shape = mix(maphash.Comparable(seed, n.kind), maphash.String(seed, n.detail))
	n.hash = mix(n.shape, maphash.String(seed, n.name))
	for _, child := range n.children {
		n.hash, n.shape = mix(n.hash, child.hash), mix(n.shape, child.shape)
		n.makes, n.waits = n.makes || child.makes, n.waits || child.waits && child.kind != functionKind
		if child.makes {
			n.code = mix(n.code, child.code)
		}
	}
	if n.kind == functionKind {
		n.code = n.hash
	}
	return n
}

// describe fills in what tells a node from others of its kind, apart from its children.
func (t *Tree) describe(n *node) {
	switch source := n.syntax.(type) {
	case *ast.Identifier:
		n.name, n.variable = syntax.NameOf(source), t.File.Variable(source)
		if n.variable != nil {
			n.name = n.variable.Name
		}
		if n.variable != nil && n.variable.Hidden && n.variable.Kind != resolve.Slot {
			n.name = "" // esbuild's names shift from build to build
		}
	case *ast.DotExpression:
		n.name = source.Identifier.Name.String()
	case *ast.StringLiteral:
		if n.isKey() {
			n.name = source.Value.String()
		} else {
			n.detail = source.Value.String()
		}
	case *ast.NumberLiteral:
		n.detail = source.Literal
	case *ast.BooleanLiteral:
		n.detail = source.Literal
	case *ast.RegExpLiteral:
		n.detail = source.Literal
	case *ast.TemplateLiteral:
		for _, element := range source.Elements {
			n.detail += element.Literal + "\x00"
		}
	case *ast.BinaryExpression:
		n.detail = source.Operator.String()
	case *ast.AssignExpression:
		n.detail = source.Operator.String()
	case *ast.UnaryExpression:
		n.detail = fmt.Sprint(source.Operator, source.Postfix)
	case *ast.AwaitExpression:
		n.waits = true
	case *ast.YieldExpression:
		n.waits, n.detail = true, fmt.Sprint(source.Delegate)
	case *syntax.Helper:
		n.detail = strings.TrimRight(source.Spelling, "0123456789")
	default:
		n.describeStructure()
	}
}

func (n *node) describeStructure() {
	switch source := n.syntax.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		n.kind, n.makes = functionKind, true
		function := resolve.Find[*resolve.Function](n.tree.File, source)
		n.detail = flags(function.Async, function.Generator, function.Arrow)
	case *ast.LexicalDeclaration, *ast.VariableStatement:
		n.kind = declarationKind
	case *ast.PropertyKeyed:
		n.detail = string(source.Kind)
	case *ast.MethodDefinition:
		n.detail = string(source.Kind) + flags(source.Static)
	case *ast.BranchStatement:
		n.detail = source.Token.String() + " " + syntax.NameOf(source.Label)
	case *ast.LabelledStatement:
		n.detail = syntax.NameOf(source.Label)
	// A part that is left out is no child, so these say which ones are there.
	case *ast.ForStatement:
		n.detail = flags(source.Initializer != nil, source.Test != nil, source.Update != nil)
	case *ast.ParameterList:
		n.detail = flags(source.Rest != nil)
	case *ast.ObjectPattern:
		n.detail = flags(source.Rest != nil)
	case *ast.ArrayPattern:
		n.detail = flags(source.Rest != nil) + holes(source.Elements)
	case *ast.ArrayLiteral:
		n.detail = holes(source.Value)
	case *ast.CaseStatement:
		n.detail = flags(source.Test != nil)
	}
}

func flags(values ...bool) string {
	text := make([]byte, len(values))
	for i, value := range values {
		if value {
			text[i] = 1
		}
	}
	return string(text)
}

func holes(elements []ast.Expression) (text string) {
	for i, element := range elements {
		if element == nil {
			text += fmt.Sprint(i, ",")
		}
	}
	return text
}

// isKey reports whether a string is the name of a member.
func (n *node) isKey() bool {
	switch parent := n.parent.syntax.(type) {
	case *ast.PropertyKeyed:
		return parent.Key == n.syntax
	case *ast.MethodDefinition:
		return parent.Key == n.syntax
	case *ast.FieldDefinition:
		return parent.Key == n.syntax
	case *syntax.Field:
		return parent.Key == n.syntax
	case *ast.CallExpression: // the field that a decorator is applied to
		_, isHelper := parent.Callee.(*syntax.Helper)
		return isHelper
	}
	return false
}

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

// bag gives the names and values at and under a node, sorted. What esbuild writes in every class is left out.
func (n *node) bag() []uint64 {
	if n.words != nil {
		return n.words
	}
	n.words = []uint64{}
	var gather func(part *node)
	gather = func(part *node) {
		switch source := part.syntax.(type) {
		case *ast.CallExpression:
			if _, isHelper := source.Callee.(*syntax.Helper); isHelper && !part.makes {
				return
			}
		case *ast.StringLiteral, *ast.NumberLiteral, *ast.BooleanLiteral, *ast.RegExpLiteral, *ast.TemplateLiteral, *ast.BinaryExpression, *ast.UnaryExpression:
			if part.detail != "" {
				n.words = append(n.words, maphash.String(seed, part.detail))
			}
		}
		if part.name != "" && part.name != "constructor" && part.name != "arguments" {
			n.words = append(n.words, maphash.String(seed, part.name))
		}
		for _, child := range part.children {
			gather(child)
		}
	}
	gather(n)
	slices.Sort(n.words)
	return n.words
}

// owner gives the function that a node is in, or the root.
func (n *node) owner() *node {
	for n.parent != nil {
		n = n.parent
		if n.kind == functionKind {
			break
		}
	}
	return n
}

// key gives what a node declares or defines, which tells it from its siblings, or "".
func (n *node) key() string {
	if len(n.children) == 0 {
		return ""
	}
	first := n.children[0]
	switch source := n.syntax.(type) {
	case *ast.LexicalDeclaration, *ast.VariableStatement, *ast.ExpressionStatement:
		return first.key()
	case *ast.Binding, *ast.FunctionDeclaration:
		if first.variable != nil {
			return "variable " + first.variable.Name
		}
	case *syntax.Statics:
		return "statics " + first.variable.Name
	case *ast.PropertyKeyed, *ast.MethodDefinition:
		if first.name != "" {
			return n.detail + " " + first.name
		}
	case *syntax.Field:
		if name := n.children[1].name; name != "" {
			return "field " + name
		}
	case *ast.AssignExpression:
		if member := n.tree.File.OwnMember(source.Left); member != "" && n.makes {
			return "member " + member
		}
		if first.variable != nil && first.variable.Kind == resolve.ClassPart {
			return "part " + first.variable.Name
		}
	case *ast.SequenceExpression:
		if _, isField := first.syntax.(*syntax.Field); isField {
			return first.key()
		}
	}
	return ""
}
