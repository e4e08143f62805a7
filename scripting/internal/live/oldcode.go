package live

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/storage/diag"
)

// This file finds what stays on old code, and says so.

func (t *reload) noteOldCode(function *identity, old site, why error, remedy string, witness func() bool) {
	set(t, &function.reported, function.version)
	found := OldCode{Function: old.entry.(*resolve.Function).Name, Place: function.place(), Count: 1, Why: why.Error() + "; " + remedy}
	t.leftBehind.add(onOldCode(function, old, found.Why, witness))
	index := slices.IndexFunc(t.report.OldCode, func(known OldCode) bool { return known.Place == found.Place && known.Why == found.Why })
	if index >= 0 {
		t.report.OldCode[index].Count++
		return
	}
	t.report.OldCode = append(t.report.OldCode, found)
	slices.SortStableFunc(t.report.OldCode, func(a, b OldCode) int {
		return cmp.Or(cmp.Compare(a.Place.File, b.Place.File), a.Place.Line-b.Place.Line, a.Place.Column-b.Place.Column)
	})
}

// warnOfOldCode is for old code that the reload could not find, such as a closure that only a promise holds. It warns once, when that runs.
// co is nil for a closure that has just been called.
func (r *Runtime) warnOfOldCode(function *identity, old site, why error, co *coroutine) {
	if r.reloading != nil || function.reported == function.version {
		return
	}
	// What old code makes as it runs on is no news.
	for outer := old.entry.(*resolve.Function).Parent; outer != nil; outer = outer.Parent {
		if id := old.version.identity(outer); id.reported == id.version {
			return
		}
	}
	var witness func() bool
	if co != nil {
		witness = r.callStaysOld(co)
	} else {
		witness = closureStaysOld(r.runningClosure())
	}
	r.reportOldCode(onOldCode(function, old, why.Error()+"; `.reload full` ends it", witness))
}

func (r *Runtime) reportOldCode(found *leftover) {
	found.about.reported = found.about.version
	r.leftovers.add(found)
	r.options.World.Report(diag.Warnf(found.about.place(), "%s", found.message))
}

// mayBeStuck reports whether the closures of a function might be unable to take its new body, or have a value to hand in.
func (t *reload) mayBeStuck(id *identity) bool {
	old, inherited := t.previous[id]
	if !inherited {
		return id.gone
	}
	was, now := old.entry.(*resolve.Function), id.entry.(*resolve.Function)
	if now.Declared || now.Constructor {
		return false
	}
	promotes := slices.ContainsFunc(was.Free, func(variable *resolve.Variable) bool {
		local := old.version.identity(variable)
		return local.gone && local.passage != nil
	})
	return promotes || t.edited[id] && obstacle(was, now) != nil || slices.ContainsFunc(now.Free, func(variable *resolve.Variable) bool {
		before, had := t.previous[id.version.identity(variable)]
		return !had || !slices.Contains(rewrite.Chain(rewrite.Outside(was)), before.entry.(*resolve.Variable).Scope) ||
			!slices.Contains(was.Free, before.entry.(*resolve.Variable)) // a closure from an earlier version may lack it
	})
}

// findOldClosures has each closure that might be stuck try to hand over now, so that the report can name those that are.
func (t *reload) findOldClosures() {
	doubtful := map[*identity]bool{}
	for _, id := range slices.Concat(t.deleted, slices.Collect(maps.Keys(t.previous))) {
		if _, isFunction := id.entry.(*resolve.Function); isFunction && t.mayBeStuck(id) {
			doubtful[id] = true
		}
	}
	t.objects = nil // the merge has changed what can be reached
	t.noteOldClasses()
	t.noteDeletedClasses()
	if len(doubtful) == 0 || !t.Started {
		return
	}
	for _, object := range t.heap() {
		from, _ := originOf(object)
		if from.entry == nil || !from.version.stale || !doubtful[from.version.identity(from.entry)] {
			continue
		}
		id, err := from.version.identity(from.entry), errDeleted
		if !id.gone {
			err = obstacle(from.entry.(*resolve.Function), id.entry.(*resolve.Function))
			if lent, ok := t.inspect(object, from.site); ok {
				err = t.upgradeClosure(object, from.site, lent)
			}
		}
		if err != nil && !t.endsWithTask(object, from.site) {
			t.catchUpClosure(object, from.site)
			t.noteOldCode(id, from.site, err, "it runs as it was for as long as something holds it, or until `.reload full`", closureStaysOld(object))
		}
	}
}

// endsWithTask reports whether a closure belongs to a timer or a wait that the restart of its task is about to cancel.
func (t *reload) endsWithTask(closure *goja.Object, from site) bool {
	parent := from.entry.(*resolve.Function).Parent
	if parent == nil || !slices.Contains(t.restarted, from.version.identity(parent)) {
		return false
	}
	return slices.ContainsFunc(t.pending(t.scripts(nil)), func(started seam.Started) bool { return slices.Contains(started.Functions, closure) })
}

// noteOldClasses is for a class that a function made during play. Its methods are closures and follow the edit, but its list of members does not.
func (t *reload) noteOldClasses() {
	for _, m := range t.stale {
		for _, class := range m.version.file.Classes {
			id := m.version.identity(class)
			_, inherited := t.previous[id]
			if id.madeInPlay && inherited && t.edited[id] {
				t.note("%s: the copies of this class that play has made keep their old constructor and members; `.reload full` starts afresh", id.place())
			}
		}
	}
}

// noteDeletedClasses names the helper classes that are gone and still have objects. A script's instances are parked instead.
func (t *reload) noteDeletedClasses() {
	for _, id := range t.deleted {
		class, isClass := id.entry.(*resolve.Class)
		if !isClass || !t.Started {
			continue
		}
		for _, known := range t.classesOf(id) {
			if t.b.Handles.ExtendsScript(known.prototype) {
				continue
			}
			if objects := t.instancesOf(known); len(objects) > 0 {
				t.leaveObjects(id, "objects of the deleted class "+class.Name+" go on with its old code", objects, func(object *goja.Object) bool {
					return id.gone && seam.Inherits(object, known.prototype)
				})
				t.note("%s: the class %s was deleted, or changed past recognition, and %s of it will go on with the old code; `.reload full` starts afresh", id.place(), class.Name, plural.Count(len(objects), "object"))
				for _, method := range class.Methods {
					set(t, &id.version.identity(method).reported, id.version)
				}
			}
		}
	}
}

// findOldCoroutines works out what each suspended call will do when it wakes.
func (t *reload) findOldCoroutines() {
	if len(t.edited) == 0 {
		return
	}
	// One that an earlier save left on old code is named again, since this edit may not reach it either.
	touched := func(co *coroutine) bool {
		function := co.at.version.identity(co.point().Function)
		ends := slices.ContainsFunc(t.ending, func(started seam.Started) bool { return started.Runs(co.context) })
		return !ends && (t.edited[function] || function.reported != nil && co.canMove(co.at) != nil)
	}
	all := slices.DeleteFunc(t.suspended(), func(co *coroutine) bool { return !touched(co) })
	if slices.ContainsFunc(all, func(co *coroutine) bool { return co.point().Function.Generator && t.willSayOf(co) }) {
		runtime.GC() // or the report would name generators that were dropped long ago
		all = slices.DeleteFunc(t.suspended(), func(co *coroutine) bool { return !touched(co) })
	}
	if len(all) == 0 {
		return
	}
	tasks := map[*seam.Script][]seam.Started{}
	for _, started := range t.pending(t.scripts(nil)) {
		if started.IsTask() {
			tasks[started.Owner] = append(tasks[started.Owner], started)
		}
	}
	for _, co := range all {
		function := co.at.version.identity(co.point().Function)
		index := slices.IndexFunc(tasks[co.context.Script], func(task seam.Started) bool {
			return task.Runs(co.context) && identityOf(task.Functions[0]) == function
		})
		if index < 0 {
			t.judgeCoroutine(co, nil)
		} else {
			t.judgeCoroutine(co, &tasks[co.context.Script][index])
		}
	}
}

func (t *reload) willSayOf(co *coroutine) bool {
	return co.canMove(co.at) != nil || t.passedEdit(co) != nil
}

// judgeCoroutine reports on one suspended call. task is nil unless the call is a task's own.
func (t *reload) judgeCoroutine(co *coroutine, task *seam.Started) {
	point, v := co.point(), co.at.version
	function := v.identity(point.Function)
	remedy := "`.reload full` starts afresh"
	if script := co.context.Instance(); script != nil && task != nil && point.Function.Method != nil && !function.gone && !lacksArguments(*task) {
		remedy = fmt.Sprintf("`.restart %s.%s` starts it over", t.scriptName(co), function.entry.(*resolve.Function).OwnName)
	} else if script != nil {
		remedy = fmt.Sprintf("`.restart %s` starts its script over, keeping only its @fields", t.scriptName(co))
	}
	err := co.canMove(co.at)
	if err == nil {
		if task == nil && !point.Function.Generator {
			remedy = "its next call runs it"
		}
		t.notePassed(co, remedy)
		return
	}
	t.catchUpCoroutine(co)
	matched := func(other *resolve.Point) bool {
		_, err := successor(site{v, other})
		return !errors.Is(err, errNoWait)
	}
	if task != nil && !function.gone && t.edited[function] && !lacksArguments(*task) && !slices.ContainsFunc(point.Function.Points, matched) {
		t.restartTask(*task, fmt.Sprintf("%s.%s", t.scriptName(co), function.entry.(*resolve.Function).OwnName), function)
		return
	}
	if !slices.ContainsFunc(point.Path, isEndless) && !point.Function.Generator && (task == nil || function.gone) {
		remedy = "this call finishes as it was; " + remedy + ", if you cannot wait"
	}
	if slices.ContainsFunc(point.Function.Points, func(other *resolve.Point) bool {
		return other != point && follows(point, other) && co.canMove(site{v, other}) == nil
	}) {
		remedy = "it takes the new code at a later wait"
	}
	loops := slices.DeleteFunc(slices.Clone(point.Path), func(statement ast.Node) bool { return resolve.LoopBody(statement) == nil })
	for i, loop := range loops {
		turn := v.file.TurnOf(loop)
		switch {
		case turn == nil || !co.movesAtTurn(v, turn):
		case i == len(loops)-1:
			remedy = "it takes the new code at the next turn of its loop"
		default:
			remedy = fmt.Sprintf("it takes the new code once the inner loop is over, at the next turn of the outer one (%s)", v.identity(turn).place())
		}
	}
	t.noteOldCode(function, site{v, point.Function}, err, remedy, t.callStaysOld(co))
}

// isEndless reports whether a statement is a `for (;;)` or a `while (true)`.
func isEndless(statement ast.Node) bool {
	switch loop := statement.(type) {
	case *ast.ForStatement:
		return loop.Test == nil
	case *ast.WhileStatement:
		return resolve.Constant(loop.Test)
	}
	return false
}

func (t *reload) scriptName(co *coroutine) string {
	for _, done := range t.renewed {
		if &done.script.script == co.context.Script {
			return done.to.schema.Name
		}
	}
	return co.context.Instance().TypeName()
}

func isStartUpHook(name string) bool {
	for hook := engine.OnCreate; hook.IsStartUp(); hook++ {
		if hook.String() == name {
			return true
		}
	}
	return false
}

func (t *reload) restartTask(task seam.Started, name string, function *identity) {
	set(t, &function.reported, function.version)
	t.restarted = append(t.restarted, function)
	if !slices.Contains(t.report.Restarted, name) {
		t.report.Restarted = append(t.report.Restarted, name)
		t.note("%s: no wait of %s has a match in the new code, so it could not carry on", function.place(), name)
	}
	t.later = append(t.later, task.Restart)
}

// follows reports whether a call that is in one wait may come to another.
func follows(from, to *resolve.Point) bool {
	return to.ID > from.ID || slices.ContainsFunc(from.Path, func(statement ast.Node) bool {
		return resolve.LoopBody(statement) != nil && slices.Contains(to.Path, statement)
	})
}
