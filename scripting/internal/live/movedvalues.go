package live

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// This file carries a value along when an edit gives it another home:
//
//	let gold = 100;   becomes   gold = 100;   static gold = 100;   or   wallet = { gold: 100 };
//
// The merges see a deletion in one place and an addition in another, and list both. Afterwards, two that have the
// same name and the same default are paired, unless there is any other that could be meant.

// home is a variable, a static, a field or a member that the edit has deleted or added.
type home struct {
	holder *goja.Object
	key    string
	// name is as the author wrote it, and path is for the report.
	name, path string
	value      goja.Value
	defaults   *shape // nil if it is not known
	// owner is the object within which it may move, and script the one whose state it is in. Either may be nil.
	owner  *goja.Object
	script *renewal
	// bound is true if it cannot move beyond its owner, as a cell cannot leave its row.
	bound bool
	// whole is the deleted or added record that it is a member of, or nil.
	whole *home
	moved bool
	// vacate is called for a deleted one whose value has moved, and leave for any other. Either may be nil.
	vacate, leave func()
}

// bareName is the same for `hp`, `_hp` and `#hp`.
func bareName(name string) string { return strings.TrimLeft(displayName(name), "#_") }

func (t *reload) deleteHome(h *home) {
	h.script, t.deletedHomes = t.renewing, append(t.deletedHomes, h)
}

func (t *reload) addHome(h *home) {
	if !t.first {
		h.script, t.addedHomes = t.renewing, append(t.addedHomes, h)
	}
}

// memberHome describes a member of a record or of a helper object that is being merged.
func (m *merger) memberHome(holder *goja.Object, defaults *shape, value goja.Value) *home {
	return &home{holder: holder, key: defaults.name, name: defaults.name, path: m.nameOf(defaults), value: value, defaults: defaults, owner: holder, bound: isRowOfTable(defaults.parent)}
}

// withMembers adds the members of each record among some homes, and theirs.
func (t *reload) withMembers(homes []*home) []*home {
	const deepest = 2
	homes = slices.Clone(homes)
	for start, depth := 0, 0; depth < deepest; depth++ {
		level := homes[start:]
		start = len(homes)
		for _, whole := range level {
			record, isObject := whole.value.(*goja.Object)
			if !isObject || whole.defaults != nil && whole.defaults.kind == reference {
				continue
			}
			held := t.read(record)
			if held.kind != seam.PlainObject && held.kind != seam.ClassInstance && held.kind != seam.VectorObject {
				continue
			}
			for _, e := range held.entries {
				if e.Value != nil && !isMark(e.Name) {
					homes = append(homes, &home{
						holder: record, key: e.Name, name: e.Name, path: whole.path + "." + displayName(e.Name), value: e.Value, defaults: whole.defaults.member(e.Name),
						owner: whole.owner, script: whole.script, bound: whole.bound, whole: whole,
					})
				}
			}
		}
	}
	return homes
}

func (h *home) isSettled() bool { return h.moved || h.whole != nil && h.whole.isSettled() }

// carryMovedValues comes after all the merges.
func (t *reload) carryMovedValues() {
	var deleted []*home
	m := t.newMerger()
	for _, pair := range t.wrapped {
		m.moveValue(pair[0], pair[1])
	}
	if len(t.deletedHomes) > 0 && len(t.addedHomes) > 0 {
		deleted = t.withMembers(t.deletedHomes)
		added := t.withMembers(t.addedHomes)
		// The nearest come first, and a whole record before its members.
		for _, circle := range []func(*home) (any, bool){
			func(h *home) (any, bool) { return h.owner, h.owner != nil },
			func(h *home) (any, bool) { return h.script, h.script != nil && !h.bound },
			func(h *home) (any, bool) { return h.entity(), h.script != nil && !h.bound },
			func(h *home) (any, bool) { return nil, !h.bound },
		} {
			for _, pair := range m.onlyPairs(deleted, added, circle) {
				if !pair[0].isSettled() && !pair[1].isSettled() {
					m.moveValue(pair[0], pair[1])
				}
			}
		}
	}
	m.finishSplitMoves()
	m.replaceTwins()
	emptied := t.emptiedRecords(deleted)
	for _, h := range t.deletedHomes {
		step := h.leave
		if h.moved || emptied[h] {
			step = h.vacate
		}
		if step != nil {
			t.as(h.script, step)
		}
	}
}

func (h *home) entity() any {
	if h.script == nil {
		return nil
	}
	return h.script.script.script.Instance.Entity()
}

// as does a step of one script's merge, or with nil, of no script's.
func (t *reload) as(script *renewal, step func()) {
	t.renewing = script
	defer func() { t.renewing = nil }()
	step()
}

// emptiedRecords finds the deleted records that have had members moved out, and have nothing of play's left.
func (t *reload) emptiedRecords(deleted []*home) map[*home]bool {
	m, emptied := t.newMerger(), map[*home]bool{}
	for _, h := range deleted {
		if h.moved && h.whole != nil {
			emptied[h.whole] = true
		}
	}
	for _, h := range deleted {
		if h.whole != nil && emptied[h.whole] && !h.moved && (h.defaults == nil || !m.untouched(h.value, h.defaults)) {
			delete(emptied, h.whole)
		}
	}
	return emptied
}

// onlyPairs pairs a deleted home with an added one where each is the only one of its name in some circle.
func (m *merger) onlyPairs(deleted, added []*home, circle func(*home) (any, bool)) (pairs [][2]*home) {
	type group struct {
		circle any
		name   string
	}
	groupOf := func(h *home) (group, bool) {
		within, ok := circle(h)
		return group{within, bareName(h.name)}, ok && !h.isSettled()
	}
	index := func(homes []*home) map[group][]*home {
		groups := map[group][]*home{}
		for _, h := range homes {
			if key, ok := groupOf(h); ok {
				groups[key] = append(groups[key], h)
			}
		}
		return groups
	}
	olds, news := index(deleted), index(added)
	for _, from := range deleted {
		if key, ok := groupOf(from); ok && len(olds[key]) == 1 && len(news[key]) == 1 && m.startedAlike(from, news[key][0]) {
			pairs = append(pairs, [2]*home{from, news[key][0]})
		}
	}
	return pairs
}

// startedAlike reports whether two homes have one default. Within one object, where a default may not be known, one type will do.
func (m *merger) startedAlike(from, to *home) bool {
	is, wanted := m.typeName(from.value), m.typeName(to.value)
	switch {
	case is == "a function" && wanted == "a function":
		return false // code follows by itself
	case from.defaults != nil && to.defaults != nil:
		return !m.edited(from.defaults, to.defaults)
	}
	return from.owner != nil && from.owner == to.owner && (is == wanted || is == "" || wanted == "")
}

func (m *merger) moveValue(from, to *home) {
	if !same(from.value, to.value) {
		if !m.assign(to.holder, to.key, from.value) {
			return // it is frozen
		}
		if to.script != nil && to.holder == to.script.script.script.Object {
			to.script.regain(to.key, from.value)
		}
		if from.defaults == nil || isAnObject(from.value) || !same(from.value, from.defaults.value) {
			m.note("moved the value of %s to %s", from.path, to.path)
		}
	}
	from.moved, to.moved = true, true
	if isAnObject(from.value) && from.defaults != nil && to.defaults != nil {
		// Its old default lets go of it, and the fresh parts give way to the live ones.
		m.holders, m.linked = map[*shape]*goja.Object{}, true
		m.pairLive(versions{from.value, from.defaults, to.defaults, to.value})
		m.holders, m.linked = nil, false
		m.transferOwnership(from.defaults, nil)
	}
}

// assign sets a property as a script would, undoably. It reports whether the object took it.
func (t *reload) assign(holder *goja.Object, key string, value goja.Value) bool {
	was := holder.Get(key)
	if holder.Set(key, value) != nil {
		return false
	}
	t.onFailure(func() { must(holder.Set(key, was)) })
	t.guard.forget()
	return true
}

// replaceTwins makes all that the new code has pointed at a fresh object point at the one that moved into its place.
func (m *merger) replaceTwins() {
	if len(m.kept) == 0 {
		return
	}
	m.objects = nil
	for _, object := range m.heap() {
		m.repointIn(object, m.reload.read(object))
	}
	m.objects, m.adopted = nil, nil
	var holders []*goja.Object
	for _, done := range m.renewed {
		holders = append(holders, done.script.script.Object)
	}
	for _, each := range m.stale {
		holders = append(holders, each.scope)
		for _, variable := range each.version.file.Variables {
			id := each.version.identity(variable)
			m.renameObjects(id.defaults)
			if variable.HoldsClass() && each.version.identity(variable.Class).class != nil {
				m.renameObjects(each.version.identity(variable.Class).class.statics)
			}
		}
	}
	for _, holder := range holders {
		for _, e := range m.appendProperties(nil, holder) {
			if live := m.canonical(e.Value); !same(live, e.Value) {
				m.assign(holder, e.Name, live)
			}
		}
	}
}

// renameObjects makes a variable's default, which may be nil, name the objects that stayed.
func (m *merger) renameObjects(defaults *shape) {
	if defaults == nil {
		return
	}
	defaults.walk(func(part *shape) {
		fresh, _ := part.value.(*goja.Object)
		live := m.kept[fresh]
		if live == nil {
			return
		}
		set(m.reload, &part.value, goja.Value(live))
		if part.kind != reference {
			put(m.reload, m.owned, fresh, nil)
			put(m.reload, m.owned, live, part)
		}
	})
}
