package tasks

import (
	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/handles"
)

// Context says whose code is running. It follows that code across awaits.
type Context struct {
	Script *handles.Script // nil for the console and a file's top level
	within
	// Origin is the hook that this code, or the timer that runs it, started from.
	Origin engine.Hook
	// deferred is true inside a timer, a listener or a task, whose failure is not its Origin's.
	deferred bool
}

// within leaves Context with four fields, the most that Go passes about in registers. Each call copies one several times.
type within struct {
	task *task
	run  *run // nil outside a script's timers, listeners and tasks
}

// Instance gives the instance whose code is running, or nil.
func (c Context) Instance() *engine.Instance {
	if c.Script == nil {
		return nil
	}
	return c.Script.Instance
}

// Fail pauses the script that the context belongs to, and reports false if there is none.
func (c Context) Fail(err error) bool {
	if c.task != nil {
		c.task.failed = true
	}
	instance := c.Instance()
	if instance == nil {
		return false
	}
	if c.deferred {
		instance.Fail(engine.NoHook, err)
	} else {
		instance.Fail(c.Origin, err)
	}
	return true
}

// track ties a job to the context's hook and task.
func (c Context) track(job *engine.Job) *engine.Job {
	job.Origin = engine.NoHook
	if job.Owner() == c.Instance() {
		job.Origin = c.Origin
	}
	if t := c.task; t != nil {
		t.jobs = appendPruned(t.jobs, job, (*engine.Job).Pending)
	}
	return job
}
