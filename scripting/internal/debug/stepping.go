package debug

import (
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/live"
	"github.com/filbert/filbert/storage/diag"
)

// step says at which statement a step ends.
//
// An ordinary call is known by its depth, since it stays on the stack until it ends. One that
// can wait is known by its run, since other entities' calls of the same method come and go meanwhile.
type step struct {
	// depth ends it at any statement that is no deeper. It is 0 once that would be some other call's.
	depth int
	// run, which may be nil, is the innermost call that can wait, among those that the step may end in.
	run goja.Value
	// leaves is true if the step is out of run, and so ends only after that has.
	leaves bool
	// runDepth is that of run, until it has waited.
	runDepth int
	waited   bool
	// from is the call that it began in, whose own exit it passes. It is nil once that has ended.
	from *live.Activation
}

const anyDepth = math.MaxInt

// newStep gives nil for Continue.
func newStep(stop *Stop, resume Resume) *step {
	if resume == Continue {
		return nil
	}
	stack := stop.activations()
	if len(stack) == 0 {
		return &step{depth: anyDepth}
	}
	from := stack[0]
	leaves := resume == StepOut && stack[0].Run != nil && stack[0].Site.Function.Async
	if resume == StepOut && !leaves {
		stack = stack[1:]
	}
	s := stepWithin(stack)
	if s.leaves, s.from = leaves, &from; resume == StepIn {
		s.depth = anyDepth
	}
	return s
}

// stepWithin gives the step to the next statement of any of some calls. With none, that is the first after the hook has returned.
func stepWithin(stack []live.Activation) *step {
	stack = slices.DeleteFunc(slices.Clone(stack), func(a live.Activation) bool { return a.Site == nil })
	s := &step{}
	if len(stack) == 0 {
		return s
	}
	if stack[0].Run == nil {
		s.depth = stack[0].Depth
	}
	if i := slices.IndexFunc(stack, func(a live.Activation) bool { return a.Run != nil }); i >= 0 {
		s.run, s.runDepth, s.waited = stack[i].Run, stack[i].Depth, stack[i].Depth == 0
	}
	return s
}

func (d *Debugger) stepEndsAt(r *live.Runtime, run goja.Value) bool {
	s := d.step
	switch {
	case s.run != nil && s.run == run:
		return !s.leaves
	case s.waited && live.Abandoned(s.run):
		d.abandonStep()
		return false
	}
	return r.StackDepth() <= s.depth
}

// reachedExit ends a step in a caller that has no statement left. An exit is not counted, so it has no Position of its own.
func (d *Debugger) reachedExit(r *live.Runtime, run goja.Value) {
	if d.step == nil || !d.awake(r) || !d.heeded() {
		return
	}
	if d.step.isInCaller(r.StackDepth(), run) && d.stepEndsAt(r, run) {
		d.stop(&Stop{Reason: Stepped, Position: d.position, debugger: d, runtime: r, atSite: true})
	}
}

func (s *step) isInCaller(depth int, run goja.Value) bool {
	switch {
	case s.from == nil:
		return true
	case run != nil && run == s.run:
		return run != s.from.Run
	}
	return depth < s.from.Depth
}

func (d *Debugger) abandonStep() {
	d.step = nil
	d.say(diag.Place{}, "the call that was being stepped through has been cancelled, so the game runs on")
}

// Awaits keeps a step that has come to an await from ending in whatever runs next.
func (t tracer) Awaits(r *live.Runtime) {
	if s := t.step; s != nil && !t.busy && s.run != nil && r.StackDepth() == s.runDepth {
		s.depth, s.waited = 0, true
	}
}

// Finished passes a step on to whoever called or awaits the call that it was in.
func (t tracer) Finished(r *live.Runtime, run goja.Value) {
	if t.trip != nil {
		delete(t.trip.trail.runs, run)
	}
	if t.step == nil || t.busy || t.step.run != run {
		return
	}
	stack, _ := r.Stack(false)
	stack = slices.DeleteFunc(stack, func(a live.Activation) bool { return a.Site == nil || a.Run == run })
	if len(stack) == 0 && r.Cancelling(run) {
		t.abandonStep()
		return
	}
	t.step = stepWithin(stack)
	if len(stack) == 0 {
		t.step.depth = anyDepth
	}
}

// Returned lets a step that has run off the end of a hook end in whatever runs next.
func (t tracer) Returned() {
	if t.trip != nil && !t.busy {
		t.trip.trail.returned()
	}
	switch s := t.step; {
	case s == nil || t.busy:
	case s.run == nil:
		s.depth = anyDepth
	default:
		s.depth, s.waited = 0, true
	}
}
