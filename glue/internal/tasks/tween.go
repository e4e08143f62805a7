package tasks

import (
	"math"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/tweens"
	"github.com/filbert/filbert/storage/diag"
)

// Tween is a call of Script.tween.
type Tween struct {
	tweens.Motion
	Clock   engine.Clock
	Seconds float64
	// Curve, if set, is a script's function that takes the place of Easing.
	Curve *goja.Object
}

// tween has two jobs. Its end is a plain timer, so it pauses and follows an edited length exactly as a wait does.
// The other runs in each step, and reads from the first how much time is left.
type tween struct {
	Tween
	site       any // see NoteSite
	s          *Scheduler
	context    Context
	steps, end *engine.Job
	finished   bool
	result     *result // nil until it is awaited
}

// Tween starts one.
func (s *Scheduler) Tween(owner *handles.Script, plan Tween) Timer {
	t := &tween{Tween: plan, s: s, context: s.deferredContext(owner)}
	// The older job goes first when both are due, so the last values are set before anyone is told.
	t.steps = s.track(s.world.Schedule(owner.Instance, plan.Clock, 0, tweenStep{t}))
	t.end = s.track(s.world.Schedule(owner.Instance, plan.Clock, plan.Seconds, t))
	return t
}

func (t *tween) Cancel()       { t.end.Cancel() }
func (t *tween) Pending() bool { return t.end.Pending() }

// Run finishes it.
func (t *tween) Run(*engine.Job, any, *engine.Entity) error {
	t.finished = true
	t.Cancel()
	return nil
}

func (t *tween) Cancelled(*engine.Job) {
	t.steps.Cancel()
	if t.result != nil {
		t.s.do(t.context, t.settle)
	}
}

func (t *tween) awaited() *goja.Promise {
	if t.result == nil {
		t.result = t.s.newResult()
		if !t.Pending() {
			t.settle()
		}
	}
	return t.result.promise
}

func (t *tween) settle() {
	if t.finished {
		rethrow(t.result.resolve(goja.Undefined()))
	} else {
		rethrow(t.result.reject(t.s.newCancelled()))
	}
}

// TweenError is what a step of a tween threw, with the call that started it, which is on no stack by then.
type TweenError struct {
	Thrown *goja.Exception
	Place  diag.Place
}

// Error leaves out what was thrown, since describing that runs script code.
func (e *TweenError) Error() string { return "a tween failed" }

// tweenStep is the work of setting the values.
type tweenStep struct{ *tween }

func (t tweenStep) Run(job *engine.Job, _ any, _ *engine.Entity) error {
	if t.Gone() { // not a fault of the tween's script, which may be waiting for it
		return t.tween.Run(t.end, nil, nil)
	}
	time := 1.0
	if left := t.end.Left(); left > 0 {
		time = max(0, 1-left/t.Seconds)
	}
	t.s.host.Run(t.context, func(goja.Value, ...goja.Value) (goja.Value, error) {
		if thrown := t.s.realm.VM.Try(func() { t.Apply(t.s.values, t.ease(time)) }); thrown != nil {
			return nil, &TweenError{Thrown: thrown, Place: t.Place}
		}
		return nil, nil
	}, nil)
	job.Repeat(0)
	return nil
}

func (tweenStep) Cancelled(*engine.Job) {}

func (t *tween) ease(time float64) float64 {
	if t.Curve == nil {
		return t.Easing(time)
	}
	curve, _ := goja.AssertFunction(t.Curve)
	share, err := curve(t.context.Script.Object, t.s.realm.VM.ToValue(time))
	rethrow(err)
	if !goja.IsNumber(share) || goja.IsNaN(share) || math.IsInf(share.ToFloat(), 0) {
		t.s.realm.ThrowType("ease must give a finite number, not %s", t.s.values.Printer.Describe(share))
	}
	return share.ToFloat()
}
