package live

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file is for edits to start-up hooks, which have run already and do not run again. A plain statement that
// starts a listener, a timer or a task can be added or deleted all the same. Any other edit is reported.

// startUpCode is a start-up hook, or a method that one calls, with the scripts that have run it.
type startUpCode struct {
	hook    engine.Hook
	kind    *scriptType
	scripts []*script
	// alsoLater is true if other code may call it too, so that an edit to it is not wasted.
	alsoLater bool
}

func (t *reload) followStartUp() {
	if !t.Started || len(t.edited) == 0 {
		return
	}
	byKind := map[*scriptType][]*script{}
	var kinds []*scriptType
	for _, done := range t.renewed {
		if byKind[done.to] == nil {
			kinds = append(kinds, done.to)
		}
		byKind[done.to] = append(byKind[done.to], done.script)
	}
	t.followDeletedHooks()
	for _, k := range kinds {
		for hook := engine.OnCreate; hook.IsStartUp(); hook++ {
			// One that failed is about to be tried again, and one that was disabled will be enabled again.
			scripts := slices.DeleteFunc(slices.Clone(byKind[k]), func(s *script) bool {
				return !s.called.Has(hook) || s.script.Instance.Faulted() && s.lastStartUp == hook || hook == engine.OnEnable && !s.script.Instance.Enabled()
			})
			if len(scripts) > 0 {
				t.followHook(startUpCode{hook: hook, kind: k, scripts: scripts}, k.prototype, hook.String(), map[*identity]bool{})
			}
		}
	}
}

// followHook follows the method of a name, found from a prototype, and those that it calls in plain statements.
func (t *reload) followHook(code startUpCode, prototype *goja.Object, name string, seen map[*identity]bool) {
	id, prototype := t.methodNamed(prototype, name)
	if id == nil || seen[id] {
		return
	}
	seen[id] = true
	function := id.entry.(*resolve.Function)
	if t.isAddedOverride(code, id) {
		t.applyStartUpEdits(code, site{}, id.site)
	} else if old, inherited := t.previous[id]; inherited && t.edited[id] {
		t.applyStartUpEdits(code, old, id.site)
	}
	t.noteOldInputs(code, id)
	_, body := resolve.Parts(function.Node)
	for _, statement := range body.List {
		callee := plainCallee(statement)
		if callee == nil || t.isAdded(id, statement) && !callsSuper(statement, function.OwnName) {
			continue
		}
		t.noteSpentClosure(code, id.site, statement)
		t.noteSpentTask(code, id.site, statement)
		called, inner := callee.Identifier.Name.String(), code
		if _, onThis := callee.Left.(*ast.ThisExpression); onThis {
			inner.alsoLater = code.alsoLater || id.version.file.Members[called] > 1
			t.followHook(inner, code.kind.prototype, called, seen)
		} else if _, onSuper := callee.Left.(*ast.SuperExpression); onSuper {
			t.followHook(inner, prototype, called, seen)
		}
	}
}

// methodNamed finds one of the project's methods from a prototype, or gives nil. above is where that method's `super` looks.
func (t *reload) methodNamed(prototype *goja.Object, name string) (id *identity, above *goja.Object) {
	var method *goja.Object
	for ; prototype != nil && method == nil; prototype = prototype.Prototype() {
		property, _ := t.b.Objects.Property(prototype, name)
		method, _ = property.Value.(*goja.Object)
	}
	if method != nil {
		id = identityOf(method)
	}
	if id == nil || id.gone {
		return nil, nil
	}
	if _, isFunction := id.entry.(*resolve.Function); !isFunction {
		return nil, nil
	}
	return id, prototype
}

func (t *reload) isAdded(function *identity, statement ast.Statement) bool {
	old, _ := t.pairs.OldNode(statement)
	return t.edited[function] && old == nil
}

// applyStartUpEdits takes an empty old site for a hook that is new.
func (t *reload) applyStartUpEdits(code startUpCode, old, next site) {
	function, lines := next.entry.(*resolve.Function), t.linesOf(next)
	var oldLines []ast.Statement
	if old.entry != nil {
		oldLines = t.linesOf(old)
	}
	survives := map[ast.Node]bool{}
	var unapplied ast.Node
	// A line that cannot be run now may do the work of a deleted one, as when a `start` is put in a loop.
	mayReplace := false
	for i, statement := range lines {
		was, _ := t.pairs.OldNode(statement)
		if !slices.ContainsFunc(oldLines, func(each ast.Statement) bool { return each == was }) {
			was = nil
		}
		// A hook that is still waiting will come to its later lines by itself.
		passed := t.havePassed(code.scripts, next.version.identity(function), statement, lines)
		call := startingCall(next.version.file, statement)
		var oldCall *resolve.Call
		if was != nil {
			oldCall = startingCall(old.version.file, was.(ast.Statement))
		}
		setting, sets := settingIn(next, statement)
		switch {
		case was != nil && !t.pairs.Edited(statement), len(passed) == 0, was != nil && t.onlyRetimed(old.version, was, next.version, statement),
			call != nil && slices.Contains(t.lengthened, next.version.identity(call)):
			survives[was] = true
		case call != nil && !mayLeave(lines[:i]) && !code.alsoLater && (was == nil || isStanding(call) && (oldCall == nil || oldCall.Name != "start")):
			if oldCall == nil {
				passed = t.lackingStarted(passed, next.version, call)
			}
			if !t.runLine(code.hook, passed, site{next.version, call.Function}, call.Node.(ast.Expression)) {
				unapplied, survives[was] = cmp.Or(unapplied, ast.Node(statement)), true
				mayReplace = mayReplace || was == nil
			}
		case sets && !mayLeave(lines[:i]) && !code.alsoLater && t.setNewField(code, passed, setting, was == nil && !t.deletesCallLike(setting.Right)):
			survives[was] = true
		case t.isGiven(next.version, statement) && was == nil, old.entry == nil && callsSuper(statement, function.OwnName):
		default:
			unapplied, survives[was] = cmp.Or(unapplied, ast.Node(statement)), true
			mayReplace = mayReplace || t.mayStart(code.kind, statement, map[*identity]bool{})
		}
	}
	for _, statement := range oldLines {
		call, successor := startingCall(old.version.file, statement), t.pairs.NewNode(statement)
		stays := slices.ContainsFunc(lines, func(each ast.Statement) bool { return each == successor })
		switch {
		case survives[statement]:
		case call != nil && !stays && t.isHeldNow(call):
			t.endIfMovedAway(code.scripts, old.version.identity(call))
			if mayReplace && successor != nil {
				t.note("%s: what this line started goes on, though it is in a condition or a loop now; delete the line to end it", old.version.identity(call).place())
			}
		case call != nil && !code.alsoLater && mayReplace && !stays:
			t.note("%s: what this line of the old code started goes on, since the new lines of %s cannot run now", old.version.file.PlaceOf(call), function.Name)
		case call != nil && !code.alsoLater && (successor == nil || call.Name != "start" && stays):
			t.endStarted(code.scripts, old.version.identity(call))
		case syntax.Bindings(statement) == nil && len(t.havePassed(code.scripts, next.version.identity(function), nil, nil)) > 0:
			unapplied = cmp.Or(unapplied, function.Node)
		}
	}
	if !code.alsoLater {
		t.followNestedLines(code, old.version, oldLines, mayReplace)
	}
	if unapplied != nil && !code.alsoLater {
		t.noteUnrepeatedHook(code, next, unapplied)
	}
}

// followNestedLines ends what the deleted starting statements inside a hook's conditions and loops started.
func (t *reload) followNestedLines(code startUpCode, old *version, oldLines []ast.Statement, mayReplace bool) {
	for _, line := range oldLines {
		syntax.Walk(line, func(node ast.Node) bool {
			statement, isStatement := node.(ast.Statement)
			if !isStatement || statement == line {
				return !syntax.IsFunction(node)
			}
			switch call := startingCall(old.file, statement); {
			case call == nil || !old.identity(call).gone:
			case mayReplace:
				t.note("%s: what this line of the old code started goes on, since the new lines cannot run now", old.file.PlaceOf(call))
			default:
				t.endStarted(code.scripts, old.identity(call))
			}
			return true
		})
	}
}

// lackingStarted leaves out the scripts that have what an added line would start, as when a line comes out of a loop, or that edit is undone.
func (t *reload) lackingStarted(scripts []*script, v *version, call *resolve.Call) []*script {
	id, has := v.identity(call), map[*seam.Script]bool{}
	var method string
	if args := call.Node.(*ast.CallExpression).ArgumentList; call.Name == "start" && len(args) > 0 {
		if dot, isDot := args[0].(*ast.DotExpression); isDot {
			method = dot.Identifier.Name.String()
		}
	}
	for _, started := range t.pending(scripts) {
		from, _ := started.Site.(*identity)
		switch {
		case from == id:
			has[started.Owner] = true
		case from != nil && from.gone && !t.edited[from] && started.IsTask() && method != "" && t.b.Objects.FunctionName(started.Functions[0]) == method:
			has[started.Owner] = true
			t.note("%s: this line starts no task, since one of %s from a deleted line is still running", id.place(), method)
		}
	}
	return slices.DeleteFunc(slices.Clone(scripts), func(s *script) bool { return has[&s.script] })
}

// isGiven reports whether a statement only declares a variable that closures and coroutines will be given when they need it.
func (t *reload) isGiven(v *version, statement ast.Statement) bool {
	if _, declares := statement.(*ast.FunctionDeclaration); declares {
		return true
	}
	bindings := syntax.Bindings(statement)
	return len(bindings) == 1 && (bindings[0].Initializer == nil || v.file.OnlyLooks(bindings[0].Initializer))
}

// onlyRetimed reports whether two statements start the same timer, with different delays.
func (t *reload) onlyRetimed(oldVersion *version, old ast.Node, v *version, next ast.Node) bool {
	was, now := resolve.Find[*resolve.Call](oldVersion.file, resolve.Head(old)), resolve.Find[*resolve.Call](v.file, resolve.Head(next))
	// The method may be the script's own `tween`, so only a tween that has followed the edit counts.
	return was != nil && now != nil && t.onlyDelayEdited(was, now) && (now.Name != "tween" || t.retimed[v.identity(now)])
}

func (t *reload) onlyDelayEdited(old, next *resolve.Call) bool {
	delay, _ := delayOf(next)
	was, now := old.Node.(*ast.CallExpression).ArgumentList, next.Node.(*ast.CallExpression).ArgumentList
	oldDelay, _ := delayOf(old)
	return delay != nil && oldDelay != nil && old.Name == next.Name && !syntax.IsFunction(delay) && !syntax.IsFunction(oldDelay) &&
		slices.EqualFunc(was, now, func(a, b ast.Expression) bool { return b == delay || !t.pairs.Differs(a, b) })
}

// havePassed leaves out the scripts that are waiting in a function before one of its statements, or anywhere in it if that is nil.
func (t *reload) havePassed(scripts []*script, function *identity, statement ast.Statement, body []ast.Statement) []*script {
	if !function.entry.(*resolve.Function).Async {
		return scripts
	}
	waiting := map[*seam.Script]bool{}
	for _, co := range t.suspended() {
		if co.at.version.identity(co.point().Function) != function {
			continue
		}
		next, err := successor(co.at)
		if statement == nil || err != nil {
			waiting[co.context.Script] = err == nil
			continue
		}
		point := next.entry.(*resolve.Point)
		holder := append(slices.Clone(point.Path), point.Node)[1].(ast.Statement)
		waiting[co.context.Script] = slices.Index(body, holder) <= slices.Index(body, statement)
	}
	return slices.DeleteFunc(slices.Clone(scripts), func(s *script) bool { return waiting[&s.script] })
}

// endIfMovedAway ends what a line started, for the scripts whose classes it has left.
func (t *reload) endIfMovedAway(scripts []*script, id *identity) {
	call := id.entry.(*resolve.Call)
	if home := call.Function.Home(); home == nil || home.Class == nil {
		return
	}
	t.endStartedIf(scripts, id, func(started seam.Started) bool { return !t.runsOnOwner(started, call) })
}

func (t *reload) endStarted(scripts []*script, call *identity) {
	t.endStartedIf(scripts, call, func(seam.Started) bool { return true })
}

func (t *reload) endStartedIf(scripts []*script, call *identity, chosen func(seam.Started) bool) {
	for _, started := range t.pending(scripts) {
		if started.Site != call || started.Owner == nil || !chosen(started) {
			continue
		}
		t.ending, t.afterwards = append(t.ending, started), append(t.afterwards, started.End)
		if started.IsTask() {
			t.note("%s: this line is gone, so its task has ended at its wait; any tasks that it started carry on", call.place())
		}
	}
}

// ends reports whether this reload ends what a call has started.
func (t *reload) ends(call any) bool {
	return slices.ContainsFunc(t.ending, func(started seam.Started) bool { return started.Site == call })
}

// runLine has some scripts run one added statement of a hook, and reports false if it needs a variable that the hook's call has taken with it.
func (t *reload) runLine(hook engine.Hook, scripts []*script, in site, line ast.Expression) bool {
	v, function := in.version, in.entry.(*resolve.Function)
	part := v.valueFragment(function.Body, line)
	var runs []func()
	for _, s := range scripts {
		b := v.bind(function.Body, t.framesOfCall(s, v.identity(function)), s.script.Object, function)
		// A second copy of a variable that the call did make is as good as the first only if neither can change.
		b.admits = func(variable *resolve.Variable) bool {
			_, inherited := t.previous[v.identity(variable)]
			return !inherited || !variable.Assigned && (resolve.Constant(variable.Initializer) || syntax.IsFunction(syntax.Unnamed(variable.Initializer)))
		}
		if b.lacking(part, b.has) != nil {
			return false
		}
		runs = append(runs, func() {
			t.Run(seam.Context{Script: &s.script, Origin: hook}, func(goja.Value, ...goja.Value) (result goja.Value, err error) {
				if thrown := t.VM.Try(func() { result = b.make(part) }); thrown != nil {
					return nil, thrown
				}
				return result, nil
			}, nil)
		})
	}
	t.later = append(t.later, runs...)
	return true
}

// framesOfCall borrows the variables of a script's call of a function, from a closure that it left with a timer, a listener or a field.
func (t *reload) framesOfCall(s *script, function *identity) []*frame {
	var closures []*goja.Object
	for _, started := range t.pending([]*script{s}) {
		if started.Owner == &s.script {
			closures = append(closures, started.Functions...)
		}
	}
	contents{entries: t.appendProperties(nil, s.script.Object)}.each(func(object *goja.Object) { closures = append(closures, object) })
	for _, closure := range closures {
		from, _ := originOf(closure)
		made, ok := from.entry.(*resolve.Function)
		if !ok || made.Parent == nil || from.version.identity(made.Parent) != function {
			continue
		}
		if lent, ok := t.inspect(closure, from.site); ok && (!made.Arrow || same(lent.this, s.script.Object)) {
			return lent.frames
		}
	}
	return nil
}
