package live

import (
	"math"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file makes pending timers and waits follow an edit.

// pendingDelay is a timer or a wait whose delay is what its expression gives.
type pendingDelay struct {
	seam.Started
	seconds float64
}

// heldMethod is one of its own methods that a script has scheduled.
type heldMethod struct {
	seam.Started
	method *goja.Object
}

// delayOf gives the expression for a call's delay, and how many of its units make a second. It may be nil.
func delayOf(call *resolve.Call) (delay ast.Expression, perSecond float64) {
	args := call.Node.(*ast.CallExpression).ArgumentList
	switch {
	case (call.Name == "after" || call.Name == "every" || call.Name == "wait") && len(args) > 0:
		return args[0], 1
	case (call.Name == "setTimeout" || call.Name == "setInterval") && len(args) > 1:
		return args[1], 1000
	case call.Name == "tween" && len(args) > 2:
		return args[2], 1
	}
	return nil, 0
}

// delayNow works out the delay that a pending timer's call would give now.
func (t *reload) delayNow(started seam.Started) (seconds float64, ok bool) {
	id := started.Site.(*identity)
	call := id.entry.(*resolve.Call)
	delay, perSecond := delayOf(call)
	if id.gone || delay == nil {
		return 0, false
	}
	scope := call.Scope
	if function := intervalFunction(id); function != nil {
		if delay, scope = onlyResult(function), function.Body; delay == nil {
			return 0, false
		}
	}
	this := goja.Undefined()
	if t.runsOnOwner(started, call) {
		this = started.Owner.Object
	} else if resolve.UsesThis(delay) {
		return 0, false
	}
	value := t.settledValue(id.version, scope, delay, this)
	if value == nil || !goja.IsNumber(value) || math.IsInf(value.ToFloat(), 0) || !(value.ToFloat() >= 0) {
		return 0, false
	}
	return value.ToFloat() / perSecond, true
}

// intervalFunction gives the `() => this.gap` of `this.every(() => this.gap, …)`, or nil.
func intervalFunction(id *identity) *resolve.Function {
	delay, _ := delayOf(id.entry.(*resolve.Call))
	if delay == nil {
		return nil
	}
	return resolve.Find[*resolve.Function](id.version.file, syntax.Unnamed(delay))
}

// onlyResult gives the expression of a function that does nothing but return it, or nil.
func onlyResult(function *resolve.Function) ast.Expression {
	if _, body := resolve.Parts(function.Node); len(body.List) == 1 {
		if statement, returns := body.List[0].(*ast.ReturnStatement); returns {
			return statement.Argument
		}
	}
	return nil
}

// runsOnOwner reports whether a call is written in the class of the script that owns what it started, or in a base of it.
func (t *reload) runsOnOwner(started seam.Started, call *resolve.Call) bool {
	home := call.Function.Home()
	if started.Owner == nil || home == nil || home.Class == nil {
		return false
	}
	return slices.ContainsFunc(t.ancestry(t.constructorOf(started.Owner.Object).(*goja.Object)), func(known *class) bool { return known.identity.entry == home.Class })
}

func (t *reload) lookAtTimers() {
	stale := t.staleModules()
	scripts, staleOwners := t.scripts(nil), map[*seam.Script]bool{}
	for _, s := range scripts {
		if stale[s.kind.module] { // a timer in its base class may read a field that it overrides
			staleOwners[&s.script] = true
		}
	}
	for _, started := range t.pending(scripts) {
		id, _ := started.Site.(*identity)
		if id == nil || !stale[id.version.module] && !staleOwners[started.Owner] {
			continue
		}
		if given, fixed := started.Delay(); fixed && t.mayRetime(id) && (!started.AsksInterval() || intervalFunction(id) != nil) {
			if seconds, ok := t.delayNow(started); ok && (seconds == given || intervalFunction(id) != nil) {
				t.before.delays = append(t.before.delays, pendingDelay{started, seconds})
			} else {
				t.before.unfollowed = append(t.before.unfollowed, started)
			}
		}
		for _, function := range started.Functions {
			if started.Owner != nil && (t.lasting[function] && t.methodNamedLike(started, function) == function || t.becomesMethod(function, id)) {
				t.before.methods = append(t.before.methods, heldMethod{started, function})
			}
		}
	}
}

// mayRetime spares the work of looking at delays that are written out and were not edited.
func (t *reload) mayRetime(id *identity) bool {
	call := id.entry.(*resolve.Call)
	delay, _ := delayOf(call)
	return delay != nil && call.Function != nil && (!resolve.Constant(delay) || t.edited[id.version.identity(call.Function)])
}

// becomesMethod reports whether the edit gives a call a method in place of its closure, as `this.on("hit", this.onHit)` does.
// The method itself must be scheduled then, since a copy of one does not follow later edits.
func (t *reload) becomesMethod(closure *goja.Object, call *identity) bool {
	if t.lasting[closure] || t.next[call.version.module] == nil {
		return false
	}
	id := identityOf(closure)
	if id == nil || !t.edited[id] {
		return false
	}
	method := resolve.Find[*resolve.Function](t.next[call.version.module].file, t.pairs.NewNode(id.entry.Row().Node))
	return method != nil && method.Declared && method.Method != nil
}

func (t *reload) methodNamedLike(started seam.Started, function *goja.Object) *goja.Object {
	name := t.b.Objects.FunctionName(function)
	if id := identityOf(function); id != nil && !t.lasting[function] { // see becomesMethod
		name = id.entry.(*resolve.Function).OwnName
	}
	for prototype := started.Owner.Object.Prototype(); prototype != nil; prototype = prototype.Prototype() {
		if property, found := t.b.Objects.Property(prototype, name); found {
			method, _ := property.Value.(*goja.Object)
			return method
		}
	}
	return nil
}

// followTimers applies each edited delay, counted from when its wait began. It also
// points a scheduled method at the override that its script has gained, or the base's if it has lost one.
func (t *reload) followTimers() {
	for _, pending := range t.before.delays {
		if t.readsOldLocal(pending.Site.(*identity)) {
			continue // or this wait alone would take the new value
		}
		seconds, ok := t.delayNow(pending.Started)
		t.retimed[pending.Site.(*identity)] = ok
		if ok && seconds != pending.seconds {
			t.afterwards = append(t.afterwards, func() { pending.SetDelay(seconds) })
		} else if !ok {
			t.before.unfollowed = append(t.before.unfollowed, pending.Started)
		}
	}
	for _, held := range t.before.methods {
		now := t.methodNamedLike(held.Started, held.method)
		if now != nil && now != held.method && t.b.Objects.Kind(now) == seam.FunctionObject {
			t.onFailure(func() { held.Replace(now, held.method) })
			held.Replace(held.method, now)
		}
	}
}

// followEditedDelays is for the delays that followTimers could not compare. One whose own expression was edited applies if it can, or is reported.
func (t *reload) followEditedDelays() {
	for _, started := range t.before.unfollowed {
		id := started.Site.(*identity)
		if !t.delayEdited(id) || t.ends(id) {
			continue
		}
		t.retimed[id] = true
		switch seconds, ok := t.delayNow(started); {
		case ok:
			t.afterwards = append(t.afterwards, func() { started.SetDelay(seconds) })
		case intervalFunction(id) != nil:
			t.note("%s: a running timer asks its edited interval function when it next fires", id.place())
		case started.Repeats():
			t.note("%s: a running timer keeps its old interval, since the new one is not a constant; it applies to the next timer that this line starts", id.place())
		default:
			t.note("%s: a pending wait keeps its old delay, since the new one is not a constant; it applies from the next wait", id.place())
		}
	}
}

func (t *reload) delayEdited(id *identity) bool {
	if function := intervalFunction(id); function != nil && t.edited[id.version.identity(function)] {
		return true
	}
	old, inherited := t.previous[id]
	if !inherited || !t.edited[id.version.identity(id.entry.(*resolve.Call).Function)] {
		return false
	}
	was, _ := delayOf(old.entry.(*resolve.Call))
	now, _ := delayOf(id.entry.(*resolve.Call))
	return t.pairs.Differs(was, now)
}
