package live

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/unit"
)

// This file puts instrumented code in the place of the running code, and takes it out again.
//
// That is no reload. Each file keeps its version, and none of its statements runs. Its functions and methods
// take their new code at once. Its closures and coroutines hand over, as after a save, to code that does the same.

// Tracer is told what instrumented code does. A run is the record of a call that can wait, and is nil in any other.
type Tracer interface {
	// Reached is told of a site, before its code runs.
	Reached(code *Traced, site int, run goja.Value)
	// Threw is told of an error in each statement that it passes out of, innermost first.
	Threw(r *Runtime, thrown goja.Value)
	// Failed is told of an error that nothing has caught, once its calls have ended. thrown is nil if no value was, as for a runaway.
	Failed(r *Runtime, err error, thrown goja.Value)
	// Awaits is told that the running call is about to await.
	Awaits(r *Runtime)
	// Finished is told that the running call, which could wait, is ending.
	Finished(r *Runtime, run goja.Value)
	// Returned is told that no script code is running any more.
	Returned()
	// Loaded is told of a root's code once that is in force.
	Loaded(code *unit.Code)
}

// Traced is one version of a file, as a Tracer sees it.
type Traced struct {
	Runtime *Runtime
	Unit    *unit.Unit
	Sites   []*rewrite.Site
	// Notes is the Tracer's own.
	Notes any
}

// tracing is the runtime's part in this.
type tracing struct {
	tracer Tracer
	// unwinding is the error that is on its way out through instrumented statements.
	unwinding *goja.Exception
	// look is set while a debugger's expression runs that may not change the game.
	look *look
}

// SetTracer instruments the project's files, or with nil puts their plain code back. No script code may be running.
func (r *Runtime) SetTracer(tracer Tracer) error {
	r.tracer, r.Failing, r.Returned = tracer, nil, nil
	if tracer != nil {
		r.Failing, r.Returned = func(err error, thrown goja.Value) { tracer.Failed(r, err, thrown) }, tracer.Returned
	}
	r.AllowForInstrumentation(tracer != nil)
	var versions []*version
	for _, name := range slices.Sorted(maps.Keys(r.roots)) {
		for _, path := range slices.Sorted(maps.Keys(r.roots[name].modules)) {
			if v := r.roots[name].modules[path].version; v != nil && v.unit.Mode == rewrite.Live {
				versions = append(versions, v)
			}
		}
	}
	if len(versions) == 0 {
		return nil
	}
	var err error
	r.StandStill(func() {
		err = r.Unhurried(func() {
			for _, v := range versions {
				v.replaceCode()
			}
		})
	})
	return err
}

// instrumented reports whether the version's code is to be.
func (v *version) instrumented() bool { return v.runtime.tracer != nil && v.unit.Mode == rewrite.Live }

// sites gives nil unless it is.
func (v *version) sites() *rewrite.Sites {
	if !v.instrumented() {
		return nil
	}
	return v.unit.Sites()
}

func (v *version) program() *goja.Program {
	if !v.instrumented() {
		return v.unit.Program
	}
	return mustValue(v.unit.Instrumented())
}

// newestHooks gives those for a program that is made now.
func (v *version) newestHooks() *goja.Object {
	if !v.instrumented() {
		return v.hooks
	}
	if v.tracedHooks == nil {
		v.tracedHooks = v.runtime.VM.NewDynamicObject(v)
	}
	return v.tracedHooks
}

// replaced reports whether the closure that is calling is plain, and from before a debugger attached. It hands over even if
// that has gone, since the coroutine that made it may have handed over, and declared a variable where the old code cannot see it.
func (c hookCall) replaced() bool {
	return c.This != c.version().hooks && c.This != c.version().tracedHooks
}

// untraced reports whether the coroutine that is calling has yet to hand over to a debugger. What one debugger has left serves the next.
func (c hookCall) untraced() bool {
	return c.version().instrumented() && c.This != c.version().tracedHooks
}

// retirePlainCode has the plain programs ask, from now on, whether to hand over.
func (v *version) retirePlainCode() {
	v.hooks = v.runtime.VM.NewDynamicObject(v)
	v.switches = slices.DeleteFunc(v.switches, func(watch watchSwitch) bool {
		if !watch.traced {
			*watch.on = v.runtime.VM.ToValue(true)
		}
		return !watch.traced
	})
}

// replaceCode leaves instrumented closures and coroutines as they are when the debugger goes, since handing over would slow them more.
func (v *version) replaceCode() {
	r := v.runtime
	program := mustValue(unit.Assemble(v.file.Source, rewrite.Replacement(v.file, v.sites()), false))
	if r.tracer != nil {
		v.retirePlainCode()
	}
	v.fragments = nil
	copies := r.read(v.instantiate(program).(*goja.Object)).items
	v.body, copies = copies[0], copies[1:]
	for _, statement := range v.file.Statements {
		switch {
		case statement.Defines:
			r.replaceMethods(v.identity(statement.Class).class, copies[0].(*goja.Object))
		case len(statement.Functions) > 0 && statement.Functions[0].Declared && statement.Class == nil:
			if function := v.identity(statement.Declares[0]).function; function != nil {
				takeCode(function, copies[0].(*goja.Object))
			}
		default:
			continue
		}
		copies = copies[1:]
	}
}

func (r *Runtime) replaceMethods(known *class, fresh *goja.Object) {
	if known == nil || known.constructor == nil {
		return
	}
	if known.newest().Constructor != nil {
		takeCode(known.constructor, fresh)
	}
	for _, each := range slices.Concat(r.slotsOf(fresh), r.slotsOf(prototypeOf(fresh))) {
		for _, part := range []goja.Value{each.Value, each.Get, each.Set} {
			if method, ok := part.(*goja.Object); ok && known.methods[identityOf(method)] != nil {
				takeCode(known.methods[identityOf(method)], method)
			}
		}
	}
}

// takeCode leaves a function alone if a reload has given it some other code than the copy's.
func takeCode(function, copied *goja.Object) {
	if identityOf(function) == identityOf(copied) {
		gojaprivate.TakeCode(function, copied)
	}
}

// trace gives the function that a version's instrumented code calls at each site.
func (r *Runtime) trace(c hookCall) goja.Value {
	code, no := c.version().tracedCode(), r.VM.ToValue(false)
	return r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		site := int(call.Arguments[0].ToInteger())
		switch {
		case r.look != nil:
			r.look.enter(code.Sites[site].Function)
		case r.tracer == nil:
		case len(call.Arguments) > 1:
			r.tracer.Reached(code, site, call.Arguments[1])
		default:
			r.tracer.Reached(code, site, nil)
		}
		return no
	})
}

func (v *version) tracedCode() *Traced {
	if v.traced == nil {
		v.traced = &Traced{Runtime: v.runtime, Unit: v.unit, Sites: v.unit.Sites().List}
	}
	return v.traced
}

// threw throws an error on. One that is no Error has no stack of its own, so it keeps that of the first statement.
func (r *Runtime) threw(c hookCall) goja.Value {
	thrown, exception := c.Argument(0), r.unwinding
	if exception == nil || !exception.Value().SameAs(thrown) {
		exception = r.VM.Try(func() { panic(thrown) })
	}
	if r.tracer != nil && !r.b.Tasks.IsCancelled(thrown) {
		r.tracer.Threw(r, thrown)
	}
	r.unwinding = exception
	panic(exception)
}

// Rehearsing reports whether the running code is one that a reload is trying out or repeating, unasked.
func (r *Runtime) Rehearsing() bool { return r.seal.Mode == seam.Silent }

// Reloading reports whether a save is being applied. A first load is not one.
func (r *Runtime) Reloading() bool { return r.reloading != nil && !r.reloading.first }

// Abandoned reports whether a run belongs to a task or a script that has ended, so that it may never go on.
func Abandoned(run goja.Value) bool {
	co := hidden[*coroutine](run)
	return co.at.entry != nil && !co.mayGoOn()
}

// AlwaysTraced reports whether each call of a function is instrumented, however late a debugger attached.
// It is false for one that cannot hand over, such as the constructor of a class that a function makes.
func AlwaysTraced(function *resolve.Function) bool {
	return function == nil || function.Declared && (len(function.Points) == 0 || !function.Evals) || obstacle(function, function) == nil && !function.Evals
}

// Cancelling reports whether a run that is ending is doing so because it was cancelled.
func (r *Runtime) Cancelling(run goja.Value) bool {
	return Abandoned(run) || r.unwinding != nil && r.b.Tasks.IsCancelled(r.unwinding.Value())
}
