package vm

import (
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
	// now is time as the watchdog's goroutine has seen it pass. It starts above zero.
	now atomic.Int64
	// began is when the innermost call began, or idle or fired.
	began atomic.Int64
	// busy is whether any call has begun since the heap was last looked at.
	busy atomic.Bool
	// firing is held from deciding to interrupt until it is done, so that no interrupt lands on a later call.
	firing sync.Mutex
	// paused is all the time that calls have spent in pause. Only their goroutine uses it.
	paused int64
	done   chan struct{}
	ended  chan struct{}
}

const (
	idle  = 0
	fired = -1
)

// mark is what a nested call must put back.
type mark struct{ outer, entered, paused int64 }

func startWatchdog(vm *goja.Runtime, limits Limits) *watchdog {
	w := &watchdog{vm: vm, limits: limits, heap: newHeapGauge(limits.HeapBytes), done: make(chan struct{}), ended: make(chan struct{})}
	w.now.Store(1 << 62) // so that a call can be backdated by any budget
	go w.watch()
	return w
}

func (w *watchdog) stop() {
	close(w.done)
	<-w.ended
}

func (w *watchdog) enter() mark {
	if !w.busy.Load() {
		w.busy.Store(true)
	}
	now := w.now.Load()
	outer := w.began.Swap(now)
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
	from, before := w.now.Load(), w.paused
	return func() time.Duration {
		length := w.now.Load() - from
		w.paused = before + length // which covers the pauses inside this one
		w.began.Store(began + length)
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

func (w *watchdog) watch() {
	defer close(w.ended)
	period := min(max(w.limits.Budget/10, time.Millisecond), 10*time.Millisecond)
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	var (
		collected chan uint64 // not nil while a collection runs
		suspect   int64       // the call that was running when it began
		before    uint64
	)
	for last := time.Now(); ; {
		select {
		case <-w.done:
			return
		case live := <-collected:
			if collected = nil; w.heap.passed(live) && !w.fire(suspect, w.heap.message()) {
				w.heap.suspectLeak()
			}
			continue
		case <-ticker.C:
		}
		// Looking before the clock moves gives a late call one tick in which to reach a checkpoint.
		began := w.began.Load()
		if began > idle && w.overdue(began) {
			w.fire(began, w.lateMessage())
		}
		// A laptop that slept, or a debugger's stop, is not the script's time.
		w.now.Add(int64(min(time.Since(last), 10*period)))
		last = time.Now()
		if !w.busy.Swap(false) && began == idle {
			continue
		}
		switch size := w.heap.size(); {
		case collected == nil && size > w.heap.ceiling.Load():
			collected, suspect, before = make(chan uint64, 1), began, size
			w.now.Add(1) // so that no later call looks like the suspect
			go func(result chan<- uint64) { result <- collect() }(collected)
		case collected != nil && size > before+w.limits.HeapBytes/2:
			if w.fire(suspect, w.heap.message()) { // it is outrunning the collector
				w.heap.ceiling.Store(size + w.limits.HeapBytes/2)
			}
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
