package live

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
)

// class is a class that a file's top level made, across all its edits. Its constructor,
// its prototype and each of its methods are always the same objects, with new bodies.
type class struct {
	identity *identity
	// maker is the statement that had a function make it. It is nil for a class that a file declares.
	maker                  *identity
	constructor, prototype *goja.Object
	// suffix ends the keys of its #private members.
	suffix string
	// written holds the methods and accessors as its literal last made them, before any decorator or other file wrapped one.
	written map[*goja.Object]map[slotKey]slot
	methods map[*identity]*goja.Object
	statics *shape
	// late gives the fields that objects which no search could find may lack.
	late map[string]bool
}

func (c *class) newest() *resolve.Class { return c.identity.entry.(*resolve.Class) }

// method gives one that the class itself declares for its instances. c may be nil.
func (c *class) method(name string) (method *goja.Object, ok bool) {
	if c != nil {
		method, ok = c.written[c.prototype][slotKey{name: name}].Value.(*goja.Object)
	}
	return method, ok
}

// keyOf gives the property of one of its fields.
func (c *class) keyOf(name string) string {
	if name != "" && name[0] == '#' {
		return name + c.suffix
	}
	return name
}

func prototypeOf(constructor *goja.Object) *goja.Object {
	prototype, _ := constructor.Get("prototype").(*goja.Object)
	return prototype
}

// ancestry lists the project's classes from one up through its bases.
func (r *Runtime) ancestry(constructor *goja.Object) (classes []*class) {
	for ; constructor != nil; constructor = constructor.Prototype() {
		if known := r.classes[constructor]; known != nil {
			classes = append(classes, known)
		}
	}
	return classes
}

func (r *Runtime) newClass(id *identity) *class {
	r.serials++
	return &class{identity: id, suffix: keySuffix(r.serials), late: map[string]bool{}}
}

// openClass gives the suffix for a class that is about to be made. One that a mixin makes while a file
// loads lasts too: it is the first, second or third that its statement makes at that place.
func (r *Runtime) openClass(c hookCall) goja.Value {
	v, entry := named[*resolve.Class](c, 0)
	id := v.identity(entry)
	switch {
	case entry.Syntax.Hoisted:
		return r.VM.ToValue(r.hoistedClass(id).suffix)
	case r.reloading != nil && r.reloading.running != nil:
		return r.VM.ToValue(r.reloading.running.openClass(id).suffix)
	case r.reloading != nil && r.reloading.file != nil && v.unit.Mode == rewrite.Shipped:
		// A bundle's statements are not tracked, but its fields must still be able to store such a class.
		known := r.newClass(id)
		r.reloading.file.opened = append(r.reloading.file.opened, known)
		return r.VM.ToValue(known.suffix)
	}
	id.madeInPlay = id.madeInPlay || r.reloading == nil
	r.serials++
	return r.VM.ToValue(keySuffix(r.serials))
}

func (r *Runtime) hoistedClass(id *identity) *class {
	if id.class == nil {
		id.class = r.newClass(id)
	}
	return id.class
}

// definesWhole reports whether a top-level class's base and decorators are to be worked out, or only its methods made anew.
func (r *Runtime) definesWhole(hookCall) goja.Value {
	t := r.reloading
	return r.VM.ToValue(t == nil || t.running == nil || t.running.why != refreshed)
}

func (r *Runtime) presentBase(c hookCall) goja.Value {
	v, entry := named[*resolve.Class](c, 0)
	known := v.identity(entry).class
	if known.prototype.Prototype() == nil {
		return goja.Null()
	}
	return known.constructor.Prototype()
}

func (r *Runtime) defineClass(c hookCall) goja.Value {
	v, entry := named[*resolve.Class](c, 0)
	constructor, whole := c.Argument(1).(*goja.Object), r.definesWhole(c).ToBoolean()
	if r.reloading != nil { // and not the console
		constructor = r.reloading.succeed(r.hoistedClass(v.identity(entry)), constructor, whole)
	}
	if whole {
		must(declare(v.module.scope, entry.Self.Key, constructor))
	}
	return nil
}

func (r *Runtime) adoptClass(c hookCall) goja.Value {
	t, fresh := r.reloading, c.Argument(2).(*goja.Object)
	if t != nil && t.file != nil {
		if i := slices.IndexFunc(t.file.opened, func(known *class) bool { return known.suffix == c.Argument(1).String() }); i >= 0 {
			return t.succeed(t.file.opened[i], fresh, true)
		}
	}
	if t == nil || t.running == nil {
		return fresh
	}
	v, entry := named[*resolve.Class](c, 0)
	if entry.Constructor != nil { // an edit to its fields must make it anew
		t.running.record.entered[v.identity(entry.Constructor)] = true
	}
	known := t.running.opened[c.Argument(1).String()]
	t.resetStatics(known)
	return t.succeed(known, fresh, true)
}

// succeed gives a class the code of a fresh copy, and gives the constructor that stands for both.
func (t *reload) succeed(known *class, fresh *goja.Object, whole bool) *goja.Object {
	was := *known
	t.onFailure(func() { *known = was })
	known.methods = map[*identity]*goja.Object{}
	freshPrototype := prototypeOf(fresh)
	statics, members := t.keepMethods(known, was.methods, fresh), t.keepMethods(known, was.methods, freshPrototype)
	for id, method := range was.methods {
		if known.methods[id] == nil {
			put(t, t.lasting, method, false)
		}
	}
	if known.constructor == nil {
		known.constructor, known.prototype = fresh, freshPrototype
		put(t, t.classes, fresh, known)
		put(t, t.lasting, freshPrototype, true)
	} else {
		t.noteAncestry(known)
		for key := range statics { // patch decides which of them change
			must(key.remove(fresh))
		}
		t.become(known.constructor, fresh)
		// Decorators are about to wrap the methods again.
		reset := whole && known.newest().Syntax.Decorated
		t.patch(known, known.constructor, was.written[known.constructor], statics, reset)
		t.patch(known, known.prototype, was.written[known.prototype], members, reset)
		t.setBase(known, freshPrototype.Prototype())
		if whole {
			t.dropMetadata(known.constructor)
		}
	}
	known.written = map[*goja.Object]map[slotKey]slot{known.constructor: statics, known.prototype: members}
	return known.constructor
}

// keepMethods reads what a class literal has put on an object. Each method that there was before takes its
// new body and stays in its place, so timers, listeners, bound copies and wrappers all follow the edit.
func (t *reload) keepMethods(known *class, before map[*identity]*goja.Object, holder *goja.Object) map[slotKey]slot {
	all := t.slotsOf(holder)
	slots := make(map[slotKey]slot, len(all))
	for _, each := range all {
		isMethod := false
		for _, part := range []*goja.Value{&each.Value, &each.Get, &each.Set} {
			method, ok := (*part).(*goja.Object)
			if !ok || each.name == "constructor" && !each.Enumerable && prototypeOf(method) == holder {
				continue
			}
			id := identityOf(method)
			if id == nil {
				continue
			}
			if old := before[id]; old != nil {
				t.become(old, method)
				method = old
			} else {
				put(t, t.lasting, method, true)
			}
			*part, known.methods[id], isMethod = method, method, true
		}
		if isMethod {
			slots[each.slotKey] = each
		}
	}
	return slots
}

// patch changes only the members that the edit did, so that a wrapper which another file put round a method stays.
func (t *reload) patch(known *class, holder *goja.Object, old, next map[slotKey]slot, reset bool) {
	present := map[slotKey]slot{}
	for _, each := range t.slotsOf(holder) {
		present[each.slotKey] = each
	}
	change := func(key slotKey, do func() error) {
		if err := do(); err != nil {
			t.note("%s: %s is frozen, so it cannot gain or lose the member %s; `.reload full` applies the edit", known.identity.place(), known.newest().Name, key.name)
			return
		}
		t.onFailure(func() {
			if was, had := present[key]; had {
				must(was.install(holder))
			} else {
				must(key.remove(holder))
			}
		})
	}
	for _, key := range sortedKeys(old) {
		if _, stays := next[key]; !stays {
			change(key, func() error { return key.remove(holder) })
		}
	}
	for _, key := range sortedKeys(next) {
		was, now := old[key], next[key]
		if reset || !sameEntry(entry{Property: was.Property}, entry{Property: now.Property}) {
			change(key, func() error { return now.install(holder) })
		}
	}
	t.guard.accept(holder)
}

func sortedKeys(slots map[slotKey]slot) []slotKey {
	return slices.SortedFunc(maps.Keys(slots), func(a, b slotKey) int { return strings.Compare(a.name, b.name) })
}

func (t *reload) setBase(known *class, base *goja.Object) {
	was := known.prototype.Prototype()
	if was == base {
		return
	}
	if err := known.prototype.SetPrototype(base); err != nil {
		panic(fmt.Errorf("%s: the base class of %s cannot change, as its prototype is frozen or would be its own ancestor", known.identity.place(), known.newest().Name))
	}
	t.onFailure(func() { must(known.prototype.SetPrototype(was)) })
}

// dropMetadata forgets what a class's decorators noted, in case it no longer has any.
func (t *reload) dropMetadata(constructor *goja.Object) {
	must(constructor.DeleteSymbol(t.VM.Get("Symbol").(*goja.Object).Get("metadata").(*goja.Symbol)))
}
