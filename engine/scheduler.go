package engine

import (
	"cmp"
	"container/heap"
	"slices"
)

// dueTolerance absorbs rounding, so that 0.1 s is six steps and not seven.
const dueTolerance = 1e-6

// Clock is what a job's delay is counted in.
type Clock uint8

// The clocks.
const (
	ScaledTime   Clock = iota // seconds that follow Time.Scale
	UnscaledTime              // seconds that do not
	Steps                     // whole steps; 1 is the next one to begin
	clockCount
)

// Work is the code behind a Job.
type Work interface {
	// Run does the work. A timer's payload and sender are nil.
	Run(job *Job, payload any, sender *Entity) error
	// Cancelled is called if the job is cancelled, or its owner ends, before it is done.
	Cancelled(job *Job)
}

type jobState uint8

const (
	jobDone    jobState = iota
	jobQueued           // in a heap
	jobDue              // taken from the heap for this step
	jobRunning          // its work may repeat it
	jobPaused           // due holds what is left of the delay
	jobListening
)

// Job is a timer, a wait or a listener. It pauses while its owner is disabled, and ends with it.
type Job struct {
	Work Work
	// Origin is the hook that started it. It is cancelled if that hook failed and is tried again.
	Origin Hook

	world        *World
	owner        *Instance
	newer, older *Job
	event        string
	due          float64
	serial       uint64
	slot         int32
	clock        Clock
	state        jobState
}

type scheduler struct {
	queues    [clockCount]jobQueue
	due       []*Job
	listeners index[*Job]
	ownerless *Job
	serial    uint64
}

func (j *Job) compare(other *Job) int { return cmp.Compare(j.serial, other.serial) }

// Owner gives the instance that the job belongs to, or nil.
func (j *Job) Owner() *Instance { return j.owner }

// Pending reports whether the job may still run.
func (j *Job) Pending() bool { return j.state != jobDone }

func (w *World) now(clock Clock) float64 {
	switch clock {
	case ScaledTime:
		return w.clock.scaled
	case UnscaledTime:
		return w.clock.unscaled
	}
	return float64(w.clock.begun)
}

// Schedule runs work once, after delay. owner may be nil. An owner that has
// ended gets a job that never runs.
func (w *World) Schedule(owner *Instance, clock Clock, delay float64, work Work) *Job {
	job := w.newJob(owner, work)
	if job.state != jobDone {
		job.clock, job.due = clock, w.now(clock)
		job.Repeat(delay)
	}
	return job
}

// Listen runs work for each Emit of an event, until the job is cancelled.
func (w *World) Listen(owner *Instance, event string, work Work) *Job {
	job := w.newJob(owner, work)
	if job.state != jobDone {
		if w.jobs.listeners == nil {
			w.jobs.listeners = index[*Job]{}
		}
		job.event, job.state = event, jobListening
		w.jobs.listeners.add(event, job)
	}
	return job
}

func (w *World) newJob(owner *Instance, work Work) *Job {
	w.jobs.serial++
	job := &Job{Work: work, world: w, owner: owner, serial: w.jobs.serial}
	if owner != nil {
		if owner.released || owner.ended && owner.running == NoHook {
			return job
		}
		job.Origin = owner.running
	}
	head := job.head()
	if job.older = *head; job.older != nil {
		job.older.newer = job
	}
	*head, job.state = job, jobRunning
	return job
}

func (j *Job) head() **Job {
	if j.owner == nil {
		return &j.world.jobs.ownerless
	}
	return &j.owner.jobs
}

// Repeat is for a timer's work to call. It runs again interval after it was
// due, so that the schedule does not drift. A timer runs at most once a step.
func (j *Job) Repeat(interval float64) {
	if j.state != jobRunning {
		return
	}
	if j.clock != Steps {
		interval *= j.world.options.StepRate
	}
	now := j.world.now(j.clock)
	j.due = max(j.due+interval, now)
	if j.owner != nil && !j.owner.Running() {
		j.due, j.state = j.due-now, jobPaused
		return
	}
	j.state = jobQueued
	heap.Push(&j.world.jobs.queues[j.clock], j)
}

// Cancel ends the job. It is safe on one that is done.
func (j *Job) Cancel() {
	if j.state != jobDone {
		j.drop()
		j.Work.Cancelled(j)
	}
}

func (j *Job) drop() {
	switch j.state {
	case jobQueued:
		heap.Remove(&j.world.jobs.queues[j.clock], int(j.slot))
	case jobListening:
		j.world.jobs.listeners.remove(j.event, j)
	}
	if j.newer != nil {
		j.newer.older = j.older
	} else {
		*j.head() = j.older
	}
	if j.older != nil {
		j.older.newer = j.newer
	}
	j.newer, j.older, j.state = nil, nil, jobDone
}

// Jobs lists an instance's pending jobs, oldest first.
func (in *Instance) Jobs() []*Job { return oldestFirst(in.jobs) }

// Jobs lists the timers that are counting down, and every listener, in no fixed order.
func (w *World) Jobs() (jobs []*Job) {
	for _, queue := range w.jobs.queues {
		jobs = append(jobs, queue...)
	}
	for _, listeners := range w.jobs.listeners {
		jobs = append(jobs, listeners.all()...)
	}
	return jobs
}

func oldestFirst(newest *Job) (jobs []*Job) {
	for job := newest; job != nil; job = job.older {
		jobs = append(jobs, job)
	}
	slices.Reverse(jobs)
	return jobs
}

// CancelJobs cancels the jobs that match, or all of them if match is nil.
func (in *Instance) CancelJobs(match func(*Job) bool) {
	for _, job := range in.Jobs() {
		if match == nil || match(job) {
			job.Cancel()
		}
	}
}

func (in *Instance) dropJobs() {
	for in.jobs != nil {
		in.jobs.drop()
	}
}

func (s *scheduler) dropOwnerless() {
	for s.ownerless != nil {
		s.ownerless.drop()
	}
}

// syncJobs pauses or resumes the timers. Paused ones are in no queue, and so cost nothing.
func (in *Instance) syncJobs() {
	running := in.Running()
	for job := in.jobs; job != nil; job = job.older {
		w := job.world
		switch queue := &w.jobs.queues[job.clock]; {
		case running && job.state == jobPaused:
			job.due, job.state = w.now(job.clock)+job.due, jobQueued
			heap.Push(queue, job)
		case !running && (job.state == jobQueued || job.state == jobDue):
			if job.state == jobQueued {
				heap.Remove(queue, int(job.slot))
			}
			job.due, job.state = max(job.due-w.now(job.clock), 0), jobPaused
		}
	}
}

func (w *World) runDueJobs() {
	due := w.jobs.due[:0]
	for clock := range clockCount {
		if clock == ScaledTime && w.clock.delta == 0 {
			continue
		}
		queue, now := &w.jobs.queues[clock], w.now(clock)
		for len(*queue) > 0 && (*queue)[0].due <= now+dueTolerance {
			job := heap.Pop(queue).(*Job)
			job.state = jobDue
			due = append(due, job)
		}
	}
	slices.SortFunc(due, func(a, b *Job) int {
		if early := (a.due - w.now(a.clock)) - (b.due - w.now(b.clock)); early < -dueTolerance || early > dueTolerance {
			return cmp.Compare(early, 0)
		}
		return a.compare(b)
	})
	for _, job := range due {
		if job.state == jobDue {
			job.state = jobRunning
			if w.runJob(job, nil, nil); job.state == jobRunning {
				job.drop()
			}
		}
	}
	clear(due)
	w.jobs.due = due
}

func (w *World) runJob(job *Job, payload any, sender *Entity) {
	s := &w.store
	s.depth++
	var err error
	if s.profile == nil || job.owner == nil {
		err = job.Work.Run(job, payload, sender)
	} else {
		s.profile.measure(job.owner, NoHook, func() { err = job.Work.Run(job, payload, sender) })
	}
	s.depth--
	if err != nil && job.owner != nil {
		job.owner.Fail(NoHook, err)
	} else if err != nil {
		job.Cancel()
		s.Fault(err)
	}
}

type jobQueue []*Job

func (q jobQueue) Len() int { return len(q) }

func (q jobQueue) Less(i, j int) bool {
	return q[i].due < q[j].due || q[i].due == q[j].due && q[i].serial < q[j].serial
}

func (q jobQueue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].slot, q[j].slot = int32(i), int32(j)
}

func (q *jobQueue) Push(item any) {
	job := item.(*Job)
	job.slot = int32(len(*q))
	*q = append(*q, job)
}

func (q *jobQueue) Pop() any {
	last := len(*q) - 1
	job := (*q)[last]
	(*q)[last], *q = nil, (*q)[:last]
	return job
}
