package watcher

import (
	"errors"
	"sync"
	"syscall"

	"github.com/fsnotify/fsnotify"
)

// maxQueued bounds the events that wait during a long build. Beyond it, scanning everything again is cheaper.
const maxQueued = 1 << 14

// queue takes the system's events as they come, on a goroutine that does nothing else.
//
// fsnotify holds a lock while it sends an error, and its Add and Remove wait for that
// lock. So a goroutine that both read the channels and changed watches could wait for itself.
type queue struct {
	ready chan struct{} // receives when there is something to take
	done  chan struct{} // closed once the system is

	lock    sync.Mutex
	pending backlog
}

// backlog is what the system has said since the last take.
type backlog struct {
	events  []fsnotify.Event
	lost    bool  // some events may be missing
	failure error // the latest that is worth a warning
}

func startQueue(system *fsnotify.Watcher) *queue {
	q := &queue{ready: make(chan struct{}, 1), done: make(chan struct{})}
	go q.drain(system)
	return q
}

func (q *queue) drain(system *fsnotify.Watcher) {
	defer close(q.done)
	for {
		select {
		case event, open := <-system.Events:
			if !open {
				return
			}
			q.addEvent(event)
		case err, open := <-system.Errors:
			if !open {
				return
			}
			q.addError(err)
		}
		signal(q.ready)
	}
}

func (q *queue) addEvent(event fsnotify.Event) {
	q.lock.Lock()
	defer q.lock.Unlock()
	if len(q.pending.events) < maxQueued {
		q.pending.events = append(q.pending.events, event)
	} else {
		q.pending.lost = true
	}
}

func (q *queue) addError(err error) {
	// fsnotify drops the watch of a folder that is renamed. If the folder has been deleted
	// by then, the watch is gone already and Linux says "invalid argument". No event is lost.
	if errors.Is(err, syscall.EINVAL) {
		return
	}
	q.lock.Lock()
	defer q.lock.Unlock()
	q.pending.lost = true
	if !errors.Is(err, fsnotify.ErrEventOverflow) {
		q.pending.failure = err
	}
}

func (q *queue) take() backlog {
	q.lock.Lock()
	defer q.lock.Unlock()
	taken := q.pending
	q.pending = backlog{}
	return taken
}

// signal wakes whoever waits on a channel that has room for one, and never blocks.
func signal(waiter chan<- struct{}) {
	select {
	case waiter <- struct{}{}:
	default:
	}
}
