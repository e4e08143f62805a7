package live

import (
	"errors"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
)

// This file gives closures their new bodies. No one keeps a list of them: each asks when it is next
// called, lends its variables to the newest body, and becomes that. So it does not matter who holds it.

// enter is told of each call of a function while a file loads, and of each call of an old one. It reports whether to try a hand-over.
func (r *Runtime) enter(c hookCall) goja.Value {
	v, function := named[*resolve.Function](c, 0)
	id := v.identity(function)
	if r.inspecting != nil {
		return r.VM.ToValue(true)
	}
	if t := r.reloading; t != nil && t.tracing != nil {
		t.tracing.enter(id, site{v, function})
	}
	if v.stale && id.gone {
		r.warnOfOldCode(id, site{v, function}, errDeleted, nil)
	}
	return r.VM.ToValue(!id.gone && (id.version != v || c.replaced()))
}

// Reasons for which old code stays.
var (
	errDeleted = errors.New("it was deleted, or changed past recognition")
	errEval    = errors.New("it calls eval, which cannot see the variables of an old call")
	errSuper   = errors.New("it uses `super` outside a class")
)

// loan is what a closure lends to its new body.
type loan struct {
	this   goja.Value
	frames []*frame
}

// newerCall is the call that a hand-over has made ready.
type newerCall struct {
	function *goja.Object
	goja.FunctionCall
	// prompt is true for an async one that only a debugger has made hand over, which must cost no promise job.
	prompt bool
}

func (r *Runtime) handOver(c hookCall) goja.Value {
	v, function := named[*resolve.Function](c, 0)
	lent := loan{c.Argument(1), r.framesIn(c.Argument(2))}
	if r.inspecting != nil {
		*r.inspecting = lent
		return r.VM.ToValue(true)
	}
	args := r.read(c.Argument(3).(*goja.Object)).items
	closure, extra := gojaprivate.Caller(r.VM, len(args))
	if complete := c.Argument(4).ToBoolean(); !complete && len(extra) > 0 {
		args = append(args, extra...)
	} else if !complete { // goja has padded them out to as many as were declared
		for len(args) > 0 && goja.IsUndefined(args[len(args)-1]) {
			args = args[:len(args)-1]
		}
	}
	// It has its new body already if a built-in, or goja's bind, has kept the old one.
	if now, _ := originOf(closure); now.version == v {
		if err := r.upgradeClosure(closure, site{v, function}, lent); err != nil {
			if v.stale {
				r.warnOfOldCode(v.identity(function), site{v, function}, err, nil)
			}
			return r.VM.ToValue(false)
		}
	}
	prompt := function.Async && !function.Generator && v.identity(function).version == v
	r.newer = newerCall{closure, goja.FunctionCall{This: lent.this, Arguments: args}, prompt}
	return r.VM.ToValue(true)
}

func (r *Runtime) callNewer(hookCall) goja.Value {
	call := r.newer
	r.newer = newerCall{}
	if call.function == nil {
		return nil // it is only being inspected
	}
	result := direct(call.function)(call.FunctionCall)
	if call.prompt {
		r.ReturnInstead(result)
	}
	return result
}

// obstacle says why no closure of an old function can take a new one's body, or is nil.
func obstacle(old, next *resolve.Function) error {
	switch {
	case old.Generator && !next.Generator:
		return errors.New("it is no longer a generator")
	case !old.Arrow && next.Arrow && next.UsesThis:
		return errors.New("as an arrow it needs a `this` that the old function never had")
	case next.UsesSuper && next.Home() != nil && next.Home().Class == nil:
		return errSuper
	case next.Evals && len(rewrite.Chain(rewrite.Outside(next))) > 0:
		return errEval
	case !rewrite.HandsOver(old):
		return errors.New("its parameters need a scope of their own")
	}
	return nil
}

func (r *Runtime) upgradeClosure(closure *goja.Object, old site, lent loan) error {
	return r.upgradeClosureTo(old.version.identity(old.entry).site, closure, old, lent)
}

func (r *Runtime) upgradeClosureTo(newest site, closure *goja.Object, old site, lent loan) error {
	function := newest.entry.(*resolve.Function)
	if err := obstacle(old.entry.(*resolve.Function), function); err != nil {
		return err
	}
	b := newest.version.bind(rewrite.Outside(function), lent.frames, lent.this, function.Home())
	edited := newest.version != old.version // and not only instrumented
	if edited {
		b.demote()
	}
	if !function.Arrow {
		b.this = goja.Undefined() // that of this one call is no use to an initializer
		b.admits = func(variable *resolve.Variable) bool {
			return variable.Initializer == nil || !resolve.UsesThis(variable.Initializer)
		}
	}
	if own := rewrite.Outside(function); own.Kind == resolve.NameScope && own.Function == function {
		b.frames[own].cells[newest.version.identity(own.Variables[0])] = &cell{value: closure}
	}
	fresh, err := b.run(newest.version.closureFragment(function))
	switch {
	case err != nil:
	case edited:
		r.promote(lent)
		r.become(closure, fresh.(*goja.Object))
	default:
		gojaprivate.TakeCode(closure, fresh.(*goja.Object))
	}
	return err
}

// inspect borrows a closure's variables without running any of it: the call returns from its first statement.
func (r *Runtime) inspect(closure *goja.Object, from site) (lent loan, ok bool) {
	function, isFunction := from.entry.(*resolve.Function)
	if !isFunction || function.Generator || !rewrite.HandsOver(function) || from.version.unit.Mode != rewrite.Live || r.reloading == nil {
		return lent, false
	}
	r.inspecting = &lent
	defer func() { r.inspecting = nil }()
	return lent, r.VM.Try(func() { invoke(closure, goja.Undefined()) }) == nil
}
