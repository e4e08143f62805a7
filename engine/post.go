package engine

import "sync"

// postQueue holds the functions that wait to run on the world's goroutine.
type postQueue struct {
	lock    sync.Mutex
	waiting []func()
	holds   int // the calls of HoldPosts not yet released; only the world's goroutine uses it
}

// Post runs do on the world's goroutine before the next step. Any goroutine may call it.
func (w *World) Post(do func()) {
	w.posts.lock.Lock()
	defer w.posts.lock.Unlock()
	w.posts.waiting = append(w.posts.waiting, do)
}

// HoldPosts keeps what is posted waiting until release is called. It is for
// simulating past steps again, as a rewind does: a post is meant for the
// present, and would change the past if it ran between those steps. Holds may nest.
func (w *World) HoldPosts() (release func()) {
	w.posts.holds++
	return sync.OnceFunc(func() { w.posts.holds-- })
}

func (q *postQueue) take() []func() {
	q.lock.Lock()
	defer q.lock.Unlock()
	taken := q.waiting
	q.waiting = nil
	return taken
}

// Sync commits a finished reload and runs what was posted. Step does this
// first; a host calls it itself while it is paused or not playing.
func (w *World) Sync() {
	if w.run.store.Busy() {
		return
	}
	if language := w.options.Language; language != nil {
		language.Sync()
	}
	if w.posts.holds > 0 {
		return
	}
	for _, do := range w.posts.take() {
		do()
	}
	w.run.store.FlushFaults()
}
