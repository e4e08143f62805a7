// Package property gives the engine's property tests their seeds. They are the same
// on every run unless flags ask for others:
//
//	go test ./engine -run Lifecycle -args -seed 500 -checks 10000
package property

import (
	"flag"

	"github.com/filbert/filbert/internal/testmode"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first seed of each property test")
	checks    = flag.Int("checks", 0, "how many seeds each property test tries; 0 leaves it to the test")
)

// Seeds gives consecutive seeds: the usual number, or a quarter of it in a brief run,
// unless -checks says otherwise. To repeat one failure, give its -seed and -checks 1.
func Seeds(usual int) []uint64 {
	count := usual
	switch {
	case *checks > 0:
		count = *checks
	case testmode.Brief():
		count = max(usual/4, 1)
	}
	seeds := make([]uint64, count)
	for i := range seeds {
		seeds[i] = *firstSeed + uint64(i)
	}
	return seeds
}
