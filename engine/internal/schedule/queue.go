package schedule

import (
	"cmp"
	"slices"
)

// queue is a binary heap of the timers on one clock, with the soonest first.
// It does without container/heap, whose calls through an interface double what a timer costs.
type queue[T any] []*Job[T]

func (j *Job[T]) before(other *Job[T]) bool {
	return j.due < other.due || j.due == other.due && j.serial < other.serial
}

func (q *queue[T]) add(job *Job[T]) {
	*q = append(*q, nil)
	q.fill(len(*q)-1, job)
}

func (q *queue[T]) remove(job *Job[T]) {
	end := len(*q) - 1
	last := (*q)[end]
	(*q)[end] = nil
	*q = (*q)[:end]
	if last != job {
		q.fill(int(job.position), last)
	}
}

// takeDue moves the timers that are due by a time to the end of a batch, soonest first.
func (q *queue[T]) takeDue(time float64, batch []*Job[T]) []*Job[T] {
	first := len(batch)
	if q.allDue(time) {
		// So it is with coroutines that wait for the next step. They are in order already, which a sort finds in one pass.
		batch = append(batch, *q...)
		slices.SortFunc(batch[first:], func(a, b *Job[T]) int { return cmp.Or(cmp.Compare(a.due, b.due), compareAge(a, b)) })
		clear(*q)
		*q = (*q)[:0]
	}
	for len(*q) > 0 && (*q)[0].due <= time {
		batch = append(batch, (*q)[0])
		q.remove((*q)[0])
	}
	for _, job := range batch[first:] {
		job.state = due
	}
	return batch
}

func (q queue[T]) allDue(time float64) bool {
	count := 0
	for count < len(q) && q[count].due <= time {
		count++
	}
	return count == len(q)
}

// fill moves a gap up or down until job belongs in it, and puts job there.
func (q queue[T]) fill(gap int, job *Job[T]) {
	for gap > 0 {
		parent := (gap - 1) / 2
		if !job.before(q[parent]) {
			break
		}
		q.put(gap, q[parent])
		gap = parent
	}
	for child := 2*gap + 1; child < len(q); child = 2*gap + 1 {
		if child+1 < len(q) && q[child+1].before(q[child]) {
			child++
		}
		if !q[child].before(job) {
			break
		}
		q.put(gap, q[child])
		gap = child
	}
	q.put(gap, job)
}

func (q queue[T]) put(position int, job *Job[T]) {
	q[position] = job
	job.position = int32(position)
}
