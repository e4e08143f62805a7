package live

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/unit"
)

// upgrade is what existing objects of a helper class need after its edit.
type upgrade struct {
	*succession
	initializer goja.Callable
	added       []string
	transient   []string
	// rewritten gives the old text of each field whose initializer was edited.
	rewritten map[string]string
}

// upgradeHelpers gives existing helper objects their new fields and the new bodies of their function fields.
func (t *reload) upgradeHelpers() {
	upgrades := map[*goja.Object]*upgrade{}
	for _, m := range t.rerun {
		for _, s := range t.defined[m] {
			if s.prototype != nil && !t.b.Handles.ExtendsScript(s.prototype) {
				if u := t.planUpgrade(s); len(u.added)+len(u.transient)+len(u.rewritten) > 0 {
					upgrades[s.prototype] = u
				}
			}
		}
	}
	if len(upgrades) == 0 {
		return
	}
	objects, undo := t.reachableHelpers(), t.snapshot(t.needs(t.rerun...))
	var changes []func()
	t.sealed(rerunSeal(t.reloadRandom()), func() {
		for _, object := range objects {
			var chain []*upgrade
			for prototype := object.Prototype(); prototype != nil; prototype = prototype.Prototype() {
				if u := upgrades[prototype]; u != nil {
					chain = append(chain, u)
				}
			}
			for _, u := range slices.Backward(chain) {
				changes = append(changes, t.upgradeObject(object, u)...)
			}
		}
	})
	// The initializers' side effects go, and then the fields come back.
	undo.restore()
	for _, change := range changes {
		change()
	}
}

func (t *reload) planUpgrade(s *succession) *upgrade {
	u := &upgrade{succession: s, initializer: t.initializer(s.prototype), rewritten: map[string]string{}}
	keys, texts := t.initializerTexts(s.prototype)
	for _, key := range keys {
		old, known := s.oldInitializers[key]
		if !known {
			u.added = append(u.added, key)
		} else if old != texts[key] && t.oldFunctions[old] != nil {
			u.rewritten[key] = old
		}
		for _, decorated := range t.b.Decorations(s.constructor) {
			if decorated.Transient && decorated.Name == unit.PrivateName(key) {
				u.transient = append(u.transient, key)
				break
			}
		}
	}
	s.late = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.late, u.added))))
	for _, key := range s.late {
		if slices.Contains(keys, key) {
			t.defineLate(s, key)
		}
	}
	return u
}

// defineLate covers the objects that only a closure holds, which no search can
// find: the field is made when it is first used.
func (t *reload) defineLate(s *succession, key string) {
	r, prototype := t.Runtime, s.prototype
	get := func(call goja.FunctionCall) goja.Value {
		object, ok := call.This.(*goja.Object)
		if _, isPrototype := r.b.Objects.Property(object, "constructor"); !ok || isPrototype {
			return goja.Undefined()
		}
		value := r.initialValue(r.initializer(prototype), object, key)
		_ = defineField(object, key, value) // a frozen object gets a new one each time
		return value
	}
	set := func(call goja.FunctionCall) goja.Value {
		must(defineField(call.This.ToObject(r.VM), key, call.Argument(0)))
		return goja.Undefined()
	}
	if _, taken := r.b.Objects.Property(prototype, key); !taken {
		must(prototype.DefineAccessorProperty(key, r.VM.ToValue(get), r.VM.ToValue(set), goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
}

func (t *reload) upgradeObject(object *goja.Object, u *upgrade) (changes []func()) {
	for _, key := range slices.Concat(u.added, u.transient) {
		was, present := t.b.Objects.Property(object, key)
		if present && !slices.Contains(u.transient, key) {
			continue
		}
		value := t.initialValue(u.initializer, object, key)
		change := func() { _ = defineField(object, key, value) } // a frozen object has the late getter
		change()                                                 // now too, for the next initializer to read
		changes = append(changes, change)
		t.onFailure(func() {
			if _ = object.Delete(key); present {
				must(define(object, was))
			}
		})
	}
	for _, key := range slices.Sorted(maps.Keys(u.rewritten)) {
		property, _ := t.b.Objects.Property(object, key)
		live, ok := property.Value.(*goja.Object)
		if !ok || t.b.Objects.Kind(live) != seam.FunctionObject || t.b.Objects.FunctionText(live) != u.rewritten[key] {
			continue
		}
		if fresh, ok := t.initialValue(u.initializer, object, key).(*goja.Object); ok && t.newFunctions[t.functionTextOf(fresh)] != nil {
			t.become(live, fresh)
		}
	}
	return changes
}

func (r *Runtime) functionTextOf(object *goja.Object) string {
	if r.b.Objects.Kind(object) != seam.FunctionObject {
		return ""
	}
	return r.b.Objects.FunctionText(object)
}

// reachableHelpers finds the class instances that scripts and modules hold.
func (t *reload) reachableHelpers() (helpers []*goja.Object) {
	seen := map[*goja.Object]bool{}
	var queue []*goja.Object
	add := func(object *goja.Object) {
		if !seen[object] && !t.foreign[object] {
			seen[object], queue = true, append(queue, object)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(t.root.modules)) {
		add(t.root.modules[path].scope)
	}
	for _, s := range t.scripts(nil) {
		for _, property := range t.b.Objects.Properties(s.script.Object) {
			contents{items: []goja.Value{property.Value}}.each(add)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		held := t.read(queue[0])
		if held.each(add); held.kind == seam.ClassInstance {
			helpers = append(helpers, queue[0])
		}
	}
	return helpers
}
