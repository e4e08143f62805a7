package worldtest

import (
	"runtime"
	"testing"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/physics"
)

// Benchmark reports what some work costs with ten times the bodies, as a ratio. Work that is linear gives about 10.
func Benchmark(b *testing.B, newBackend func() physics.Backend) {
	for _, c := range []struct {
		name string
		few  int
		// prepare gives the work to time.
		prepare func(w *world, count int) func()
	}{{"destroyNow", 1000, destroying}, {"joints", 1000, joining}, {"crowd", 200, crowding}} {
		b.Run(c.name, func(b *testing.B) {
			var spent [2]time.Duration
			for b.Loop() {
				for i, count := range [2]int{c.few, 10 * c.few} {
					w := newWorld(b, newBackend)
					work := c.prepare(w, count)
					runtime.GC()
					start := time.Now()
					work()
					spent[i] += time.Since(start)
					w.Close()
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(spent[1].Seconds()*1000/float64(b.N), "ms/many")
			b.ReportMetric(float64(spent[1])/float64(spent[0]), "ratio")
		})
	}
}

func gridPlace(i int) vec { return vec{float64(i%100) * 2, 0.5, float64(i/100) * 2} }

// destroying takes away, one by one, crates that all touch one floor.
func destroying(w *world, count int) func() {
	w.listen(w.floor())
	var crates []*engine.Entity
	for i := range count {
		crates = append(crates, w.add("crate", nil, gridPlace(i), solid, dynamic))
	}
	w.listen(crates...)
	w.steps(2)
	return func() {
		for _, crate := range crates {
			crate.DestroyNow()
		}
		w.Step()
		w.want(len(w.heard) == 4*count, "%d crates made %d hooks", count, len(w.heard))
	}
}

// joining makes a chain, as far as handing it to the back end.
func joining(w *world, count int) func() {
	last := w.floor()
	w.Step()
	return func() {
		for i := range count {
			link := w.add("link", nil, gridPlace(i), solid, dynamic)
			w.must(link.SetComponent("joint", fields{"other": last}))
			last = link
		}
		w.hitAlong(vec{0, 9, 0}, vec{0, 1, 0})
	}
}

// crowding spawns bodies at one point, and takes the first step.
func crowding(w *world, count int) func() {
	w.floor()
	w.Step()
	return func() {
		for range count {
			w.add("rock", nil, vec{0, 3, 0}, solid, dynamic)
		}
		w.Step()
	}
}
