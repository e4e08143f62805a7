// Package tasks runs a script's functions later: timers, listeners, the waits of
// coroutines, tasks and tweens. The engine decides when, through a job for each; this
// package knows what to call, and on whose behalf.
package tasks

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/values"
)

// Host runs script code for the scheduler.
type Host interface {
	// Context says whose code is running.
	Context() Context
	// Run calls script code under the time budget. If it fails, the script at fault is paused and ok is false.
	Run(context Context, fn goja.Callable, this goja.Value, args ...goja.Value) (result goja.Value, ok bool)
}

// Timer is what a script's Timer object stands for: a job, a task or a tween.
type Timer interface {
	Cancel()
	Pending() bool
}

// Scheduler holds the deferred work of one realm.
type Scheduler struct {
	// CancelledClass is the class of the error that a cancelled wait rejects with. It must be set before any wait.
	CancelledClass *goja.Object

	realm  *objects.Realm
	values *values.Converter
	world  *engine.World
	host   Host

	tasks    map[*handles.Script][]*task
	timeouts timeouts
	lastWait *wait // the newest in this outermost call; see NoteAwait
	endWait  goja.Callable
	awaits   awaits

	loans   loans
	errands []*errand

	awaitablePrototype *goja.Object // see Object
}

// NewScheduler makes a scheduler for the realm and the world of a converter.
func NewScheduler(converter *values.Converter, host Host) *Scheduler {
	return &Scheduler{
		awaits: newAwaits(converter.Realm.VM), endWait: newEndWait(converter.Realm.VM),
		realm: converter.Realm, values: converter, world: converter.World, host: host,
		tasks: map[*handles.Script][]*task{}, timeouts: timeouts{jobs: map[int64]*engine.Job{}},
	}
}

// Forget ends the tasks of a script that is gone.
func (s *Scheduler) Forget(script *handles.Script) {
	for _, t := range s.tasks[script] {
		t.cancelled = true
		if result := t.handle.result; result.pending() { // no script code may run now
			s.world.Schedule(nil, engine.Steps, 0, lateCancel{s, result})
		}
	}
	delete(s.tasks, script)
	delete(s.loans.leases, script)
}

// Sync is called on the world's goroutine before each step.
func (s *Scheduler) Sync() {
	s.noteGoroutine()
	s.takeOutcomes()
}

// Close ends the functions that the host holds, and cancels its asynchronous calls.
func (s *Scheduler) Close() {
	s.loans.closed.Store(true)
	for _, e := range s.errands {
		e.stop()
	}
	s.errands = nil
}

// call calls a function with the context's script as `this`.
func (s *Scheduler) call(context Context, function *goja.Object, args ...goja.Value) (goja.Value, bool) {
	this := goja.Undefined()
	if context.Script != nil {
		this = context.Script.Object
	}
	// Looked up each time, since a reload gives the same object a new body.
	callable, _ := goja.AssertFunction(function)
	return s.host.Run(context, callable, this, args...)
}

// begin is call for the function of a timer, a listener or a task, whose awaits are followed.
func (s *Scheduler) begin(context Context, function *goja.Object, args ...goja.Value) (goja.Value, bool) {
	if context.Script == nil {
		return s.call(context, function, args...)
	}
	context.run = &run{}
	callable, _ := goja.AssertFunction(function)
	return s.host.Run(context, func(this goja.Value, args ...goja.Value) (goja.Value, error) {
		result, err := callable(this, args...)
		if err == nil { // now, since the call ends before Run returns
			context.run.promise = objects.AsPromise(result)
		}
		return result, err
	}, context.Script.Object, args...)
}

// do runs Go code that may throw or settle a promise, as a call into script.
func (s *Scheduler) do(context Context, do func()) (ok bool) {
	_, ok = s.host.Run(context, func(goja.Value, ...goja.Value) (goja.Value, error) {
		if thrown := s.realm.VM.Try(do); thrown != nil {
			return nil, thrown
		}
		return nil, nil
	}, nil)
	return ok
}

// track ties a job to the hook and the task that started it.
func (s *Scheduler) track(job *engine.Job) *engine.Job { return s.host.Context().track(job) }

// reschedule gives some work a new job. The old one, which may be nil, is cancelled last, so that the work can tell that it has been replaced.
func (s *Scheduler) reschedule(job **engine.Job, context Context, steps float64, work engine.Work) {
	old := *job
	*job = context.track(s.world.Schedule(context.Instance(), engine.Steps, steps, work))
	if old != nil {
		old.Cancel()
	}
}

// deferredContext is the context of work that the running code leaves for owner, which may be nil.
func (s *Scheduler) deferredContext(owner *handles.Script) Context {
	context := Context{Script: owner, deferred: true}
	if running := s.host.Context(); running.Script == owner {
		context.Origin = running.Origin
	}
	return context
}

// appendPruned drops what is no longer wanted before it lets a list grow.
func appendPruned[T any](list []T, item T, wanted func(T) bool) []T {
	if len(list) == cap(list) {
		list = slices.DeleteFunc(list, func(item T) bool { return !wanted(item) })
		list = slices.Grow(list, len(list)+1)
	}
	return append(list, item)
}
