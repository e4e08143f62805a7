// Package watcher reports which files of a project may have changed, however an
// editor saves them.
package watcher

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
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
	// Early hears of a small change as it begins, so that work on it can fill the wait for quiet.
	// The files may be half written, and changed gets them all the same. It must not block, and may be nil.
	Early func(paths []string)

	grace    time.Duration                         // the longest wait for a half-done save
	addWatch func(*fsnotify.Watcher, string) error // lets tests run out of watches
	holding  func()                                // tells tests that a half-done save is being waited for
}

// Watcher watches a project's folder, the folders that it is told to follow, and everything below them.
type Watcher struct {
	root    string
	options Options
	changed func(paths []string)

	// These belong to the watcher's goroutine. Either notifier or poller is set.
	notifier *notifier
	poller   *poller
	batch    batch
	ticker   *time.Ticker
	followed []string

	wanted   atomic.Pointer[[]string] // what Follow was last given
	refollow chan struct{}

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
		ticker: time.NewTicker(linkInterval), refollow: make(chan struct{}, 1),
		stopping: make(chan struct{}), done: make(chan struct{}),
	}
	w.stop = sync.OnceFunc(func() { close(w.stopping) })
	if options.Poll > 0 {
		w.startPolling(options.Poll)
	} else {
		w.startNotifier()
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
	if o.holding == nil {
		o.holding = func() {}
	}
	return o
}

// Follow sets the folders that are watched besides the project, in place of those of
// the last call. Each is a slash-separated path from the project's real folder, such as
// "../shared-lib" or "node_modules/lib", and need not exist yet. Its changes come as
// paths of the same form: "../shared-lib/src/a.ts".
//
// Follow does not wait, so any goroutine may call it, and so may changed. A file could
// be saved before the watch begins, so a folder that is new to the set is then given
// once as a hint, which stands for all that it holds.
func (w *Watcher) Follow(dirs []string) {
	cleaned := make([]string, len(dirs))
	for i, dir := range dirs {
		cleaned[i] = path.Clean(dir)
	}
	slices.Sort(cleaned)
	w.wanted.Store(new(slices.Compact(cleaned)))
	signal(w.refollow)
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
		var events <-chan struct{}
		if w.notifier != nil {
			events = w.notifier.queue.ready
		}
		select {
		case <-w.stopping:
			w.closeErr = w.stopNotifier()
			return
		case <-events:
			w.note(w.notifier.queue.take())
			if paths := w.batch.early(w.options.Settle); len(paths) > 0 && w.options.Early != nil {
				w.options.Early(paths)
			}
		case <-w.refollow:
			w.follow(*w.wanted.Load())
		case <-w.ticker.C:
			if w.notifier != nil {
				w.notifier.checkLinks(&w.batch)
			} else {
				w.poller.poll(tops(w.followed), &w.batch)
			}
		case <-w.batch.due():
			w.deliver()
		}
		w.batch.schedule(w.options.Settle)
	}
}

func (w *Watcher) note(news backlog) {
	for _, event := range news.events {
		w.notifier.note(event, &w.batch)
	}
	if news.lost {
		w.notifier.invalidate(".", &w.batch)
	}
	if news.failure != nil {
		w.options.Warn(fmt.Errorf("watching %s: %w", w.root, news.failure))
	}
}

func (w *Watcher) follow(dirs []string) {
	before := w.followed
	if slices.Equal(dirs, before) {
		return
	}
	w.followed = dirs
	if w.notifier != nil {
		w.notifier.follow(tops(dirs))
		w.refresh()
	} else {
		w.poller.poll(tops(dirs), &w.batch)
	}
	for _, dir := range dirs {
		if !slices.Contains(before, dir) {
			w.batch.add(dir, false)
		}
	}
}

func (w *Watcher) refresh() {
	if err := w.notifier.refresh(&w.batch); err != nil {
		w.fallBack(err)
		w.batch.add(".", false)
		return
	}
	w.watches.Store(int64(len(w.notifier.watched)))
}

func (w *Watcher) deliver() {
	if w.notifier != nil {
		w.refresh()
	}
	if w.batch.hold(w.realRoot(), w.options.Settle, w.options.grace) {
		w.options.holding()
		return
	}
	if paths, ok := w.batch.take(); ok {
		w.changed(paths)
	}
}

// realRoot gives the folder that paths are relative to.
func (w *Watcher) realRoot() string {
	target, _ := resolve(w.root)
	return cmp.Or(target, w.root)
}

func (w *Watcher) startNotifier() {
	started, err := newNotifier(w.root, w.options.addWatch)
	if err != nil {
		w.fallBack(err)
		return
	}
	w.notifier = started
	w.watches.Store(int64(len(started.watched)))
}

func (w *Watcher) stopNotifier() error {
	n := w.notifier
	if n == nil {
		return nil
	}
	w.notifier = nil
	w.watches.Store(0)
	return n.close()
}

func (w *Watcher) startPolling(interval time.Duration) {
	w.poller = newPoller(w.root, tops(w.followed))
	w.ticker.Reset(interval)
}

func (w *Watcher) fallBack(cause error) {
	_ = w.stopNotifier() // it has failed already
	w.startPolling(fallbackPoll)
	w.options.Warn(fmt.Errorf("cannot get file events for %s (%w); looking for changes every %v instead", w.root, cause, fallbackPoll))
}
