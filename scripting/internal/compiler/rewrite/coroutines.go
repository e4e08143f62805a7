package rewrite

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file lets a coroutine leave its body for a newer one, after any wait or between two turns of a loop.

const (
	runName     = "<run>" // the runtime's record of this call, once it has waited
	pointName   = "<point>"
	valueName   = "<value>"
	outcomeName = "<outcome>"
	leavingName = "<leaving>"
	bodyLabel   = "<body>"
)

// Outcome says how a wait ended.
type Outcome int

// The outcomes.
const (
	Gave   Outcome = iota // a value
	Threw                 // an error
	Closed                // a generator's return() was called
)

// guarded gives a coroutine's statements in the block that it leaves by:
//
//	body: try { statements; return; } finally { if (!leaving && run) hooks.finish(run); }
func (r *rewriter) guarded(function *resolve.Function, list []ast.Statement) ast.Statement {
	at := function.Node.Idx0()
	run := syntax.Identifier(runName, at)
	finish := r.unlessLeaving(syntax.Block(at, syntax.If(run, syntax.Do(syntax.Hook("finish", at, run)))))
	try := &ast.TryStatement{Try: at, Body: syntax.Block(at, append(list, syntax.Return(nil, at))...), Finally: finish}
	return &ast.LabelledStatement{Label: syntax.Identifier(bodyLabel, at), Colon: at, Statement: try}
}

// resumed gives an expression that runs the newer body, and has its result.
func (r *rewriter) resumed(function *resolve.Function) ast.Expression {
	at := function.Node.Idx0()
	newer := syntax.Hook("resume", at, syntax.Identifier(runName, at))
	if function.Generator {
		return &ast.YieldExpression{Yield: at, Argument: newer, Delegate: true}
	}
	return r.await(newer, at)
}

// await tells the scheduler what is awaited and by whom, so that it can pause or end the call with its script:
//
//	await hooks.awaiting(value, this)
func (r *rewriter) await(value ast.Expression, at file.Idx) ast.Expression {
	var this ast.Expression = &ast.ThisExpression{Idx: at}
	if r.function.mayLackThis {
		this = syntax.Undefined(at)
	}
	return &ast.AwaitExpression{Await: at, Argument: syntax.Hook("awaiting", at, value, this)}
}

// coroutine gives the whole body of one. A newer body that is replaced in its
// turn gives the run back, so that the thousandth edit costs no more than the first:
//
//	do value = await hooks.resume(run); while (value === run);
//	return value;
func (r *rewriter) coroutine(function *resolve.Function, list []ast.Statement) []ast.Statement {
	at := function.Node.Idx0()
	run, value := r.hide(runName, at), r.hide(valueName, at)
	follow := &ast.DoWhileStatement{Do: at, RightParenthesis: at, Body: syntax.Do(syntax.Assign(value, r.resumed(function))), Test: syntax.Same(value, run)}
	return append(r.called(at), r.guarded(function, list), follow, syntax.Return(value, at))
}

// unlessLeaving guards a finally block, since only the newer body's is to run.
func (r *rewriter) unlessLeaving(finally *ast.BlockStatement) *ast.BlockStatement {
	if !r.function.waits {
		return finally
	}
	return syntax.Block(finally.LeftBrace, syntax.If(syntax.Not(r.hide(leavingName, finally.LeftBrace)), finally))
}

// wait works out the head of a statement that waits, into the hidden value:
//
//	if (point !== id) run = hooks.suspend(run, (point = id));
//	try { outcome = Closed; value = await something; outcome = Gave; }
//	catch (error) { value = error; outcome = Threw; throw error; }
//	finally { if (watch && hooks.moves(run, id) && hooks.leave(run, id, outcome, value, this, [frames], [iterators])) { leaving = true; break body; } }
func (r *rewriter) wait(point *resolve.Point) []ast.Statement {
	at := point.Node.Idx0()
	run, value, outcome := syntax.Identifier(runName, at), r.hide(valueName, at), r.hide(outcomeName, at)
	last := r.hide(pointName, at)
	suspend := syntax.Do(syntax.Assign(run, syntax.Hook("suspend", at, run, syntax.Assign(last, id(point, at)))))
	if !hasLocalsOfTurn(point) { // a loop round one wait need tell the runtime only once
		suspend = syntax.If(syntax.Not(syntax.Same(last, id(point, at))), suspend)
	}
	head := syntax.Do(syntax.Assign(value, r.expression(resolve.Head(point.Node))))
	if point.InFinally {
		return []ast.Statement{suspend, head}
	}
	note := func(what Outcome) ast.Statement {
		return syntax.Do(syntax.Assign(outcome, syntax.Number(int(what), at)))
	}
	caught := syntax.Identifier("<error>", at)
	catch := syntax.Block(at, syntax.Do(syntax.Assign(value, caught)), note(Threw), &ast.ThrowStatement{Throw: at, Argument: caught})

	leave := &ast.IfStatement{If: at, Test: syntax.Boolean(true, at), Consequent: breakOut(at)}
	if point.Function.Generator {
		// Breaking out would lose the value given to return(), so the newer finally blocks run from here.
		leave.Test, leave.Alternate = syntax.Not(syntax.Same(outcome, syntax.Number(int(Closed), at))), syntax.Do(r.resumed(point.Function))
	}
	check := r.ifLeaving(point, outcome, value, leave)
	return []ast.Statement{suspend, &ast.TryStatement{
		Try: at, Body: syntax.Block(at, note(Closed), head, note(Gave)),
		Catch: &ast.CatchStatement{Catch: at, Parameter: caught, Body: catch}, Finally: syntax.Block(at, check),
	}}
}

// hasLocalsOfTurn reports whether a wait is in a loop that makes variables anew at each turn.
func hasLocalsOfTurn(point *resolve.Point) bool {
	first := slices.IndexFunc(point.Path, func(statement ast.Node) bool { return resolve.LoopBody(statement) != nil })
	return first >= 0 && slices.ContainsFunc(Chain(point.Scope), func(scope *resolve.Scope) bool {
		return len(scope.Variables) > 0 && slices.Contains(point.Path[first:], scope.Node)
	})
}

// ifLeaving asks the runtime whether newer code takes over at a point.
func (r *rewriter) ifLeaving(point *resolve.Point, outcome, value ast.Expression, leave ast.Statement) ast.Statement {
	at := point.Node.Idx0()
	run := syntax.Identifier(runName, at)
	iterators := &ast.ArrayLiteral{LeftBracket: at, RightBracket: at}
	for _, loop := range Loops(r.file, point) {
		iterators.Value = append(iterators.Value, r.hide(numbered("iterator", loop), at))
	}
	moves := syntax.Binary(syntax.Identifier(watchName, at), token.LOGICAL_AND, syntax.Hook("moves", at, run, id(point, at)))
	leaves := syntax.Hook("leave", at, run, id(point, at), outcome, value, &ast.ThisExpression{Idx: at}, r.frames(point.Scope, point.Function), iterators)
	return syntax.If(syntax.Binary(moves, token.LOGICAL_AND, leaves), syntax.Do(syntax.Assign(r.hide(leavingName, at), syntax.Boolean(true, at))), leave)
}

func breakOut(at file.Idx) ast.Statement {
	return &ast.BranchStatement{Idx: at, Token: token.BREAK, Label: syntax.Identifier(bodyLabel, at)}
}

// loopBody rewrites a loop's body. One that waits begins by asking, as a wait does when it ends.
func (r *rewriter) loopBody(loop ast.Node) *ast.BlockStatement {
	block, at := r.block(resolve.LoopBody(loop)), loop.Idx0()
	if turn := r.file.TurnOf(loop); turn != nil && r.function.waits {
		block = syntax.Block(block.LeftBrace, r.ifLeaving(turn, syntax.Number(int(Gave), at), syntax.Undefined(at), breakOut(at)), block)
	}
	if len(block.List) == 0 { // it needs a position, which goja otherwise notes only where something can throw
		block.List = []ast.Statement{syntax.Do(syntax.Dot(syntax.Identifier(syntax.Hooks, at), "", at))}
	}
	return r.withTurn(loop, block)
}

// Loops lists the for-of and for-in loops round a point, outermost first.
func Loops(file *resolve.File, point *resolve.Point) (loops []*resolve.Loop) {
	for _, statement := range point.Path {
		if loop := resolve.Find[*resolve.Loop](file, statement); loop != nil {
			loops = append(loops, loop)
		}
	}
	return loops
}

// iterated keeps the iterator of a loop that waits in a variable, where a newer body can have it.
func (r *rewriter) iterated(statement ast.Statement, source ast.Expression) ast.Expression {
	loop := resolve.Find[*resolve.Loop](r.file, statement)
	if loop == nil || !r.function.waits {
		return source
	}
	at := statement.Idx0()
	if _, byKey := statement.(*ast.ForInStatement); byKey { // (function* (object) { for (const key in object) yield key; })(source)
		key := syntax.Identifier("key", at)
		keys := syntax.Function(at, []string{"object"}, &ast.ForInStatement{
			For: at, Into: &ast.ForDeclaration{Idx: at, Target: key}, Source: syntax.Identifier("object", at), Body: syntax.Do(&ast.YieldExpression{Yield: at, Argument: key}),
		})
		keys.Generator = true
		source = syntax.Call(keys, at, source)
	}
	return syntax.Assign(r.hide(numbered("iterator", loop), at), syntax.Hook("iterate", at, source))
}
