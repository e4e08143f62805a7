package live

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file says which edits have come too late for a start-up hook.

func (t *reload) noteUnrepeatedHook(code startUpCode, hook site, edit ast.Node) {
	name := code.kind.schema.Name
	t.note("%s.%s was edited (%s), and start-up hooks do not repeat; `.restart %s` runs it, keeping only the script's @fields",
		name, hook.entry.(*resolve.Function).OwnName, hook.version.file.Place(edit.Idx0()), name)
}

// noteSpentClosure is for an edit to a closure that a `start` or an `after` has called already, and will not call again.
func (t *reload) noteSpentClosure(code startUpCode, hook site, statement ast.Statement) {
	call := startingCall(hook.version.file, statement)
	if call == nil || isStanding(call) || code.alsoLater || hook.entry.(*resolve.Function).Async {
		return
	}
	for _, argument := range call.Node.(*ast.CallExpression).ArgumentList {
		closure := resolve.Find[*resolve.Function](hook.version.file, syntax.Unnamed(argument))
		if closure == nil || !t.edited[hook.version.identity(closure)] {
			continue
		}
		pending := slices.ContainsFunc(t.pending(code.scripts), func(started seam.Started) bool { return started.Site == hook.version.identity(call) })
		if !pending || call.Name == "start" && len(closure.Points) == 0 {
			t.noteUnrepeatedHook(code, hook, statement)
		}
	}
}

// noteOldInputs names the edited tables that a start-up function went through, as in `for (const quest of QUESTS) this.on(…)`.
func (t *reload) noteOldInputs(code startUpCode, id *identity) {
	if len(t.changed) == 0 || code.alsoLater || id.entry.(*resolve.Function).Async {
		return
	}
	function, file, name := id.entry.(*resolve.Function), id.version.file, code.kind.schema.Name
	_, body := resolve.Parts(function.Node)
	syntax.Walk(body, func(node ast.Node) bool {
		var source ast.Expression
		if loop, isLoop := node.(*ast.ForOfStatement); isLoop {
			source = loop.Source
		} else if call, isCall := node.(*ast.CallExpression); isCall && len(call.ArgumentList) > 0 && syntax.IsFunction(syntax.Unnamed(call.ArgumentList[0])) {
			source = call.Callee // such as QUESTS.forEach
		}
		if table := t.resizedTableIn(id.version, source); table != "" {
			t.note("%s: %s.%s went through the old `%s`, and start-up hooks do not repeat; `.restart %s` runs it, keeping only the script's @fields", file.Place(node.Idx0()), name, function.OwnName, table, name)
		}
		return !syntax.IsFunction(node)
	})
}

// resizedTableIn gives the name of a module variable that an expression uses and whose default has gained or lost rows, or "".
func (t *reload) resizedTableIn(v *version, value ast.Expression) (name string) {
	if value == nil {
		return ""
	}
	syntax.Walk(value, func(node ast.Node) bool {
		named := v.variablesNamedBy(node)
		for _, variable := range named {
			if size, known := t.before.sizes[variable]; known && t.changed[variable] && size != variable.defaults.size() {
				name = variable.entry.(*resolve.Variable).Name
			}
		}
		return len(named) == 0 && !syntax.IsFunction(node)
	})
	return name
}

// size gives how many rows a default has. It is 0 for nil.
func (s *shape) size() int {
	if s == nil {
		return 0
	}
	return len(s.members) + len(s.values)
}

// tableSizes gives the size of each default that the reload may change.
func (t *reload) tableSizes() map[*identity]int {
	sizes := map[*identity]int{}
	for _, m := range t.stale {
		if m.version == nil {
			continue
		}
		for _, variable := range m.version.file.Variables {
			id := m.version.identity(variable)
			sizes[id] = id.defaults.size()
		}
	}
	return sizes
}
