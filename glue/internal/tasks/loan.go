package tasks

import (
	"errors"
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/internal/goroutine"
)

// This file lends a script's functions to the host, which may keep them. Like a listener, such a function pauses and ends with its
// script. Unlike one, it has no job of its own: nothing says when the host is done with it, and most are used only for one call.

// The reasons for which a loan cannot be called. Package glue describes them.
var (
	ErrEnded          = errors.New("the callback's script has ended")
	ErrPaused         = errors.New("the callback's script is disabled, or paused by a fault")
	ErrOtherGoroutine = errors.New("a callback can be called only on its world's goroutine; use World.Post")
)

type loans struct {
	// leases holds a job for each hook of a script that has lent a function. The engine cancels it as it would that hook's listeners.
	leases map[*handles.Script][]*engine.Job
	// kept holds the loans that the host may have kept in a recorded run, by the call that took them.
	kept map[string]*keptLoans

	// goroutine is the world's, once something has been lent. claimedIn is the outermost call in which that was last made sure of.
	goroutine goroutine.Owner
	claimedIn int64
	closed    atomic.Bool // any goroutine may read it
}

type lease struct{}

func (lease) Run(*engine.Job, any, *engine.Entity) error { return nil }
func (lease) Cancelled(*engine.Job)                      {}

// Loan is a function that the host has been given.
type Loan struct {
	s        *Scheduler
	function *goja.Object
	lender   Context
	lease    *engine.Job // nil if no script lent it
}

// Lend makes a function the running script's, if there is one.
func (s *Scheduler) Lend(function *goja.Object) *Loan {
	if all := &s.loans; !all.goroutine.Claimed() || !s.world.Stepping() && all.claimedIn != s.awaits.calls { // a step begins with a Sync
		all.goroutine.Claim()
		all.claimedIn = s.awaits.calls
	}
	l := &Loan{s: s, function: function, lender: s.host.Context()}
	script := l.lender.Script
	if script == nil {
		return l
	}
	leases := s.loans.leases[script]
	if at := slices.IndexFunc(leases, func(job *engine.Job) bool { return job.Pending() && job.Origin == l.lender.Origin }); at >= 0 {
		l.lease = leases[at]
		return l
	}
	l.lease = s.world.Schedule(script.Instance, engine.Steps, math.Inf(1), lease{})
	l.lease.Origin = l.lender.Origin
	if s.loans.leases == nil {
		s.loans.leases = map[*handles.Script][]*engine.Job{}
	}
	if l.lease.Pending() {
		s.loans.leases[script] = appendPruned(leases, l.lease, (*engine.Job).Pending)
	}
	return l
}

// noteGoroutine follows a world that its host has moved to another goroutine.
func (s *Scheduler) noteGoroutine() {
	if s.loans.goroutine.Claimed() {
		s.loans.goroutine.Claim()
	}
}

// Goroutine gives the world's, for a call that has taken loans to Enter and Leave.
func (s *Scheduler) Goroutine() *goroutine.Owner { return &s.loans.goroutine }

// Closed reports whether its runtime is gone.
func (l *Loan) Closed() bool { return l.s.loans.closed.Load() }

// CheckGoroutine may be called from any goroutine.
func (l *Loan) CheckGoroutine() error {
	switch {
	case l.Closed():
		return ErrEnded
	case !l.s.loans.goroutine.IsCaller():
		return ErrOtherGoroutine
	}
	return nil
}

func (l *Loan) ended() bool {
	return l.lease != nil && !l.lease.Pending() || l.lender.task != nil && l.lender.task.unwound
}

// Err says why the function cannot be called after the call that took it, or is nil.
func (l *Loan) Err() error {
	switch script := l.lender.Script; {
	case l.ended():
		return ErrEnded
	case script == nil || script.Instance.Running():
		return nil
	case l.s.host.Context().Script == script && !script.Instance.Faulted(): // it is in its own onCreate, say
		return nil
	}
	return ErrPaused
}

// Use is how a loan is called. It is given the function, and gives that function's result.
type Use func(function goja.Callable, this goja.Value) (goja.Value, error)

// Call runs a use as a call into script. If that fails, the lender is paused and ok is false.
// With inline, it is a part of the code that lent it. Otherwise it is like a run of a listener.
func (l *Loan) Call(inline bool, use Use) (ok bool) {
	context, this := l.lender, goja.Undefined()
	if script := context.Script; script != nil {
		this = script.Object
		if !inline {
			context = Context{Script: script, Origin: context.Origin, deferred: true, within: within{run: &run{}}}
		}
	}
	function, _ := goja.AssertFunction(l.function) // each time, since a reload gives the same object a new body
	behaviors := l.s.world.Behaviors()
	behaviors.Guard(func() {
		_, ok = l.s.host.Run(context, func(this goja.Value, _ ...goja.Value) (goja.Value, error) {
			result, err := use(function, this)
			if err == nil && !inline && context.run != nil {
				context.run.promise = objects.AsPromise(result)
			}
			return result, err
		}, this)
	})
	if !behaviors.Busy() {
		behaviors.FlushFaults()
	}
	return ok
}

// keptLoans is what a playback has shown of the functions that one call takes.
type keptLoans struct {
	// calledAtOnce and calledLater are true once the host has called one within that call, or after it.
	calledAtOnce, calledLater bool
	byLease                   map[*engine.Job]*Loan
	sweepAt                   int
}

// NoteUnheard is for a loan that the host did not get, because a recording answered for the call that takes it.
func (l *Loan) NoteUnheard(call string, calledAtOnce, calledLater bool) {
	all := &l.s.loans
	if all.kept == nil {
		all.kept = map[string]*keptLoans{}
	}
	if all.kept[call] == nil {
		all.kept[call] = &keptLoans{byLease: map[*engine.Job]*Loan{}}
	}
	k := all.kept[call]
	k.calledAtOnce, k.calledLater = k.calledAtOnce || calledAtOnce, k.calledLater || calledLater
	if len(k.byLease) >= k.sweepAt {
		maps.DeleteFunc(k.byLease, func(_ *engine.Job, l *Loan) bool { return l.ended() })
		k.sweepAt = 2*len(k.byLease) + 16
	}
	k.byLease[l.lease] = l
}

// UnheardCall names a call that seems to keep its function, and whose function from
// a living script the host has not been given. It is "" if there is none.
func (s *Scheduler) UnheardCall() string {
	for _, call := range slices.Sorted(maps.Keys(s.loans.kept)) {
		k := s.loans.kept[call]
		for _, l := range k.byLease {
			if !l.ended() && (k.calledLater || !k.calledAtOnce) {
				return call
			}
		}
	}
	return ""
}
