package vm

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/dop251/goja"
)

func watched(t *testing.T, watch *Watch, budget time.Duration) *watchdog {
	dog := startWatchdog(goja.New(), Limits{Budget: budget, HeapBytes: 1 << 40, Watch: watch})
	t.Cleanup(dog.stop)
	return dog
}

func TestTheWatchRestsAndWakes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		watch := &Watch{}
		first, second := watched(t, watch, time.Second), watched(t, watch, time.Second)
		for _, dog := range []*watchdog{first, second, first} {
			if watch.running.Load() {
				t.Fatal("the watch runs while every machine is idle")
			}
			mark := dog.enter()
			time.Sleep(time.Second / 2)
			early := dog.began.Load() == fired
			time.Sleep(time.Minute)
			if late := dog.began.Load() == fired; early || !late {
				t.Errorf("stopped within its budget: %v; after it: %v", early, late)
			}
			dog.leave(mark)
			time.Sleep(time.Second)
		}
	})
}

func TestTheClockRunsThroughALongPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dog := watched(t, &Watch{}, time.Second)
		dog.enter()
		resume := dog.pause()
		time.Sleep(time.Minute)
		if length := resume(); length < time.Minute/2 || dog.began.Load() == fired {
			t.Errorf("the pause took %v, and began is %d", length, dog.began.Load())
		}
		time.Sleep(time.Minute)
		if dog.began.Load() != fired {
			t.Error("the call was not timed after its pause")
		}
	})
}

func TestWaitingForACoreIsNotTheScriptsTime(t *testing.T) {
	const tick = 10 * time.Millisecond
	for waiting, want := range map[int]time.Duration{0: tick, 2: tick, 4: tick / 2, 200: tick / 100} {
		if got := shareOf(tick, 2, waiting); got != want {
			t.Errorf("with %d goroutines waiting for two cores, %v counts as %v", waiting, tick, got)
		}
	}
}
