package schedule

// queue is a container/heap of the timers on one clock, with the soonest first.
type queue[T any] []*Job[T]

func (q queue[T]) Len() int { return len(q) }

func (q queue[T]) Less(i, j int) bool {
	if q[i].due != q[j].due {
		return q[i].due < q[j].due
	}
	return q[i].serial < q[j].serial
}

func (q queue[T]) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].position, q[j].position = int32(i), int32(j)
}

func (q *queue[T]) Push(item any) {
	job := item.(*Job[T])
	job.position = int32(len(*q))
	*q = append(*q, job)
}

func (q *queue[T]) Pop() any {
	last := len(*q) - 1
	job := (*q)[last]
	(*q)[last] = nil
	*q = (*q)[:last]
	return job
}
