package vm

import (
	"errors"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// This file runs promise jobs, so that one that overflows the stack or outruns the budget ends only itself.

// Grab carries the context across an await, with Resumed and Exited.
func (m *Machine) Grab() any {
	// A coroutine nearly always awaits in the context that it was resumed in, and boxing that again would allocate.
	if last, ok := m.boxed.(seam.Context); !ok || last != m.context {
		m.boxed = m.context
	}
	return m.boxed
}

// Resumed is called before a promise job.
func (m *Machine) Resumed(context any) {
	m.resumed, m.context, m.boxed = m.context, context.(seam.Context), context
	if slices.Contains(m.stopped, m.context.Script) {
		panic(errSkipped)
	}
}

// Exited is called after a promise job.
func (m *Machine) Exited() { m.context = m.resumed }

// errSkipped ends a job of a script that has run away, which may have queued more of the same.
var errSkipped = errors.New("the job was skipped")

// runJobs runs jobs until none is left or one fails. It is part of a call, and shares its budget.
func (m *Machine) runJobs(goja.Value, ...goja.Value) (goja.Value, error) {
	m.running.OfPlay, m.running.InJob = true, true
	m.running.Changes++
	for m.jobs.Due() {
		m.guards.turns.offer() // promises can make an endless chain with no loop
		if thrown := m.VM.Try(m.jobs.Next()); thrown != nil {
			return nil, thrown
		}
	}
	return nil, nil
}

// finishJobs runs those that a failure has left, each stretch of them with a budget of its own.
func (m *Machine) finishJobs(failed seam.Context, failure error) {
	// A job that belongs to no one cannot be skipped, so there is a limit.
	const mostRunaways = 16
	defer func() { m.stopped = nil }()
	for runaways := 0; m.jobs.Due(); {
		if _, interrupted := failure.(*goja.InterruptedError); interrupted { //nolint:errorlint // unwrapping a goja error runs script
			m.stopped, runaways = append(m.stopped, failed.Script), runaways+1
		}
		if runaways > mostRunaways {
			m.jobs.Drop()
			return
		}
		_, failed, failure = m.attempt(seam.Context{}, true, m.runJobs, nil, nil)
		if failure != nil && failure != errSkipped { //nolint:errorlint // see above
			if err := m.diagnose(failure); err != nil {
				m.blame(failed, err, valueOf(failure))
			}
		}
	}
}
