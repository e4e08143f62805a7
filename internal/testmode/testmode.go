// Package testmode tells a test how it is being run.
package testmode

import (
	"runtime/debug"
	"slices"
	"testing"
)

// Racing reports whether the race detector is on.
func Racing() bool {
	build, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// Brief reports whether a test that repeats one kind of work should do less of it. That is so with -short,
// and under the race detector, which is several times slower and learns nothing from the repetition.
func Brief() bool { return testing.Short() || Racing() }
