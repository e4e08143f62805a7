package debug

import (
	"errors"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/scripting/internal/live"
	"github.com/filbert/filbert/scripting/internal/vm"
	"github.com/filbert/filbert/storage/diag"
)

// This file stops for errors. Where one is thrown, it stops only if nothing can catch it. One that
// might yet be caught is looked at again in each statement that it comes to, and last of all when it is reported.

func (d *Debugger) stopsForErrors() bool { return !d.ignoresErrors.Load() && d.heeded() }

func (t tracer) Threw(r *live.Runtime, thrown goja.Value) {
	d := t.Debugger
	if !d.awake(r) {
		return
	}
	if d.call.counts && (d.trip != nil || d.isChangeDue()) {
		passing := &Stop{Reason: Threw, Position: d.position, debugger: d, runtime: r, thrown: thrown, atSite: true}
		d.repeatChanges(passing)
		if d.trip != nil {
			d.trip.threw(passing)
		}
	}
	if !d.stopsForErrors() || slices.ContainsFunc(d.stoppedFor, thrown.SameAs) {
		return
	}
	stop := &Stop{Reason: Threw, Position: d.position, debugger: d, runtime: r, atSite: true}
	uncaught := false
	d.standStill(r, func() {
		stack, handled := r.Stack(true)
		if uncaught = escapes(stack, handled, r); uncaught {
			stop.Text, stop.ErrorType = r.MessageOf(thrown), classOf(r, thrown)
		}
	})
	if uncaught {
		d.stoppedFor, stop.thrown = append(d.stoppedFor, thrown), thrown
		d.stop(stop)
	}
}

func classOf(r *live.Runtime, thrown goja.Value) string {
	if object, ok := thrown.(*goja.Object); ok && !isProxy(object) {
		return r.Bindings.Objects.ClassName(object)
	}
	return ""
}

// Failed stops for an error that was not stopped for while its calls were there, such as a runaway's.
func (t tracer) Failed(r *live.Runtime, err error, thrown goja.Value) {
	d := t.Debugger
	if d.busy {
		return
	}
	if seen := slices.IndexFunc(d.stoppedFor, func(other goja.Value) bool { return thrown != nil && thrown.SameAs(other) }); seen >= 0 {
		d.stoppedFor = slices.Delete(d.stoppedFor, seen, seen+1)
		return
	}
	problems := diag.From(err)
	if !d.stopsForErrors() || r.Rehearsing() || len(problems) == 0 {
		return
	}
	d.followClock()
	stop := &Stop{Reason: Threw, Text: problems[0].Message, Position: d.position, debugger: d, runtime: r, thrown: thrown, read: true}
	stop.ranAway = errors.Is(err, engine.ErrRunaway)
	d.standStill(r, func() { stop.ErrorType = classOf(r, thrown) })
	for _, frame := range problems[0].Stack {
		stop.stack = append(stop.stack, live.Activation{Frame: frame})
	}
	if thrown == nil && strings.HasPrefix(stop.Text, vm.StackOverflow) {
		stop.stack = append(stop.stack, live.Activation{Frame: diag.Frame{Function: "(repeated and outer calls are left out)"}})
	}
	d.stop(stop)
}

// escapes reports whether an error that the innermost call is throwing is sure to be reported.
func escapes(stack []live.Activation, handled bool, r *live.Runtime) bool {
	rejects := false // it has become the rejection of a promise, which the next call has been given
	for i, a := range stack {
		if a.Depth <= r.Running().Base && (a.Depth > 0 || r.Depth() > 1) {
			return true // the engine made the call, and reports what that throws
		}
		if a.Site == nil {
			if a.Catches || rejects && a.Depth > 0 && a.File != "" {
				return false
			}
			continue
		}
		if i > 0 && isExecutor(stack[i-1].Site, a.Site) {
			rejects = true
		}
		if rejects && a.Depth > 0 {
			switch fateOfPromise(a.Site) {
			case dropped:
				return true
			case kept:
				return false
			case returned:
				continue
			}
		}
		if a.Site.Caught {
			return false
		}
		rejects = a.Site.Function != nil && a.Site.Function.Async
	}
	if last := stack[len(stack)-1]; r.Running().InJob && !rejects && last.Depth > 0 {
		return endsChain(last)
	}
	return !handled || r.Depth() > 1
}

// givenTo reports whether the function of a site is written among some arguments.
func givenTo(arguments []ast.Expression, site *rewrite.Site) bool {
	return site != nil && site.Function != nil && slices.ContainsFunc(arguments, func(argument ast.Expression) bool {
		return ast.Node(syntax.Unnamed(argument)) == site.Function.Node
	})
}

// isExecutor reports whether a site is in the function that another gives to `new Promise`.
func isExecutor(inner, outer *rewrite.Site) bool {
	return contains(outer.Node, func(node ast.Node) bool {
		made, isNew := node.(*ast.NewExpression)
		return isNew && syntax.NameOf(made.Callee) == "Promise" && givenTo(made.ArgumentList, inner)
	})
}

// endsChain reports whether a promise's callback is the last of a chain that nothing holds, as in `load().then(() => { … });`.
func endsChain(callback live.Activation) bool {
	return callback.Code != nil && slices.ContainsFunc(callback.Code.Sites, func(site *rewrite.Site) bool {
		statement, _ := site.Node.(ast.Statement)
		call, isCall := syntax.ExpressionOf(statement).(*ast.CallExpression)
		return isCall && givenTo(call.ArgumentList, callback.Site)
	})
}

// fate is what a statement does with the promise of an async function that it is calling.
type fate uint8

const (
	kept fate = iota // or anything else that might give it a handler
	awaited
	returned
	dropped
)

func fateOfPromise(site *rewrite.Site) fate {
	head := resolve.Head(site.Node)
	if head == nil || mayHandle(head) {
		return kept
	}
	if syntax.Suspends(head) {
		return awaited
	}
	if void, ok := head.(*ast.UnaryExpression); ok {
		head = void.Operand
	}
	call, isCall := head.(*ast.CallExpression)
	if !isCall || slices.ContainsFunc(call.ArgumentList, makesCall) {
		return kept
	}
	switch site.Node.(type) {
	case *ast.ReturnStatement:
		return returned
	case *ast.ExpressionStatement:
		return dropped
	}
	return kept
}

var handlingMethods = []string{"catch", "then", "allSettled", "any", "race"}

func mayHandle(head ast.Expression) bool {
	return contains(head, func(node ast.Node) bool {
		dot, isDot := node.(*ast.DotExpression)
		return isDot && slices.Contains(handlingMethods, dot.Identifier.Name.String())
	})
}

func makesCall(argument ast.Expression) bool {
	return contains(argument, func(node ast.Node) bool {
		_, isCall := node.(*ast.CallExpression)
		return isCall
	})
}

// contains does not look inside functions.
func contains(root ast.Node, test func(ast.Node) bool) (found bool) {
	syntax.Walk(root, func(node ast.Node) bool {
		found = found || test(node)
		return !found && !syntax.IsFunction(node)
	})
	return found
}
