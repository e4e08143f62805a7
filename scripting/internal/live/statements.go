package live

import (
	"math/rand/v2"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
)

// This file runs the top-level statements that plan.go chose, and records what each does.

// fileRun is one file while its statements run.
type fileRun struct {
	version *version
	// live holds what the rebuilt variables were, and statics the same for classes.
	live    map[*identity]goja.Value
	statics []liveStatics
	// written holds the objects from before the run that it has changed, and that may now refer to fresh ones.
	written []*goja.Object
	// opened holds the classes that a bundle's file has made, other than those that it declares at its top.
	opened []*class
}

// statementRun is one top-level statement while it runs.
type statementRun struct {
	*trace
	id        *identity
	statement *resolve.Statement
	why       reason
	// opened holds the classes that it is making, by suffix, and counts how many it has made at each place.
	opened map[string]*class
	counts map[*identity]int
	// watched holds how the variables of its own file were before it touched them.
	watched map[*identity]*snapshot
	reaches bool // it can reach beyond its file
	// resumeAt is where its file's random stream goes on from afterwards, if it is drawing its old numbers again.
	resumeAt rand.PCG
	hidden   []func() // each puts back a variable that hideIfLater took
}

// classKey finds a class that a function made for a statement, among those that it made last time.
type classKey struct {
	site *identity
	nth  int
}

func (s *statementRun) openClass(id *identity) *class {
	key := classKey{id, s.counts[id]}
	if s.opened == nil {
		s.opened, s.counts, s.record.classes = map[string]*class{}, map[*identity]int{}, map[classKey]*class{}
	}
	s.counts[id]++
	var known *class
	if s.id.record != nil {
		known = s.id.record.classes[key]
	}
	if known == nil {
		known = s.newClass(id)
		known.maker = s.id
	}
	s.record.classes[key], s.opened[known.suffix] = known, known
	return known
}

// runGroup runs one file, or the files of one import cycle. All their functions exist before any other code runs.
func (t *reload) runGroup(group []*module) {
	t.loadPackagesBefore(group[0].path)
	for _, m := range group {
		m.cycle = group
		if t.next[m] != nil {
			m.version.body = m.version.instantiate(m.version.program())
		}
	}
	for _, m := range group {
		v := m.version
		if t.first || slices.ContainsFunc(v.file.Statements, func(statement *resolve.Statement) bool { return t.steps[v.identity(statement)] != skipped }) ||
			slices.ContainsFunc(v.file.Variables, func(variable *resolve.Variable) bool { return t.rebuilt[v.identity(variable)] }) {
			t.runFile(m)
		}
	}
}

func (t *reload) runFile(m *module) {
	v := m.version
	t.file, t.loading, m.ran = &fileRun{version: v, live: map[*identity]goja.Value{}}, m, t.reloads
	t.preserve(m.scope)
	t.clearRebuilt(v)
	body, _ := goja.AssertFunction(v.body)
	// Each file has its own random stream, so that one file's draws do not depend on another's.
	t.sealed(seam.Seal{Where: atTopLevel, Mode: seam.Loading, Random: rand.New(&m.stream)}, func() {
		mustValue(t.Call(seam.Context{}, body, goja.Undefined()))
		t.endStatement()
	})
	t.mergeVariables()
	t.file, t.loading = nil, nil
}

func (r *Runtime) beginStatement(c hookCall) goja.Value {
	v, statement := named[*resolve.Statement](c, 0)
	t, id := r.reloading, v.identity(statement)
	t.endStatement()
	why := t.steps[id]
	if t.first {
		why = edited
	}
	if why == skipped {
		return r.VM.ToValue(false)
	}
	run := &statementRun{trace: t.newTrace(), id: id, statement: statement, why: why}
	t.running = run
	if why == refreshed {
		return r.VM.ToValue(true)
	}
	m := v.module
	run.resumeAt = m.stream
	if id.record != nil {
		m.stream = id.record.random
	}
	run.record.random, run.onTouch = m.stream, run.watch
	t.seal.Mode = seam.Loading
	if why != edited {
		t.seal.Mode = seam.Silent // its lines were logged the first time
	} else if !t.first {
		t.guard.settle()
	}
	if statement.Defines {
		run.except = v.identity(statement.Class.Self)
	}
	t.tracing = run.trace
	run.mention(v, statement.Code)
	return r.VM.ToValue(true)
}

// largestWatched bounds the cost of finding out whether a statement changes a variable. A larger one is taken to have changed.
const largestWatched = 2000

// watch is told of each variable that the statement is about to use.
func (s *statementRun) watch(id *identity) {
	variable, v := id.entry.(*resolve.Variable), s.id.version
	s.hideIfLater(id)
	if s.statement.Defines || id.version != v || slices.Contains(s.statement.Declares, variable) {
		return
	}
	if !s.rebuildable(id, variable) {
		value, isObject := s.valueOf(id).(*goja.Object)
		s.record.reachesOut = s.record.reachesOut || isObject && s.isOpaque(value)
		return
	}
	if s.watched == nil {
		_, s.reaches = v.file.Reach(s.statement)
		s.watched = map[*identity]*snapshot{}
	}
	// One that stays within its file is simply run again with any variable that it touches, which is cheaper than looking.
	s.watched[id] = nil
	if s.reaches {
		s.watched[id] = s.scanVariable(id, largestWatched)
	}
}

// hideIfLater takes a variable away for as long as the statement runs, if in a fresh start it would not have been
// declared yet. Otherwise an edit that uses one too early would work today, and the game would not start tomorrow.
func (s *statementRun) hideIfLater(id *identity) {
	variable, own, m := id.entry.(*resolve.Variable), s.id.version.module, id.version.module
	later := m == own && variable.Declaration.Index > s.statement.Index || slices.Index(own.cycle, m) > slices.Index(own.cycle, own)
	value := s.valueOf(id)
	if s.first || s.why != edited || !later || id.gone || value == nil || variable.Kind == resolve.DeclaredFunction || variable.Kind == resolve.Var {
		return
	}
	restore := func() { must(declare(m.scope, variable.Key, value)) }
	s.onFailure(restore)
	s.hidden = append(s.hidden, restore)
	s.undeclare(m, variable)
}

func (t *reload) endStatement() {
	run := t.running
	if run == nil {
		return
	}
	t.running, t.tracing = nil, nil
	runAll(run.hidden)
	if run.why == refreshed {
		return
	}
	v, made := run.id.version, run.record
	if run.id.record != nil {
		v.module.stream = run.resumeAt
	}
	for _, variable := range v.file.Variables {
		if len(run.watched) == 0 {
			break
		}
		if before, touched := run.watched[v.identity(variable)]; touched && (before == nil || before.differs()) {
			made.wrote = append(made.wrote, v.identity(variable))
		}
	}
	for variable := range made.touched {
		made.reachesOut = made.reachesOut || variable.version.module != v.module
	}
	made.reachesOut = made.reachesOut || run.globals || len(made.packages) > 0
	t.judgeWrites(run)
	set(t, &run.id.record, made)
}

// judgeWrites deals with what a statement has done to state that is not being rebuilt.
func (t *reload) judgeWrites(run *statementRun) {
	if t.first {
		return
	}
	isEffect := len(run.statement.Declares) == 0 && run.statement.Class == nil
	if run.why != edited {
		if undone := t.guard.undoWrites(); undone && run.why == affected && isEffect {
			t.note("%s: this top-level statement does not act twice, so what it did with the old code stays; edit it to run it again, or use `.reload full`", run.id.place())
		}
		return
	}
	written := t.guard.keepWrites()
	t.file.written = append(t.file.written, written...)
	acted := len(written) > 0 || isEffect && (run.globals || len(run.record.packages) > 0)
	if acted && run.id.record != nil && t.edited[run.id] && !run.id.version.whole {
		t.note("%s: this top-level statement was edited and has run again, and what it did the first time stays; `.reload full` clears that, and an onUnload prevents it next time", run.id.place())
	}
}

// trace follows what some code calls and names, as it runs.
type trace struct {
	*reload
	record *record
	// except is a variable that the guard is to leave alone.
	except  *identity
	onTouch func(*identity)
	globals bool
	guarded bool
}

func (t *reload) newTrace() *trace { return &trace{reload: t, record: newRecord(), guarded: !t.first} }

// enter is told of a function just before its body runs, which is in time to note the state that it could change.
func (tr *trace) enter(id *identity, running site) {
	if tr.record.entered[id] {
		return
	}
	tr.record.entered[id] = true
	tr.mention(running.version, running.entry.(*resolve.Function).Code)
	if id.version != running.version { // it is about to hand over
		tr.mention(id.version, id.entry.(*resolve.Function).Code)
	}
}

func (tr *trace) mention(v *version, code resolve.Code) {
	if code.UsesGlobals {
		tr.globals = true
	}
	if tr.guarded {
		tr.guard.coverGlobals()
	}
	for _, use := range code.Uses {
		meant := v.meaningOf(use, present)
		for _, m := range meant.packages {
			tr.record.packages[m] = true
		}
		for _, variable := range meant.variables {
			tr.touch(variable)
		}
	}
}

func (tr *trace) touch(id *identity) {
	variable := id.entry.(*resolve.Variable)
	if tr.record.touched[id] || variable.Kind == resolve.ClassPart {
		return
	}
	tr.record.touched[id] = true
	class := variable.ClassHeld(id.version.file)
	if class != nil {
		tr.touch(id.version.identity(class.Self))
	}
	if tr.onTouch != nil {
		tr.onTouch(id)
	}
	if tr.guarded && id != tr.except && (class == nil || variable.Assigned) {
		tr.guard.cover(id)
	}
}

// touchAll makes a record rest on whatever a statement declares.
func (tr *trace) touchAll(statement *identity) {
	for _, variable := range statement.entry.(*resolve.Statement).Declares {
		tr.record.touched[statement.version.identity(variable)] = true
	}
}

// traced runs code of a module's under the guard, and records what it does.
func (t *reload) traced(m *module, do func()) *record {
	tr := t.newTrace()
	tr.guarded = true
	outer := t.tracing
	t.tracing = tr
	defer func() { t.tracing = outer }()
	t.guard.coverGlobals()
	if m != nil && m.unit != nil && m.unit.Mode == rewrite.Shipped { // its functions do not say when they are called
		for _, needed := range t.needs(m) {
			for _, variable := range needed.version.file.Variables {
				tr.touch(needed.version.identity(variable))
			}
		}
	}
	do()
	return tr.record
}

// trial is traced for code that is run only to see what it makes, such as a constructor. What it does to anything else is undone.
func (t *reload) trial(m *module, do func()) *record {
	made := t.traced(m, do)
	t.guard.undoWrites()
	return made
}

// acting is traced for code whose effects stay, unless the reload fails.
func (t *reload) acting(do func()) {
	t.guard.settle()
	t.traced(nil, do)
	t.guard.keepWrites()
	t.guard.forget()
}
