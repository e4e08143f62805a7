package live

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/storage/diag"
)

// This file undoes an onAfterLoad that fails half way. It is run again later, and must not convert a value twice.

// migrationBudget bounds the values that one load copies for this, since each script's hook needs a copy of its own.
const migrationBudget = 500_000

// migrate runs a hook that converts old values.
func (s *script) migrate(hook func()) {
	r := s.kind.runtime
	undo := s.preserve()
	hook()
	if !s.script.Instance.Faulted() {
		return
	}
	outcome := "What it did to its own script, to statics and to module variables is undone; anything else that it did will be done twice"
	if undo == nil || r.Unhurried(undo) != nil {
		outcome = "What it had converted could not be put back, and would be converted twice: do not save, but load the game again after mending it"
	}
	r.warnOnce(diag.Warnf(s.kind.place(), "%s.%s has failed, and will run again. %s", s.kind.schema.Name, onAfterLoad, outcome))
}

// preserve gives the way back to the present state of a script and of the project's files, or nil if that is too large.
func (s *script) preserve() (undo func()) {
	r, object := s.kind.runtime, s.script.Object
	if r.copiedForMigrations > migrationBudget {
		return nil
	}
	var own []entry
	var reached *snapshot
	err := r.Unhurried(func() {
		own = r.appendProperties(nil, object)
		var roots []goja.Value
		for _, e := range own {
			roots = append(roots, e.Value)
		}
		for _, m := range r.projectModules() {
			roots = append(roots, m.scope)
		}
		reached = r.scan(roots, nil)
	})
	if err != nil {
		return nil
	}
	r.copiedForMigrations += reached.size
	return func() {
		for _, change := range reached.writes() {
			must(change.undo())
		}
		must(r.writeProperties(object, r.appendProperties(nil, object), own))
	}
}

// projectModules lists the files of the game and its mods that have loaded, in a fixed order.
func (r *Runtime) projectModules() (modules []*module) {
	for _, name := range slices.Sorted(maps.Keys(r.roots)) {
		for _, path := range slices.Sorted(maps.Keys(r.roots[name].modules)) {
			if m := r.projectModule(name, path); m != nil {
				modules = append(modules, m)
			}
		}
	}
	return modules
}
