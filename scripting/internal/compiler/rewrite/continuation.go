package rewrite

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// Continuation rewrites what is left of a coroutine after one of its points, as a function of the run.
//
// The statements before the wait are left out. Each scope round it is borrowed from the old
// body, so that closures made there keep in touch. A loop round it has its body twice:
//
//	for (let i, first = true; first || i < 4; first = false, i++)
//		if (first) { the rest of this turn, in the old body's variables } else { a whole turn, in its own }
//
// The frames of the function's own scopes come from the run, and are not among the fragment's Scopes.
func Continuation(file *resolve.File, point *resolve.Point, sites *Sites) *Fragment {
	function, at := point.Function, point.Function.Node.Idx0()
	r, scopes := newRewriter(file, Live, sites), Chain(function.Parameters)
	r.borrow(scopes)
	outer := r.function
	r.function = &activation{waits: true}
	rest := (&continuation{r, point}).from(point.Path)
	body := r.withHidden(append([]ast.Statement{r.guarded(function, rest)}, r.afterLeaving(function)...))
	r.function = outer
	literal := syntax.Function(at, []string{runName}, body...)
	literal.Async, literal.Generator = function.Async, function.Generator
	return r.fragment(scopes, method(literal, function.OwnName))
}

// afterLeaving gives the run back to the original body. That takes a promise job, which a debugger may not add:
//
//	if (hooks.follows(run)) return await hooks.resume(run);
//	return run;
func (r *rewriter) afterLeaving(function *resolve.Function) []ast.Statement {
	at := function.Node.Idx0()
	run := syntax.Identifier(runName, at)
	if function.Generator {
		return []ast.Statement{syntax.Return(run, at)}
	}
	return []ast.Statement{syntax.If(syntax.Hook("follows", at, run), syntax.Return(r.resumed(function), at)), syntax.Return(run, at)}
}

type continuation struct {
	*rewriter
	point *resolve.Point
}

// borrowing gives statements that run in one of the old body's scopes. Taking its frame
// only here lets go of it when the scope ends, and so of the old code too.
func (c *continuation) borrowing(node ast.Node, inside func() []ast.Statement) *ast.BlockStatement {
	scope, at := c.scopeOf(node), node.Idx0()
	if !slices.Contains(Chain(c.point.Scope), scope) {
		return syntax.Block(at, inside()...)
	}
	c.borrowed[scope] = true
	defer delete(c.borrowed, scope)
	frame := syntax.Let(frameOf(scope, at), syntax.Hook("borrow", at, syntax.Identifier(runName, at), id(scope, at)))
	return syntax.Block(at, append([]ast.Statement{frame}, inside()...)...)
}

// next gives the statement on the way to the point that is directly inside path[0].
func (c *continuation) next(path []ast.Node) ast.Node {
	if len(path) == 1 {
		return c.point.Node
	}
	return path[1]
}

// after gives what is left of a list of statements, one of which is on the way to the point.
func (c *continuation) after(list []ast.Statement, path []ast.Node) []ast.Statement {
	index := slices.Index(list, c.next(path).(ast.Statement))
	return slices.Concat(c.from(path[1:]), c.ended(list[index]), c.statements(list[index+1:]))
}

// from gives what is left of path[0], which is round the point. With no path, that is the point's own statement.
func (c *continuation) from(path []ast.Node) []ast.Statement {
	if len(path) == 0 {
		return c.wake()
	}
	inner := func() []ast.Statement { return c.from(path[1:]) }
	switch n := path[0].(type) {
	case *ast.BlockStatement:
		return []ast.Statement{c.borrowing(n, func() []ast.Statement { return c.after(n.List, path) })}
	case *ast.IfStatement:
		return inner()
	case *ast.LabelledStatement:
		return labelled(n, inner())
	case *ast.CatchStatement:
		return []ast.Statement{c.borrowing(n, inner)}
	case *ast.TryStatement:
		catch := n.Catch
		if c.next(path) != ast.Node(n.Body) {
			catch = nil
		}
		return []ast.Statement{c.try(n, syntax.Block(n.Try, inner()...), catch)}
	case *ast.SwitchStatement:
		return []ast.Statement{c.restOfSwitch(n, path)}
	case *ast.WhileStatement:
		return []ast.Statement{c.restOfLoop(&ast.ForStatement{For: n.While}, path)}
	case *ast.DoWhileStatement:
		return []ast.Statement{c.restOfLoop(&ast.ForStatement{For: n.Do}, path)}
	case *ast.ForStatement:
		return []ast.Statement{c.restOfLoop(n, path)}
	case *ast.ForOfStatement:
		return []ast.Statement{c.restOfIteration(n.Into, path)}
	case *ast.ForInStatement:
		return []ast.Statement{c.restOfIteration(n.Into, path)}
	}
	panic(syntax.Misfit{Old: path[0]})
}

// wake finishes the statement that was waiting, with the outcome that the old body had. At a turn, that is all of the loop's body.
func (c *continuation) wake() []ast.Statement {
	at := c.point.Node.Idx0()
	run, value := syntax.Identifier(runName, at), c.hide(valueName, at)
	list := []ast.Statement{
		syntax.Do(syntax.Assign(value, syntax.Hook("wake", at, run))),
		syntax.If(syntax.Same(value, run), syntax.Return(nil, at)), // it was closed
	}
	list = append(list, c.withHead(c.point.Node.(ast.Statement), value)...)
	if site := c.siteOf(c.point.Node); site != nil {
		return append([]ast.Statement{syntax.Do(c.passed(site))}, c.watched(site, list)...)
	}
	return list
}

func (c *continuation) restOfSwitch(choice *ast.SwitchStatement, path []ast.Node) ast.Statement {
	clause, at := path[1].(*ast.CaseStatement), choice.Switch
	rest := c.borrowing(choice, func() []ast.Statement {
		list := c.after(clause.Consequent, path[1:])
		for _, later := range choice.Body[slices.Index(choice.Body, clause)+1:] {
			list = append(list, c.statements(later.Consequent)...)
		}
		return list
	})
	only := &ast.CaseStatement{Case: at, Consequent: []ast.Statement{rest}}
	return &ast.SwitchStatement{Switch: at, RightBrace: at, Discriminant: syntax.Number(0, at), Body: []*ast.CaseStatement{only}}
}

func (c *continuation) restOfLoop(loop *ast.ForStatement, path []ast.Node) ast.Statement {
	at := loop.For
	first := syntax.Identifier("<first>", at)
	head := syntax.Let(first, syntax.Boolean(true, at))
	thisTurn := c.borrowing(path[0], func() []ast.Statement {
		// The next turn starts from what this one leaves in the loop's variables.
		copies := syntax.Block(at)
		if scope := c.scopeOf(path[0]); scope != nil {
			for _, variable := range scope.Variables {
				own := syntax.Identifier(spelling(variable), at)
				head.List = append(head.List, &ast.Binding{Target: own})
				copies.List = append(copies.List, syntax.Do(syntax.Assign(own, c.variable(variable, at))))
			}
		}
		return []ast.Statement{&ast.TryStatement{Try: at, Body: syntax.Block(at, c.from(path[1:])...), Finally: copies}}
	})
	rest := &ast.ForStatement{
		For: at, Initializer: &ast.ForLoopInitializerLexicalDecl{LexicalDeclaration: *head}, Update: syntax.Assign(first, syntax.Boolean(false, at)),
		Body: &ast.IfStatement{If: at, Test: first, Consequent: thisTurn, Alternate: c.loopBody(path[0])},
	}
	if test := c.test(path[0]); test != nil {
		rest.Test = syntax.Binary(first, token.LOGICAL_OR, test)
	}
	if loop.Update != nil {
		rest.Update = syntax.Sequence(rest.Update, c.update(loop))
	}
	return rest
}

// restOfIteration goes on with the old body's iterator, whose first item is the run, to stand for the turn in progress.
func (c *continuation) restOfIteration(into ast.ForInto, path []ast.Node) ast.Statement {
	at, loop := path[0].Idx0(), resolve.Find[*resolve.Loop](c.file, path[0])
	run, item := syntax.Identifier(runName, at), syntax.Identifier("<item>", at)
	thisTurn := c.borrowing(path[0], func() []ast.Statement { return c.from(path[1:]) })
	var bind ast.Statement
	switch target := c.into(into).(type) {
	case *ast.ForDeclaration:
		bind = syntax.Let(target.Target, item)
	case *ast.ForIntoExpression: // or a var, since the function's own scope is borrowed
		bind = syntax.Do(syntax.Assign(target.Expression, item))
	}
	return &ast.ForOfStatement{
		For: at, Into: &ast.ForDeclaration{Idx: at, Target: item},
		Source: syntax.Assign(c.hide(numbered("iterator", loop), at), syntax.Hook("reopen", at, run, id(loop, at))),
		Body:   &ast.IfStatement{If: at, Test: syntax.Same(item, run), Consequent: thisTurn, Alternate: syntax.Block(at, bind, c.loopBody(path[0]))},
	}
}
