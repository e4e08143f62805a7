package tasks

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/internal/gojaprivate"
)

// wait is the work of a promise that a coroutine awaits.
type wait struct {
	s       *Scheduler
	context Context
	promise *goja.Promise
	owner   *handles.Script
	seconds float64
	site    any      // see NoteSite
	test    *held    // of until, or nil
	sites   []string // the async functions that are suspended on it
}

// Wait gives a promise that resolves after a delay, and then only once test, which may be
// nil, is true. It never settles if owner is nil or the running task has been cancelled.
func (s *Scheduler) Wait(owner *handles.Script, clock engine.Clock, delay float64, test *goja.Object) *goja.Promise {
	promise := gojaprivate.BarePromise(s.realm.VM)
	context := s.host.Context()
	if owner == nil || context.task != nil && context.task.cancelled {
		return promise
	}
	if context.Script == nil {
		context.Script = owner
	}
	s.lastWait = &wait{s: s, context: context, owner: owner, promise: promise, seconds: delay}
	if test != nil {
		s.lastWait.test = &held{function: test}
	}
	s.track(s.world.Schedule(owner.Instance, clock, delay, s.lastWait))
	return promise
}

// Run resumes one coroutine in a call of its own, so that each has a whole time budget.
func (w *wait) Run(job *engine.Job, _ any, _ *engine.Entity) error {
	if w.test != nil {
		context := w.context
		context.deferred = true
		if result, ok := w.s.call(context, w.test.function); !ok || !result.ToBoolean() || !job.Pending() {
			job.Repeat(0)
			return nil
		}
	}
	if w.owner == w.context.Script {
		w.s.wake(w.context)
	}
	w.s.host.Run(w.context, w.s.endWait, w.s.realm.VM.ToValue(w.promise))
	return nil
}

// Cancelled rejects the promise, so that the coroutine's finally blocks run.
func (w *wait) Cancelled(*engine.Job) {
	vm := w.s.realm.VM
	w.s.rejectAsCancelled(w.context, func(reason any) error {
		_, err := w.s.endWait(vm.ToValue(w.promise), vm.ToValue(reason))
		return err
	})
}

// newEndWait gives a function that fulfils the promise that is its `this`, or rejects it with its argument. All waits share it.
// It is a call into goja, since the runtime of a host's own glue.Bindings runs its promise jobs only as such a call returns.
func newEndWait(vm *goja.Runtime) goja.Callable {
	end, _ := goja.AssertFunction(vm.ToValue(func(call goja.FunctionCall) goja.Value {
		if promise := objects.AsPromise(call.This); len(call.Arguments) == 0 {
			gojaprivate.Fulfill(promise)
		} else {
			gojaprivate.Reject(promise, call.Arguments[0])
		}
		return goja.Undefined()
	}))
	return end
}

func (s *Scheduler) rejectAsCancelled(context Context, reject func(any) error) {
	if context.task != nil {
		context.task.cancelled = true
	}
	s.wakeToEnd(context)
	s.do(context, func() { rethrow(reject(s.newCancelled())) })
}

func (s *Scheduler) newCancelled() goja.Value {
	reason, err := s.realm.VM.New(s.CancelledClass)
	rethrow(err)
	return reason
}

// rethrow passes on what a call into goja has thrown, or an interrupt.
func rethrow(err error) {
	if err != nil {
		panic(err)
	}
}

// IsCancelled reports whether a thrown value is the silent end of a coroutine.
func (s *Scheduler) IsCancelled(thrown goja.Value) bool {
	object, ok := thrown.(*goja.Object)
	return ok && objects.Inherits(object, s.realm.Prototypes["Cancelled"])
}

// NoteAwait records that the async function at site is about to await, so that a reload can name it.
func (s *Scheduler) NoteAwait(site string) {
	const deepest = 8
	if w := s.lastWait; w != nil && w.context == s.host.Context() && len(w.sites) < deepest {
		w.sites = append(w.sites, site)
	}
}

// EndCall marks the end of an outermost call, after which no await belongs to the last wait.
func (s *Scheduler) EndCall() {
	s.lastWait = nil
	s.awaits.calls++
	if len(s.awaits.fresh)+len(s.awaits.endings) > 0 {
		s.followFresh()
		s.runEndings()
	}
}
