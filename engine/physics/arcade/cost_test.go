package arcade_test

import (
	"math"
	"testing"
	"time"

	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/engine/physics/arcade"
	"github.com/filbert/filbert/engine/physics/internal/sample"
	"github.com/filbert/filbert/engine/physics/internal/worldtest"
)

// field makes a grid of colliders on one floor. Of every twenty, one bounces for
// ever, four are static, and fifteen are dynamic and have come to rest.
func field(tb testing.TB, count int) physics.Backend {
	backend := arcade.New()
	backend.Put(0, sample.At(physics.Static, sample.Box(1000, 1, 1000), vec{0, -0.5, 0}))
	side := int(math.Sqrt(float64(count)))
	for i := 1; i < count; i++ {
		body := sample.At(physics.Dynamic, shapes[i%3], vec{float64(i%side) * 2, 0.5, float64(i/side) * 2})
		switch {
		case i%20 == 0:
			body.Bounce, body.Pose.Position[1] = 1, 1+float64(i%17)/8
		case i%20 <= 4:
			body.Type = physics.Static
		}
		backend.Put(physics.ID(i), body)
	}
	if result := step(tb, backend, 300); len(result.Moved) < count/40 || len(result.Moved) > count/20 || len(result.Touches) < count*3/4 {
		tb.Fatalf("of %d colliders, %d move and %d touch", count, len(result.Moved), len(result.Touches))
	}
	return backend
}

func TestASteadyStepDoesNotAllocate(t *testing.T) {
	const hero = 1000
	backend := field(t, 200)
	backend.Put(hero, sample.At(physics.Kinematic, pill, vec{1, 0.5, 1}))
	lap := func() {
		for i := range 200 {
			backend.MoveCharacter(hero, vec{0.1 - 0.2*float64(i/100), -0.1, 0}, walking)
			backend.Raycast(vec{0, 0.5, 2}, vec{1, 0, 0}, 20, physics.Filter{Layers: 1})
			step(t, backend, 1)
		}
	}
	lap()
	if count := testing.AllocsPerRun(1, lap); count != 0 {
		t.Errorf("200 steps made %v allocations", count)
	}
}

// compareSizes alternates between two worlds, so that the machine's noise falls on both.
func compareSizes(b *testing.B, work func(physics.Backend)) {
	worlds := [2]physics.Backend{field(b, 1000), field(b, 10000)}
	var spent [2]time.Duration
	const batch = 50
	for b.Loop() {
		for i, backend := range worlds {
			start := time.Now()
			for range batch {
				work(backend)
			}
			spent[i] += time.Since(start)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(spent[0])/float64(b.N*batch), "ns/1k")
	b.ReportMetric(float64(spent[1])/float64(b.N*batch), "ns/10k")
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "ratio")
}

func BenchmarkStepRatio(b *testing.B) {
	compareSizes(b, func(backend physics.Backend) { step(b, backend, 1) })
}

func BenchmarkWorldRatio(b *testing.B) { worldtest.Benchmark(b, arcade.New) }

// BenchmarkChangeRatio asks a query after each change, to count the work that changes put off.
func BenchmarkChangeRatio(b *testing.B) {
	const id = 1 << 20
	body := sample.At(physics.Kinematic, cube, vec{9, 0.5, 9})
	moved := sample.At(physics.Kinematic, cube, vec{41, 0.5, 33}).Pose
	compareSizes(b, func(backend physics.Backend) {
		backend.Put(id, body)
		backend.OverlapSphere(vec{0, 99, 0}, 1, physics.Filter{})
		backend.Move(id, moved)
		backend.OverlapSphere(vec{0, 99, 0}, 1, physics.Filter{})
		backend.Remove(id)
	})
}
