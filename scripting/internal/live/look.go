package live

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
)

// This file keeps a debugger's conditions, log points, hovers and watches from changing the game.
//
// A seal keeps them from the world. For the scripts' own state, a snapshot is taken of each value as the expression gets
// hold of it, and of everything once it enters a function that could change anything. So `this.hp < 3` costs no snapshot at all.

// look is one such evaluation.
type look struct {
	*Runtime
	stopped   *Activation // may be nil
	entered   map[*resolve.Function]bool
	covered   map[*goja.Object]bool
	snapshots []*snapshot
	// cells holds the variables of closures that have handed over, as they were.
	cells map[*cell]goja.Value
	// unlock takes off what lock has put on.
	unlock       []func()
	all, refused bool
	// drew is true if it has asked for a random number, and matched if it has moved a regular expression's lastIndex.
	drew, matched bool
}

// The errors of a Look that has tried to change something.
var (
	ErrChanges   = errors.New("it would change the game, which only the debug console may do")
	ErrNotUndone = errors.New("that could not be undone")
)

// Look runs do, which may evaluate, and undoes whatever that changes. It is an error if there was anything.
func (r *Runtime) Look(do func()) error { return r.lookAt(do, false) }

// TryOut is Look for code that is to be run in earnest if it changes anything. So it forgives
// neither a regular expression's lastIndex nor a refusal that the code has caught.
func (r *Runtime) TryOut(do func()) error { return r.lookAt(do, true) }

func (r *Runtime) lookAt(do func(), strict bool) error {
	l := &look{Runtime: r}
	jobs, looks := r.QueuedJobs(), &seam.Looks{Unrecorded: true}
	defer r.ForgetRejections()()
	var err error
	r.sealed(seam.Seal{Where: "an expression that only looks", Mode: seam.Silent, Looks: looks, Random: rand.New(l)}, func() {
		r.look = l
		err = r.Change(do)
		r.look = nil
	})
	changed := l.refused || looks.Refused && (strict || err != nil)
	var failure error
	if l.covered != nil {
		failure = r.Unhurried(func() { changed = l.undo() || changed })
	}
	switch {
	case failure != nil:
		return fmt.Errorf("it has changed the game, and %w: %w", ErrNotUndone, withoutPlace(failure))
	case r.QueuedJobs() > jobs:
		return fmt.Errorf("it has settled a promise or waited for one, and %w", ErrNotUndone)
	case l.drew:
		return fmt.Errorf("it draws a random number, so %w", ErrChanges)
	case changed || strict && l.matched:
		return ErrChanges
	}
	return err
}

// refuse ends the evaluation, before it does what could not be undone.
func (l *look) refuse() {
	l.refused = true
	panic(l.VM.NewTypeError("%v", ErrChanges))
}

func (l *look) refuseCall(goja.FunctionCall) goja.Value {
	l.refuse()
	return nil
}

// Uint64 stands for the game's random stream, which a draw would move on.
func (l *look) Uint64() uint64 {
	l.drew = true
	l.refuse()
	return 0
}

// enter is told of each statement of the project's that the evaluation runs.
func (l *look) enter(function *resolve.Function) {
	if function == nil || l.entered[function] {
		return
	}
	if function.Async { // the rest of it would run in the game
		l.refuse()
	}
	if l.entered == nil {
		l.entered = map[*resolve.Function]bool{}
	}
	l.entered[function] = true
	if calls, assigns := rewrite.Effects(function.Node); calls || assigns {
		l.coverAll()
	} else if l.covered != nil && len(function.Uses) > 0 { // it may give a module's variable to code that does change things
		l.coverModules()
	}
}

func (l *look) coverGlobals() {
	was := l.scriptGlobals()
	l.unlock = append(l.unlock, func() {
		if now := l.scriptGlobals(); !slices.EqualFunc(now, was, sameEntry) {
			must(l.writeProperties(l.VM.GlobalObject(), now, was))
			l.refused = true
		}
	})
	l.coverEach(l.globals())
	// Even on a promise that the evaluation has made, a handler would run in the game.
	promise, _, _ := l.VM.NewPromise()
	if then, _ := l.b.Objects.Property(l.VM.ToValue(promise).(*goja.Object).Prototype(), "then"); then.Value != nil {
		if method, ok := then.Value.(*goja.Object); ok {
			l.unlock = append(l.unlock, gojaprivate.Divert(method, l.refuseCall))
		}
	}
}

// scriptGlobals leaves out the built-in ones, which goja makes as they are read.
func (l *look) scriptGlobals() (entries []entry) {
	global := l.VM.GlobalObject()
	for _, name := range gojaprivate.MakeLazy(global).Names() {
		if !slices.Contains(l.builtInGlobals, name) {
			property, _ := l.b.Objects.Property(global, name)
			entries = append(entries, entry{Property: property})
		}
	}
	return entries
}

func (l *look) coverModules() {
	for _, in := range l.roots {
		for _, m := range in.modules {
			if m.version != nil {
				l.cover(m.scope)
			}
		}
	}
}

func (l *look) coverAll() {
	if l.all {
		return
	}
	l.all = true
	l.coverGlobals()
	l.coverModules()
	var roots []goja.Value
	for _, s := range l.scripts(nil) {
		roots = append(roots, s.script.Object)
	}
	if l.stopped != nil {
		roots = append(roots, l.stopped.This)
		for _, local := range l.stopped.Locals {
			roots = append(roots, local.Get())
		}
	}
	l.coverEach(roots)
}

func (l *look) cover(value goja.Value) {
	if object, ok := value.(*goja.Object); ok && !l.covered[object] {
		l.coverEach([]goja.Value{object})
	}
}

// coverScriptsIn is for the result of a call. Whatever else is in that is new, or has been covered on the way to it.
func (l *look) coverScriptsIn(result goja.Value) {
	if object, ok := result.(*goja.Object); ok && !l.covered[object] {
		for _, found := range l.scan([]goja.Value{object}, func(_ *snapshot, object *goja.Object) bool { return l.covered[object] }).objects {
			if l.b.Objects.IsScript(found) || leadsToFile(found) {
				l.cover(found)
			}
		}
	}
}

// leadsToFile reports whether an object stands for the variables of a file.
func leadsToFile(object *goja.Object) bool {
	return hidden[namespace](object).module != nil || hidden[fileVariables](object).module != nil
}

// coverEach takes a snapshot of all that some values reach. Unlike a reload's, it goes on into scripts and frames.
func (l *look) coverEach(values []goja.Value) {
	if l.covered == nil {
		l.covered, l.cells = map[*goja.Object]bool{}, map[*cell]goja.Value{}
	}
	defer l.StopClock()()
	for len(values) > 0 {
		taken := l.scan(values, func(_ *snapshot, object *goja.Object) bool { return l.covered[object] })
		l.snapshots, values = append(l.snapshots, taken), nil
		for i, object := range taken.objects {
			l.covered[object] = true
			switch kind := taken.held[i].kind; {
			case kind == seam.EngineObject && l.b.Objects.IsScript(object):
				taken.held[i] = contents{kind: seam.EngineObject, entries: l.appendProperties(nil, object)}
				taken.held[i].each(func(held *goja.Object) { values = append(values, held) })
			case leadsToFile(object):
				l.coverModules()
			case hidden[*view](object) != nil:
				for _, variable := range hidden[*view](object).cells {
					if _, known := l.cells[variable]; !known {
						l.cells[variable] = variable.peek(l.VM)
						values = append(values, l.cells[variable])
					}
				}
			case object.ExportType() == proxyType:
				if proxy := object.Export().(goja.Proxy); proxy.Target() != nil {
					values = append(values, proxy.Target(), proxy.Handler())
				}
			case kind == seam.FunctionObject && gojaprivate.SettlesPromise(object):
				l.unlock = append(l.unlock, gojaprivate.Divert(object, l.refuseCall))
			case kind == seam.OtherObject || kind == seam.ClassInstance:
				l.lock(object)
			}
		}
	}
}

// lockedMethods change what no snapshot can see: an iterator, a generator, a promise, a Date, a DataView or a weak collection.
var lockedMethods = strings.Fields(`next return throw then add delete set setTime setFullYear setMonth setDate setHours setMinutes setSeconds
	setMilliseconds setUTCFullYear setUTCMonth setUTCDate setUTCHours setUTCMinutes setUTCSeconds setUTCMilliseconds
	setInt8 setUint8 setInt16 setUint16 setInt32 setUint32 setFloat32 setFloat64 setBigInt64 setBigUint64`)

// lock hides each of those that an object has from the language behind one that refuses.
func (l *look) lock(object *goja.Object) {
	if l.lasting[object.Prototype()] && object.ClassName() == "Object" { // the project's own class
		return
	}
	for _, name := range lockedMethods {
		if !l.inheritsBuiltIn(object, name) {
			continue
		}
		if object.DefineDataProperty(name, l.VM.ToValue(l.refuseCall), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE) == nil {
			l.unlock = append(l.unlock, func() { must(object.Delete(name)) })
		}
	}
	if object.ClassName() == "RegExp" {
		was := object.Get("lastIndex")
		l.unlock = append(l.unlock, func() {
			l.matched = l.matched || !same(was, object.Get("lastIndex"))
			_ = object.Set("lastIndex", was) // a frozen one has not changed
		})
	}
}

func (l *look) inheritsBuiltIn(object *goja.Object, name string) bool {
	for holder := object; holder != nil && holder.ExportType() != proxyType; holder = holder.Prototype() {
		if property, found := l.b.Objects.Property(holder, name); found {
			method, isObject := property.Value.(*goja.Object)
			if !isObject || holder == object {
				return false
			}
			_, isScript := originOf(method)
			return !isScript
		}
	}
	return false
}

// undo reports whether anything had changed.
func (l *look) undo() (changed bool) {
	for _, unlock := range slices.Backward(l.unlock) {
		unlock()
	}
	for variable, was := range l.cells {
		if was != nil && !same(was, variable.peek(l.VM)) {
			variable.set(l.VM, was)
			changed = true
		}
	}
	for _, taken := range slices.Backward(l.snapshots) {
		for _, change := range taken.writes() {
			must(change.undo())
			changed = true
		}
		for i, object := range taken.objects {
			if was := taken.held[i]; was.kind == seam.EngineObject && l.b.Objects.IsScript(object) {
				if now := l.appendProperties(nil, object); !slices.EqualFunc(now, was.entries, sameEntry) {
					must(l.writeProperties(object, now, was.entries))
					changed = true
				}
			}
		}
	}
	return changed || l.refused
}
