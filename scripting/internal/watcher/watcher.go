// Package watcher reports which files of a project may have changed, however an
// editor saves them.
package watcher

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	defaultSettle = 10 * time.Millisecond
	defaultGrace  = 150 * time.Millisecond
	fallbackPoll  = 250 * time.Millisecond
	linkInterval  = 200 * time.Millisecond
)

// Options adjusts a Watcher. The zero value is right for a local disk.
type Options struct {
	// Poll, if positive, scans at this interval and uses no system events, which
	// network, container and WSL mounts do not give.
	Poll time.Duration
	// Settle is the quiet that ends a burst of changes; the default is 10 ms. The
	// wait grows, by up to 150 ms, while a file is empty or has just vanished.
	Settle time.Duration
	// Warn hears of trouble that the watcher works around. It may be nil.
	Warn func(error)

	grace    time.Duration                         // the longest wait for a half-done save
	addWatch func(*fsnotify.Watcher, string) error // lets tests run out of watches
}

// Watcher watches one folder and everything below it.
type Watcher struct {
	root    string
	options Options
	changed func(paths []string)

	// These belong to the watcher's goroutine. Either notifier or poller is set.
	notifier *notifier
	poller   *poller
	batch    batch
	ticker   *time.Ticker

	watches  atomic.Int64
	stop     func()
	stopping chan struct{}
	done     chan struct{}
	closeErr error
}

// New watches root, following symbolic links and leaving out node_modules and
// names that start with a dot. If system events are not to be had, it warns once
// and polls.
//
// changed gets sorted, slash-separated paths relative to root: each file that
// was created, written or removed, and each folder that was removed or renamed.
// They are hints, so compare content. Nil means that anything may have changed.
// Calls come one at a time from the watcher's goroutine, and changes made during
// one are in the next.
func New(root string, options Options, changed func(paths []string)) (*Watcher, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, fmt.Errorf("cannot watch the project: %w", err)
	}
	if info, err := os.Stat(root); err != nil {
		return nil, fmt.Errorf("cannot watch the project: %w", err)
	} else if !info.IsDir() {
		return nil, fmt.Errorf("cannot watch %s: it is not a folder", root)
	}
	w := &Watcher{
		root: root, options: options.withDefaults(), changed: changed,
		ticker: time.NewTicker(linkInterval), stopping: make(chan struct{}), done: make(chan struct{}),
	}
	w.stop = sync.OnceFunc(func() { close(w.stopping) })
	if options.Poll > 0 {
		w.startPolling(options.Poll)
	} else if w.notifier, err = newNotifier(root, w.options.addWatch); err != nil {
		w.fallBack(err)
	} else {
		w.watches.Store(int64(len(w.notifier.watched)))
	}
	go w.run()
	return w, nil
}

func (o Options) withDefaults() Options {
	if o.Settle <= 0 {
		o.Settle = defaultSettle
	}
	if o.Warn == nil {
		o.Warn = func(error) {}
	}
	if o.grace == 0 {
		o.grace = defaultGrace
	}
	if o.addWatch == nil {
		o.addWatch = (*fsnotify.Watcher).Add
	}
	return o
}

// Watches returns how many folders the system is watching; 0 while polling.
func (w *Watcher) Watches() int { return int(w.watches.Load()) }

// Close stops the watcher and waits for its goroutine, so changed must not call
// it. Closing again does nothing.
func (w *Watcher) Close() error {
	w.stop()
	<-w.done
	return w.closeErr
}

func (w *Watcher) run() {
	defer close(w.done)
	defer w.ticker.Stop()
	for {
		var events <-chan fsnotify.Event
		var failures <-chan error
		if w.notifier != nil {
			events, failures = w.notifier.system.Events, w.notifier.system.Errors
		}
		select {
		case <-w.stopping:
			w.closeErr = w.stopNotifier()
			return
		case event := <-events:
			w.notifier.note(event, &w.batch)
		case err := <-failures: // whatever it is, events may be missing
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				w.options.Warn(fmt.Errorf("watching %s: %w", w.root, err))
			}
			w.notifier.invalidate(".", &w.batch)
		case <-w.ticker.C:
			if w.notifier != nil {
				w.notifier.checkLinks(&w.batch)
			} else {
				w.poller.poll(&w.batch)
			}
		case <-w.batch.due():
			w.deliver()
		}
		w.batch.schedule(w.options.Settle)
	}
}

func (w *Watcher) deliver() {
	if w.notifier != nil {
		if err := w.notifier.refresh(&w.batch); err != nil {
			w.fallBack(err)
			w.batch.add(".", false)
		} else {
			w.watches.Store(int64(len(w.notifier.watched)))
		}
	}
	if w.batch.hold(w.root, w.options.Settle, w.options.grace) {
		return
	}
	if paths, ok := w.batch.take(); ok {
		w.changed(paths)
	}
}

func (w *Watcher) stopNotifier() error {
	n := w.notifier
	if n == nil {
		return nil
	}
	w.notifier = nil
	w.watches.Store(0)
	return n.system.Close()
}

func (w *Watcher) startPolling(interval time.Duration) {
	w.poller = newPoller(w.root)
	w.ticker.Reset(interval)
}

func (w *Watcher) fallBack(cause error) {
	_ = w.stopNotifier() // it has failed already
	w.startPolling(fallbackPoll)
	w.options.Warn(fmt.Errorf("cannot get file events for %s (%w); looking for changes every %v instead", w.root, cause, fallbackPoll))
}
