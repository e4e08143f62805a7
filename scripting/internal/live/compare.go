package live

import (
	"slices"

	"github.com/dop251/goja"
)

// This file answers the merge rule's two questions: was the default edited, and has play changed the value?

// edited compares two defaults: data by structure, functions by text, and references by what they name.
func (m *merger) edited(old, next *shape) bool {
	if old == nil || next == nil {
		return true
	}
	switch {
	case old.kind == primitive || next.kind == primitive:
		return old.kind != next.kind || !same(old.value, next.value)
	case old.target != nil && next.target != nil:
		return old.target.path() != next.target.path()
	case old.kind == reference || next.kind == reference:
		return old.kind != next.kind || !same(old.value, m.canonical(next.value))
	case !alike(old, next) || old.text != next.text || len(old.members) != len(next.members):
		return true
	case len(old.members) == 0:
		// What a function has closed over cannot be seen, but the call that made it can.
		return old.kind == function && old.written != next.written
	}
	pair := [2]*shape{old, next}
	edited, known := m.edits[pair]
	if !known {
		for i, now := range next.members {
			if was := old.members[i]; was.id(unchanged) != now.id(m.canonical) && !madeKey(was, now) || m.edited(was.shape, now.shape) {
				edited = true
				break
			}
		}
		m.edits[pair] = edited
	}
	return edited
}

// madeKey reports whether a Map's keys are objects that each run makes anew, and so look alike at best.
func madeKey(was, now member) bool {
	_, isObject := was.key.(*goja.Object)
	return isObject && was.name == now.name
}

// open gives live's contents if it is still an object like its default, and not some other variable's.
func (m *merger) open(live goja.Value, old *shape) (object *goja.Object, held contents, ok bool) {
	if object, ok = live.(*goja.Object); !ok {
		return nil, held, false
	}
	if object != old.value && (m.owned[object] != nil || m.foreign[object] || m.classes[object] != nil) {
		return nil, held, false
	}
	held = m.read(object)
	return object, held, alike(old, &shape{kind: old.kind, made: held.kind, class: m.constructorOf(object)})
}

func (m *merger) extensible(object *goja.Object) bool {
	return mustValue(m.collections.isExtensible(goja.Undefined(), object)).ToBoolean()
}

// untouched reports whether live still equals its default.
func (m *merger) untouched(live goja.Value, old *shape) bool {
	switch {
	case old.target != nil:
		return m.holders[old.target] != nil && same(live, m.holders[old.target])
	case old.kind == primitive || old.kind == reference || old.value == nil:
		return same(live, old.value)
	case old.kind == function && m.holders == nil:
		return same(live, old.value)
	}
	object, held, ok := m.open(live, old)
	if !ok {
		return false
	}
	if m.holders != nil && m.holders[old] == nil {
		m.holders[old] = object
	}
	if _, text := m.classify(object, held); text != old.text || text != "" {
		return text == old.text
	}
	if old.kind == keyed {
		return len(held.entries) == len(old.members) && !slices.ContainsFunc(held.entries, func(e entry) bool {
			return old.member(e.id()) == nil || !m.untouched(e.Value, old.member(e.id()))
		})
	}
	return slices.EqualFunc(m.flatten(held), old.members, func(item goja.Value, was member) bool { return m.untouched(item, was.shape) })
}
