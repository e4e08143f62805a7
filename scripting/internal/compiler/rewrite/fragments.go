package rewrite

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// Fragment is one part of a file, rewritten to run in scopes that older code made.
//
// Its program's function gives a maker. The maker takes the object that `super` looks in and
// a frame for each of Scopes. It gives a method, which gives the part's value for any `this`.
type Fragment struct {
	Program *ast.Program
	Scopes  []*resolve.Scope
	// Needs lists the variables of those scopes that must have a value before it runs.
	Needs []*resolve.Variable
}

const homeName = "<home>"

func (r *rewriter) borrow(scopes []*resolve.Scope) {
	for _, scope := range scopes {
		r.borrowed[scope] = true
	}
}

// method makes a function that has `super`: `({ __proto__: home, name() {} }).name`.
func method(function *ast.FunctionLiteral, name string) ast.Expression {
	at := function.Idx0()
	return syntax.Dot(&ast.ObjectLiteral{LeftBrace: at, RightBrace: at, Value: []ast.Property{
		&ast.PropertyKeyed{Key: syntax.Text("__proto__", at), Kind: ast.PropertyKindValue, Value: syntax.Identifier(homeName, at)},
		&ast.PropertyKeyed{Key: syntax.Text(name, at), Kind: ast.PropertyKindMethod, Value: function},
	}}, name, at)
}

func (r *rewriter) fragment(scopes []*resolve.Scope, value ast.Expression) *Fragment {
	parameters := []string{homeName}
	for _, scope := range scopes {
		parameters = append(parameters, numbered("frame", scope))
	}
	at := value.Idx0()
	inside := method(syntax.Function(at, nil, r.withHidden([]ast.Statement{syntax.Return(value, at)})...), "")
	maker := syntax.Function(at, parameters, syntax.Return(inside, at))
	fragment := &Fragment{Program: r.program([]ast.Statement{syntax.Return(maker, at)}), Scopes: scopes}
	for variable := range r.needs {
		if !r.declares[variable] {
			fragment.Needs = append(fragment.Needs, variable)
		}
	}
	slices.SortFunc(fragment.Needs, func(a, b *resolve.Variable) int { return cmp.Compare(a.ID, b.ID) })
	return fragment
}

// Value rewrites an expression that is written in a scope, such as the initializer of an added variable.
func Value(file *resolve.File, scope *resolve.Scope, value ast.Expression, sites *Sites) *Fragment {
	r, scopes := newRewriter(file, Live, sites), Chain(scope)
	r.borrow(scopes)
	return r.fragment(scopes, r.expression(value))
}

// Closure rewrites a function, to take the place of one that older code made.
func Closure(file *resolve.File, function *resolve.Function, sites *Sites) *Fragment {
	r, scopes := newRewriter(file, Live, sites), Chain(Outside(function))
	r.borrow(scopes)
	made := r.functionOf(function.Node)
	literal, isLiteral := made.(*ast.FunctionLiteral)
	if isLiteral {
		literal.Name = nil // that is the old closure, in a frame
	}
	if function.Method != nil || function.InObject {
		return r.fragment(scopes, method(literal, function.OwnName))
	}
	return r.fragment(scopes, called(made, function.OwnName))
}
