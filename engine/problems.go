package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/filbert/filbert/engine/internal/check"
	"github.com/filbert/filbert/engine/internal/input"
	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/storage/diag"
)

// RunProblems lists what is wrong with the present run: its faults, scripts that have no code, values
// that no field takes, and files and actions that scripts want and the project lacks. It leaves out
// what [World.Check] finds, since for a scene or a prefab the file is the truth, and not the run.
func (w *World) RunProblems() (problems diag.List) {
	s := &w.run.store
	for _, fault := range s.Faults() {
		if fault.Script != "" || fault.Line > 0 { // not a slip at the console
			problems = append(problems, &fault)
		}
	}
	sets := maps.Collect(s.byType.Sets())
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		instances := sets[name].All()
		problems = slices.Concat(problems, s.codeless(name, instances), orphansOf(instances))
	}
	for _, name := range w.files.Deleted() {
		if name != input.File { // a project need not have one
			problems = append(problems, diag.Warnf(diag.Place{File: name}, "the file is gone; its last good content stays in use"))
		}
	}
	return append(problems, w.run.lacks.standing()...)
}

// codeless gives a warning if no code defines the instances of one stored type.
func (s *BehaviorStore) codeless(name string, instances []*Instance) diag.List {
	if len(instances) == 0 || s.Type(name) != nil {
		return nil
	}
	if slices.ContainsFunc(instances, (*Instance).Parked) {
		return diag.List{diag.Warnf(diag.Place{}, "the class %s is gone, which parks %s until it is back", name, plural.Count(len(instances), "instance"))}
	}
	unchecked := slices.IndexFunc(instances, func(in *Instance) bool { return !check.Covers(in.stored.Place.File) })
	if unchecked < 0 {
		return nil
	}
	names, complete := s.typeNames()
	if !complete {
		return nil // its file may be the broken one
	}
	return diag.List{diag.Warnf(instances[unchecked].stored.Place, "no script is called %q; its values are kept", name).Suggest(name, names)}
}

// maxOrphanHolders bounds the work for a saved game in which thousands of instances have the same orphan.
const maxOrphanHolders = 100

// orphansOf gives the orphans that came from a saved game, or that a reload has set aside. It names each field once.
func orphansOf(instances []*Instance) (problems diag.List) {
	holders := 0
	for _, in := range instances {
		if !in.hadOrphans || in.Parked() {
			continue
		}
		for _, orphan := range in.stored.Bind(in.kind.Schema()).Orphans {
			problem := orphan.Problem
			inCheckedFile := problem.Line > 0 && check.Covers(problem.File)
			if !inCheckedFile && !slices.ContainsFunc(problems, func(other *diag.Diagnostic) bool { return other.Message == problem.Message }) {
				problem.Script, problem.Entity = in.TypeName(), cmp.Or(in.entity.name, in.entity.key)
				problems = append(problems, problem)
			}
		}
		holders++
		if holders == maxOrphanHolders {
			break
		}
	}
	return problems
}
