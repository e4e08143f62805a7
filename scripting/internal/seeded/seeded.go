// Package seeded runs a test over a range of seeds, which the flags -seed and -seeds choose.
package seeded

import (
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/filbert/filbert/internal/testmode"
)

var (
	first  = flag.Uint64("seed", 1, "the first seed of the generated tests")
	count  = flag.Int("seeds", 0, "how many seeds each generated test tries; 0 is the test's own default")
	shrink = flag.Bool("shrink", true, "cut a failing case down before showing it")
)

// Shrinking reports whether a failing case should be cut down before it is shown.
func Shrinking() bool { return *shrink }

// First gives the seed to start from.
func First() uint64 { return *first }

// Failure is a case that went wrong.
type Failure struct {
	// Summary says what went wrong, in one line.
	Summary string
	// Explain gives the whole case. It may be slow, so only a test's first failure is asked.
	Explain func() string
}

// Each tries every seed, and gives how many there were. try gives nil if its case passes.
// The test runs in parallel with the others.
func Each(t *testing.T, defaultCount int, try func(seed uint64) *Failure) int {
	t.Helper()
	t.Parallel()
	total := *count
	if total == 0 {
		total = defaultCount
		if testmode.Brief() {
			total = max(total/5, 1)
		}
	}
	failed := 0
	for i := range total {
		seed := *first + uint64(i)
		failure := try(seed)
		if failure == nil {
			continue
		}
		failed++
		t.Errorf("-seed %d -seeds 1: %s", seed, failure.Summary)
		if failed == 1 {
			t.Log(failure.Explain())
		}
	}
	if failed > 0 {
		t.Errorf("%d of %d seeds failed", failed, total)
	}
	return total
}

// Dice is a random stream. The same seed always gives the same one.
type Dice struct{ *rand.Rand }

// NewDice starts the stream of a seed.
func NewDice(seed uint64) Dice { return Dice{rand.New(rand.NewPCG(seed, 0))} }

// Between gives a number from low to high, both included.
func (d Dice) Between(low, high int) int { return low + d.IntN(high-low+1) }

// OneIn is true once in n times.
func (d Dice) OneIn(n int) bool { return d.IntN(n) == 0 }

// OneOf gives one of some texts.
func (d Dice) OneOf(texts ...string) string { return Pick(d, texts) }

// Pick gives one item of a list, which must not be empty.
func Pick[T any](d Dice, items []T) T { return items[d.IntN(len(items))] }
