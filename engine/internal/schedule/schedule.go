// Package schedule decides when timers and listeners run, and in what order.
// It counts time in steps, and knows nothing of what a job does or whose it is:
// each job carries a value of the caller's, of type T.
package schedule

import (
	"cmp"
	"slices"

	"github.com/filbert/filbert/engine/internal/roster"
)

// Tolerance is the part of a step by which a time may fall short and still count
// as reached. It absorbs rounding, so that 0.1 s is six steps and not seven.
const Tolerance = 1e-6

// Clock is what a timer's delay is counted on.
type Clock uint8

// The clocks. Each reads in steps.
const (
	Scaled   Clock = iota // follows the time scale
	Unscaled              // does not
	Steps                 // counts the steps begun
	clockCount
)

// Clocks tells the time.
type Clocks interface {
	Now(clock Clock) float64
}

// Scheduler holds the jobs of one run.
type Scheduler[T any] struct {
	clocks    Clocks
	queues    [clockCount]queue[T]
	listeners roster.Index[*Job[T]]
	serial    uint64    // of the newest job
	due       []*Job[T] // kept between steps, so that a step allocates nothing
}

// New makes a scheduler with no jobs.
func New[T any](clocks Clocks) *Scheduler[T] {
	return &Scheduler[T]{clocks: clocks, listeners: roster.NewIndex(compareAge[T])}
}

func compareAge[T any](a, b *Job[T]) int { return cmp.Compare(a.serial, b.serial) }

// After makes a new job a timer that is due in some steps.
func (s *Scheduler[T]) After(job *Job[T], group *Group[T], clock Clock, steps float64, paused bool) {
	s.adopt(job, group)
	job.clock, job.due, job.state = clock, s.clocks.Now(clock), running
	job.Repeat(steps, paused)
}

// Listen makes a new job a listener to an event, until it is dropped.
func (s *Scheduler[T]) Listen(job *Job[T], group *Group[T], event string) {
	s.adopt(job, group)
	job.event, job.state = event, listening
	s.listeners.Add(event, job)
}

func (s *Scheduler[T]) adopt(job *Job[T], group *Group[T]) {
	s.serial++
	job.scheduler, job.serial = s, s.serial
	group.add(job)
}

// RunDue calls run for each timer that is due, the longest overdue first and
// otherwise the oldest. A timer is done after that, unless run calls its Repeat.
// One that run starts or repeats waits for the next call, however short its delay.
//
// With frozen, scaled time is standing still, and its timers do not run even with no delay left.
func (s *Scheduler[T]) RunDue(frozen bool, run func(T)) {
	batch := s.due[:0]
	var now [clockCount]float64
	for clock := range clockCount {
		if clock == Scaled && frozen {
			continue
		}
		now[clock] = s.clocks.Now(clock)
		batch = s.queues[clock].takeDue(now[clock]+Tolerance, batch)
	}
	slices.SortFunc(batch, func(a, b *Job[T]) int {
		if gap := (a.due - now[a.clock]) - (b.due - now[b.clock]); gap < -Tolerance || gap > Tolerance {
			return cmp.Compare(gap, 0)
		}
		return compareAge(a, b)
	})
	for _, job := range batch {
		if job.state != due {
			continue // an earlier one has dropped or paused it
		}
		job.state = running
		run(job.Value)
		if job.state == running {
			job.Drop()
		}
	}
	clear(batch)
	s.due = batch
}

// Emit calls run for each listener to an event, oldest first. It leaves out those that run adds or drops.
func (s *Scheduler[T]) Emit(event string, run func(T)) {
	for _, job := range slices.Clone(s.listeners.Under(event).All()) {
		if job.state == listening {
			run(job.Value)
		}
	}
}

// Active lists the timers that are counting down, and every listener, in no fixed order.
func (s *Scheduler[T]) Active() (values []T) {
	for _, queue := range s.queues {
		for _, job := range queue {
			values = append(values, job.Value)
		}
	}
	for _, listeners := range s.listeners.Sets() {
		for _, job := range listeners.All() {
			values = append(values, job.Value)
		}
	}
	return values
}
