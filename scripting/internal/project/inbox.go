package project

import (
	"slices"
	"sync"
	"sync/atomic"
)

// maxHints bounds the inbox of a world that is not being stepped.
const maxHints = 1024

// Inbox is how a build reaches a world.
type Inbox struct {
	waiting atomic.Bool
	signal  chan struct{}

	lock  sync.Mutex
	hints []string
	all   bool
}

// Pending receives when something has been posted.
func (in *Inbox) Pending() <-chan struct{} { return in.signal }

// Waiting reports whether anything has been posted since the last Take. It is cheap enough for every step.
func (in *Inbox) Waiting() bool { return in.waiting.Load() }

func (in *Inbox) post(hints []string) {
	in.lock.Lock()
	in.hints = append(in.hints, hints...)
	if hints == nil || len(in.hints) > maxHints {
		in.all, in.hints = true, nil
	}
	in.waiting.Store(true)
	in.lock.Unlock()
	select {
	case in.signal <- struct{}{}:
	default:
	}
}

// Names reports whether a path that has been posted since the last Take passes a test.
func (in *Inbox) Names(wanted func(path string) bool) bool {
	in.lock.Lock()
	defer in.lock.Unlock()
	return slices.ContainsFunc(in.hints, wanted)
}

// Take gives the paths that may have changed, which are nil if any may have.
func (in *Inbox) Take() (hints []string) {
	in.lock.Lock()
	defer in.lock.Unlock()
	if in.waiting.Swap(false) && !in.all {
		hints = append([]string{}, in.hints...)
	}
	in.hints, in.all = nil, false
	return hints
}
