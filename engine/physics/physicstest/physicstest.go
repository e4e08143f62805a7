// Package physicstest is the conformance suite for physics back ends. It checks
// what a world relies on, with tolerances wide enough for single precision.
// Spin and joints are optional, so it leaves them out.
package physicstest

import (
	"reflect"
	"testing"

	"github.com/filbert/filbert/engine/physics"
)

// Run checks a back end. NewBackend makes an empty world; the suite calls it for
// each case, sets the gravity and closes the world afterwards.
func Run(t *testing.T, newBackend func() physics.Backend) {
	t.Helper()
	runGroup(t, newBackend, "queries", queryChecks)
	runGroup(t, newBackend, "touches", touchChecks)
	runGroup(t, newBackend, "characters", characterChecks())
	runGroup(t, newBackend, "bodies", bodyChecks)
}

// RunExtended checks what the built-in back ends do beyond Run, and a world can do without: reporting
// crossed triggers, walking down steps and up narrow ones, pushing by Move, great speeds, [physics.Parts] and [physics.Platforms]. It skips the checks
// of an interface that the back end lacks.
func RunExtended(t *testing.T, newBackend func() physics.Backend) {
	t.Helper()
	runGroup(t, newBackend, "crossings", crossingChecks)
	runGroup(t, newBackend, "descents", inEveryForm(descents))
	runGroup(t, newBackend, "ascents", inEveryForm(ascents))
	runGroup(t, newBackend, "pushes", pushChecks)
	runGroup(t, newBackend, "parts", partChecks)
	runGroup(t, newBackend, "platforms", inEveryForm(rides))
}

type check struct {
	name string
	run  func(*scene)
}

func runGroup(t *testing.T, newBackend func() physics.Backend, name string, checks []check) {
	t.Helper()
	for _, c := range checks {
		t.Run(name+"/"+c.name, func(t *testing.T) { c.run(newScene(t, newBackend)) })
	}
}

// optional gives the scene's back end as one of the optional interfaces, or skips the check.
func optional[T any](s *scene) T {
	s.t.Helper()
	extended, ok := s.Backend.(T)
	if !ok {
		s.t.Skipf("the back end does not implement %v", reflect.TypeFor[T]())
	}
	return extended
}
