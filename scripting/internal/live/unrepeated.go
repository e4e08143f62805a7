package live

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/storage/diag"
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
	if len(t.changed)+len(t.resizedFields) == 0 || code.alsoLater || id.entry.(*resolve.Function).Async {
		return
	}
	name := code.kind.schema.Name
	t.eachResizedLoop(code.kind, id.site, func(place diag.Place, table string) {
		t.note("%s: %s.%s went through the old `%s`, and start-up hooks do not repeat; `.restart %s` runs it, keeping only the script's @fields",
			place, name, id.entry.(*resolve.Function).OwnName, table, name)
	})
	t.noteOldConstants(name, id)
}

// noteSpentTask is for a task that a start-up hook began and that has ended, if its method or a table that it went through is edited.
func (t *reload) noteSpentTask(code startUpCode, hook site, statement ast.Statement) {
	call := startingCall(hook.version.file, statement)
	if call == nil || code.alsoLater || hook.entry.(*resolve.Function).Async {
		return
	}
	name := methodStartedBy(hook.version.file, call)
	method, _ := t.methodNamed(code.kind.prototype, name)
	if method == nil || !t.edited[method] && len(t.changed)+len(t.resizedFields) == 0 {
		return
	}
	for _, s := range code.scripts {
		if t.b.Tasks.HasFailed(&s.script) || s.script.Instance.Faulted() { // it is about to start over
			return
		}
	}
	if slices.ContainsFunc(t.pending(code.scripts), func(started seam.Started) bool { return started.IsTask() && identityOf(started.Functions[0]) == method }) {
		return
	}
	task := code.kind.schema.Name + "." + name
	if t.edited[method] && hook.version.file.Members[name] == 1 { // or other code may yet call it
		t.note("%s: the task %s was edited, and has ended; `.restart %[2]s` runs it again", method.place(), task)
	}
	t.eachResizedLoop(code.kind, method.site, func(place diag.Place, table string) {
		t.note("%s: the task %s went through the old `%s`, and has ended; `.restart %[2]s` runs it again", place, task, table)
	})
}

// eachResizedLoop visits the loops of a function over a table that has gained or lost rows.
func (t *reload) eachResizedLoop(k *scriptType, function site, visit func(place diag.Place, table string)) {
	v := function.version
	_, body := resolve.Parts(function.entry.Row().Node)
	syntax.Walk(body, func(node ast.Node) bool {
		var source ast.Expression
		if loop, isLoop := node.(*ast.ForOfStatement); isLoop {
			source = loop.Source
		} else if call, isCall := node.(*ast.CallExpression); isCall && len(call.ArgumentList) > 0 && syntax.IsFunction(syntax.Unnamed(call.ArgumentList[0])) {
			source = t.collectionOf(v, call.Callee)
		}
		if table := t.resizedTableIn(k, v, source); table != "" {
			visit(v.file.Place(node.Idx0()), table)
		}
		return !syntax.IsFunction(node)
	})
}

// collectionOf gives the QUESTS of `QUESTS.forEach`. It gives nil for an object's own method, such as `bus.on`.
func (t *reload) collectionOf(v *version, callee ast.Expression) ast.Expression {
	dot, isDot := callee.(*ast.DotExpression)
	if !isDot {
		return nil
	}
	if _, holder := t.defaultsNamedBy(v, dot.Left); holder != nil && (holder.made == seam.ClassInstance || holder.made == seam.PlainObject) {
		return nil
	}
	return dot.Left
}

// noteOldConstants names the edited numbers and strings that a start-up function read, as in `this.hp = MAX_HP`.
func (t *reload) noteOldConstants(script string, id *identity) {
	function, file := id.entry.(*resolve.Function), id.version.file
	_, body := resolve.Parts(function.Node)
	delays := map[ast.Node]bool{} // which follow an edit by themselves
	syntax.Walk(body, func(node ast.Node) bool {
		if call := resolve.Find[*resolve.Call](file, node); call != nil {
			delay, _ := delayOf(call)
			delays[delay] = true
		}
		if statement, isStatement := node.(ast.Statement); delays[node] || isStatement && t.isAdded(id, statement) {
			return false
		}
		edited, isNamed := t.editedConstant(id.version, node)
		if edited != nil {
			t.note("%s: %s.%s ran with the old `%s`, and what it worked out from that stays; `.restart %s` runs it, keeping only the script's @fields",
				file.Place(node.Idx0()), script, function.OwnName, edited.path(), script)
		}
		return !isNamed && !syntax.IsFunction(node)
	})
}

// editedConstant gives the new default of the number or string that a node reads, if the edit has changed it. The node may be the
// `hp` of `const { hp } = CONFIG`. isNamed is true if it names any part of a changed variable, so that there is no need to look inside it.
func (t *reload) editedConstant(v *version, node ast.Node) (edited *shape, isNamed bool) {
	if variable := v.file.Variable(node); variable != nil && variable.Part != nil && variable.Key == "" && variable.Node == node {
		node = variable.Part
	}
	old, next := t.defaultsNamedBy(v, node)
	if old != nil && next != nil && old.kind == primitive && next.kind == primitive && !same(old.value, next.value) {
		return next, true
	}
	return nil, next != nil
}

// defaultsNamedBy gives the old and the new default of `MAX_HP` or `CONFIG.hero.hp`, if the edit has changed that variable. Either may be nil.
func (t *reload) defaultsNamedBy(v *version, node ast.Node) (old, next *shape) {
	if named := v.variablesNamedBy(node); len(named) == 1 && t.changed[named[0]] {
		return t.before.variables[named[0]], named[0].defaults
	}
	if dot, isDot := node.(*ast.DotExpression); isDot {
		old, next = t.defaultsNamedBy(v, dot.Left)
		return old.member(dot.Identifier.Name.String()), next.member(dot.Identifier.Name.String())
	}
	return nil, nil
}

// resizedTableIn gives the name of a module variable or a field that an expression uses and whose default has gained or lost rows, or "".
func (t *reload) resizedTableIn(k *scriptType, v *version, value ast.Expression) (name string) {
	if value == nil {
		return ""
	}
	syntax.Walk(value, func(node ast.Node) bool {
		if field := v.file.OwnMember(node); slices.Contains(t.resizedFields[k], field) {
			name = field
		}
		named := v.variablesNamedBy(node)
		for _, variable := range named {
			if old, known := t.before.variables[variable]; known && t.changed[variable] && old.size() != variable.defaults.size() {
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
