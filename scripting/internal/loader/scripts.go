package loader

import (
	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/history"
	"github.com/filbert/filbert/scripting/internal/project"
	"github.com/filbert/filbert/scripting/internal/state"
)

// scripts is a Loader as its history sees it.
type scripts struct{ *Loader }

func (s scripts) Loaded() []project.Loaded { return s.loaded }

func (s scripts) Load(root int, build *project.Build, everything bool) error {
	return s.reload(root, build, everything)
}

func (s scripts) LoadFull(builds []*project.Build) error { return s.reloadFull(builds, 0) }

func (s scripts) LastLoadWasPlain(root int) bool {
	return s.loaded[root].Err == nil && s.Runtime().LastLoadWasPlain() // a build that failed never got as far as the runtime
}

func (s scripts) SkipLoad() { s.Runtime().SkipLoad() }

func (s scripts) FindFallbacks(builds []*project.Build) {
	for root, build := range builds {
		if s.loaded[root].Good == nil && len(s.project.Roots[root].Fallbacks(build)) > 0 {
			s.dropRuntime()
			s.Runtime()
			return
		}
	}
}

func (s scripts) Depth() int {
	if s.runtime == nil {
		return 0
	}
	return s.runtime.Depth()
}

func (s scripts) State(instances []*engine.Instance) *state.Snapshot {
	return s.Runtime().State(instances)
}

func (s scripts) Bindings() *seam.Runtime { return s.Runtime().Bindings }

func (s scripts) Twin() (twin *history.History, closeTwin func()) {
	own := s.options.Engine
	l := New(s.project, Options{
		Engine: engine.Options{Dir: own.Dir, Files: own.Files, Limits: own.Limits, Faults: own.Faults, Registry: own.Registry, Physics: own.Physics, StepRate: own.StepRate, Data: own.Data},
		Calls:  s.options.Calls, Limits: s.options.Limits, History: true, StandIn: s.options.StandIn,
	})
	return l.History, l.Close
}
