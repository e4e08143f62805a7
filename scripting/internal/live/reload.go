package live

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/match"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
)

// reload is one change of code, which takes effect whole or not at all. The first load is one too.
type reload struct {
	*Runtime
	journal
	merges
	root         *root
	code         *unit.Code
	report       *Report
	first        bool                   // nothing of this root has loaded before
	codeWarnings map[*version]diag.List // see warnings.go
	leftBehind   leftovers              // what this reload has found

	// The files that changed, and those that import them, in the order that they run.
	groups         [][]*module
	stale, removed []*module
	packagesRun    []*module // by the import that is being loaded
	unloaded       bool      // an onUnload function has run

	// What the edit did; see succession.go.
	next     map[*module]*version
	pairs    *match.Pairs
	previous map[*identity]site
	edited   map[*identity]bool // functions and statements
	deleted  []*identity
	revived  map[*identity]bool // whose deletion is being undone

	// What must run because of it; see plan.go.
	steps            map[*identity]reason
	rebuilt, suspect map[*identity]bool
	unrepeated       []*identity
	changed          map[*identity]bool // the variables whose defaults turned out to differ

	// What is running.
	guard   *guard
	tracing *trace
	running *statementRun
	file    *fileRun

	ancestries    map[*class][]*class // as they were
	objects       []*goja.Object      // see heap
	literals      []literal           // see literalsInUse
	before        before
	resizedFields map[*scriptType][]string // those whose defaults have gained or lost rows
	addedFields   map[*scriptType][]*shape
	renamedFields map[renamedField]string // gives the old key
	mergedObjects map[*goja.Object]bool   // see noteMerged
	// justGained marks the fields that objects have got from a base, and that their own class may yet override.
	justGained map[gainedField]bool
	retimed    map[*identity]bool // the calls whose edited delay has been applied
	ending     []seam.Started     // since the start-up statement that began each is gone

	replaced []*scriptType
	renewed  []*renewal
	parked   []*script
	renewing *renewal // the instance that is being merged
	// These hold what cannot be undone, and so waits until the reload has succeeded: first what ends or moves timers, and later what starts new ones.
	afterwards, later []func()
	// lengthened holds the `start` calls whose tasks have been given added arguments, and restarted the functions of tasks that start over.
	lengthened, restarted []*identity
	// oldLocals holds the locals of suspended calls that were worked out from a constant before its edit.
	oldLocals []*identity
	// drawn is the random stream of the last probe.
	drawn *draws
}

// Load brings a root's code in. With everything, each file is taken up as if it had been saved, changed or not.
// If it fails, the runtime and the world are as they were.
func (r *Runtime) Load(rootName string, code *unit.Code, everything bool) (*Report, error) {
	if r.roots[rootName] == nil {
		r.roots[rootName] = &root{name: rootName, modules: map[string]*module{}, retired: map[retiredKey]*identity{}}
	}
	t := &reload{
		Runtime: r, journal: journal{failAt: r.failNext}, root: r.roots[rootName], code: code, report: &Report{}, first: r.roots[rootName].code == nil,
		next: map[*module]*version{}, previous: map[*identity]site{}, edited: map[*identity]bool{}, revived: map[*identity]bool{},
		steps: map[*identity]reason{}, rebuilt: map[*identity]bool{}, suspect: map[*identity]bool{}, changed: map[*identity]bool{}, ancestries: map[*class][]*class{},
		renamedFields: map[renamedField]string{}, justGained: map[gainedField]bool{}, mergedObjects: map[*goja.Object]bool{},
		retimed: map[*identity]bool{}, addedFields: map[*scriptType][]*shape{}, resizedFields: map[*scriptType][]string{},
		codeWarnings: map[*version]diag.List{},
	}
	t.guard = t.newGuard()
	r.reloads++
	r.plain = false
	endsMoves := len(r.loose.deleted)+len(r.loose.added) > 0 // those that the last save may have begun
	r.b.Console.ResetLimit()
	t.setReloading(t)
	err := r.Unhurried(func() { t.swap(everything) })
	if err != nil {
		err = t.fail(err)
	}
	t.setReloading(nil)
	r.ForgetInterpreted()
	if err != nil {
		return nil, err
	}
	t.root.code = code
	t.keepCodeWarnings()
	t.keepLeftovers()
	if r.tracer != nil {
		r.tracer.Loaded(code)
	}
	t.announce()
	r.plain = !endsMoves && t.wasPlain()
	return t.report, nil
}

// setReloading also has every function tell the runtime when it is called, for as long as a reload lasts.
func (t *reload) setReloading(now *reload) {
	t.reloading = now
	for _, in := range t.roots {
		for _, m := range in.modules {
			if m.version != nil {
				m.version.updateWatch()
			}
		}
	}
}

// swap does all that can fail.
func (t *reload) swap(everything bool) {
	t.findStale(everything)
	if len(t.stale)+len(t.removed) == 0 {
		return
	}
	t.matchVersions()
	t.planStatements()
	// The old code is still in force.
	t.probeOldScripts()
	t.lookBefore()
	t.unload(slices.Concat(t.stale, t.removed))

	t.switchVersions()
	t.applyRenames()
	for _, group := range t.groups {
		t.runGroup(group)
	}
	t.noteUnrepeated()
	t.findScripts()
	t.checkDecoratedMembers()
	t.renewInstances()
	t.upgradeHelpers()
	t.upgradeRecords()
	t.upgradeCopies()
	t.reclassRecords()
	t.guard.settle()
	t.listDeletedVariables()
	t.carryMovedValues()
	t.planPassages()
	t.noteLeftBehind()
	t.noteIndexedRows()
	t.noteOldLocals()
	t.followTimers()
	t.followTweens()
	t.giveArguments()
	t.followStartUp()
	t.followEditedDelays()
	t.findOldCoroutines()
	t.findOldClosures()
	t.noteUndeclared()
}

// fail puts everything back, and gives the reload's error with any that this meets.
func (t *reload) fail(cause error) error {
	t.failAt, t.tracing, t.running, t.file, t.loading = 0, nil, nil, nil, nil
	problems := diag.From(cause)
	// Each step is on its own, so that one that fails cannot stop the rest.
	attempt := func(step func()) {
		for _, problem := range diag.From(t.Unhurried(step)) {
			problem.Message = "undoing the failed reload went wrong too: " + problem.Message
			problems = append(problems, problem)
		}
	}
	for _, m := range slices.Backward(t.stale) {
		if m.ran == t.reloads {
			attempt(func() { t.unload([]*module{m}) })
		}
	}
	attempt(t.guard.restoreAll)
	t.rollBack(attempt)
	for _, v := range t.next { // whatever of it is left anywhere goes back to the code that runs
		v.stale = true
		v.updateWatch()
	}
	if len(problems) == len(diag.From(cause)) {
		return cause
	}
	return problems
}

// findStale finds the changed files and all that import them.
func (t *reload) findStale(everything bool) {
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
	changed := map[string]bool{}
	for path, built := range t.code.Units {
		if m := t.root.modules[path]; !built.Package && (m == nil || m.unit == nil || m.unit.ID != built.ID || everything) {
			changed[path], t.report.Files = true, append(t.report.Files, path)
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
	for _, m := range t.removed {
		t.remember(m)
	}
	t.followMoves(slices.Sorted(maps.Keys(changed)))
	for _, paths := range t.code.Order {
		if stale[paths[0]] {
			group := make([]*module, len(paths))
			for i, path := range paths {
				group[i] = t.moduleFor(path)
			}
			t.groups, t.stale = append(t.groups, group), append(t.stale, group...)
		}
	}
	for _, m := range t.stale {
		if changed[m.path] || t.relinks(m) {
			t.next[m] = t.newVersion(m, t.code.Units[m.path])
		}
	}
}

func (t *reload) staleModules() map[*module]bool {
	stale := make(map[*module]bool, len(t.stale))
	for _, m := range t.stale {
		stale[m] = true
	}
	return stale
}

// remember notes a module's own fields, which a reload then changes freely.
func (t *reload) remember(m *module) {
	was := *m
	t.onFailure(func() { *m = was })
}

func (t *reload) moduleFor(path string) *module {
	m := t.root.modules[path]
	if m == nil {
		m = t.newModule(t.root, path)
		put(t, t.root.modules, path, m)
	}
	t.remember(m)
	return m
}

// relinks reports whether an unedited file now imports another copy of something, as when a package was updated.
func (t *reload) relinks(m *module) bool {
	for specifier, target := range m.version.targets {
		if t.root.modules[m.unit.Imports[specifier]] != target {
			return true
		}
	}
	return false
}

// unload runs the onUnload functions, newest first. One that fails is reported, and must not block the edit that mends it.
func (t *reload) unload(modules []*module) {
	for _, m := range slices.Backward(modules) {
		for _, undo := range slices.Backward(m.unloaders) {
			call, _ := goja.AssertFunction(undo)
			outer := t.loading
			t.loading, t.unloaded = &module{}, true
			t.sealed(seam.Seal{Where: "onUnload", Mode: seam.Loading, Random: t.reloadRandom()}, func() {
				t.acting(func() {
					if _, err := t.Call(seam.Context{}, call, goja.Undefined()); err != nil {
						t.warn(err)
					}
				})
			})
			t.loading = outer
		}
		m.unloaders = nil
	}
}

// reloadRandom is the stream for initializers that a reload runs, which must leave the world's alone.
func (t *reload) reloadRandom() *rand.Rand { return rand.New(rand.NewPCG(t.options.Seed, t.reloads)) }

// scripts lists the running scripts whose type passes test, or all of them if test is nil.
func (r *Runtime) scripts(test func(storedName string) bool) (scripts []*script) {
	for _, instance := range r.options.World.Behaviors().All(func(name string, _ engine.BehaviorType) bool { return test == nil || test(name) }) {
		if s, ok := instance.Behavior().(*script); ok && s.kind.runtime == r {
			scripts = append(scripts, s)
		}
	}
	return scripts
}

// pending lists the timers, listeners, waits and tasks of some scripts, and those that belong to none.
func (r *Runtime) pending(scripts []*script) []seam.Started {
	owners := make([]*seam.Script, len(scripts))
	for i, s := range scripts {
		owners[i] = &s.script
	}
	return r.b.Tasks.Pending(owners)
}
