package live

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage"
)

// transition is how the instances of one type get to another, worked out once for them all.
type transition struct {
	from, to *scriptType
	fields   []fieldChange
	removed  []*shape
	// construct is true if some instance may need a value that only the new constructor can make.
	construct bool
	merger    *merger
}

// fieldChange is one field of the new class.
type fieldChange struct {
	old, next *shape // old is nil for an added field
	// oldField and field are indices in the schemas, or -1 where it is not a @field.
	oldField, field int
	transient       bool
	retyped         bool
	edited          bool
}

// renewal is what is left to do for one instance once the reload is sure to succeed.
type renewal struct {
	*script
	to      *scriptType
	stashed map[int]storage.Value
	// regained holds play's values of fields that have just become @fields, which a stored value must not replace.
	regained map[string]goja.Value
}

func isEngineKey(key string) bool {
	return key == "entity" || key == "transform" || strings.HasPrefix(key, glue.BackingName("")) || strings.Contains(key, "_instances@")
}

func (k *scriptType) fieldAt(key string) int {
	return slices.IndexFunc(k.fields, func(slot fieldSlot) bool { return slot.key == key })
}

// predecessor finds the old field that a new one carries on from.
func (tr *transition) predecessor(key string) *shape {
	if old := tr.from.defaults.member(key); old != nil {
		return old
	}
	var formerly []string
	if i := tr.to.fieldAt(key); i >= 0 {
		formerly = tr.to.schema.Fields[i].Formerly
	}
	for _, old := range tr.from.defaults.members {
		// A #private's key changes with the name of its class.
		if name := unit.PrivateName(old.name); tr.to.defaults.member(old.name) == nil && (name == unit.PrivateName(key) || slices.Contains(formerly, name)) {
			return old.shape
		}
	}
	return nil
}

func (t *reload) newTransition(from, to *scriptType) *transition {
	tr := &transition{from: from, to: to, merger: t.newMerger()}
	tr.merger.holders = map[*shape]*goja.Object{}
	for _, now := range to.defaults.members {
		change := fieldChange{old: tr.predecessor(now.name), next: now.shape, oldField: -1, field: to.fieldAt(now.name)}
		if change.transient = slices.Contains(to.transient, now.name); change.old != nil {
			change.oldField = from.fieldAt(change.old.name)
		}
		change.retyped = change.oldField >= 0 && change.field >= 0 && !from.schema.Fields[change.oldField].Type.Equal(to.schema.Fields[change.field].Type)
		change.edited = tr.merger.edited(change.old, change.next)
		tr.construct = tr.construct || change.transient || change.retyped || change.old == nil || change.old.name != now.name ||
			(change.oldField < 0) != (change.field < 0) || change.edited && !tr.merger.onlyPrimitivesDiffer(change.old, change.next)
		now.walk(func(part *shape) { tr.merger.linked = tr.merger.linked || part.target != nil })
		tr.fields = append(tr.fields, change)
	}
	for _, was := range from.defaults.members {
		if !slices.ContainsFunc(tr.fields, func(change fieldChange) bool { return change.old == was.shape }) {
			tr.removed = append(tr.removed, was.shape)
		}
	}
	tr.merger.linked = tr.merger.linked && tr.construct
	return tr
}

// onlyPrimitivesDiffer reports whether an edit can be merged from the shapes alone.
func (m *merger) onlyPrimitivesDiffer(old, next *shape) bool {
	switch {
	case !m.edited(old, next) || old.kind == primitive && next.kind == primitive:
		return true
	case !alike(old, next) || old.kind != keyed && old.kind != list || !m.extensible(next.value.(*goja.Object)):
		return false
	}
	return slices.EqualFunc(old.members, next.members, func(was, now member) bool {
		return was.id(unchanged) == now.id(unchanged) && m.onlyPrimitivesDiffer(was.shape, now.shape)
	})
}

// renewInstances gives the scripts of the rerun files their new classes, in place.
func (t *reload) renewInstances() {
	stale := map[*scriptType]bool{}
	for _, k := range t.replaced {
		stale[k] = true
	}
	transitions := map[*scriptType]*transition{}
	var order []*transition
	scripts := map[*transition][]*script{}
	// A stored name that finds no type may be that of a class that has just gone.
	for _, s := range t.scripts(func(name string) bool { return t.typeNamed(name) == nil || t.names[t.typeNamed(name).class] != "" }) {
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
	t.subject = tr.to.schema.Name
	defer func() { t.subject = "" }()
	lives := make([]map[string]goja.Value, len(scripts))
	for i, s := range scripts {
		lives[i] = t.save(s, tr)
	}
	var state *snapshot
	if tr.construct {
		state = t.snapshot(t.needs(tr.to.module))
		t.sealed(inConstructor, t.reloadRandom(), func() {
			for _, s := range scripts {
				mustValue(tr.to.make(glue.Context{}, s.script.Object))
				tr.to.copySharedDefaults(s.script.Object)
			}
		})
		state.restore()
	}
	for i, s := range scripts {
		must(s.script.Object.SetPrototype(tr.to.prototype))
		t.renewed = append(t.renewed, t.renew(s, tr, lives[i], state))
	}
	t.noteTransition(tr, len(scripts))
}

// save gives the values that renew will need, and arranges to put them back on failure.
func (t *reload) save(s *script, tr *transition) (live map[string]goja.Value) {
	object, shelved := s.script.Object, s.shelved
	remember := func(key string) {
		if live == nil {
			live = make(map[string]goja.Value, len(tr.fields))
		}
		live[key] = object.Get(key)
	}
	if tr.construct || len(tr.removed) > 0 {
		for _, key := range object.GetOwnPropertyNames() {
			if !isEngineKey(key) {
				remember(key)
			}
		}
	} else {
		for _, change := range tr.fields {
			if change.edited {
				remember(change.next.name)
			}
		}
	}
	t.onFailure(func() {
		s.shelved = shelved
		must(object.SetPrototype(tr.from.prototype))
		for _, change := range tr.fields {
			if _, was := live[change.next.name]; !was && tr.construct {
				must(object.Delete(change.next.name))
			}
		}
		for key, value := range live {
			must(defineField(object, key, value))
		}
		tr.from.guardVectors(object)
	})
	return live
}

func (t *reload) renew(s *script, tr *transition, live map[string]goja.Value, existing *snapshot) *renewal {
	object, m, done := s.script.Object, tr.merger, &renewal{script: s, to: tr.to}
	clear(m.kept)
	clear(m.holders)
	m.holders[tr.from.defaults] = object
	for _, change := range tr.fields {
		if !tr.construct && !change.edited || change.next.value == nil {
			continue
		}
		var fresh goja.Value
		if tr.construct {
			fresh = object.Get(change.next.name)
		}
		if value := t.renewField(done, tr, change, live, fresh); value != nil && !same(value, fresh) {
			must(object.Set(change.next.name, value))
		}
	}
	for _, old := range tr.removed {
		if value := live[old.name]; value != nil {
			t.removeField(done, tr, old, value)
		}
	}
	if tr.construct {
		// The constructor may also have assigned what play had made its own.
		for key, value := range live {
			if tr.to.defaults.member(key) == nil && tr.from.defaults.member(key) == nil && !same(value, object.Get(key)) {
				_ = object.Set(key, value) // an accessor with no setter has no state
			}
		}
		if m.linked {
			m.repoint(existing)
		}
		m.adopted = m.adopted[:0]
		tr.to.guardVectors(object)
	}
	return done
}

func (t *reload) renewField(done *renewal, tr *transition, change fieldChange, live map[string]goja.Value, fresh goja.Value) goja.Value {
	m, key := tr.merger, change.next.name
	if change.transient {
		return m.adopt(change.next, fresh)
	}
	if change.old == nil {
		if shelved := done.shelved[key]; shelved != nil {
			return shelved
		} else if live[key] != nil { // play had set it before the class declared it
			return live[key]
		}
		return m.adopt(change.next, fresh)
	}
	current := live[change.old.name]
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
		if done.regained == nil {
			done.regained = map[string]goja.Value{}
		}
		done.regained[key] = current
	}
	return m.merge(current, change.old, change.next, fresh)
}

// retypeField carries a @field's value to a new type: by name for an enum, and
// otherwise only without loss. What does not fit waits in storage.
func (t *reload) retypeField(done *renewal, tr *transition, change fieldChange, current, fresh goja.Value, overridden bool) goja.Value {
	was, now := &tr.from.schema.Fields[change.oldField], &tr.to.schema.Fields[change.field]
	value := tr.from.stored(change.oldField, current)
	byValue := func(kind storage.DataType) bool {
		return kind == storage.Enum || kind == storage.Int64 || kind == storage.Uint64
	}
	if was.Type.Kind == now.Type.Kind && !was.Type.Contains(byValue) && !now.Type.Contains(byValue) && !overridden {
		merged := tr.merger.merge(current, change.old, change.next, fresh)
		if _, err := t.b.FromScript(now.Type, merged); err == nil {
			return merged
		}
	}
	if !overridden && storage.Equal(value, was.Default) {
		return tr.merger.adopt(change.next, fresh)
	}
	converted, fits := storage.Convert(value, was.Type, now.Type)
	if !fits { // play may have put there what only the new type can hold
		var err error
		converted, err = t.b.FromScript(now.Type, current)
		fits = err == nil && was.Type.Check(value) != nil
	}
	if fits {
		if made, err := t.b.ToScript(now.Type, converted, fresh); err == nil {
			return made
		}
	}
	done.stash(change.oldField, value)
	return tr.merger.adopt(change.next, fresh)
}

func (done *renewal) stash(field int, value storage.Value) {
	if done.stashed == nil {
		done.stashed = map[int]storage.Value{}
	}
	done.stashed[field] = value
}

func (t *reload) removeField(done *renewal, tr *transition, old *shape, value goja.Value) {
	object := done.script.script.Object
	must(object.Delete(old.name))
	must(object.Delete(glue.BackingName(old.name)))
	if field := tr.from.fieldAt(old.name); field >= 0 {
		done.stash(field, tr.from.stored(field, value))
		return
	}
	shelved := map[string]goja.Value{}
	for key, value := range done.shelved {
		shelved[key] = value
	}
	if delete(shelved, old.name); !tr.merger.untouched(value, old) {
		shelved[old.name] = value
	}
	done.shelved = shelved
}
