package live

import (
	"maps"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// This file gives a running task the arguments that an edit adds to the line that started it:
//
//	this.start(this.crew);          async crew() { … }
//	this.start(this.crew, "Alice"); async crew(name: string) { … } // the running crew is Alice

func (t *reload) giveArguments() {
	if len(t.edited) == 0 || !t.Started {
		return
	}
	for _, task := range t.pending(t.scripts(nil)) {
		if !task.IsTask() {
			continue
		}
		if added := t.addedArguments(task); len(added) > 0 {
			t.give(task, added)
		}
	}
}

// addedArguments works out what the edit has appended to a task's `start` call. It gives nothing unless it can give all.
func (t *reload) addedArguments(task seam.Started) (values []goja.Value) {
	line, _ := task.Site.(*identity)
	old, inherited := t.previous[line]
	if !inherited || line.gone {
		return nil
	}
	call := line.entry.(*resolve.Call)
	was, now := old.entry.Row().Node.(*ast.CallExpression).ArgumentList, call.Node.(*ast.CallExpression).ArgumentList
	if len(was) != 1+len(task.Arguments()) || len(now) <= len(was) || !t.runsOnOwner(task, call) {
		return nil
	}
	for i, argument := range now[1:] {
		if _, spreads := argument.(*ast.SpreadElement); spreads || i+1 < len(was) && t.pairs.Differs(was[i+1], argument) {
			return nil
		}
	}
	for _, argument := range now[len(was):] {
		value := t.settledValue(line.version, call.Scope, argument, task.Owner.Object)
		if value == nil {
			return nil
		}
		values = append(values, value)
	}
	return values
}

func (t *reload) give(task seam.Started, added []goja.Value) {
	function, had := functionIdentity(task.Functions[0]), task.Arguments()
	if function == nil || function.gone {
		return
	}
	parameters, _ := resolve.Parts(function.entry.Row().Node)
	if len(parameters.List) < len(had)+len(added) {
		return
	}
	given := map[*identity]goja.Value{}
	for i, value := range added {
		variable := function.version.file.Variable(parameters.List[len(had)+i].Target)
		if variable == nil {
			return // it is a pattern
		}
		id := function.version.identity(variable)
		if _, inherited := t.previous[id]; inherited {
			return // the call has a value for it already, such as its default
		}
		given[id] = value
	}
	for _, co := range t.suspended() {
		if task.Runs(co.context) && co.at.version.identity(co.point().Function) == function {
			all := maps.Clone(given)
			maps.Copy(all, co.given)
			set(t, &co.given, all)
		}
	}
	task.SetArguments(slices.Concat(had, added))
	t.onFailure(func() { task.SetArguments(had) })
	t.lengthened = append(t.lengthened, task.Site.(*identity))
}

// takeArguments fills in the parameters that a call never had.
func (b *binding) takeArguments(given map[*identity]goja.Value) {
	for parameter, value := range given {
		variable := parameter.entry.(*resolve.Variable)
		if held := b.frames[variable.Scope]; held != nil && held.cells[parameter] == nil {
			held.cells[parameter] = &cell{value: value}
		}
	}
}
