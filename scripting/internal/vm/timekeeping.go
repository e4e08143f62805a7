package vm

import (
	"time"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// Whether a call outruns its budget depends on the machine. To stop it at the same
// place when the run is simulated again, a call counts its checkpoints: there is one
// before and one after each use of the world. A late call is stopped at a checkpoint
// if it reaches one soon, and so "after 3 checkpoints" names this place exactly:
//
//	const map = Disk.read("map"); // passes 2
//	this.path = Path.find(map);   // passes 1, and is late at the next
//	this.found = true;            // never runs, however fast Path.find is the second time

// Timekeeper makes a run that is simulated again stop the same calls as the first time.
type Timekeeper interface {
	// Plan is asked as each call starts. ofPlay is false for Go code that only looks at or
	// changes objects, which an inspector may do in one run and not in another.
	Plan(context seam.Context, ofPlay bool) Plan
	// Overran is told of a call that was interrupted, and how many checkpoints it had passed.
	Overran(context seam.Context, plan Plan, passed int)
}

// Plan says how a call is to be timed.
type Plan struct {
	// Number is the Timekeeper's own name for the call.
	Number int
	// Extra is added to the budget. It may be negative.
	Extra time.Duration
	// Stop makes the call fail as a runaway, once it has passed StopAfter checkpoints:
	// at the next one, at its end, or after Grace, whichever comes first.
	Stop      bool
	StopAfter int
	Grace     time.Duration
}

// timing is how far the innermost call has got.
type timing struct {
	Plan
	passed int
}

// SetTimekeeper must come before the first call.
func (m *Machine) SetTimekeeper(keeper Timekeeper) {
	m.timekeeper, m.Bindings.Gate.Checkpoint = keeper, m.checkpoint
}

// beginTiming gives what endTiming must put back.
func (m *Machine) beginTiming(context seam.Context, ofPlay bool) (outer timing) {
	outer, m.timing = m.timing, timing{Plan: m.timekeeper.Plan(context, ofPlay)}
	if m.timing.Extra != 0 {
		m.watchdog.extend(m.timing.Extra)
	}
	m.beginGraceIfDue()
	return outer
}

// endTiming takes a call's error, and gives the one that it is to have.
func (m *Machine) endTiming(context seam.Context, outer timing, err error) error {
	if err == nil && m.timing.Stop {
		_, err = m.protect(func(goja.Value, ...goja.Value) (goja.Value, error) {
			m.stopAsLate()
			return nil, nil
		}, nil, nil)
	}
	if _, stopped := err.(*goja.InterruptedError); stopped { //nolint:errorlint // unwrapping a goja error runs script
		m.timekeeper.Overran(context, m.timing.Plan, m.timing.passed)
	}
	m.timing = outer
	return err
}

func (m *Machine) checkpoint() {
	began := m.watchdog.began.Load()
	if began == idle {
		return
	}
	if began == fired || m.watchdog.overdue(began) || m.atStop() {
		m.stopAsLate()
	}
	m.timing.passed++
	m.beginGraceIfDue()
}

func (m *Machine) atStop() bool { return m.timing.Stop && m.timing.passed == m.timing.StopAfter }

func (m *Machine) beginGraceIfDue() {
	if m.atStop() {
		m.watchdog.allowOnly(m.timing.Grace)
	}
}

// stopAsLate ends the innermost call, with the panic of an interrupt.
func (m *Machine) stopAsLate() {
	m.watchdog.fire(m.watchdog.began.Load(), m.watchdog.lateMessage())
	m.guards.poll()
}

// A call may stop its clock freeStops times, however long each takes, and after that until
// freeBudgets have gone by. With no limit, `while (true) Save.write(…)` would run for hours.
const (
	freeStops   = 10
	freeBudgets = 5
)

// allowance is what the outermost call has used of those.
type allowance struct {
	stops int
	spent time.Duration
}

// StopClock keeps the time until restart from counting against the running calls. It is for
// slow work that is not the script's, such as saving or a host's call. Script code must run through Call meanwhile.
func (m *Machine) StopClock() (restart func()) {
	used := &m.allowance
	used.stops++
	if used.stops > freeStops && used.spent/freeBudgets >= m.limits.Budget {
		return func() {}
	}
	resume := m.watchdog.pause()
	return func() { used.spent += resume() }
}
