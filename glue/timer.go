package glue

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
)

// held is a function that the engine will call, and what it knows of it for reloads.
type held struct {
	function *goja.Object
	method   string // the owner's method that it is, if it is one
	text     string // its source when last looked at
}

// callback is the work of a timer or a listener.
type callback struct {
	held
	b        *Bindings
	context  Context
	args     []goja.Value
	listens  bool
	repeats  bool
	seconds  float64
	interval *goja.Object // gives seconds afresh each time
	idle     bool         // interval gave Infinity, and is asked every step until it gives less
	timeout  int64        // its id, if setTimeout or setInterval made it
}

// callScript calls a function with the context's script as `this`.
func (b *Bindings) callScript(context Context, function *goja.Object, args ...goja.Value) (goja.Value, bool) {
	this := goja.Undefined()
	if context.Script != nil {
		this = context.Script.Object
	}
	// Looked up each time, since a reload gives the same object a new body.
	callable, _ := goja.AssertFunction(function)
	return b.host.Run(context, callable, this, args...)
}

func (cb *callback) Run(job *engine.Job, payload any, sender *engine.Entity) error {
	if cb.idle {
		job.Repeat(cb.nextDelay())
		return nil
	}
	args := cb.args
	if cb.listens {
		args = []goja.Value{cb.b.FromGo(payload), cb.b.Entity(sender)}
	}
	_, ok := cb.b.callScript(cb.context, cb.function, args...)
	switch {
	case !ok && job.Owner() == nil: // nothing can pause it, and it would fail for ever
		job.Cancel()
	case cb.repeats && job.Pending():
		job.Repeat(cb.nextDelay())
	case !cb.listens:
		cb.Cancelled(job)
	}
	return nil
}

func (cb *callback) Cancelled(*engine.Job) { delete(cb.b.timeouts.jobs, cb.timeout) }

func (cb *callback) nextDelay() float64 {
	if cb.interval == nil {
		return cb.seconds
	}
	cb.b.host.Run(cb.context, func(this goja.Value, _ ...goja.Value) (goja.Value, error) {
		interval, _ := goja.AssertFunction(cb.interval)
		result, err := interval(this)
		if err != nil {
			return nil, err
		}
		if !goja.IsNumber(result) || !(result.ToFloat() >= 0) {
			return nil, fmt.Errorf("the interval of Script.every must be 0 or more seconds, not %s", cb.b.describe(result))
		}
		cb.seconds = result.ToFloat()
		return result, nil
	}, cb.context.Script.Object)
	if cb.idle = math.IsInf(cb.seconds, 1); cb.idle {
		return 0
	}
	return cb.seconds
}

func (c call) newCallback(owner *Script, functionAt int) *callback {
	cb := &callback{held: held{function: c.callable(functionAt)}, b: c.Bindings, context: Context{Script: owner, deferred: true}}
	if owner == c.Context.Script {
		cb.context.Origin = c.Context.Origin
	}
	return cb
}

// track ties a job to the hook and the task that started it.
func (c call) track(job *engine.Job) *engine.Job {
	if job.Origin = engine.NoHook; job.Owner() == c.Context.instance() {
		job.Origin = c.Context.Origin
	}
	if t := c.Context.task; t != nil {
		t.jobs = appendPruned(t.jobs, job, (*engine.Job).Pending)
	}
	return job
}

// appendPruned drops what is no longer wanted before it lets a list grow.
func appendPruned[T any](list []T, item T, wanted func(T) bool) []T {
	if len(list) == cap(list) {
		list = slices.DeleteFunc(list, func(item T) bool { return !wanted(item) })
		list = slices.Grow(list, len(list)+1)
	}
	return append(list, item)
}

func (c call) clock(optionsAt int) engine.Clock {
	if options := c.options(optionsAt, "unscaled"); options.has(0) && options.flag(0) {
		return engine.UnscaledTime
	}
	return engine.ScaledTime
}

// cancellable is a job or a task.
type cancellable interface {
	Cancel()
	Pending() bool
}

type timerObject struct {
	opaque
	b      *Bindings
	target cancellable
}

func (t *timerObject) Get(key string) goja.Value {
	if key == selfKey {
		t.b.found = t
		return goja.Undefined()
	}
	return nil
}

func (c call) timer(target cancellable) goja.Value {
	return c.wrap(&timerObject{b: c.Bindings, target: target}, c.prototypes["Timer"])
}

func timerCalls() *category {
	t := &category{name: "Timer", exported: "Timer", doc: "A timer, a listener or a task."}
	target := func(c call) cancellable {
		timer, ok := c.unwrap(c.This).(*timerObject)
		if !ok {
			c.wrong(-1, "a Timer")
		}
		return timer.target
	}
	t.method("cancel(): void", Writes, "Ends it. A task's pending wait rejects with Cancelled.", func(c call) goja.Value { target(c).Cancel(); return goja.Undefined() })
	t.property("pending: boolean", "Whether it may still run.", func(c call) goja.Value { return c.value(target(c).Pending()) }, nil)
	return t
}

func schedulerCalls(s *category) {
	s.method("on<T = unknown>(name: string, listener: (this: this, payload: T, sender: Entity | null) => unknown): Timer", Writes,
		"Listens for an event that any script emits.", func(c call) goja.Value {
			cb := c.newCallback(c.script(), 1)
			cb.listens = true
			return c.timer(c.track(c.world.Listen(cb.context.instance(), c.text(0), cb)))
		})
	s.method("after(seconds: number, callback: (this: this) => unknown, options?: TimerOptions): Timer", Writes, "Calls a function once, later.", func(c call) goja.Value {
		cb := c.newCallback(c.script(), 1)
		return c.timer(c.track(c.world.Schedule(cb.context.instance(), c.clock(2), c.notNegative(0), cb)))
	})
	s.method("every(seconds: number | (() => number), callback: (this: this) => unknown, options?: TimerOptions): Timer", Writes,
		"Calls a function again and again, at most once a step. A function for the interval is asked each time.", func(c call) goja.Value {
			cb := c.newCallback(c.script(), 1)
			if cb.repeats = true; goja.IsNumber(c.Argument(0)) {
				cb.seconds = c.notNegative(0)
			} else if _, ok := goja.AssertFunction(c.Argument(0)); ok {
				cb.interval = c.callable(0)
			} else {
				c.wrong(0, "a number or a function that gives one")
			}
			return c.timer(c.track(c.world.Schedule(cb.context.instance(), c.clock(2), cb.nextDelay(), cb)))
		})
	coroutineCalls(s)
}

// timeouts holds the jobs of setTimeout and setInterval by their ids.
type timeouts struct {
	jobs    map[int64]*engine.Job
	last    int64
	sweepAt int
}

func (c call) setTimeout(repeats bool) goja.Value {
	cb, t := c.newCallback(c.Context.Script, 0), &c.timeouts
	if cb.seconds = c.numberOr(1, 0) / 1000; cb.seconds < 0 || math.IsNaN(cb.seconds) {
		cb.seconds = 0 // as on the web, which packages rely on
	}
	t.last++
	cb.repeats, cb.timeout, cb.args = repeats, t.last, slices.Clone(c.Arguments[min(2, len(c.Arguments)):])
	if t.jobs == nil {
		t.jobs = map[int64]*engine.Job{}
	}
	if len(t.jobs) >= t.sweepAt { // a job that is dropped with its owner says nothing
		maps.DeleteFunc(t.jobs, func(_ int64, job *engine.Job) bool { return !job.Pending() })
		t.sweepAt = 2*len(t.jobs) + 16
	}
	t.jobs[t.last] = c.track(c.world.Schedule(cb.context.instance(), engine.UnscaledTime, cb.seconds, cb))
	return c.value(t.last)
}

func (c call) clearTimeout() goja.Value {
	if c.has(0) {
		if job := c.timeouts.jobs[int64(c.number(0))]; job != nil {
			job.Cancel()
		}
	}
	return goja.Undefined()
}

func globalCalls() *category {
	g := &category{name: "Global", form: globalsForm, doc: "Timers on unscaled simulated time. They belong to the script that calls them."}
	const params = "<A extends unknown[]>(callback: (...args: A) => unknown, milliseconds?: number, ...args: A): number"
	g.method("setTimeout"+params, Writes, "Calls a function once, later.", func(c call) goja.Value { return c.setTimeout(false) })
	g.method("setInterval"+params, Writes, "Calls a function again and again, at most once a step.", func(c call) goja.Value { return c.setTimeout(true) })
	g.method("clearTimeout(id: number | undefined): void", Writes, "Cancels a timeout.", call.clearTimeout)
	g.method("clearInterval(id: number | undefined): void", Writes, "Cancels an interval.", call.clearTimeout)
	return g
}
