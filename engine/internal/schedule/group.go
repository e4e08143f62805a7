package schedule

import "slices"

// Group is the pending jobs of one owner, which pause and end together. The
// zero value is empty. It must not be copied while it has jobs.
type Group[T any] struct {
	newest *Job[T] // of a linked list, so that an owner with no jobs costs one word
}

// Values lists the jobs' values, oldest first.
func (g *Group[T]) Values() (values []T) {
	for job := g.newest; job != nil; job = job.older {
		values = append(values, job.Value)
	}
	slices.Reverse(values)
	return values
}

// SetPaused stops the group's timers, or lets them go on with the delay that they had left.
func (g *Group[T]) SetPaused(paused bool) {
	for job := g.newest; job != nil; job = job.older {
		if paused {
			job.pause()
		} else {
			job.resume()
		}
	}
}

// Drop ends every job.
func (g *Group[T]) Drop() {
	for g.newest != nil {
		g.newest.Drop()
	}
}

func (g *Group[T]) add(job *Job[T]) {
	job.group, job.older = g, g.newest
	if g.newest != nil {
		g.newest.newer = job
	}
	g.newest = job
}

func (g *Group[T]) remove(job *Job[T]) {
	if job.newer != nil {
		job.newer.older = job.older
	} else {
		g.newest = job.older
	}
	if job.older != nil {
		job.older.newer = job.newer
	}
	job.newer, job.older = nil, nil
}
