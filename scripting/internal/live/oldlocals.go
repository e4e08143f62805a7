package live

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file reports an edited constant that a task has copied into a local, above a loop that it is still in:
//
//	const { night } = CONFIG;
//	for (;;) await this.wait(night); // an edit to CONFIG.night never gets here

func (t *reload) noteOldLocals() {
	if len(t.changed) == 0 {
		return
	}
	seen := map[*identity]bool{}
	for _, co := range t.suspended() {
		wait := co.at.version.identity(co.point())
		if seen[wait] || wait.gone || co.point().Function.Generator {
			continue
		}
		seen[wait] = true
		for _, variable := range localsAboveLoop(wait.site) {
			t.noteOldLocal(wait.version, variable)
		}
	}
}

// localsAboveLoop lists the locals that a wait's outermost loop uses, and that its function set before that loop.
func localsAboveLoop(wait site) (locals []*resolve.Variable) {
	point := wait.entry.(*resolve.Point)
	outermost := slices.IndexFunc(point.Path, func(statement ast.Node) bool { return resolve.LoopBody(statement) != nil })
	if outermost < 0 {
		return nil
	}
	loop, needs := point.Path[outermost], wait.version.continuationFragment(point).Needs
	for _, scope := range rewrite.Chain(point.Scope) {
		for _, variable := range scope.Variables {
			if scope.Function == point.Function && variable.Node.Idx0() < loop.Idx0() && slices.Contains(needs, variable) {
				locals = append(locals, variable)
			}
		}
	}
	return locals
}

func (t *reload) noteOldLocal(v *version, variable *resolve.Variable) {
	var value ast.Node = variable.Initializer
	if variable.Part != nil {
		value = variable.Node
	} else if variable.Initializer == nil || variable.Kind == resolve.Parameter {
		return
	}
	_, inherited := t.previous[v.identity(variable)]
	if isNew := t.next[v.module] != nil && !inherited; isNew || variable.Assigned { // a new one is yet to be worked out
		return
	}
	syntax.Walk(value, func(node ast.Node) bool {
		edited, isNamed := t.editedConstant(v, node)
		if edited != nil {
			t.oldLocals = append(t.oldLocals, v.identity(variable))
			t.note("%s: %s worked %s out from the old `%s` before its loop, and keeps that value; read it inside the loop, or start the task over with `.restart`",
				v.file.PlaceOf(variable), variable.Scope.Function.Name, variable.Name, edited.path())
		}
		return !isNamed && !syntax.IsFunction(node)
	})
}

// readsOldLocal reports whether a call's delay uses a local that noteOldLocals has named.
func (t *reload) readsOldLocal(id *identity) bool {
	call := id.entry.(*resolve.Call)
	delay, _ := delayOf(call)
	if len(t.oldLocals) == 0 || id.gone || delay == nil {
		return false
	}
	return slices.ContainsFunc(id.version.valueFragment(call.Scope, delay).Needs, func(variable *resolve.Variable) bool {
		return slices.Contains(t.oldLocals, id.version.identity(variable))
	})
}
