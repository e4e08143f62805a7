package live

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/unit"
)

// reload is one change of code, which takes effect whole or not at all. The first load is one too.
type reload struct {
	*Runtime
	root   *root
	code   *unit.Code
	report *Report

	groups         [][]*module // to run again, in order
	rerun, removed []*module
	// oldFunctions and newFunctions are those of the rerun files, by text.
	oldFunctions, newFunctions map[string]*unit.Function
	relinked                   bool      // some file's imports have changed
	packagesRun                []*module // by the import that is being loaded

	before      *snapshot
	undo        []func()
	defined     map[*module][]*succession
	variables   *merger
	replaced    []*scriptType
	inUse       map[*scriptType]bool
	renewed     []*renewal
	parked      []*script
	editedHooks []editedHook
	subject     string // the script whose instances are being merged
}

// Load brings a root's code in. With everything, each file runs again, changed or not.
// If it fails, the runtime and the world are as they were.
func (r *Runtime) Load(rootName string, code *unit.Code, everything bool) (*Report, error) {
	if r.roots[rootName] == nil {
		r.roots[rootName] = &root{name: rootName, modules: map[string]*module{}}
	}
	t := &reload{
		Runtime: r, root: r.roots[rootName], code: code, report: &Report{}, defined: map[*module][]*succession{},
		oldFunctions: map[string]*unit.Function{}, newFunctions: map[string]*unit.Function{},
	}
	t.variables = t.newMerger()
	r.reloading = t
	r.reloads++
	r.b.Console.ResetLimit()
	err := r.Unhurried(func() { t.swap(everything) })
	if err != nil {
		t.rollBack()
	}
	if r.reloading = nil; err != nil {
		return nil, err
	}
	t.root.code = code
	t.announce()
	return t.report, nil
}

// swap does all that can fail.
func (t *reload) swap(everything bool) {
	if t.plan(everything); len(t.rerun)+len(t.removed) == 0 {
		return
	}
	t.probeOldScripts()
	t.before = t.snapshot(t.needs(slices.Concat(t.rerun, t.removed)...))
	t.unload(slices.Concat(t.rerun, t.removed))
	live := t.runFiles()
	t.mergeVariables(live)
	t.findScripts()
	t.renewInstances()
	t.upgradeHelpers()
}

// ran reports whether this reload has begun to run a file again.
func (t *reload) ran(m *module) bool {
	_, begun := t.defined[m]
	return begun
}

func (t *reload) onFailure(undo func()) { t.undo = append(t.undo, undo) }

// rewrite changes an object's contents, undoably. It reports whether the object took all of the change.
func (t *reload) rewrite(object *goja.Object, now, wanted contents) bool {
	if now.equal(wanted) {
		return true
	}
	t.onFailure(func() { must(t.write(object, t.read(object), now)) })
	return t.write(object, now, wanted) == nil
}

func (t *reload) rollBack() {
	// Each step is on its own, so that one that fails cannot stop the rest.
	attempt := func(step func()) { _ = t.Unhurried(step) }
	for _, m := range slices.Backward(t.rerun) {
		if t.ran(m) {
			attempt(func() { t.unload([]*module{m}) })
		}
		attempt(func() { must(m.scope.SetPrototype(nil)) })
	}
	for _, undo := range slices.Backward(t.undo) {
		attempt(undo)
	}
	if t.before != nil {
		attempt(t.before.restore)
	}
}

// plan finds the changed files and all that import them.
func (t *reload) plan(everything bool) {
	stale := map[string]bool{}
	var spread func(path string)
	spread = func(path string) {
		if !stale[path] {
			stale[path] = true
			for _, importer := range t.code.Importers[path] {
				spread(importer)
			}
		}
	}
	for _, path := range t.planPackages() {
		spread(path)
	}
	for path, built := range t.code.Units {
		if m := t.root.modules[path]; m == nil || m.unit == nil || m.unit.ID != built.ID || everything && !built.Package {
			t.report.Files = append(t.report.Files, path)
			spread(path)
		}
	}
	if !everything {
		t.noteCopies(stale)
	}
	for path, m := range t.root.modules {
		if m.unit != nil && !m.unit.Package && t.code.Units[path] == nil {
			t.removed, t.report.Files = append(t.removed, m), append(t.report.Files, path)
		}
	}
	slices.Sort(t.report.Files)
	slices.SortFunc(t.removed, func(a, b *module) int { return strings.Compare(a.path, b.path) })
	for _, paths := range t.code.Order {
		if stale[paths[0]] {
			group := make([]*module, len(paths))
			for i, path := range paths {
				group[i] = t.moduleFor(t.code.Units[path])
			}
			t.groups, t.rerun = append(t.groups, group), append(t.rerun, group...)
		}
	}
	for _, m := range slices.Concat(t.rerun, t.removed) {
		was := *m
		was.classes = maps.Clone(m.classes)
		t.onFailure(func() { *m = was })
		if m.unit != nil {
			maps.Copy(t.oldFunctions, m.unit.Functions)
		}
	}
}

// put sets a key, or with nil deletes it, undoably.
func put[K comparable, V any](t *reload, table map[K]*V, key K, value *V) {
	set := func(value *V) {
		if table[key] = value; value == nil {
			delete(table, key)
		}
	}
	was := table[key]
	t.onFailure(func() { set(was) })
	set(value)
}

// moduleFor gives a file's module. A new file that declares much what a vanished
// one did is that file moved, and carries on with its variables.
func (t *reload) moduleFor(built *unit.Unit) *module {
	if known := t.root.modules[built.Path]; known != nil {
		return known
	}
	m := t.newModule(t.root, built.Path)
	for i, gone := range t.removed {
		shared := 0
		for _, variable := range built.Variables {
			if gone.defaults.member(variable.Key) != nil {
				shared++
			}
		}
		if 2*shared > max(len(built.Variables), len(gone.unit.Variables)) {
			m, t.removed = gone, slices.Delete(t.removed, i, i+1)
			oldPath := m.path
			put(t, t.root.modules, oldPath, nil)
			m.path = built.Path
			t.onFailure(func() { m.path = oldPath })
			break
		}
	}
	put(t, t.root.modules, built.Path, m)
	return m
}

// unload runs the onUnload functions, newest first. One that fails is reported, and must not block the edit that mends it.
func (t *reload) unload(modules []*module) {
	for _, m := range slices.Backward(modules) {
		for _, undo := range slices.Backward(m.unloaders) {
			call, _ := goja.AssertFunction(undo)
			outer := t.loading
			t.loading = &module{}
			t.sealed(seam.Seal{Where: "onUnload", Mode: seam.Loading, Random: t.reloadRandom()}, func() {
				if _, err := t.Call(seam.Context{}, call, goja.Undefined()); err != nil {
					t.warn(err)
				}
			})
			t.loading = outer
		}
		m.unloaders = nil
	}
}

// runFiles runs the stale files, and gives what their scopes held before.
func (t *reload) runFiles() map[*module]contents {
	live := map[*module]contents{}
	for _, m := range t.removed {
		m.unit = nil
	}
	for _, group := range t.groups {
		var cycle []*unit.Unit
		for _, m := range group {
			t.relinked = t.relinked || m.unit != nil && !maps.Equal(m.unit.Imports, t.code.Units[m.path].Imports)
			live[m], m.unit = t.read(m.scope), t.code.Units[m.path]
			cycle = append(cycle, m.unit)
			maps.Copy(t.newFunctions, m.unit.Functions)
			t.clear(m)
			t.assignsHooks = t.assignsHooks || m.unit.AssignsHooks
		}
		for _, m := range group {
			m.cycle, t.defined[m] = cycle, nil
		}
	}
	for _, group := range t.groups {
		t.runGroup(group)
	}
	for _, m := range t.rerun {
		must(m.scope.SetPrototype(nil))
	}
	return live
}

// reloadRandom is the stream for initializers that a reload runs, which must leave the world's alone.
func (t *reload) reloadRandom() *rand.Rand { return rand.New(rand.NewPCG(t.options.Seed, t.reloads)) }

// scripts lists the running scripts whose type passes test, or all of them if test is nil.
func (t *reload) scripts(test func(storedName string) bool) (scripts []*script) {
	for _, instance := range t.options.World.Behaviors().All(func(name string, _ engine.BehaviorType) bool { return test == nil || test(name) }) {
		if s, ok := instance.Behavior().(*script); ok && s.kind.runtime == t.Runtime {
			scripts = append(scripts, s)
		}
	}
	return scripts
}
