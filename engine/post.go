package engine

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/filbert/filbert/internal/goroutine"
)

// postQueue holds the functions that wait to run on the world's goroutine.
type postQueue struct {
	lock    sync.Mutex
	waiting []post
	holds   int // the calls of HoldPosts not yet released; only the world's goroutine uses it
	// inPlay is true while the world's goroutine runs a hook or a part of a step.
	inPlay atomic.Bool
}

type post struct {
	do func()
	// goroutine names the poster, if the world was in play. That alone does not make
	// the post a hook's, since another goroutine may post at the same moment.
	goroutine uint64
}

// enterPlay gives what its leavePlay needs. Only the outermost pair pays for an atomic store.
func (q *postQueue) enterPlay() (outermost bool) {
	outermost = !q.inPlay.Load()
	if outermost {
		q.inPlay.Store(true)
	}
	return outermost
}

func (q *postQueue) leavePlay(outermost bool) {
	if outermost {
		q.inPlay.Store(false)
	}
}

// Post runs do on the world's goroutine before the next step. Any goroutine may call it.
func (w *World) Post(do func()) {
	posted := post{do: do}
	if w.posts.inPlay.Load() {
		posted.goroutine = goroutine.ID()
	}
	w.posts.lock.Lock()
	defer w.posts.lock.Unlock()
	w.posts.waiting = append(w.posts.waiting, posted)
}

// DropHookPosts discards the waiting posts that this world's own hooks, timers and systems made,
// and keeps all others. It is for playing recorded steps again: a [Tape] noted what those posts
// did the first time, so running them would do it twice. Only the world's goroutine may call it.
func (w *World) DropHookPosts() {
	w.posts.lock.Lock()
	defer w.posts.lock.Unlock()
	if len(w.posts.waiting) > 0 {
		own := goroutine.ID()
		w.posts.waiting = slices.DeleteFunc(w.posts.waiting, func(p post) bool { return p.goroutine == own })
	}
}

// HoldPosts keeps what is posted waiting until release is called. It is for
// simulating past steps again, as a rewind does: a post is meant for the
// present, and would change the past if it ran between those steps. Holds may nest.
func (w *World) HoldPosts() (release func()) {
	w.posts.holds++
	return sync.OnceFunc(func() { w.posts.holds-- })
}

func (q *postQueue) take() []post {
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
	for _, posted := range w.posts.take() {
		posted.do()
	}
	w.run.store.FlushFaults()
}
