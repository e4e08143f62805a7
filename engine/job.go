package engine

import "github.com/filbert/filbert/engine/internal/schedule"

// Clock is what a job's delay is counted in.
type Clock uint8

// The clocks.
const (
	ScaledTime   Clock = Clock(schedule.Scaled)   // seconds that follow Time.Scale
	UnscaledTime Clock = Clock(schedule.Unscaled) // seconds that do not
	Steps        Clock = Clock(schedule.Steps)    // whole steps; 1 is the next one to begin
)

// Work is the code behind a Job.
type Work interface {
	// Run does the work. A timer's payload and sender are nil.
	Run(job *Job, payload any, sender *Entity) error
	// Cancelled is called if the job is cancelled, or its owner ends, before it is done.
	Cancelled(job *Job)
}

// Job is a timer, a wait or a listener. It pauses while its owner is disabled, and ends with it.
type Job struct {
	Work Work
	// Origin is the hook that started it. It is cancelled if that hook failed and is tried again.
	Origin Hook

	world     *World
	owner     *Instance
	scheduled schedule.Job[*Job]
}

// Owner gives the instance that the job belongs to, or nil.
func (j *Job) Owner() *Instance { return j.owner }

// Pending reports whether the job may still run.
func (j *Job) Pending() bool { return j.scheduled.Pending() }

// Schedule runs work once, after delay. owner may be nil. An owner that has
// ended gets a job that never runs.
func (w *World) Schedule(owner *Instance, clock Clock, delay float64, work Work) *Job {
	job, group := w.newJob(owner, work)
	if group != nil {
		w.run.jobs.After(&job.scheduled, group, schedule.Clock(clock), job.inSteps(clock, delay), job.paused())
	}
	return job
}

// Listen runs work for each Emit of an event, until the job is cancelled.
func (w *World) Listen(owner *Instance, event string, work Work) *Job {
	job, group := w.newJob(owner, work)
	if group != nil {
		w.run.jobs.Listen(&job.scheduled, group, event)
	}
	return job
}

// newJob also gives the group that the job is to join, which is nil if the owner can have no more jobs.
func (w *World) newJob(owner *Instance, work Work) (*Job, *schedule.Group[*Job]) {
	w.noteChange("Schedule or Listen")
	job := &Job{Work: work, world: w, owner: owner}
	job.scheduled.Value = job
	switch {
	case owner == nil:
		return job, &w.run.ownerlessJobs
	case !owner.Valid() || owner.ended() && owner.inHook == NoHook:
		// A job begun in onDestroy is let in, so that it is cancelled with the rest and can clean up.
		return job, nil
	}
	job.Origin = owner.inHook
	return job, &owner.jobs
}

func (j *Job) inSteps(clock Clock, delay float64) float64 {
	if clock == Steps {
		return delay
	}
	return delay * j.world.options.StepRate
}

func (j *Job) paused() bool { return j.owner != nil && !j.owner.Running() }

// Repeat is for a timer's work to call. It runs again interval after it was
// due, so that the schedule does not drift. A timer runs at most once a step.
func (j *Job) Repeat(interval float64) {
	if j.Pending() {
		j.scheduled.Repeat(j.inSteps(Clock(j.scheduled.Clock()), interval), j.paused())
	}
}

// Postpone makes a waiting timer due later, or with a negative delay sooner. One that is then overdue runs at its next chance.
func (j *Job) Postpone(delay float64) {
	j.scheduled.Postpone(j.inSteps(Clock(j.scheduled.Clock()), delay))
}

// Left gives the delay that a pending timer has still to wait. It is 0 once the timer is due.
func (j *Job) Left() float64 { return j.scheduled.Left() / j.inSteps(Clock(j.scheduled.Clock()), 1) }

// Cancel ends the job. It is safe on one that is done.
func (j *Job) Cancel() {
	if j.Pending() {
		j.scheduled.Drop()
		j.Work.Cancelled(j)
	}
}

// Jobs lists an instance's pending jobs, oldest first.
func (in *Instance) Jobs() []*Job { return in.jobs.Values() }

// Jobs lists the timers that are counting down, and every listener, in no fixed order.
func (w *World) Jobs() []*Job { return w.run.jobs.Active() }

// CancelJobs cancels the jobs that match, or all of them if match is nil.
func (in *Instance) CancelJobs(match func(*Job) bool) {
	for _, job := range in.Jobs() {
		if match == nil || match(job) {
			job.Cancel()
		}
	}
}

func (j *Job) runTimer() { j.run(nil, nil) }

// run does the job's work as if it were a hook. An error pauses its owner, or with no owner cancels it.
func (j *Job) run(payload any, sender *Entity) {
	s := &j.world.run.store
	s.depth++
	asked := s.asks.beginCall()
	outermost := s.world.posts.enterPlay()
	var err error
	if s.world.profile == nil || s.world.muted || j.owner == nil {
		err = j.Work.Run(j, payload, sender)
	} else {
		s.world.profile.measure(j.owner, NoHook, func() { err = j.Work.Run(j, payload, sender) })
	}
	s.world.posts.leavePlay(outermost)
	s.depth--
	switch {
	case err == nil:
	case j.owner != nil:
		j.owner.Fail(NoHook, err)
	default:
		j.Cancel()
		s.Fault(err)
	}
	s.asks.endCall(asked)
}
