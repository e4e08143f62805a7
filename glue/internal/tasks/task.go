package tasks

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
)

// task is one run of a function given to start.
type task struct {
	held
	site      any // see NoteSite
	s         *Scheduler
	context   Context
	args      []goja.Value
	promise   *goja.Promise
	value     goja.Value    // what its function gave, once it has
	jobs      []*engine.Job // the waits, timers and listeners that it has started
	children  []*task
	starting  bool // it has not yet returned its promise
	cancelled bool
	failed    bool
	unwound   bool // it has been ended with all that it started
	// handle is the task that the script holds, and current the run that took its place in a reload.
	handle, current *task
	result          *result // of the handle; nil until it is awaited
}

// Start runs a function now, as a task of owner and a child of the task that is running.
func (s *Scheduler) Start(owner *handles.Script, function *goja.Object, args []goja.Value) Timer {
	t := s.newTask(owner, function, slices.Clone(args), s.deferredContext(owner).Origin)
	if parent := s.host.Context().task; parent != nil {
		parent.children = appendPruned(parent.children, t, (*task).Pending)
	}
	t.begin()
	return t
}

func (t *task) begin() {
	t.starting = true
	value, ok := t.s.begin(t.context, t.function, t.args...)
	if inner := t.s.awaitable(value); inner != nil { // as in start(() => this.tween(...))
		ok = t.s.do(t.context, func() { value = t.s.realm.VM.ToValue(inner.awaited()) })
	}
	t.starting, t.promise = false, objects.AsPromise(value)
	if ok {
		t.value = value
	}
	if t.handle.result != nil {
		t.s.do(t.context, t.passResult)
	}
}

// awaited gives the promise of what the task gives. It outlasts restarts.
func (t *task) awaited() *goja.Promise {
	if t.result == nil {
		t.result = t.s.newResult()
		t.current.passResult()
	}
	return t.result.promise
}

// passResult has the handle's result follow this run. One that has failed leaves that to the run that an edit will begin.
func (t *task) passResult() {
	result := t.handle.result
	pass := func(settle func(any) error) func(goja.Value) {
		return func(value goja.Value) {
			if t.handle.current == t {
				rethrow(settle(value))
			}
		}
	}
	switch {
	case t.cancelled && (t.value == nil || t.promise != nil && t.promise.State() == goja.PromiseStatePending):
		t.s.cancelResult(t.context, result)
	case t.value == nil || t.failed:
	case t.promise == nil:
		rethrow(result.resolve(t.value))
	default:
		t.s.then(t.promise, pass(result.resolve), pass(result.reject))
	}
}

func (t *task) running() bool {
	return !t.cancelled && (t.starting || t.promise != nil && t.promise.State() == goja.PromiseStatePending)
}

func (t *task) Pending() bool { return t.current.running() }

// Cancel ends the task's waits, and the tweens and tasks that it started and awaits. The rest of what it started runs on.
func (t *task) Cancel() {
	t.s.together(func() {
		t.current.end(func(job *engine.Job) bool {
			moving, isTween := job.Work.(*tween)
			return isSuspension(job) || isTween && moving.result != nil
		})
		for _, child := range t.current.children {
			if child.result.pending() {
				child.Cancel()
			}
		}
	})
}

func (t *task) end(match func(*engine.Job) bool) {
	t.s.together(func() {
		t.cancelled, t.failed = true, false
		if t.handle.current == t && t.handle.result.pending() {
			t.s.cancelResult(t.context, t.handle.result)
		}
		for _, job := range slices.Clone(t.jobs) {
			if match(job) {
				job.Cancel()
			}
		}
	})
}

// endAll ends the run with its jobs, and with the functions that it has given to the host.
func (t *task) endAll() {
	t.unwound = true
	t.end(func(*engine.Job) bool { return true })
}

// unwind ends the run with every job and task that it started.
func (t *task) unwind() {
	t.endAll()
	for _, child := range t.children {
		child.current.unwind()
	}
}

// restart ends the run, with all that it started, and begins another.
func (t *task) restart() {
	owner := t.context.Script
	next := t.s.newTask(owner, t.function, t.args, t.context.Origin)
	next.site = t.site
	// First, so that whoever awaits the task waits on for the next run.
	next.method, next.handle, t.handle.current = t.method, t.handle, next
	t.unwind()
	if next.cancelled { // by a finally block of the old run
		return
	}
	if owner.Instance.Running() {
		next.begin()
		return
	}
	next.starting = true
	next.jobs = append(next.jobs, t.s.world.Schedule(owner.Instance, engine.Steps, 0, deferredStart{next}))
}

// deferredStart begins a restarted task once its script runs again.
type deferredStart struct{ task *task }

func (d deferredStart) Run(*engine.Job, any, *engine.Entity) error {
	if !d.task.cancelled {
		d.task.begin()
	}
	return nil
}

func (d deferredStart) Cancelled(*engine.Job) { d.task.cancelled = true }

func (s *Scheduler) newTask(owner *handles.Script, function *goja.Object, args []goja.Value, origin engine.Hook) *task {
	t := &task{held: held{function: function}, s: s, args: args, starting: true}
	t.context = Context{Script: owner, Origin: origin, within: within{task: t}, deferred: true}
	t.handle, t.current = t, t
	// A failed task is kept, since the edit that mends it restarts it.
	s.tasks[owner] = appendPruned(s.tasks[owner], t, func(t *task) bool { return t.running() || t.failed })
	return t
}
