package live

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/scripting/internal/unit"
)

// This file finds the edits that come too late for a suspended call, which carries on in the new code all the same.

func (t *reload) notePassed(co *coroutine, remedy string) {
	id := co.at.version.identity(co.point().Function)
	function, file := id.entry.(*resolve.Function), id.version.file
	if passed := t.passedEdit(co); passed != nil && (function.Method == nil || !isStartUpHook(function.OwnName)) {
		t.note("%s: %s has already passed this edit, and carries on; %s", file.Place(passed.Idx0()), function.Name, remedy)
	}
	wait := co.at.version.identity(co.point())
	if _, inherited := t.previous[wait]; !inherited || !t.edited[id] {
		return
	}
	t.noteOldLists(wait.site)
	isLate := func(variable *resolve.Variable) bool {
		_, had := t.previous[wait.version.identity(variable)]
		return !had && variable.Scope.Function == function && readsState(file, variable.Initializer)
	}
	const late = "%s: %s has passed the line that sets %s, so it works that value out %s"
	point := wait.entry.(*resolve.Point)
	for _, variable := range wait.version.continuationFragment(point).Needs {
		if isLate(variable) {
			t.note(late, file.PlaceOf(variable), function.Name, variable.Name, "when its wait ends")
		}
	}
	// A closure in the wait itself, as in `await this.until(() => this.laps > goal)`, needs its locals sooner.
	syntax.Walk(resolve.Head(point.Node), func(node ast.Node) bool {
		if closure := resolve.Find[*resolve.Function](file, node); closure != nil {
			for _, variable := range closure.Free {
				if isLate(variable) {
					t.note(late, file.PlaceOf(variable), function.Name, variable.Name, "from the game as it is now")
				}
			}
		}
		return true
	})
}

// noteOldLists names each inner for-of round a wait whose source was edited. passedEdit sees only the outermost loop.
func (t *reload) noteOldLists(wait site) {
	point, isInner := wait.entry.(*resolve.Point), false
	for _, statement := range point.Path {
		loop, isForOf := statement.(*ast.ForOfStatement)
		old, _ := t.pairs.OldNode(statement)
		if was, wasForOf := old.(*ast.ForOfStatement); isInner && isForOf && wasForOf && t.pairs.Differs(was.Source, loop.Source) {
			t.note("%s: %s is in this loop, and goes on through the old list; the edit applies when the loop next begins", wait.version.file.Place(loop.Idx0()), point.Function.Name)
		}
		isInner = isInner || resolve.LoopBody(statement) != nil
	}
}

// readsState reports whether an expression, which may be nil, could give another value from one step to the next.
func readsState(file *resolve.File, value ast.Expression) (reads bool) {
	if value == nil {
		return false
	}
	syntax.Walk(value, func(node ast.Node) bool {
		_, isThis := node.(*ast.ThisExpression)
		variable := file.Variable(node)
		reads = reads || isThis || variable != nil && variable.Assigned
		if dot, ok := node.(*ast.DotExpression); ok && isEngineValue(file, dot.Left) {
			reads = true // such as Time.elapsed
		}
		return !reads && !syntax.IsFunction(node)
	})
	return reads
}

func isEngineValue(file *resolve.File, value ast.Expression) bool {
	use, isImported := file.ImportedName(value)
	return isImported && use.Variable.Require.Specifier == unit.API
}

// passedEdit gives an edited statement that a suspended call has gone by and will not come to again, or nil.
func (t *reload) passedEdit(co *coroutine) ast.Node {
	wait := co.at.version.identity(co.point())
	old, inherited := t.previous[wait]
	if !inherited || wait.gone {
		return nil
	}
	was, now := t.passed(old), t.passed(wait.site)
	for i, statement := range now {
		if i >= len(was) || t.pairs.Differs(was[i], statement) && !t.onlyTimed(old.version, was[i], wait.version, statement) {
			return statement
		}
	}
	if len(was) > len(now) {
		return wait.entry.Row().Node
	}
	return nil
}

// passed lists what comes before a wait, as far in as the first loop round it, and the head of that loop, which is worked out once.
func (t *reload) passed(wait site) (nodes []ast.Node) {
	point := wait.entry.(*resolve.Point)
	path := append(slices.Clone(point.Path), point.Node)
	for i, holder := range point.Path {
		var list []ast.Statement
		switch n := holder.(type) {
		case *ast.BlockStatement:
			list = n.List
		case *ast.CaseStatement:
			list = n.Consequent
		case *ast.ForStatement:
			if n.Initializer != nil {
				nodes = append(nodes, n.Initializer)
			}
		case *ast.ForOfStatement, *ast.ForInStatement, *ast.IfStatement, *ast.SwitchStatement:
			nodes = append(nodes, resolve.Head(n))
		}
		if resolve.LoopBody(holder) != nil {
			return nodes
		}
		for _, statement := range list[:max(slices.Index(list, path[i+1].(ast.Statement)), 0)] {
			if !t.isGivenAnew(wait.version, statement) {
				nodes = append(nodes, statement)
			}
		}
	}
	return append(nodes, resolve.Head(point.Node))
}

// isGivenAnew reports whether a statement declares a variable that only one of the two versions has, and that needs no running.
func (t *reload) isGivenAnew(v *version, statement ast.Statement) bool {
	if !t.isGiven(v, statement) {
		return false
	}
	anew := true
	for _, binding := range syntax.Bindings(statement) {
		syntax.Targets(binding.Target, func(name *ast.Identifier) {
			_, inherited := t.previous[v.identity(v.file.Variable(name))]
			anew = anew && !inherited
		})
	}
	return anew
}

// onlyTimed reports whether two waits differ only in a delay, which followTimers has applied.
func (t *reload) onlyTimed(oldVersion *version, old ast.Node, v *version, next ast.Node) bool {
	was, wasWait := old.(*ast.AwaitExpression)
	now, isWait := next.(*ast.AwaitExpression)
	if !wasWait || !isWait {
		return false
	}
	oldCall, call := resolve.Find[*resolve.Call](oldVersion.file, was.Argument), resolve.Find[*resolve.Call](v.file, now.Argument)
	return oldCall != nil && call != nil && t.onlyDelayEdited(oldCall, call) && t.retimed[v.identity(call)]
}
