package live

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/plural"
)

// This file is for a value of play's whose default an edit puts in another wrapping:
//
//	seen = [];    becomes   seen = new Set();
//	queue = [];   becomes   queue = new Queue(); // which has `items = []`

// plainItems gives those of a default that is an array or a Set with no objects in it.
func plainItems(s *shape) (items []goja.Value, ok bool) {
	items = slices.Clone(s.values)
	for _, item := range s.members {
		items = append(items, item.value)
	}
	return items, (s.made == seam.ArrayObject || s.made == seam.SetObject) && !slices.ContainsFunc(items, isAnObject)
}

// moveItems fills a fresh Set from play's array, or the other way round. It reports whether the edit was such a one.
func (m *merger) moveItems(v versions) bool {
	was, wasPlain := plainItems(v.old)
	now, isPlain := plainItems(v.next)
	if !wasPlain || !isPlain || v.old.made == v.next.made || !isAnObject(v.fresh) {
		return false
	}
	live, ok := m.stillLike(v.live, v.old)
	if !ok {
		return false
	}
	fresh, items := v.fresh.(*goja.Object), m.read(live).items
	if slices.Contains(items, nil) || !m.rewrite(fresh, m.read(fresh), contents{kind: v.next.made, items: items}) { // nil is a hole
		return false
	}
	if repeats := len(items) - len(m.read(fresh).items); repeats > 0 {
		m.note("%s is a Set now, so it has lost %s", m.nameOf(v.next), plural.Count(repeats, "repeated item"))
	}
	if !slices.EqualFunc(was, now, same) {
		m.noteKept(v.next, ChangedByPlay)
	}
	m.abandonContainer(live, v.next)
	return true
}

// wrapValue puts play's value into the fresh object, if just one of its members has the old default.
// It reports whether one has. The value moves after the merges, with the others of movedvalues.go.
func (m *merger) wrapValue(v versions) bool {
	wrapper, isObject := v.fresh.(*goja.Object)
	isValue := v.old.kind == primitive || v.old.made == seam.ArrayObject || v.old.made == seam.SetObject || v.old.kind == keyed
	if !isObject || !isValue || v.next.kind != keyed || v.next.made != seam.ClassInstance && v.next.made != seam.PlainObject || !m.extensible(wrapper) {
		return false
	}
	wanted := m.typeName(v.old.value)
	fitting := slices.DeleteFunc(slices.Clone(v.next.members), func(part member) bool {
		return isMark(part.name) || m.typeName(part.value) != wanted || m.edited(v.old, part.shape)
	})
	if wanted == "" || m.typeName(v.live) != wanted || len(fitting) != 1 {
		return false
	}
	from := &home{path: m.nameOf(v.next), value: v.live, defaults: v.old}
	m.wrapped = append(m.wrapped, [2]*home{from, m.memberHome(wrapper, fitting[0].shape, wrapper.Get(fitting[0].name))})
	return true
}
