package glue

import (
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
)

// wait is the work of a promise that a coroutine awaits.
type wait struct {
	b               *Bindings
	context         Context
	resolve, reject func(any) error
	test            held     // of until
	sites           []string // the async functions that are suspended on it
}

// Run resumes one coroutine in one outermost call, because a runaway drops every queued promise job.
func (w *wait) Run(job *engine.Job, _ any, _ *engine.Entity) error {
	if w.test.function != nil {
		context := w.context
		context.deferred = true
		if result, ok := w.b.callScript(context, w.test.function); !ok || !result.ToBoolean() || !job.Pending() {
			job.Repeat(0)
			return nil
		}
	}
	w.settle(w.resolve, goja.Undefined())
	return nil
}

func (w *wait) Cancelled(*engine.Job) {
	if w.context.task != nil {
		w.context.task.cancelled = true
	}
	w.b.host.Run(w.context, func(goja.Value, ...goja.Value) (goja.Value, error) {
		reason, err := w.b.vm.New(w.b.Module.Get("Cancelled"))
		if err != nil {
			return nil, err
		}
		return nil, w.reject(reason)
	}, nil)
}

func (w *wait) settle(with func(any) error, value goja.Value) {
	w.b.host.Run(w.context, func(goja.Value, ...goja.Value) (goja.Value, error) { return nil, with(value) }, nil)
}

// IsCancelled reports whether a thrown value is the silent end of a coroutine.
func (b *Bindings) IsCancelled(thrown goja.Value) bool {
	object, ok := thrown.(*goja.Object)
	return ok && inherits(object, b.prototypes["Cancelled"])
}

// NoteAwait records that the async function at site is about to await, so that a reload can name it.
func (b *Bindings) NoteAwait(site string) {
	const deepest = 8
	if w := b.lastWait; w != nil && w.context == b.Context && len(w.sites) < deepest {
		w.sites = append(w.sites, site)
	}
}

// EndCall marks the end of an outermost call, after which no await belongs to the last wait.
func (b *Bindings) EndCall() { b.lastWait, b.constructing = nil, nil }

func (c call) wait(clock engine.Clock, delay float64, test *goja.Object) goja.Value {
	promise, resolve, reject := c.vm.NewPromise()
	owner, t := c.anyScript(), c.Context.task
	if owner != nil && (t == nil || !t.cancelled) { // otherwise it never resumes
		c.lastWait = &wait{b: c.Bindings, context: c.Context, resolve: resolve, reject: reject, test: held{function: test}}
		if c.Context.Script == nil {
			c.lastWait.context.Script = owner
		}
		c.track(c.world.Schedule(owner.Instance, clock, delay, c.lastWait))
	}
	return c.value(promise)
}

// task is one run of a function given to start.
type task struct {
	held
	b         *Bindings
	context   Context
	args      []goja.Value
	promise   *goja.Promise
	jobs      []*engine.Job
	children  []*task
	starting  bool
	cancelled bool
	failed    bool
	// handle is the task that the script holds, and current the run that took its place in a reload.
	handle, current *task
}

var promiseType = reflect.TypeFor[*goja.Promise]()

// AsPromise gives the promise that a value is, or nil.
func AsPromise(value goja.Value) *goja.Promise {
	if object, ok := value.(*goja.Object); ok && object.ExportType() == promiseType {
		return object.Export().(*goja.Promise)
	}
	return nil
}

func (t *task) begin() {
	t.starting = true
	result, _ := t.b.callScript(t.context, t.function, t.args...)
	t.starting, t.promise = false, AsPromise(result)
}

func (t *task) running() bool {
	return !t.cancelled && (t.starting || t.promise != nil && t.promise.State() == goja.PromiseStatePending)
}

func (t *task) Pending() bool { return t.current.running() }

// Cancel ends the task's waits. The timers that it started run on.
func (t *task) Cancel() {
	t.current.end(func(job *engine.Job) bool { _, isWait := job.Work.(*wait); return isWait })
}

func (t *task) end(match func(*engine.Job) bool) {
	t.cancelled, t.failed = true, false
	for _, job := range slices.Clone(t.jobs) {
		if match(job) {
			job.Cancel()
		}
	}
}

func (t *task) unwind() {
	t.end(func(*engine.Job) bool { return true })
	for _, child := range t.children {
		child.current.unwind()
	}
}

// restart ends the run, with all that it started, and begins another.
func (t *task) restart() {
	t.unwind()
	owner := t.context.Script
	next := t.b.newTask(owner, t.function, t.args, t.context.Origin)
	next.method, next.handle, t.handle.current = t.method, t.handle, next
	if owner.Instance.Running() {
		next.begin()
		return
	}
	next.starting = true
	next.jobs = append(next.jobs, t.b.world.Schedule(owner.Instance, engine.Steps, 0, deferredStart{next}))
}

type deferredStart struct{ task *task }

func (d deferredStart) Run(*engine.Job, any, *engine.Entity) error {
	if !d.task.cancelled {
		d.task.begin()
	}
	return nil
}

func (d deferredStart) Cancelled(*engine.Job) { d.task.cancelled = true }

func (b *Bindings) newTask(owner *Script, function *goja.Object, args []goja.Value, origin engine.Hook) *task {
	t := &task{held: held{function: function}, b: b, args: args, starting: true}
	t.context, t.handle, t.current = Context{Script: owner, Origin: origin, task: t, deferred: true}, t, t
	owner.tasks = appendPruned(owner.tasks, t, func(t *task) bool { return t.running() || t.failed })
	return t
}

func coroutineCalls(s *category) {
	s.method("start<A extends unknown[]>(task: (this: this, ...args: A) => unknown, ...args: A): Timer", Writes,
		"Runs an async function now, as a task that can be cancelled. Given a method, it restarts when that method is edited.", func(c call) goja.Value {
			cb := c.newCallback(c.script(), 0)
			if c.ClassName(cb.function) == "GeneratorFunction" {
				c.throwType("%s: a task is an async function, not a generator; write await this.wait(1) for a yield", c.def.label)
			}
			t := c.newTask(cb.context.Script, cb.function, slices.Clone(c.Arguments[1:]), cb.context.Origin)
			if parent := c.Context.task; parent != nil {
				parent.children = appendPruned(parent.children, t, (*task).Pending)
			}
			t.begin()
			return c.timer(t)
		})
	s.method("wait(seconds: number, options?: TimerOptions): Promise<void>", Writes, "Resumes after a time.",
		func(c call) goja.Value { return c.wait(c.clock(1), c.notNegative(0), nil) })
	s.method("nextStep(): Promise<void>", Writes, "Resumes in the next step.", func(c call) goja.Value { return c.wait(engine.Steps, 1, nil) })
	s.method("until(test: (this: this) => unknown): Promise<void>", Writes, "Resumes once a test, made every step, is true.",
		func(c call) goja.Value { return c.wait(engine.UnscaledTime, 0, c.callable(0)) })
}
