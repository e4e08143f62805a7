package live

import (
	"slices"

	"github.com/dop251/goja"
)

// This file answers the merge rule's two questions: was the default edited, and has play changed the value?

// edited compares two defaults: data by structure, functions by where they were written and what they captured, and references by what they name.
// Each answer is remembered, so asking again at every level of a default costs one pass in all.
func (m *merger) edited(old, next *shape) bool {
	if edited, known := m.editedItself(old, next); known {
		return edited
	}
	type frame struct {
		old, next *shape
		member    int
	}
	for stack := []frame{{old, next, 0}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.member == len(top.next.members) {
			m.edits[[2]*shape{top.old, top.next}] = false
			pop(&stack)
			continue
		}
		was, now := top.old.members[top.member], top.next.members[top.member]
		top.member++
		edited, known := true, true
		if m.sameKey(was, now) {
			edited, known = m.editedItself(was.shape, now.shape)
		}
		if !known {
			stack = append(stack, frame{was.shape, now.shape, 0})
		} else if edited {
			for _, container := range stack {
				m.edits[[2]*shape{container.old, container.next}] = true
			}
			return true
		}
	}
	return false
}

// editedItself answers edited where that takes no look at the members.
func (m *merger) editedItself(old, next *shape) (edited, known bool) {
	switch {
	case old == nil || next == nil || next.varies && !old.varies:
		return true, true
	case old.kind == primitive || next.kind == primitive:
		return old.kind != next.kind || !same(old.value, next.value), true
	case old.target != nil && next.target != nil:
		return !m.sameTarget(old.target, next.target), true
	case old.kind == reference || next.kind == reference:
		return old.kind != next.kind || !same(old.value, m.canonical(next.value)), true
	case !alike(old, next) || old.text != next.text || len(old.members) != len(next.members):
		return true, true
	case len(old.members) == 0:
		return !slices.EqualFunc(old.values, next.values, same), true
	}
	edited, known = m.edits[[2]*shape{old, next}]
	return edited, known
}

func (m *merger) sameKey(was, now member) bool {
	// A Map's keys may be objects that each run makes anew, and so look alike at best.
	if was.name == now.name && (was.key == nil || isAnObject(was.key)) {
		return true
	}
	return was.id(unchanged) == now.id(m.canonical)
}

// sameTarget reports whether next is the part of an instance's new default that old has become.
func (m *merger) sameTarget(old, next *shape) bool {
	if m.successors == nil {
		oldRoot, nextRoot := old.root(), next.root()
		m.successors = map[*shape]*shape{oldRoot: nextRoot}
		for _, now := range nextRoot.members {
			was := m.predecessors[now.shape]
			m.walkPairs(was, now.shape, func(old, next *shape) { m.successors[old] = next })
		}
	}
	return m.successors[old] == next
}

// sameMembers reports whether an edit has neither added, deleted, moved nor renamed any member of a container.
func (m *merger) sameMembers(old, next *shape) bool {
	if len(old.members) != len(next.members) {
		return false
	}
	for i, was := range m.pairMembers(old, next) {
		if was != i || !m.sameKey(old.members[i], next.members[i]) {
			return false
		}
	}
	return true
}

// onlyPrimitivesDiffer reports whether an edit can be merged from the shapes alone, with no fresh value.
func (m *merger) onlyPrimitivesDiffer(old, next *shape) bool {
	for stack := [][2]*shape{{old, next}}; len(stack) > 0; {
		pair := pop(&stack)
		old, next := pair[0], pair[1]
		switch {
		case !m.edited(old, next) || old.varies: // either way the live value stays
		case next.varies:
			return false
		case old.kind == primitive && next.kind == primitive:
		case !pairable(old, next) || !alike(old, next) || !m.extensible(next.value.(*goja.Object)):
			return false
		case len(next.values) > 0 && len(old.members) == 0:
		case !byMember(old, next) || !m.sameMembers(old, next):
			return false
		default:
			for i, now := range next.members {
				stack = append(stack, [2]*shape{old.members[i].shape, now.shape})
			}
		}
	}
	return true
}

// stillLike gives live as an object if it is still one like its default, and not some other variable's.
func (m *merger) stillLike(live goja.Value, old *shape) (*goja.Object, bool) {
	object, ok := live.(*goja.Object)
	if !ok || object != old.value && (m.owned[object] != nil || m.foreign[object] || m.classes[object] != nil) {
		return nil, false
	}
	return object, alike(old, &shape{kind: old.kind, made: m.kindOf(object), class: m.constructorOf(object)})
}

// livePart is a live value and its default.
type livePart struct {
	live goja.Value
	old  *shape
}

// untouched reports whether live still equals its default.
func (m *merger) untouched(live goja.Value, old *shape) bool {
	// References within the default are checked last, when the objects that they should name have been found.
	var references []livePart
	for stack := []livePart{{live, old}}; len(stack) > 0; {
		part := pop(&stack)
		if part.old.target != nil {
			references = append(references, part)
		} else if !m.untouchedItself(part, &stack) {
			return false
		}
	}
	return !slices.ContainsFunc(references, func(part livePart) bool {
		if m.holders == nil {
			return !same(part.live, m.canonical(part.old.value))
		}
		holder := m.holders[part.old.target]
		return holder == nil || !same(part.live, holder)
	})
}

// untouchedItself compares one value with its default, and adds their members to pending.
func (m *merger) untouchedItself(part livePart, pending *[]livePart) bool {
	old := part.old
	if old.varies {
		return false
	}
	if old.kind == primitive || old.kind == reference || old.value == nil || old.kind == function && m.holders == nil && !same(part.live, old.value) {
		return same(part.live, old.value)
	}
	object, ok := m.stillLike(part.live, old)
	if !ok {
		return false
	}
	if m.holders != nil && m.holders[old] == nil {
		m.holders[old] = object
	}
	held := m.read(object)
	if _, text := m.classify(object, held); text != old.text || text != "" && old.kind != function {
		return text == old.text
	}
	if old.kind == keyed || old.kind == function {
		for _, e := range held.entries {
			was := old.member(e.id())
			if was == nil {
				return false
			}
			*pending = append(*pending, livePart{e.Value, was})
		}
		return len(held.entries) == len(old.members)
	}
	items := m.flatten(held)
	if len(old.members) == 0 {
		return slices.EqualFunc(items, old.values, same)
	}
	if len(items) != len(old.members) {
		return false
	}
	for i, item := range items {
		*pending = append(*pending, livePart{item, old.members[i].shape})
	}
	return true
}
