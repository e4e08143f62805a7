package speed

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"
	"time"
)

// timing is the sorted times of one contender's steps.
type timing []time.Duration

func (t timing) median() time.Duration { return t[len(t)/2] }

// over gives how many times longer t takes than other.
func (t timing) over(other timing) float64 { return float64(t.median()) / float64(other.median()) }

func (t timing) each(count int) string {
	return fmt.Sprintf("%.0f ns", float64(t.median())/float64(count))
}

func (t timing) spread() string {
	return fmt.Sprintf("%s / %s / %s", millis(t.median()), millis(t[len(t)*99/100]), millis(t[len(t)-1]))
}

func millis(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func timed(do func()) time.Duration {
	began := time.Now()
	do()
	return time.Since(began)
}

// race steps the contenders in turns of a few steps, so that a change in the
// machine's mood reaches them all, and each pays for much of its own garbage.
func race(steps int, contenders ...contender) []timing {
	const turn = 10
	timings := make([]timing, len(contenders))
	for _, c := range contenders {
		c.step()
	}
	for done := 0; done < steps; done += turn {
		for i, c := range contenders {
			for range turn {
				timings[i] = append(timings[i], timed(c.step))
			}
		}
	}
	for _, t := range timings {
		slices.Sort(t)
	}
	return timings
}

// raceAlike is race for contenders that do the same work, and fails unless their results agree.
func raceAlike(tb testing.TB, steps int, contenders ...contender) []timing {
	timings := race(steps, contenders...)
	want := contenders[0].result()
	for i, c := range contenders {
		if got := c.result(); math.Abs(got-want) > 1e-9*math.Abs(want) {
			tb.Fatalf("contender %d got %v, and the first %v", i, got, want)
		}
	}
	closeAll(contenders...)
	return timings
}

func closeAll(contenders ...contender) {
	for _, c := range contenders {
		c.close()
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func row(format string, args ...any) { fmt.Printf("| "+format+" |\n", args...) }
