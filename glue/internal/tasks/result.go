package tasks

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/objects"
)

// This file lets a script await a task or a tween.

// awaitable is a Timer that has a result.
type awaitable interface {
	Timer
	// awaited gives the promise of the result. It is made when it is first asked for, so that an error that no one awaits is still reported.
	awaited() *goja.Promise
}

type result struct {
	promise         *goja.Promise
	resolve, reject func(any) error
}

func (s *Scheduler) newResult() *result {
	promise, resolve, reject := s.realm.VM.NewPromise()
	return &result{promise, resolve, reject}
}

// pending is false for nil.
func (r *result) pending() bool { return r != nil && r.promise.State() == goja.PromiseStatePending }

// cancelResult rejects a task's result, unless the task's own unwinding settles it first.
func (s *Scheduler) cancelResult(context Context, r *result) {
	s.awaits.endings = append(s.awaits.endings, ending{needed: r.pending, run: func() { s.rejectResult(context, r) }})
}

func (s *Scheduler) rejectResult(context Context, r *result) {
	s.do(context, func() { rethrow(r.reject(s.newCancelled())) })
}

// lateCancel rejects the result of a task whose script went without cancelling its jobs.
type lateCancel struct {
	s      *Scheduler
	result *result
}

func (l lateCancel) Run(*engine.Job, any, *engine.Entity) error {
	l.s.rejectResult(Context{}, l.result)
	return nil
}

func (lateCancel) Cancelled(*engine.Job) {}

func (s *Scheduler) then(promise *goja.Promise, fulfilled, rejected func(goja.Value)) {
	reaction := func(react func(goja.Value)) goja.Value {
		return s.realm.VM.ToValue(func(call goja.FunctionCall) goja.Value {
			react(call.Argument(0))
			return goja.Undefined()
		})
	}
	_, err := s.awaits.then(s.realm.VM.ToValue(promise), reaction(fulfilled), reaction(rejected))
	rethrow(err)
}

// awaitable gives the task or tween that a value stands for, or nil.
func (s *Scheduler) awaitable(value goja.Value) awaitable {
	object, isObject := value.(*goja.Object)
	if !isObject || s.awaitablePrototype == nil || objects.IsProxy(object) || object.Prototype() != s.awaitablePrototype {
		return nil
	}
	timer, _ := s.realm.Unwrap(object).(awaitable)
	return timer
}

// PromiseOf gives the promise that a value is, or that of a task's or a tween's result. Otherwise it gives nil.
func (s *Scheduler) PromiseOf(value goja.Value) *goja.Promise {
	if timer := s.awaitable(value); timer != nil {
		return timer.awaited()
	}
	return objects.AsPromise(value)
}

// Object gives a script's Timer. That of a task or a tween also has the methods of a promise.
// The others must not, or an async function that returns an `every` would never end.
func (s *Scheduler) Object(timer Timer) *goja.Object {
	object := s.realm.WrapOpaque(timer, "Timer")
	if _, hasResult := timer.(awaitable); hasResult {
		if s.awaitablePrototype == nil {
			s.awaitablePrototype = s.newAwaitablePrototype()
		}
		objects.Must(object.SetPrototype(s.awaitablePrototype))
	}
	return object
}

func (s *Scheduler) newAwaitablePrototype() *goja.Object {
	prototype := s.realm.VM.CreateObject(s.realm.Prototypes["Timer"])
	for _, name := range []string{"then", "catch", "finally"} {
		objects.DefineHidden(prototype, name, s.realm.NewFunction(name, func(call goja.FunctionCall) goja.Value {
			timer := s.awaitable(call.This)
			if timer == nil {
				s.realm.ThrowType("%s: its receiver must be a task or a tween, not %s", name, s.values.Printer.Describe(call.This))
			}
			promise := s.realm.VM.ToValue(timer.awaited()).(*goja.Object)
			method, ok := goja.AssertFunction(promise.Get(name))
			if !ok {
				s.realm.ThrowType("Promise.prototype.%s is not a function", name)
			}
			next, err := method(promise, call.Arguments...)
			rethrow(err)
			return next
		}))
	}
	return prototype
}
