package live

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// This file lets the merge rule into closures. In a default, a closure is the place where it was
// written, and the variables that it has captured are its members. Its code follows an edit by itself.
//
//	const fire = makeGun(DAMAGE); // edit DAMAGE: the gun's `damage` follows, and its `shots` stay play's

// capturedKey names a captured variable as a member. Its first name serves for ever, so that a rename is no edit.
func capturedKey(id *identity) string {
	if id.firstName == "" {
		id.firstName = id.entry.(*resolve.Variable).Name
	}
	return id.firstName + keySuffix(id.serial)
}

func isCaptured(e entry) bool { return !isHidden(e.Name) && strings.Contains(e.Name, keySeparator) }

// captured gives the variables that a closure's newest body uses, and the frames that it has them in.
func (r *Runtime) captured(closure *goja.Object) (variables []*identity, frames []*frame) {
	from, _ := originOf(closure)
	if _, isFunction := from.entry.(*resolve.Function); !isFunction {
		return nil, nil
	}
	newest := from.version.identity(from.entry).site
	for _, variable := range newest.entry.(*resolve.Function).Free {
		if !variable.Hidden && variable.Kind != resolve.Context && variable.Kind != resolve.OwnName {
			variables = append(variables, newest.version.identity(variable))
		}
	}
	if len(variables) == 0 {
		return nil, nil
	}
	lent, ok := r.inspect(closure, from.site)
	if !ok {
		return nil, nil
	}
	return variables, lent.frames
}

// readDefault is read for a part of a default. It adds what a closure has captured.
func (r *Runtime) readDefault(object *goja.Object) contents {
	held := r.read(object)
	if held.kind != seam.FunctionObject {
		return held
	}
	variables, frames := r.captured(object)
	for _, variable := range variables {
		if value := findCell(frames, variable).peek(r.VM); value != nil {
			held.entries = append(held.entries, entry{Property: seam.Property{Name: capturedKey(variable), Value: value, Writable: true}})
		}
	}
	return held
}

func (m *merger) read(object *goja.Object) contents { return m.readDefault(object) }

func (m *merger) rewrite(object *goja.Object, now, wanted contents) bool {
	if now.kind != seam.FunctionObject || now.equal(wanted) {
		return m.reload.rewrite(object, now, wanted)
	}
	variables, frames := m.captured(object)
	took := true
	for _, variable := range variables {
		index := slices.IndexFunc(wanted.entries, func(e entry) bool { return e.Name == capturedKey(variable) })
		if index >= 0 {
			took = m.assignCaptured(variable, frames, wanted.entries[index].Value) && took
		}
	}
	m.guard.accept(object)
	now.entries = slices.DeleteFunc(slices.Clone(now.entries), isCaptured)
	wanted.entries = slices.DeleteFunc(slices.Clone(wanted.entries), isCaptured)
	return m.reload.rewrite(object, now, wanted) && took
}

func (m *merger) assignCaptured(variable *identity, frames []*frame, value goja.Value) bool {
	found := findCell(frames, variable)
	was := found.peek(m.VM)
	if was == nil { // the edit added it, and the fresh closure has shown its value
		scope := variable.entry.(*resolve.Variable).Scope
		cells := variable.version.bind(scope, frames, nil, nil).frames[scope].cells
		put(m.reload, cells, variable, &cell{value: value})
		return true
	}
	if same(was, value) {
		return true
	}
	m.onFailure(func() { _ = m.VM.Try(func() { found.set(m.VM, was) }) }) // if it refused the one, it has the other still
	return m.VM.Try(func() { found.set(m.VM, value) }) == nil
}

// joinCalls is for a closure that an edit adds to a factory's object. It must share the variables of the closures that are there already:
//
//	function make() { let best = 0; return { add: (n) => (best = n), best: () => best }; } // `best: …` is new
func (m *merger) joinCalls(holder versions, added entry) {
	for _, code := range added.parts() {
		m.joinCall(holder, code)
	}
}

// parts gives a property's value, getter and setter. Any may be nil.
func (e entry) parts() [3]goja.Value { return [3]goja.Value{e.Value, e.Get, e.Set} }

func (m *merger) joinCall(holder versions, added goja.Value) {
	closure, isObject := added.(*goja.Object)
	if !isObject || len(m.framesOf(closure)) == 0 {
		return
	}
	from, _ := originOf(closure)
	lent, _ := m.inspect(closure, from.site) // framesOf has just done so
	var shared []*frame
	lives := m.contentsOf(holder.live).byID(unchanged)
	for _, made := range m.contentsOf(holder.fresh).entries {
		for i, part := range made.parts() {
			fresh, _ := part.(*goja.Object)
			live, _ := lives[made.id()].parts()[i].(*goja.Object)
			if fresh == nil || live == nil || identityOf(fresh) != identityOf(live) {
				continue
			}
			sameCall := slices.DeleteFunc(m.framesOf(fresh), func(each *frame) bool { return !slices.Contains(lent.frames, each) })
			for _, each := range m.framesOf(live) {
				if slices.ContainsFunc(sameCall, func(twin *frame) bool { return twin.scope == each.scope }) {
					shared = append(shared, each)
				}
			}
		}
	}
	if len(shared) == 0 {
		return
	}
	// Its own frames come last, and so supply only the variables that the live call lacks.
	if err := m.upgradeClosure(closure, from.site, loan{m.canonical(lent.this), append(shared, lent.frames...)}); err != nil {
		m.note("%s: this new closure does not share the variables of the others: %v", from.place(), err)
	}
}

func (m *merger) framesOf(closure *goja.Object) []*frame {
	_, frames := m.captured(closure)
	return frames
}

// codeOf gives the same text for two functions only if they were written at one place, before or after an edit. It is "" for a native.
func codeOf(function *goja.Object) string {
	from, isScript := originOf(function)
	switch {
	case from.entry != nil:
		return fmt.Sprint(from.version.identity(from.entry).serial)
	case isScript:
		return fmt.Sprintf("%p", from.Source)
	}
	return ""
}

// takeBody gives an untouched function the body of a different one, so that whoever holds it calls what the default now is.
func (m *merger) takeBody(v versions) bool {
	fresh, isObject := v.fresh.(*goja.Object)
	if v.old.kind != function || v.next.kind != function || !isObject || !swappable(v.live) || !swappable(fresh) {
		return false
	}
	live := v.live.(*goja.Object)
	m.keep(v)
	m.become(live, fresh)
	m.adopted = append(m.adopted, adoption{live, v.next})
	return true
}

// swappable reports whether a function is a closure of the project's, and not a class or a package's.
func swappable(value goja.Value) bool {
	id := identityOf(value.(*goja.Object))
	if id == nil {
		return false
	}
	_, isFunction := id.entry.(*resolve.Function)
	return isFunction
}
