package vm

import (
	"time"

	"github.com/dop251/goja"
)

// This file is what a debugger needs of a machine.

// Running describes the innermost call into script.
type Running struct {
	// OfPlay is as for [Timekeeper.Plan], but is true too once it has come to its promise jobs, as InJob is.
	OfPlay, InJob bool
	// Base is the depth of the stack under it. An error gets no further than that.
	Base int
	// Changes goes up whenever a call begins or ends.
	Changes uint64
}

// Running describes the innermost call.
func (m *Machine) Running() *Running { return &m.running }

// StackDepth is for a native function, and gives the [gojaprivate.Call.Depth] of its caller.
func (m *Machine) StackDepth() int { return m.jobs.Depth() - 1 }

// QueuedJobs counts the promise jobs that have yet to run.
func (m *Machine) QueuedJobs() int { return m.jobs.Len() }

// instrumentedSlowdown is more than instrumentation costs any script.
const instrumentedSlowdown = 5

// AllowForInstrumentation keeps a script from passing a limit only because a debugger is attached. It also stops
// compiled code from running meanwhile, since the debugger reads variables from the stack.
func (m *Machine) AllowForInstrumentation(on bool) {
	m.tier.SetOn(!on && !m.limits.Interpret)
	m.watchdog.slowed.Store(on)
	depth := m.limits.CallDepth + 1 // as in New
	if on {
		depth++ // each statement calls the debugger
	}
	m.VM.SetMaxCallStackSize(depth)
}

// StandStill runs do with the clock of the running calls stopped, for however long that takes.
// The calls that it makes are no part of the run: they have budgets of their own, and the Timekeeper does not hear of them.
func (m *Machine) StandStill(do func()) {
	keeper, was, allowed, thrown := m.timekeeper, m.timing, m.allowance, m.thrown
	m.timekeeper, m.timing, m.allowance = nil, timing{}, allowance{}
	resume := m.watchdog.pause()
	defer func() {
		resume()
		m.timekeeper, m.timing, m.allowance, m.thrown = keeper, was, allowed, thrown
	}()
	do()
}

// Aside is Do for the time of a StandStill. The code runs as part of the script that is stopped, with an ordinary budget.
func (m *Machine) Aside(do func()) error {
	defer m.watchdog.slowed.Store(m.watchdog.slowed.Swap(false))
	return m.Do(m.context, do)
}

// ForgetRejections gives a function that drops the rejections that there have been since.
func (m *Machine) ForgetRejections() (forget func()) {
	known := len(m.rejected)
	return func() { m.rejected = m.rejected[:min(known, len(m.rejected))] }
}

// RenewBudget gives the innermost call its whole budget from now, and some more.
func (m *Machine) RenewBudget(more time.Duration) { m.watchdog.allowOnly(m.limits.Budget + more) }

// Abandon ends the innermost call at once, as if it had outrun its budget. It is for a run that is being given up.
func (m *Machine) Abandon() { m.stopAsLate() }

// ReturnInstead ends an async call that has yet to wait and is in no try, so that its caller gets another call's promise for its own.
// Returning that would settle it two jobs late. It is thrown, since goja shows the promise of such a call only to noteRejection.
func (m *Machine) ReturnInstead(promise goja.Value) {
	m.instead = promise
	panic(promise)
}
