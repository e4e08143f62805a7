package schedule

// state is where a job stands. Drop leads from any state to done.
//
//	a timer:     queued ─► due ─► running ─► done
//	               ▲                 │
//	               └───── Repeat ────┘
//	             queued or due ─► paused ─► queued, as its group pauses and resumes
//	a listener:  listening
type state uint8

const (
	done    state = iota
	queued        // in its clock's queue
	due           // taken from the queue, and waiting for its turn in this step
	running       // it may yet repeat
	paused        // in no queue, so that it costs nothing
	listening
)

// Job is a timer or a listener. It is done until a Scheduler takes it. A caller
// can keep it inside its own struct, and so make both with one allocation.
type Job[T any] struct {
	Value T

	scheduler    *Scheduler[T]
	group        *Group[T]
	newer, older *Job[T] // in the group
	event        string
	due          float64 // the time on its clock; while it is paused, the delay that is left
	serial       uint64
	position     int32 // in its queue
	clock        Clock
	state        state
}

// Pending reports whether the job may still run.
func (j *Job[T]) Pending() bool { return j.state != done }

// Clock gives what a timer is counted on.
func (j *Job[T]) Clock() Clock { return j.clock }

// Repeat makes a running timer due again, some steps after it was last due, so
// that it does not drift. With startPaused, it waits for its group to resume.
// On any other job it does nothing.
func (j *Job[T]) Repeat(steps float64, startPaused bool) {
	if j.state != running {
		return
	}
	j.due = max(j.due+steps, j.now())
	if startPaused {
		j.due, j.state = j.left(), paused
		return
	}
	j.enqueue()
}

// Postpone adds steps to the wait of a timer that is queued or paused. It does nothing to any other job.
func (j *Job[T]) Postpone(steps float64) {
	switch j.state {
	case queued:
		j.dequeue()
		j.due = max(j.due+steps, j.now())
		j.enqueue()
	case paused:
		j.due = max(j.due+steps, 0)
	}
}

// Left gives the steps that a timer has still to wait, or 0 if it is due.
func (j *Job[T]) Left() float64 {
	left := j.due
	if j.state != paused {
		left = j.left()
	}
	if left <= Tolerance {
		return 0
	}
	return left
}

// Drop ends the job, if it is pending.
func (j *Job[T]) Drop() {
	switch j.state {
	case done:
		return
	case queued:
		j.dequeue()
	case listening:
		j.scheduler.listeners.Remove(j.event, j)
	}
	j.group.remove(j)
	j.state = done
}

func (j *Job[T]) pause() {
	if j.state == queued {
		j.dequeue()
	}
	if j.state == queued || j.state == due {
		j.due, j.state = max(j.left(), 0), paused
	}
}

func (j *Job[T]) resume() {
	if j.state == paused {
		j.due += j.now()
		j.enqueue()
	}
}

func (j *Job[T]) now() float64 { return j.scheduler.clocks.Now(j.clock) }

// left gives the steps until the timer is due, which are negative if it is overdue.
func (j *Job[T]) left() float64 { return j.due - j.now() }

func (j *Job[T]) enqueue() {
	j.state = queued
	j.scheduler.queues[j.clock].add(j)
}

func (j *Job[T]) dequeue() { j.scheduler.queues[j.clock].remove(j) }
