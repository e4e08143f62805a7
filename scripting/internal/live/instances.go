package live

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/storage"
)

// renewal is what is left to do for one instance once the reload is sure to succeed.
type renewal struct {
	*script
	to      *scriptType
	stashed map[int]storage.Value
	// regained holds play's values of fields that have just become @fields, which a stored value must not replace.
	regained map[string]goja.Value
}

func isEngineKey(key string) bool {
	return key == "entity" || key == "transform" || strings.HasPrefix(key, seam.BackingName("")) || isMark(key)
}

// renewInstances gives the scripts of the stale files their new classes, in place.
func (t *reload) renewInstances() {
	stale := map[*scriptType]bool{}
	for _, k := range t.replaced {
		stale[k] = true
	}
	staleModules := t.staleModules()
	transitions := map[*scriptType]*transition{}
	var order []*transition
	scripts := map[*transition][]*script{}
	// A stored name that finds no type may be that of a class that has just gone.
	for _, s := range t.scripts(func(name string) bool { return t.typeNamed(name) == nil || staleModules[t.typeNamed(name).module] }) {
		to := t.typeNamed(s.kind.schema.Name)
		switch {
		case to == nil && stale[s.kind]:
			t.parked = append(t.parked, s)
		case to != nil && to != s.kind:
			if transitions[s.kind] == nil {
				transitions[s.kind] = t.newTransition(s.kind, to)
				order = append(order, transitions[s.kind])
			}
			scripts[transitions[s.kind]] = append(scripts[transitions[s.kind]], s)
		}
	}
	for _, tr := range order {
		t.renewAll(tr, scripts[tr])
	}
}

func (t *reload) renewAll(tr *transition, scripts []*script) {
	defer func() { t.renewing = nil }()
	lives := make([]savedValues, len(scripts))
	for i, s := range scripts {
		lives[i] = t.save(s, tr)
	}
	if tr.construct || tr.initialise {
		t.sealed(rerunSeal(t.reloadRandom()), func() {
			t.trial(tr.to.module, func() {
				for _, s := range scripts {
					if tr.construct {
						reconstruct(tr.to, s.script.Object)
					} else {
						reinitialise(tr, s.script.Object)
					}
				}
			})
		})
	}
	for i, s := range scripts {
		must(s.script.Object.SetPrototype(tr.to.prototype))
		t.renewed = append(t.renewed, t.renew(s, tr, lives[i]))
	}
	t.actForAddedFields(tr, t.renewed[len(t.renewed)-len(scripts):], lives)
	tr.noteOpaqueFields()
	t.noteTransition(tr, len(scripts))
}

// actForAddedFields runs an added field's initializer in earnest if it changes other state, since a trial
// has undone that. Otherwise the next instance to be made would get the same `id = next++` as the first.
func (t *reload) actForAddedFields(tr *transition, renewed []*renewal, lives []savedValues) {
	for _, change := range tr.fields {
		if change.old != nil || change.transient {
			continue
		}
		initializer, key := t.actingInitializer(tr.to, change.next.name), change.next.name
		if initializer == nil {
			continue
		}
		t.sealed(rerunSeal(t.reloadRandom()), func() {
			t.acting(func() {
				for i, done := range renewed {
					if object := done.script.script.Object; done.shelved[key] == nil && lives[i].get(key) == nil {
						must(object.Set(key, initializer(object)))
					}
				}
			})
		})
	}
}

// actingInitializer gives nil for a field whose initializer only makes its value, or cannot run alone.
func (t *reload) actingInitializer(k *scriptType, key string) func(*goja.Object) goja.Value {
	known, field := k.declaration(key)
	if field == nil || field.Value == nil || known.identity.version.file.Effectless(field.Value) {
		return nil
	}
	initializer := t.fieldMaker(known.identity.version, field, func(*resolve.Variable) bool { return false })
	if initializer == nil {
		return nil
	}
	t.traced(k.module, func() { t.asProbe(func() { initializer(k.defaults.value.(*goja.Object)) }) })
	if !t.guard.undoWrites() {
		return nil
	}
	return initializer
}

// reconstruct runs the new initializers on an existing object. Fields under a symbol are not merged, only kept.
func reconstruct(k *scriptType, object *goja.Object) {
	for _, symbol := range object.Symbols() {
		defer func(value goja.Value) { _ = object.SetSymbol(symbol, value) }(object.GetSymbol(symbol))
	}
	mustValue(k.make(seam.Context{}, object))
	k.copySharedDefaults(object)
}

// reinitialise does for a few fields what reconstruct does for all.
func reinitialise(tr *transition, object *goja.Object) {
	for _, change := range tr.fields {
		if change.needsFresh {
			must(defineField(object, change.next.name, change.initializer(object)))
		}
	}
}

// savedValues is what an instance held before the reload. Instances have few keys, so a list beats a map.
type savedValues []savedValue

type savedValue struct {
	key   string
	value goja.Value
}

func (saved savedValues) get(key string) goja.Value {
	for _, each := range saved {
		if each.key == key {
			return each.value
		}
	}
	return nil
}

// save gives the values that renew will need, and arranges to put them back on failure.
func (t *reload) save(s *script, tr *transition) (live savedValues) {
	object, shelved := s.script.Object, s.shelved
	var keys []string
	if tr.construct || len(tr.removed) > 0 {
		keys = object.GetOwnPropertyNames()
	}
	if tr.construct {
		live = make(savedValues, 0, len(keys))
		for _, key := range keys {
			if !isEngineKey(key) {
				live = append(live, savedValue{key, object.Get(key)})
			}
		}
	} else {
		for _, change := range tr.fields {
			if !change.edited && !change.needsFresh {
				continue
			}
			value := object.Get(change.next.name)
			if change.old == nil && value != nil { // it may only be inherited
				own, _ := t.b.Objects.Property(object, change.next.name)
				value = own.Value
			}
			live = append(live, savedValue{change.next.name, value})
		}
		for _, old := range tr.removed {
			live = append(live, savedValue{old.name, object.Get(old.name)})
		}
	}
	t.onFailure(func() {
		s.shelved = shelved
		must(object.SetPrototype(tr.from.prototype))
		for _, change := range tr.fields {
			if (tr.construct || change.needsFresh) && live.get(change.next.name) == nil {
				must(object.Delete(change.next.name))
			}
		}
		for _, each := range live {
			if each.value != nil && (tr.construct || !same(each.value, object.Get(each.key))) {
				must(defineField(object, each.key, each.value))
			}
		}
		tr.from.guardVectors(object)
		t.restoreOrder(object, keys)
	})
	return live
}

// restoreOrder leaves an object with just some keys, in their order. With none, it does nothing.
func (t *reload) restoreOrder(object *goja.Object, keys []string) {
	if keys == nil {
		return
	}
	now := t.appendProperties(nil, object)
	wanted := slices.DeleteFunc(slices.Clone(now), func(e entry) bool { return !slices.Contains(keys, e.Name) })
	slices.SortFunc(wanted, func(a, b entry) int { return slices.Index(keys, a.Name) - slices.Index(keys, b.Name) })
	must(t.writeProperties(object, now, wanted))
}

func (t *reload) renew(s *script, tr *transition, live savedValues) *renewal {
	object, m, done := s.script.Object, tr.merger, &renewal{script: s, to: tr.to}
	t.renewing = done
	clear(m.kept)
	clear(m.holders)
	m.holders[tr.from.defaults] = object
	for _, change := range tr.fields {
		if !tr.construct && !change.edited && !change.needsFresh || change.next.value == nil {
			continue
		}
		var fresh goja.Value
		if tr.construct || change.needsFresh {
			fresh = object.Get(change.next.name)
		}
		// Assigning a field its own value is not harmless: a @field's setter copies the live views in it, and throws on a dead one.
		if value := t.renewField(done, tr, change, live, fresh); value != nil && !same(value, object.Get(change.next.name)) {
			must(object.Set(change.next.name, value))
		}
		if change.old == nil && !change.transient {
			t.addHome(t.fieldHome(change.next, object.Get(change.next.name)))
		}
	}
	for _, old := range tr.removed {
		if value := live.get(old.name); value != nil {
			t.removeField(done, tr, old, value)
		}
	}
	if tr.construct {
		// The constructor may also have assigned what play had made its own.
		for _, each := range live {
			if !tr.declared[each.key] && !same(each.value, object.Get(each.key)) {
				_ = object.Set(each.key, each.value) // an accessor with no setter has no state
			}
		}
		if m.linked {
			m.repoint()
		}
		tr.to.guardVectors(object)
	}
	m.adopted = m.adopted[:0]
	return done
}

func (t *reload) renewField(done *renewal, tr *transition, change fieldChange, live savedValues, fresh goja.Value) goja.Value {
	m, key := tr.merger, change.next.name
	if change.transient {
		return m.adopt(change.next, fresh)
	}
	if change.old == nil {
		if shelved := done.shelved[key]; shelved != nil {
			return shelved
		} else if live.get(key) != nil { // play had set it before the class declared it
			return live.get(key)
		}
		return m.adopt(change.next, fresh)
	}
	current := live.get(change.old.name)
	if current == nil {
		return m.adopt(change.next, fresh)
	}
	if change.old.name != key {
		must(done.script.script.Object.Delete(change.old.name))
	}
	overridden := change.oldField >= 0 && (change.edited || change.retyped) && done.script.script.Instance.Overridden(change.oldField)
	switch {
	case change.retyped:
		return t.retypeField(done, tr, change, current, fresh, overridden)
	case overridden:
		t.noteKept(change.next, OverriddenByScene)
		return current
	case change.oldField < 0 && change.field >= 0 && !m.untouched(current, change.old):
		done.regain(key, current)
	}
	return m.merge(current, change.old, change.next, fresh)
}
