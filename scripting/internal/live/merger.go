package live

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// merger carries out what merge decides, and remembers which live object stands for each fresh one.
type merger struct {
	*reload
	// kept maps a fresh object to the live one that stays in its place.
	kept map[*goja.Object]*goja.Object
	// holders maps a part of an instance's old default to that instance's own object.
	// It is nil for module variables, whose shapes were read from the live objects themselves.
	holders map[*shape]*goja.Object
	edits   map[[2]*shape]bool
	adopted []*goja.Object
	// linked is true if unedited parts need pairing too: one part refers to another, or is a function that has moved.
	linked bool
}

func (t *reload) newMerger() *merger {
	return &merger{reload: t, kept: map[*goja.Object]*goja.Object{}, edits: map[[2]*shape]bool{}}
}

func (m *merger) canonical(value goja.Value) goja.Value {
	if object, ok := value.(*goja.Object); ok && m.kept[object] != nil {
		return m.kept[object]
	}
	return value
}

func (m *merger) keep(live *goja.Object, old *shape, fresh goja.Value) {
	if m.holders == nil {
		return
	}
	if m.holders[old] = live; fresh != nil {
		if made, ok := fresh.(*goja.Object); ok {
			m.kept[made] = live
		}
	}
}

func (m *merger) contentsOf(fresh goja.Value) contents {
	if object, ok := fresh.(*goja.Object); ok {
		return m.read(object)
	}
	return contents{}
}

func (c contents) byID(canonical func(goja.Value) goja.Value) map[any]entry {
	entries := make(map[any]entry, len(c.entries))
	for _, e := range c.entries {
		entries[entry{e.Property, canonical(e.key)}.id()] = e
	}
	return entries
}

func isNative(text string) bool { return strings.HasSuffix(text, "{ [native code] }") }

// takeBody gives a function its new body, so that whoever holds it calls the new code.
func (m *merger) takeBody(live goja.Value, old, next *shape, fresh goja.Value) bool {
	made, isObject := fresh.(*goja.Object)
	if old.kind != function || next.kind != function || !isObject || !alike(old, next) || isNative(old.text) || isNative(next.text) {
		return false
	}
	object := live.(*goja.Object)
	m.keep(object, old, made)
	if strings.HasPrefix(next.text, "class") { // one that a function made
		m.succeed(&class{constructor: object}, made).link(m.reload)
		return true
	}
	m.swapBody(object, made)
	return true
}

// refill gives an untouched Set its new members in place.
func (m *merger) refill(live goja.Value, old, next *shape, fresh goja.Value) bool {
	if old.made != seam.SetObject || !alike(old, next) || fresh == nil {
		return false
	}
	object, made := live.(*goja.Object), m.contentsOf(fresh)
	for i, item := range made.items {
		made.items[i] = m.adopt(nil, item)
	}
	m.keep(object, old, fresh)
	m.rewrite(object, m.read(object), made)
	return true
}

// adopt takes a fresh value into the live state. With none, the default is a primitive or a reference.
func (m *merger) adopt(next *shape, fresh goja.Value) goja.Value {
	if fresh == nil && next != nil {
		fresh = next.value
	}
	object, isObject := fresh.(*goja.Object)
	if !isObject {
		return fresh
	}
	if kept := m.kept[object]; kept != nil && (next == nil || next.kind == reference) {
		return kept
	}
	// It is wanted for itself, so nothing old stands for it or its parts after all.
	if next != nil && m.holders == nil {
		next.walk(func(part *shape) {
			if made, ok := part.value.(*goja.Object); ok && part.kind != reference {
				delete(m.kept, made)
			}
		})
	}
	m.adopted = append(m.adopted, object)
	return object
}

// repoint makes the adopted values refer to the objects that stayed, not to their fresh twins.
func (m *merger) repoint(existing *snapshot) {
	seen := map[*goja.Object]bool{}
	for len(m.adopted) > 0 {
		object := m.adopted[0]
		if m.adopted = m.adopted[1:]; !seen[object] && !existing.has(object) && !m.foreign[object] {
			seen[object] = true
			m.repointIn(object, m.read(object))
		}
	}
}

func (m *merger) repointIn(object *goja.Object, held contents) {
	wanted := contents{held.kind, slices.Clone(held.entries), slices.Clone(held.items), held.bytes}
	for i := range wanted.entries {
		e := &wanted.entries[i]
		e.key, e.Value = m.adopt(nil, e.key), m.adopt(nil, e.Value)
	}
	for i, item := range wanted.items {
		wanted.items[i] = m.adopt(nil, item)
	}
	m.rewrite(object, held, wanted)
}

// conflict reports an edited default that play's own value stands in the way of.
func (m *merger) conflict(live goja.Value, old, next *shape) {
	alreadyThere := next.kind == primitive && same(live, next.value)
	// A package's objects often differ from run to run with no edit at all.
	unstable := old.made == seam.ClassInstance && old.kind == whole && alike(old, next) && old.written == next.written
	if !alreadyThere && !unstable {
		m.noteKept(next, ChangedByPlay)
	}
}
