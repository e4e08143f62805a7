package live

import (
	"maps"
	"slices"
	"weak"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file is for a line of a start-up hook that sets a new field. It stands for the initializer, which may not touch the world:
//
//	player!: Player;
//	onStart() { this.player = Scene.scripts(Player)[0]; }
//
// Without it, the rest of the new code would fault on the field.

// fieldSetting is a statement that is only `this.name = value`.
type fieldSetting struct {
	*ast.AssignExpression
	version  *version
	function *resolve.Function
	name     string
}

func settingIn(hook site, statement ast.Statement) (fieldSetting, bool) {
	assignment, ok := syntax.ExpressionOf(statement).(*ast.AssignExpression)
	if !ok || assignment.Operator != token.ASSIGN {
		return fieldSetting{}, false
	}
	function := hook.entry.(*resolve.Function)
	if function.Class == nil {
		return fieldSetting{}, false
	}
	for _, method := range function.Class.Methods { // linesOf may have taken it from another
		if _, body := resolve.Parts(method.Node); slices.Contains(body.List, statement) {
			function = method
		}
	}
	name := hook.version.file.OwnMember(assignment.Left)
	return fieldSetting{assignment, hook.version, function, name}, name != ""
}

// setNewField has the scripts whose new field still has its default run such a line. It reports whether it could.
// mayAct allows a value that has an effect.
func (t *reload) setNewField(code startUpCode, scripts []*script, line fieldSetting, mayAct bool) bool {
	at := slices.IndexFunc(t.addedFields[code.kind], func(field *shape) bool { return displayName(field.name) == line.name })
	if at < 0 {
		return false
	}
	field, m := t.addedFields[code.kind][at], t.newMerger()
	m.holders = map[*shape]*goja.Object{}
	// Any other value has moved there, or has come back with an undo.
	scripts = slices.DeleteFunc(slices.Clone(scripts), func(s *script) bool { return !m.untouched(s.script.Object.Get(field.name), field) })
	if call := resolve.Find[*resolve.Call](line.version.file, line.Right); call != nil {
		if _, inherited := t.previous[line.version.identity(call)]; inherited {
			t.holdStarted(scripts, line.version.identity(call), field.name)
			return true
		}
	}
	if !mayAct && !line.version.file.OnlyLooks(line.Right) || !t.runLine(code.hook, scripts, site{line.version, line.function}, line.AssignExpression) {
		return false
	}
	if len(scripts) > 0 {
		t.note("%s: this new line of %s has run, to set %s", line.version.file.Place(line.Idx0()), line.function.Name, line.name)
	}
	t.later = append(t.later, func() { t.expectStartingValues(scripts, field.name) })
	return true
}

// holdStarted is for `this.start(this.think)` becoming `this.brain = this.start(this.think)`.
func (t *reload) holdStarted(scripts []*script, call *identity, key string) {
	for _, started := range t.pending(scripts) {
		if started.Site == call && started.Owner != nil {
			t.assign(started.Owner.Object, key, t.b.Tasks.Object(started.Timer()))
		}
	}
}

// isHeldNow reports whether the call of a deleted line lives on in such a one.
func (t *reload) isHeldNow(old *resolve.Call) bool { return t.pairs.NewNode(old.Node) != nil }

// expectStartingValues keeps promote from taking what the line has set for something that play has.
func (t *reload) expectStartingValues(scripts []*script, key string) {
	for _, id := range t.deleted {
		if id.passage == nil || id.passage.key != key {
			continue
		}
		for _, s := range scripts {
			if holder := weak.Make(s.script.Object); id.passage.values[holder] != nil {
				_ = t.Do(seam.Context{}, func() { id.passage.values[holder] = s.script.Object.Get(key) }) // it has just been set
			}
		}
	}
}

// deletesCallLike reports whether the edit takes a call out of its files that a new value with an effect might be,
// in another place. Such a value must not act a second time. A lookup cannot be it, nor can the start of a timer
// or a task, nor a call of another name in a task that has gone.
func (t *reload) deletesCallLike(value ast.Expression) (deletes bool) {
	names := map[string]bool{}
	syntax.Walk(value, func(node ast.Node) bool {
		if name := calleeName(node); name != "" {
			names[name] = true
		}
		return true
	})
	for _, id := range slices.Concat(t.deleted, slices.Collect(maps.Keys(t.edited))) {
		old, inherited := t.previous[id]
		if !inherited {
			old = id.site
		}
		function, isFunction := old.entry.(*resolve.Function)
		if !isFunction || !inherited && !id.gone {
			continue
		}
		home := function.Home()
		isGoneTask := home != nil && home.Async && !isStartUpHook(home.OwnName) && old.version.identity(home).gone
		syntax.Walk(function.Node, func(node ast.Node) bool {
			switch node.(type) {
			case *ast.CallExpression, *ast.NewExpression:
				unlike := (isGoneTask || resolve.Find[*resolve.Call](old.version.file, node) != nil) && !names[calleeName(node)]
				deletes = deletes || !unlike && t.pairs.NewNode(node) == nil && !old.version.file.OnlyLooks(node)
			}
			return !deletes && (node == function.Node || !syntax.IsFunction(node))
		})
	}
	return deletes
}

// calleeName gives the `name` of `thing.name(…)`, and "" for any other node.
func calleeName(node ast.Node) string {
	if call, isCall := node.(*ast.CallExpression); isCall {
		if dot, isDot := call.Callee.(*ast.DotExpression); isDot {
			return dot.Identifier.Name.String()
		}
	}
	return ""
}
