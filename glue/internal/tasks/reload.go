package tasks

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/tweens"
)

// This file is the scheduler's side of a live reload.

// NoteSite records which call in the script's code started a timer, a listener, a wait, a tween or a task,
// given what that call returned. Anything else is ignored, and so is a result that is only passed on.
func (s *Scheduler) NoteSite(result goja.Value, site any) {
	var work any
	object, isObject := result.(*goja.Object)
	switch {
	case !isObject && goja.IsNumber(result) && result.ToInteger() == s.timeouts.lastID && s.timeouts.jobs[s.timeouts.lastID] != nil:
		work = s.timeouts.jobs[s.timeouts.lastID]
	case !isObject:
	case s.lastWait != nil && objects.AsPromise(object) == s.lastWait.promise:
		work = s.lastWait
	case s.realm.Kind(object) == objects.EngineObject:
		work = s.realm.Unwrap(object)
	}
	if job, ok := work.(*engine.Job); ok {
		work = job.Work
	}
	var noted *any
	switch work := work.(type) {
	case *callback:
		noted = &work.site
	case *wait:
		noted = &work.site
	case *tween:
		noted = &work.site
	case *task:
		noted = &work.site
	default:
		return
	}
	if *noted == nil {
		*noted = site
	}
}

// Started is a timer, a listener, a wait, a tween or a task that is pending.
type Started struct {
	Site  any             // nil if none was noted
	Owner *handles.Script // may be nil
	// Functions holds what it is going to call, or for a task what it began with.
	Functions []*goja.Object
	job       *engine.Job
	task      *task
}

// Pending lists what some scripts have started, and what belongs to no script.
func (s *Scheduler) Pending(scripts []*handles.Script) (all []Started) {
	jobs := slices.DeleteFunc(s.world.Jobs(), func(job *engine.Job) bool { return job.Owner() != nil })
	for _, script := range scripts {
		jobs = append(jobs, script.Instance.Jobs()...)
		for _, t := range s.tasks[script] {
			if t.running() {
				all = append(all, Started{Site: t.site, Owner: script, Functions: []*goja.Object{t.function}, task: t})
			}
		}
	}
	for _, job := range jobs {
		started := Started{job: job}
		switch work := job.Work.(type) {
		case *callback:
			started.Site, started.Owner, started.Functions = work.site, work.context.Script, []*goja.Object{work.function, work.interval}
		case *wait:
			started.Site, started.Owner = work.site, work.context.Script
			if work.test != nil {
				started.Functions = []*goja.Object{work.test.function}
			}
		case *tween:
			started.Site, started.Owner, started.Functions = work.site, work.context.Script, []*goja.Object{work.Curve}
		default:
			continue
		}
		started.Functions = slices.DeleteFunc(started.Functions, func(function *goja.Object) bool { return function == nil })
		all = append(all, started)
	}
	return all
}

// IsTask tells a task from a job.
func (s Started) IsTask() bool { return s.task != nil }

// Arguments gives those that a task began with, and would begin again with.
func (s Started) Arguments() []goja.Value { return s.task.args }

// SetArguments changes those that a task would begin again with.
func (s Started) SetArguments(args []goja.Value) { s.task.args = args }

// Timer gives what the call that started it returned.
func (s Started) Timer() Timer {
	if s.task != nil {
		return s.task.handle
	}
	if moving, isTween := s.job.Work.(*tween); isTween {
		return moving
	}
	return s.job
}

// Motion gives what a tween changes, and nil for anything else.
func (s Started) Motion() *tweens.Motion {
	if moving, isTween := s.Timer().(*tween); isTween {
		return &moving.Motion
	}
	return nil
}

// Runs reports whether it is the task that code with a context belongs to.
func (s Started) Runs(context Context) bool { return s.task != nil && s.task == context.task }

// Repeats reports whether it is a timer that runs again and again.
func (s Started) Repeats() bool {
	if s.job == nil {
		return false
	}
	cb, ok := s.job.Work.(*callback)
	return ok && cb.repeats
}

// AsksInterval reports whether it is a timer that has a function for its interval.
func (s Started) AsksInterval() bool {
	return s.Repeats() && s.job.Work.(*callback).interval != nil
}

func (s Started) seconds() *float64 {
	if s.job == nil {
		return nil
	}
	switch work := s.job.Work.(type) {
	case *callback:
		if !work.listens && !work.idle {
			return &work.seconds
		}
	case *wait:
		return &work.seconds
	case *tween:
		return &work.Seconds
	}
	return nil
}

// Delay gives the present delay of a timer or a wait, or the length of a tween.
func (s Started) Delay() (seconds float64, ok bool) {
	if delay := s.seconds(); delay != nil {
		return *delay, true
	}
	return 0, false
}

// SetDelay changes what Delay gives, counted from when the present wait began.
func (s Started) SetDelay(seconds float64) {
	delay := s.seconds()
	s.job.Postpone(seconds - *delay)
	*delay = seconds
}

// End cancels it. A task ends with its timers and listeners. The tasks that it started are left to finish, as a guest finishes a meal when the cook goes.
func (s Started) End() {
	if s.task != nil {
		s.task.endAll()
	} else {
		s.job.Cancel()
	}
}

// Restart begins a task again from its first line, unless it has ended meanwhile.
func (s Started) Restart() {
	if s.task.running() {
		s.task.restart()
	}
}

// Replace makes it call another function in place of one, as when a script gains an override of a method that it has scheduled.
func (s Started) Replace(old, next *goja.Object) {
	var tasks []*task
	var jobs []*engine.Job
	if s.task != nil {
		tasks = append(tasks, s.task)
	} else {
		jobs = append(jobs, s.job)
	}
	for _, h := range heldBy(jobs, tasks) {
		if h.function == old {
			h.function = next
		}
	}
}

// HasFailed reports whether a script has a task that RestartFailed would begin again.
func (s *Scheduler) HasFailed(script *handles.Script) bool {
	return slices.ContainsFunc(s.tasks[script], func(t *task) bool { return t.failed && !t.cancelled })
}

// RestartFailed begins again each task of a script that ended with an error, and gives their functions.
func (s *Scheduler) RestartFailed(script *handles.Script) (functions []*goja.Object) {
	for _, t := range slices.Clone(s.tasks[script]) {
		if t.failed && !t.cancelled && script.Instance.Valid() {
			functions = append(functions, t.function)
			t.restart()
		}
	}
	return functions
}

// Over reports whether code with this context can never run again, since its task was cancelled or its script has gone.
func (c Context) Over() bool {
	return c.task != nil && (c.task.cancelled || c.task.failed) || c.Instance() != nil && !c.Instance().Valid()
}
