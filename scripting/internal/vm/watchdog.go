package vm

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dop251/goja"
)

// watchdog interrupts a call that outruns its budget or the heap limit. A call
// costs it two atomic swaps: no timer, and no reading of the clock.
//
// It times the innermost call, so that the script to blame is the one that is interrupted.
type watchdog struct {
	vm     *goja.Runtime
	limits Limits
	heap   *heapGauge
	watch  *Watch
	// now is time as the watch has seen it pass for this machine's calls. It starts above zero.
	now atomic.Int64
	// began is when the innermost call began, or idle or fired.
	began atomic.Int64
	// busy is whether any call has begun since the heap was last looked at.
	busy atomic.Bool
	// firing is held from deciding to interrupt until it is done, so that no interrupt lands on a later call.
	firing sync.Mutex
	// paused is all the time that calls have spent in pause. Only their goroutine uses it.
	paused int64
	// pauses counts those that have yet to resume. They need the clock to run.
	pauses atomic.Int32
	// slowed is true while the code is instrumented, and so the clock runs slow.
	slowed atomic.Bool

	collection *collection // nil unless one is running. Only the watch uses it
}

// collection is a run of the garbage collector, to find out whether the heap is really too large.
type collection struct {
	live    chan uint64
	suspect int64 // the call that was running when it began
	before  uint64
}

const (
	idle  = 0
	fired = -1
)

// mark is what a nested call must put back.
type mark struct{ outer, entered, paused int64 }

func startWatchdog(vm *goja.Runtime, limits Limits) *watchdog {
	w := &watchdog{vm: vm, limits: limits, heap: newHeapGauge(limits.HeapBytes), watch: cmp.Or(limits.Watch, &Watch{})}
	w.now.Store(1 << 62) // so that a call can be backdated by any budget
	w.watch.join(w)
	return w
}

func (w *watchdog) stop() { w.watch.leave(w) }

// markBusy must follow each change of began from idle, or the watch might rest while a call runs.
func (w *watchdog) markBusy() {
	if !w.busy.Load() {
		w.busy.Store(true)
		w.watch.wake(w.limits.Budget)
	}
}

func (w *watchdog) enter() mark {
	now := w.now.Load()
	outer := w.began.Swap(now)
	w.markBusy()
	if outer == fired {
		w.clear() // it was meant for the outer call, and comes back when this one leaves
	}
	return mark{outer, now, w.paused}
}

func (w *watchdog) leave(m mark) {
	if m.outer == idle {
		if w.began.Swap(idle) == fired {
			w.clear()
		}
		return
	}
	excused := w.paused - m.paused
	if w.began.Swap(idle) == fired {
		w.clear()
		excused = w.now.Load() - m.entered // the inner call has paid for that time
	}
	if m.outer != fired {
		m.outer += excused
	}
	if m.outer == fired || w.overdue(m.outer) {
		w.began.Store(fired)
		w.vm.Interrupt(w.lateMessage())
		return
	}
	w.began.Store(m.outer)
	w.markBusy()
}

// extend gives the innermost call more time.
func (w *watchdog) extend(by time.Duration) {
	if began := w.began.Load(); began > idle {
		w.began.CompareAndSwap(began, began+int64(by))
	}
}

// allowOnly leaves the innermost call just this much more time.
func (w *watchdog) allowOnly(left time.Duration) {
	if began := w.began.Load(); began > idle {
		w.began.CompareAndSwap(began, w.now.Load()+int64(left-w.limits.Budget))
	}
}

// pause stops timing the running calls until resume, which says how long that was. New calls are timed as usual.
func (w *watchdog) pause() (resume func() time.Duration) {
	began := w.began.Load()
	if began <= idle || !w.began.CompareAndSwap(began, idle) {
		return func() time.Duration { return 0 }
	}
	w.pauses.Add(1)
	w.markBusy()
	from, before := w.now.Load(), w.paused
	return func() time.Duration {
		length := w.now.Load() - from
		w.paused = before + length // which covers the pauses inside this one
		w.began.Store(began + length)
		w.pauses.Add(-1)
		w.markBusy()
		return time.Duration(length)
	}
}

func (w *watchdog) clear() {
	w.firing.Lock()
	defer w.firing.Unlock()
	w.vm.ClearInterrupt()
}

func (w *watchdog) overdue(began int64) bool { return w.now.Load()-began > int64(w.limits.Budget) }

func (w *watchdog) lateMessage() string {
	return fmt.Sprintf("the script ran for longer than its time budget of %v; is this an endless loop?", w.limits.Budget)
}

// active reports whether the watch has anything to look at.
func (w *watchdog) active() bool {
	return w.busy.Load() || w.began.Load() != idle || w.pauses.Load() > 0 || w.collection != nil
}

// look moves the clock on, and checks the running call against the limits. heapSize includes garbage.
func (w *watchdog) look(passed time.Duration, heapSize uint64) {
	w.busy.Store(false)
	// Looking before the clock moves gives a late call one tick in which to reach a checkpoint.
	began := w.began.Load()
	if began > idle && w.overdue(began) {
		w.fire(began, w.lateMessage())
	}
	if w.slowed.Load() {
		passed = max(1, passed/instrumentedSlowdown)
	}
	w.now.Add(int64(passed)) // so no later call looks like this one
	w.heap.noteSize(heapSize)
	c := w.collection
	if c == nil {
		if heapSize > w.heap.ceiling.Load() {
			c = &collection{live: make(chan uint64, 1), suspect: began, before: heapSize}
			w.collection = c
			go func() { c.live <- collect() }()
		}
		return
	}
	select {
	case live := <-c.live:
		w.collection = nil
		if w.heap.passed(live) && !w.fire(c.suspect, w.heap.message()) {
			w.heap.suspectLeak()
		}
	default:
		if heapSize > c.before+w.limits.HeapBytes/2 && w.fire(c.suspect, w.heap.message()) { // it is outrunning the collector
			w.heap.ceiling.Store(heapSize + w.limits.HeapBytes/2)
		}
	}
}

// fire interrupts the call that began then, and reports false if that is not the one running.
func (w *watchdog) fire(began int64, message string) bool {
	w.firing.Lock()
	defer w.firing.Unlock()
	running := began > idle && w.began.CompareAndSwap(began, fired)
	if running {
		w.vm.Interrupt(message)
	}
	return running
}
