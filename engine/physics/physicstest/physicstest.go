// Package physicstest is the conformance suite for physics back ends. It checks
// what a world relies on, with tolerances wide enough for single precision.
// Spin and joints are optional, so it leaves them out.
package physicstest

import (
	"testing"

	"github.com/filbert/filbert/engine/physics"
)

// Run checks a back end. NewBackend makes an empty world; the suite calls it for
// each case, sets the gravity and closes the world afterwards.
func Run(t *testing.T, newBackend func() physics.Backend) {
	t.Helper()
	for _, group := range []struct {
		name   string
		checks []check
	}{
		{"queries", queryChecks},
		{"touches", touchChecks},
		{"characters", characterChecks()},
		{"bodies", bodyChecks},
	} {
		for _, c := range group.checks {
			t.Run(group.name+"/"+c.name, func(t *testing.T) { c.run(newScene(t, newBackend)) })
		}
	}
}

type check struct {
	name string
	run  func(*scene)
}
