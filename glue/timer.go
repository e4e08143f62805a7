package glue

import (
	"math"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/tasks"
)

func readClock(c call, options arg) engine.Clock { return clockOf(c, c.Options(options, "unscaled")) }

func clockOf(c call, options calls.Options) engine.Clock {
	if c.OptionalFlag(options.Get("unscaled")) {
		return engine.UnscaledTime
	}
	return engine.ScaledTime
}

func readInterval(c call, seconds arg) tasks.Interval {
	if goja.IsNumber(seconds.Value) {
		return tasks.Interval{Seconds: c.NotNegative(seconds)}
	}
	if _, ok := goja.AssertFunction(seconds.Value); !ok {
		c.Wrong(seconds, "a number or a function that gives one")
	}
	return tasks.Interval{Function: c.Function(seconds)}
}

func timerCalls() *category {
	t := &category{Name: "Timer", Exported: "Timer", Doc: "A timer, a listener, a task or a tween."}
	this := func(c call) tasks.Timer {
		timer, ok := c.Objects.Unwrap(c.This).(tasks.Timer)
		if !ok {
			c.WrongThis("a Timer")
		}
		return timer
	}
	t.Method("cancel(): void", gate.Writes, "Ends it. A task's pending wait rejects with Cancelled, and a tween stops where it is.", func(c call) goja.Value {
		this(c).Cancel()
		return goja.Undefined()
	})
	t.Property("pending: boolean", "Whether it may still run.", func(c call) goja.Value { return c.Result(this(c).Pending()) }, nil)
	return t
}

// schedulerCalls adds timers and listeners to Script.
func schedulerCalls(s *category) {
	s.Method("on<T = unknown>(name: string, listener: (this: this, payload: T, sender: Entity | null) => unknown): Timer", gate.Writes,
		"Listens for an event that any script emits.", func(c call, name, listener arg) goja.Value {
			owner, function := c.ThisScript(), c.Function(listener)
			return c.Tasks.Object(c.Tasks.Listen(owner, c.Text(name), function))
		})
	s.Method("after(seconds: number, callback: (this: this) => unknown, options?: TimerOptions): Timer", gate.Writes,
		"Calls a function once, later.", func(c call, seconds, callback, options arg) goja.Value {
			owner, function := c.ThisScript(), c.Function(callback)
			return c.Tasks.Object(c.Tasks.After(owner, readClock(c, options), c.NotNegative(seconds), function))
		})
	s.Method("every(seconds: number | (() => number), callback: (this: this) => unknown, options?: TimerOptions): Timer", gate.Writes,
		"Calls a function again and again, at most once a step. A function for the interval is asked each time.",
		func(c call, seconds, callback, options arg) goja.Value {
			owner, function, interval := c.ThisScript(), c.Function(callback), readInterval(c, seconds)
			return c.Tasks.Object(c.Tasks.Every(owner, readClock(c, options), interval, function))
		})
}

// coroutineCalls adds tasks and waits to Script.
func coroutineCalls(s *category) {
	s.Method("start<A extends unknown[], T = unknown>(task: (this: this, ...args: A) => T, ...args: A): AwaitableTimer<Awaited<T>>", gate.Writes,
		"Runs an async function now, as a task that can be awaited or cancelled. When the function is edited, the task carries on in the new code.",
		func(c call, task arg) goja.Value {
			owner, function := c.ThisScript(), c.Function(task)
			if c.Objects.ClassName(function) == "GeneratorFunction" {
				c.FailType("a task is an async function, not a generator; write await this.wait(1) for a yield")
			}
			return c.Tasks.Object(c.Tasks.Start(owner, function, c.Rest()))
		})
	wait := func(c call, clock engine.Clock, delay float64, test *goja.Object) goja.Value {
		return c.VM.ToValue(c.Tasks.Wait(c.ThisScriptOrNil(), clock, delay, test))
	}
	s.Method("wait(seconds: number, options?: TimerOptions): Promise<void>", gate.Writes, "Resumes after a time.",
		func(c call, seconds, options arg) goja.Value {
			return wait(c, readClock(c, options), c.NotNegative(seconds), nil)
		})
	s.Method("nextStep(): Promise<void>", gate.Writes, "Resumes in the next step.", func(c call) goja.Value { return wait(c, engine.Steps, 1, nil) })
	s.Method("until(test: (this: this) => unknown): Promise<void>", gate.Writes, "Resumes once a test, made every step, is true.",
		func(c call, test arg) goja.Value { return wait(c, engine.UnscaledTime, 0, c.Function(test)) })
}

func globalCalls() *category {
	g := &category{Name: "Global", Form: calls.GlobalsForm, Doc: "Timers on unscaled simulated time. They belong to the script that calls them."}
	set := func(repeats bool) calls.Body {
		return func(c call, callback, milliseconds arg) goja.Value {
			timeout := tasks.Timeout{Function: c.Function(callback), Args: c.Rest(), Seconds: c.NumberOr(milliseconds, 0) / 1000, Repeats: repeats}
			if timeout.Seconds < 0 || math.IsNaN(timeout.Seconds) {
				timeout.Seconds = 0 // as on the web, which packages rely on
			}
			return c.Result(c.Tasks.SetTimeout(timeout))
		}
	}
	cancel := func(c call, id arg) goja.Value {
		if id.Given() {
			c.Tasks.ClearTimeout(int64(c.Number(id)))
		}
		return goja.Undefined()
	}
	const params = "<A extends unknown[]>(callback: (...args: A) => unknown, milliseconds?: number, ...args: A): number"
	g.Method("setTimeout"+params, gate.Writes, "Calls a function once, later.", set(false))
	g.Method("setInterval"+params, gate.Writes, "Calls a function again and again, at most once a step.", set(true))
	g.Method("clearTimeout(id: number | undefined): void", gate.Writes, "Cancels a timeout.", cancel)
	g.Method("clearInterval(id: number | undefined): void", gate.Writes, "Cancels an interval.", cancel)
	return g
}
