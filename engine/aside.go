package engine

import "slices"

// SetAside takes the present run out of the world, untouched, so that another can be played in its place and then given
// up, as a rewind that is cancelled is. Exactly one of the results must be called, and none of this from inside a hook.
//
// putBack ends the other run with no hooks, and all is as it was. discard ends the one that was set aside in that way.
// Until then its sounds play on. The [Language] is not told of it, and has to keep that run's runtime itself.
func (w *World) SetAside() (putBack, discard func()) {
	aside, input := w.run, w.input.clone()
	files, authored, authoredUnread, start := w.files, w.authored, w.authoredUnread, w.start
	posts := w.posts.take()
	w.run, w.hasAside = w.newRun(aside.scene, w.options.Seed), true

	putBack = func() {
		w.endRun()
		w.run, w.input, w.hasAside = aside, input, false
		w.files, w.authored, w.authoredUnread, w.start = files, authored, authoredUnread, start
		w.posts.putFirst(posts)
	}
	discard = func() {
		w.hasAside = false
		w.posts.putFirst(posts)
		other := w.run
		w.run = aside // its parts point into the world
		w.run.systems.close()
		w.StopSounds()
		w.run.release()
		w.run = other
	}
	return putBack, discard
}

func (q *postQueue) putFirst(posts []post) {
	q.lock.Lock()
	defer q.lock.Unlock()
	q.waiting = slices.Concat(posts, q.waiting)
}
