package live

import (
	"slices"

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
	// holder is the scope or the class whose variable or static is being merged.
	holder *goja.Object
	// declarations gives where each whole default that was edited is written.
	declarations map[*shape]site
	// found holds the objects that holders has had, of this instance and earlier ones.
	found map[*goja.Object]bool
	// rowPlaces holds what findRows has said of each live table, so that pairing and merging agree.
	rowPlaces map[livePart][]int

	// These remember what follows from the two defaults alone, and so serve every instance.
	edits      map[[2]*shape]bool
	rowPairs   map[[2]*shape][]int
	successors map[*shape]*shape
	// predecessors gives the old default of each field of a script.
	predecessors map[*shape]*shape

	opened  []versions     // containers whose members are still to be merged
	copies  []*goja.Object // of frozen objects, to be frozen once they are merged
	adopted []adoption
	// linked is true if unedited parts need pairing too: one part refers to another.
	linked bool
}

// adoption is a fresh object that has joined the live state, as part of a default.
type adoption struct {
	object *goja.Object
	partOf *shape
}

func (t *reload) newMerger() *merger {
	return &merger{
		reload: t, kept: map[*goja.Object]*goja.Object{}, found: map[*goja.Object]bool{}, rowPlaces: map[livePart][]int{},
		edits: map[[2]*shape]bool{}, rowPairs: map[[2]*shape][]int{}, declarations: map[*shape]site{},
	}
}

// canonical gives the live object that stays in place of a fresh one, and any other value as it is.
func (m *merger) canonical(value goja.Value) goja.Value {
	if object, ok := value.(*goja.Object); ok && m.kept[object] != nil {
		return m.kept[object]
	}
	return value
}

// keep records that an instance's object stays. For module variables, pairShapes has done so.
func (m *merger) keep(v versions) {
	if m.holders == nil {
		return
	}
	live := v.live.(*goja.Object)
	m.holders[v.old], m.found[live] = live, true
	if made, ok := v.fresh.(*goja.Object); ok {
		m.kept[made] = live
	}
}

// noteMerged records an object of a class whose members the rule is being applied to, so that it is not applied again for the class.
func (m *merger) noteMerged(v versions) {
	if v.next.made == seam.ClassInstance {
		m.mergedObjects[v.live.(*goja.Object)] = true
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

// adopt takes a fresh value into the live state. With none, the default is a primitive or a reference.
func (m *merger) adopt(next *shape, fresh goja.Value) goja.Value {
	if fresh == nil {
		fresh = next.value
	}
	object, isObject := fresh.(*goja.Object)
	if !isObject || next.kind == reference {
		return m.adoptPart(next, fresh)
	}
	// The fresh object replaces the old one with all that is in it, so references to any of it must lead to the fresh parts.
	if m.holders == nil {
		m.unpair(next)
	}
	m.adopted = append(m.adopted, adoption{object, next})
	return object
}

// adoptPart gives the live object that stays in place of a fresh value, and adopts the value if there is none.
func (m *merger) adoptPart(partOf *shape, fresh goja.Value) goja.Value {
	object, isObject := fresh.(*goja.Object)
	if !isObject {
		return fresh
	}
	if kept := m.kept[object]; kept != nil {
		return kept
	}
	m.adopted = append(m.adopted, adoption{object, partOf})
	return object
}

// repoint makes the adopted values refer to the objects that stayed, not to their fresh twins.
func (m *merger) repoint() {
	seen := map[*goja.Object]bool{}
	for len(m.adopted) > 0 {
		each := pop(&m.adopted)
		if !seen[each.object] && !m.guard.existed(each.object) && m.owned[each.object] == nil && !m.lasting[each.object] && m.classes[each.object] == nil && !m.foreign[each.object] {
			seen[each.object] = true
			m.repointPart(each, m.read(each.object))
		}
	}
}

// repointIn does the same for an object that was there before, and that fresh values were put into.
func (m *merger) repointIn(object *goja.Object, held contents) {
	partOf := m.owned[object]
	if partOf == nil {
		partOf = &shape{name: "an object that a top-level statement wrote to"}
	}
	m.repointPart(adoption{object, partOf}, held)
}

func (m *merger) repointPart(each adoption, held contents) {
	wanted := contents{held.kind, slices.Clone(held.entries), slices.Clone(held.items), held.bytes}
	for i := range wanted.entries {
		e := &wanted.entries[i]
		e.key, e.Value = m.adoptPart(each.partOf, e.key), m.adoptPart(each.partOf, e.Value)
	}
	for i, item := range wanted.items {
		wanted.items[i] = m.adoptPart(each.partOf, item)
	}
	if !m.rewrite(each.object, held, wanted) {
		m.report.Notes = appendOnce(m.report.Notes, m.nameOf(each.partOf)+" is frozen or sealed, so it refers to copies of objects that the game goes on using; `.reload full` mends that")
	}
}

func appendOnce(notes []string, note string) []string {
	if len(notes) >= maxKept || slices.Contains(notes, note) {
		return notes
	}
	return append(notes, note)
}

func (m *merger) rewriteOrReport(object *goja.Object, held, wanted contents, next *shape) {
	if !m.rewrite(object, held, wanted) {
		m.noteKept(next, ReadOnly)
	}
}

// alreadyThere reports whether play's value is just what a default of one value would give.
func (m *merger) alreadyThere(live goja.Value, next *shape) bool {
	if next.kind == reference {
		return same(live, m.canonical(next.value))
	}
	isEmptyList := next.kind == list && len(next.members) == 0
	return (next.kind == primitive || len(next.values) > 0 || isEmptyList) && m.untouched(live, next)
}

// conflict reports an edited default that play's own value stands in the way of.
func (m *merger) conflict(v versions) {
	old, next := v.old, v.next
	if m.alreadyThere(v.live, next) {
		if next.kind != reference || len(m.shiftedRowsOf(next)) == 0 { // or it may be only keepsRow that made it differ
			m.noteCoincidence(old.parent, next)
		}
		return
	}
	if old.varies && old.field() != old { // a member, which an edit to its neighbours also makes look edited
		m.note("each %s in %s was drawn or counted when it was made, and keeps its value", displayName(next.name), m.nameOf(next.field()))
		m.noteOtherType(v)
		return
	}
	// A package's objects often differ from run to run with no edit at all.
	unstable := old.made == seam.ClassInstance && old.kind == whole && alike(old, next) && !next.root().rewritten
	if !unstable {
		m.noteKept(next, ChangedByPlay)
		m.noteOtherType(v)
	}
}
