package resolve

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

func (r *resolver) visitStatement(node ast.Node) {
	r.notePoint(node)
	r.path = append(r.path, node)
	defer func() { r.path = r.path[:len(r.path)-1] }()
	points := r.pointCount()
	switch n := node.(type) {
	case *ast.BlockStatement:
		r.open(BlockScope, n)
		r.declareLexicals(n.List)
		r.children(n)
		r.close()
	case *ast.ForStatement:
		r.open(LoopScope, n)
		if lexical, ok := n.Initializer.(*ast.ForLoopInitializerLexicalDecl); ok {
			r.declareLexicals([]ast.Statement{&lexical.LexicalDeclaration})
		}
		r.children(n)
		r.noteTurn(n, points)
		r.close()
	case *ast.WhileStatement, *ast.DoWhileStatement:
		r.children(n)
		r.noteTurn(n, points)
	case *ast.ForOfStatement:
		r.visitLoop(n, n.Into, n.Source, n.Body)
	case *ast.ForInStatement:
		r.visitLoop(n, n.Into, n.Source, n.Body)
	case *ast.SwitchStatement:
		r.visit(n.Discriminant)
		r.open(SwitchScope, n)
		for _, clause := range n.Body {
			r.declareLexicals(clause.Consequent)
		}
		for _, clause := range n.Body {
			r.visit(clause)
		}
		r.close()
	case *ast.TryStatement:
		r.visitTry(n)
	case *ast.CatchStatement:
		r.open(CatchScope, n)
		if n.Parameter != nil {
			r.declareAll(n.Parameter, nil, Let)
			r.pattern(n.Parameter)
		}
		r.visit(n.Body)
		r.close()
	case *ast.FunctionDeclaration:
		r.pattern(n.Function.Name)
		r.visitFunction(n.Function, &Function{OwnName: r.references[n.Function.Name].Name, Declared: r.scope == r.Top})
	default:
		r.children(node)
	}
}

func (r *resolver) visitLoop(loop ast.Statement, into ast.ForInto, source ast.Expression, body ast.Statement) {
	r.visit(source)
	r.open(LoopScope, loop)
	if declaration, ok := into.(*ast.ForDeclaration); ok {
		kind := Let
		if declaration.IsConst {
			kind = Const
		}
		r.declareAll(declaration.Target, nil, kind)
	}
	r.visit(into)
	points := r.pointCount()
	r.visit(body)
	if r.pointCount() > points {
		r.add(&Loop{}, loop)
	}
	r.noteTurn(loop, points)
	r.close()
}

// noteTurn gives a loop a turn if the function has gained a wait in it.
func (r *resolver) noteTurn(loop ast.Node, pointsBefore int) {
	if r.pointCount() > pointsBefore && !r.inFinally {
		r.add(&Point{Turn: true, Function: r.function, Scope: r.scope, Path: slices.Clone(r.path)}, LoopBody(loop))
	}
}

func (r *resolver) pointCount() int {
	if r.function == nil {
		return 0
	}
	return len(r.function.Points)
}

func (r *resolver) visitTry(try *ast.TryStatement) {
	r.visit(try.Body)
	if try.Catch != nil {
		r.visit(try.Catch)
	}
	if try.Finally != nil {
		outer := r.inFinally
		r.inFinally = true
		r.visit(try.Finally)
		r.inFinally = outer
	}
}

func (r *resolver) notePoint(statement ast.Node) {
	if r.function == nil || !r.function.Async && !r.function.Generator {
		return
	}
	if head := Head(statement); head != nil && syntax.Suspends(head) {
		point := &Point{Function: r.function, Scope: r.scope, Path: slices.Clone(r.path), InFinally: r.inFinally}
		r.add(point, statement)
		r.function.Points = append(r.function.Points, point)
		r.share()
	}
}
