package tasks

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/handles"
)

// callback is the work of a timer or a listener.
type callback struct {
	held
	site     any // see NoteSite
	s        *Scheduler
	context  Context
	args     []goja.Value
	listens  bool
	repeats  bool
	seconds  float64
	interval *goja.Object // gives seconds afresh each time
	idle     bool         // interval gave Infinity, and is asked every step until it gives less
	timeout  int64        // its id, if setTimeout or setInterval made it
}

func (s *Scheduler) newCallback(owner *handles.Script, function *goja.Object) *callback {
	return &callback{held: held{function: function}, s: s, context: s.deferredContext(owner)}
}

// Listen calls a function for each event with a name.
func (s *Scheduler) Listen(owner *handles.Script, name string, listener *goja.Object) Timer {
	cb := s.newCallback(owner, listener)
	cb.listens = true
	return s.track(s.world.Listen(owner.Instance, name, cb))
}

// After calls a function once, later.
func (s *Scheduler) After(owner *handles.Script, clock engine.Clock, seconds float64, function *goja.Object) Timer {
	cb := s.newCallback(owner, function)
	cb.seconds = seconds
	return s.track(s.world.Schedule(owner.Instance, clock, seconds, cb))
}

// Interval is the time between the calls of a repeating timer.
type Interval struct {
	Seconds float64
	// Function, if set, is asked for the seconds before each wait.
	Function *goja.Object
}

// Every calls a function again and again.
func (s *Scheduler) Every(owner *handles.Script, clock engine.Clock, interval Interval, function *goja.Object) Timer {
	cb := s.newCallback(owner, function)
	cb.repeats, cb.seconds, cb.interval = true, interval.Seconds, interval.Function
	return s.track(s.world.Schedule(owner.Instance, clock, cb.nextDelay(), cb))
}

func (cb *callback) Run(job *engine.Job, payload any, sender *engine.Entity) error {
	if cb.idle {
		job.Repeat(cb.nextDelay())
		return nil
	}
	args := cb.args
	if cb.listens {
		args = []goja.Value{cb.s.values.FromGo(payload), cb.s.values.Handles.Entity(sender)}
	}
	_, ok := cb.s.begin(cb.context, cb.function, args...)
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

func (cb *callback) Cancelled(*engine.Job) { delete(cb.s.timeouts.jobs, cb.timeout) }

func (cb *callback) nextDelay() float64 {
	if cb.interval == nil {
		return cb.seconds
	}
	cb.s.host.Run(cb.context, func(this goja.Value, _ ...goja.Value) (goja.Value, error) {
		interval, _ := goja.AssertFunction(cb.interval)
		result, err := interval(this)
		if err != nil {
			return nil, err
		}
		if !goja.IsNumber(result) || result.ToFloat() < 0 || goja.IsNaN(result) {
			return nil, fmt.Errorf("the interval of Script.every must be 0 or more seconds, not %s", cb.s.values.Printer.Describe(result))
		}
		cb.seconds = result.ToFloat()
		return result, nil
	}, cb.context.Script.Object)
	cb.idle = math.IsInf(cb.seconds, 1)
	if cb.idle {
		return 0
	}
	return cb.seconds
}

// timeouts holds the jobs of setTimeout and setInterval by their ids.
type timeouts struct {
	jobs    map[int64]*engine.Job
	lastID  int64
	sweepAt int // the size at which finished jobs are next looked for
}

// Timeout is a call of setTimeout or setInterval.
type Timeout struct {
	Function *goja.Object
	Args     []goja.Value
	Seconds  float64
	Repeats  bool
}

// SetTimeout starts a timer that belongs to the running script, if there is one, and gives its id.
func (s *Scheduler) SetTimeout(timeout Timeout) int64 {
	t := &s.timeouts
	if len(t.jobs) >= t.sweepAt { // a job that is dropped with its owner says nothing
		maps.DeleteFunc(t.jobs, func(_ int64, job *engine.Job) bool { return !job.Pending() })
		t.sweepAt = 2*len(t.jobs) + 16
	}
	t.lastID++
	cb := s.newCallback(s.host.Context().Script, timeout.Function)
	cb.timeout, cb.seconds, cb.repeats, cb.args = t.lastID, timeout.Seconds, timeout.Repeats, slices.Clone(timeout.Args)
	t.jobs[cb.timeout] = s.track(s.world.Schedule(cb.context.Instance(), engine.UnscaledTime, cb.seconds, cb))
	return cb.timeout
}

// ClearTimeout cancels what SetTimeout started, if that is still pending.
func (s *Scheduler) ClearTimeout(id int64) {
	if job := s.timeouts.jobs[id]; job != nil {
		job.Cancel()
	}
}
