package vm

import (
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Watch is the one goroutine behind the watchdogs of many machines, which all have the same
// budget. It runs only while some machine is in use, so idle worlds cost nothing. The zero Watch is ready.
type Watch struct {
	running atomic.Bool

	lock      sync.Mutex // held during each look, so a watchdog that has left is not looked at again
	watchdogs []*watchdog
	shift     *shift // nil while no goroutine runs
}

// shift is one spell of the goroutine.
type shift struct{ stop, ended chan struct{} }

// quietLooks is how many looks in a row find nothing going on before the goroutine ends.
const quietLooks = 10

func (w *Watch) join(dog *watchdog) {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.watchdogs = append(w.watchdogs, dog)
}

// leave waits for the goroutine to end if this was the last watchdog.
func (w *Watch) leave(dog *watchdog) {
	w.lock.Lock()
	w.watchdogs = slices.DeleteFunc(w.watchdogs, func(other *watchdog) bool { return other == dog })
	last := w.shift
	if len(w.watchdogs) > 0 || last == nil {
		w.lock.Unlock()
		return
	}
	w.shift = nil
	w.running.Store(false)
	w.lock.Unlock()
	close(last.stop)
	<-last.ended
}

// wake is called after a watchdog has been marked as busy.
func (w *Watch) wake(budget time.Duration) {
	if w.running.Load() {
		return
	}
	w.lock.Lock()
	defer w.lock.Unlock()
	if w.shift == nil && len(w.watchdogs) > 0 {
		w.shift = &shift{stop: make(chan struct{}), ended: make(chan struct{})}
		w.running.Store(true)
		go w.run(w.shift, min(max(budget/10, time.Millisecond), 10*time.Millisecond))
	}
}

func (w *Watch) run(own *shift, period time.Duration) {
	defer close(own.ended)
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for last, quiet := time.Now(), 0; ; {
		select {
		case <-own.stop:
			return
		case <-ticker.C:
		}
		// If this goroutine was held up, so was the script: by a laptop that slept, a debugger or a container's quota.
		passed := min(time.Since(last), 2*period)
		last = time.Now()
		quiet++
		if w.look(passed) {
			quiet = 0
		}
		if quiet >= quietLooks && w.rest(own) {
			return
		}
	}
}

// look reports whether anything is going on.
func (w *Watch) look(passed time.Duration) (active bool) {
	w.lock.Lock()
	defer w.lock.Unlock()
	var heapSize uint64
	for _, dog := range w.watchdogs {
		if !dog.active() {
			continue
		}
		if !active {
			active, heapSize, passed = true, measure(heapObjects), fairShare(passed)
		}
		dog.look(passed, heapSize)
	}
	return active
}

// rest ends a shift, unless a call has just begun. That call either is seen here, or sees that nothing is running.
func (w *Watch) rest(own *shift) bool {
	w.lock.Lock()
	defer w.lock.Unlock()
	if w.shift != own {
		return true
	}
	w.running.Store(false)
	if slices.ContainsFunc(w.watchdogs, (*watchdog).active) {
		w.running.Store(true)
		return false
	}
	w.shift = nil
	return true
}

// fairShare leaves out the part of some time that a goroutine will have spent waiting for a core.
// With 200 worlds stepping at once on two cores, a call that needs 20 ms takes two seconds.
func fairShare(passed time.Duration) time.Duration {
	sample := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
	metrics.Read(sample)
	return shareOf(passed, runtime.GOMAXPROCS(0), int(sample[0].Value.Uint64()))
}

func shareOf(passed time.Duration, cores, waiting int) time.Duration {
	return max(1, passed*time.Duration(cores)/time.Duration(max(cores, waiting)))
}
