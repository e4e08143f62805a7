package tasks

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/internal/crossing"
)

// This file runs a host's asynchronous calls. Each has a goroutine, whose outcome enters the world only between steps, where
// a history notes it. The script then goes on with the timers of the next step.
//
// A playback starts no goroutine, and gives each call its recorded outcome. One that has none by the end is started then.

// Errand is one use of an asynchronous call.
type Errand struct {
	// Name is as the host registered it, and Label as an author writes it.
	Name, Label string
	GivesResult bool
	// Prepare runs on the world's goroutine, and then Work on its own.
	Prepare func() error
	Work    func(ctx context.Context) Outcome
}

// Outcome copies what an errand's Work came to. It runs on the world's goroutine.
type Outcome func() (crossing.Tree, error)

// errand is the work of a promise that waits for an Errand.
type errand struct {
	Errand
	s       *Scheduler
	id      string // "" in a world with no history
	context Context
	promise *result
	job     *engine.Job
	failure *goja.Object // made as the call is, so that its stack has the script's line

	cancel  context.CancelFunc // nil until it is started
	done    chan struct{}      // closed once outcome is set
	outcome Outcome
	overdue bool // WaitForErrands has given up on it

	settled bool // tree and err are set, and the job is due
	tree    crossing.Tree
	err     error
}

// Send starts an errand for the running script, if there is one. The promise never settles if that script or its task has ended.
func (s *Scheduler) Send(what Errand) *goja.Promise {
	e := &errand{Errand: what, s: s, context: s.host.Context(), promise: s.newResult(), done: make(chan struct{})}
	if task := e.context.task; task != nil && task.cancelled {
		return e.promise.promise
	}
	e.schedule(math.Inf(1))
	if !e.job.Pending() {
		return e.promise.promise
	}
	e.failure = s.realm.NewError(e.Label + " failed")
	s.errands = append(s.errands, e)
	if tape := crossing.TapeOf(s.world); tape != nil && s.world.Playing() {
		e.id = tape.Ledger().NextID("call " + e.Name)
	}
	if !s.playingBack() {
		e.start()
	}
	return e.promise.promise
}

func (s *Scheduler) playingBack() bool {
	tape := crossing.TapeOf(s.world)
	return tape != nil && tape.PlayingBack()
}

func (e *errand) schedule(steps float64) { e.s.reschedule(&e.job, e.context, steps, e) }

func (e *errand) start() {
	if e.cancel != nil {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	e.cancel = cancel
	if err := e.Prepare(); err != nil {
		e.outcome = func() (crossing.Tree, error) { return nil, err }
		close(e.done)
		return
	}
	e.outcome = func() (crossing.Tree, error) { return nil, errors.New("its goroutine exited") }
	go func() {
		defer close(e.done)
		e.outcome = e.Work(ctx)
	}()
}

func (e *errand) stop() {
	if e.cancel != nil {
		e.cancel()
	}
}

// underWay drops the errands that are settled or cancelled, and gives the rest.
func (s *Scheduler) underWay() []*errand {
	s.errands = slices.DeleteFunc(s.errands, func(e *errand) bool {
		over := e.settled || !e.job.Pending() // a job that is dropped with its owner says nothing
		if over {
			e.stop()
		}
		return over
	})
	return slices.Clone(s.errands)
}

func (s *Scheduler) takeOutcomes() {
	if len(s.errands) == 0 {
		return
	}
	for _, e := range s.underWay() {
		if !s.playingBack() && !s.world.Stepping() {
			e.start()
			e.takeOutcome()
		}
	}
}

func (e *errand) takeOutcome() {
	select {
	case <-e.done:
	default:
		return
	}
	e.settle(e.outcome())
}

func (e *errand) settle(tree crossing.Tree, err error) {
	if e.id != "" {
		crossing.TapeOf(e.s.world).NoteOutcome(e.id, tree, err)
	}
	e.settled, e.tree, e.err = true, tree, err
	e.stop()
	e.s.world.Behaviors().Guard(func() { e.schedule(0) }) // or a history would take it for the host's own change
}

// Settle gives an errand its recorded outcome. Edited code may have started no such errand.
func (s *Scheduler) Settle(id string, tree crossing.Tree, err error) {
	if at := slices.IndexFunc(s.errands, func(e *errand) bool { return e.id == id && !e.settled && e.job.Pending() }); at >= 0 {
		s.errands[at].settle(tree, err)
	}
}

func (e *errand) Run(*engine.Job, any, *engine.Entity) error {
	e.s.wake(e.context)
	e.s.do(e.context, func() {
		switch {
		case e.err != nil:
			objects.DefineHidden(e.failure, "message", e.s.realm.VM.ToValue(fmt.Sprintf("%s: %v", e.Label, e.err)))
			rethrow(e.promise.reject(e.failure))
		case e.GivesResult:
			rethrow(e.promise.resolve(e.s.values.FromTree(e.tree)))
		default:
			rethrow(e.promise.resolve(goja.Undefined()))
		}
	})
	return nil
}

// Cancelled rejects the promise, so that the finally blocks of those who await it run.
func (e *errand) Cancelled(job *engine.Job) {
	if job == e.job {
		e.stop()
		e.s.rejectAsCancelled(e.context, e.promise.reject)
	}
}

// WaitForErrands waits until those that are under way have finished, so that the next step gets their outcomes.
// If patience is not 0 it gives up after that long, and does not wait for the same errands again.
func (s *Scheduler) WaitForErrands(ctx context.Context, patience time.Duration) error {
	if len(s.errands) == 0 || s.playingBack() {
		return nil
	}
	waiting := ctx
	if patience > 0 {
		var cancel context.CancelFunc
		waiting, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	errands := s.underWay()
	for _, e := range errands {
		e.start()
	}
	for _, e := range errands {
		if e.overdue {
			continue
		}
		select {
		case <-e.done:
		case <-waiting.Done():
			e.overdue = patience > 0
		}
	}
	return ctx.Err()
}

// HasUnownedErrand reports whether code that is no script's, such as a test, is waiting for one.
func (s *Scheduler) HasUnownedErrand() bool {
	return slices.ContainsFunc(s.errands, func(e *errand) bool { return e.context.Script == nil && e.job.Pending() })
}

// FinishUnowned lets a test go on that awaits an errand of its own, with no step. It reports whether
// any had finished. slow is the label of one that has not, or "".
func (s *Scheduler) FinishUnowned() (finished bool, slow string) {
	s.takeOutcomes()
	for _, e := range slices.Clone(s.errands) {
		switch {
		case e.context.Script != nil || !e.job.Pending():
		case e.settled:
			job := e.job
			e.job, finished = &engine.Job{}, true
			job.Cancel()
			s.world.Behaviors().Guard(func() { _ = e.Run(job, nil, nil) }) // it reports its own faults
		default:
			slow = e.Label
		}
	}
	return finished, slow
}
