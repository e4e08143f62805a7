package live

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue"
)

// merger answers merge's questions, and remembers which live object stands for each fresh one.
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
	for _, e := range held.entries {
		held.items = append(held.items, m.VM.ToValue(e.Name), e.Value)
	}
	return slices.EqualFunc(held.items, old.members, func(item goja.Value, was member) bool { return m.untouched(item, was.shape) })
}

// pairShapes settles, before any module variable is merged, which old object
// stands for each new one, wherever play may have moved it.
func (m *merger) pairShapes(old, next *shape) {
	if old == nil || next.kind == primitive || next.kind == reference || next.value == nil || !alike(old, next) {
		return
	}
	object := old.value.(*goja.Object)
	replaced := old.kind == whole && old.made != glue.SetObject || old.kind == function && isNative(old.text) || !m.extensible(object)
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
		if old == nil || next.kind == primitive || next.kind == reference || next.value == nil || !alike(old, next) {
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
	if old.made != glue.SetObject || !alike(old, next) || fresh == nil {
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
	unstable := old.made == glue.ClassInstance && old.kind == whole && alike(old, next) && old.written == next.written
	if !alreadyThere && !unstable {
		m.noteKept(next, ChangedByPlay)
	}
}
