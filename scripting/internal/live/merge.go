package live

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// merge is the one rule of a live reload, for fields, statics and module variables alike:
//
//	What play has changed is kept. What play has not changed follows the edit.
//
// live is the value now, old and next are the default before and after the edit,
// and fresh is a value just made from next. It gives what the holder should hold.
func (m *merger) merge(live goja.Value, old, next *shape, fresh goja.Value) goja.Value {
	if !m.edited(old, next) {
		m.pairLive(live, old, next, fresh)
		return live
	}
	if object, held, ok := m.openFor(live, old, next); ok {
		m.keep(object, old, fresh)
		if old.kind == keyed {
			m.rewrite(object, held, m.mergeKeyed(held, old, next, m.contentsOf(fresh)))
		} else {
			m.rewrite(object, held, m.mergeList(held, old, next, m.contentsOf(fresh)))
		}
		return live
	}
	if !m.untouched(live, old) {
		m.conflict(live, old, next)
		return live
	}
	if m.takeBody(live, old, next, fresh) || m.refill(live, old, next, fresh) {
		return live
	}
	return m.adopt(next, fresh)
}

// openFor gives live's contents if the edit can be merged into it member by member.
func (m *merger) openFor(live goja.Value, old, next *shape) (object *goja.Object, held contents, ok bool) {
	if !alike(old, next) || old.kind != keyed && old.kind != list {
		return nil, held, false
	}
	if object, held, ok = m.open(live, old); !ok || !m.extensible(object) {
		return nil, held, false
	}
	if old.kind == keyed {
		return object, held, true
	}
	// Indices mean the same on all three sides only if play has kept the length,
	// and the edit has kept it too or has only added or removed at the end.
	shared := min(len(old.members), len(next.members))
	aligned := len(old.members) == len(next.members) || m.untouched(live, old) ||
		!slices.ContainsFunc(old.members[:shared], func(was member) bool { return m.edited(was.shape, next.member(was.name)) })
	return object, held, aligned && len(held.items) == len(old.members)
}

func (m *merger) mergeKeyed(live contents, old, next *shape, fresh contents) contents {
	merged := contents{kind: live.kind}
	lives, freshes := live.byID(unchanged), fresh.byID(m.canonical)
	for _, now := range next.members {
		id := now.id(m.canonical)
		was, made := old.member(id), freshes[id]
		current, present := lives[id]
		delete(lives, id)
		switch {
		case was == nil && !present: // the edit added it
			made.key, made.Value = m.canonical(made.key), m.adopt(now.shape, made.Value)
			current = made
		case !present: // play removed it
			continue
		case was == nil: // play added it first
		case now.value == nil && m.edited(was, now.shape): // a getter or setter
			current = made
		case current.Value != nil:
			current.Value = m.merge(current.Value, was, now.shape, made.Value)
		}
		merged.entries = append(merged.entries, current)
	}
	for _, current := range live.entries {
		_, left := lives[current.id()]
		if was := old.member(current.id()); left && (was == nil || !m.untouched(current.Value, was)) {
			merged.entries = append(merged.entries, current)
		}
	}
	return merged
}

func (m *merger) mergeList(live contents, old, next *shape, fresh contents) contents {
	merged := contents{kind: seam.ArrayObject}
	for i, now := range next.members {
		var made goja.Value
		if i < len(fresh.items) {
			made = fresh.items[i]
		}
		if i < len(live.items) {
			merged.items = append(merged.items, m.merge(live.items[i], old.members[i].shape, now.shape, made))
		} else {
			merged.items = append(merged.items, m.adopt(now.shape, made))
		}
	}
	for i := len(next.members); i < len(live.items); i++ {
		if !m.untouched(live.items[i], old.members[i].shape) {
			merged.items = append(merged.items, live.items[i])
		}
	}
	return merged
}
