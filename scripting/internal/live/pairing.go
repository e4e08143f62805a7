package live

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// This file finds which live object stands for each fresh one, so that what names the fresh one can be given the live one.

func pairable(old, next *shape) bool {
	return old != nil && next.kind != primitive && next.kind != reference && next.value != nil && alike(old, next)
}

// pairShapes settles, before any module variable is merged, which old object
// stands for each new one, wherever play may have moved it.
func (m *merger) pairShapes(old, next *shape) {
	if !pairable(old, next) {
		return
	}
	object := old.value.(*goja.Object)
	replaced := old.kind == whole && old.made != seam.SetObject || old.kind == function && isNative(old.text) || !m.extensible(object)
	if !replaced {
		m.kept[next.value.(*goja.Object)] = object
	}
	pairMembers := func() {
		for _, now := range next.members {
			m.pairShapes(old.member(now.id(m.canonical)), now.shape)
		}
	}
	if old.kind != whole {
		pairMembers()
	}
	// Nothing inside a whole is merged, so it stays with all its parts or with none.
	if (replaced || old.kind == whole) && !m.editedInside(old, next) {
		m.kept[next.value.(*goja.Object)] = object
		pairMembers()
	}
}

// editedInside is edited for a value whose parts, not yet paired, may refer to one another.
func (m *merger) editedInside(old, next *shape) bool {
	var tried []*goja.Object
	var pair func(old, next *shape)
	pair = func(old, next *shape) {
		if !pairable(old, next) {
			return
		}
		if fresh := next.value.(*goja.Object); m.kept[fresh] == nil {
			m.kept[fresh], tried = old.value.(*goja.Object), append(tried, fresh)
		}
		for _, now := range next.members {
			pair(old.member(now.id(m.canonical)), now.shape)
		}
	}
	pair(old, next)
	edited := m.edited(old, next)
	for _, fresh := range tried {
		delete(m.kept, fresh)
	}
	return edited
}

// pairLive is pairShapes for an instance, whose objects can be found only by looking.
func (m *merger) pairLive(live goja.Value, old, next *shape, fresh goja.Value) {
	if m.holders == nil || !m.linked || old.kind == primitive || old.kind == reference {
		return
	}
	object, held, ok := m.open(live, old)
	if !ok {
		return
	}
	m.keep(object, old, fresh)
	made := m.contentsOf(fresh)
	lives, freshes := held.byID(unchanged), made.byID(unchanged)
	for i, was := range old.members {
		if id := was.id(unchanged); old.kind == keyed {
			m.pairLive(lives[id].Value, was.shape, next.members[i].shape, freshes[id].Value)
		} else if old.kind == list && len(held.items) == len(old.members) && i < len(made.items) {
			m.pairLive(held.items[i], was.shape, next.members[i].shape, made.items[i])
		}
	}
}
