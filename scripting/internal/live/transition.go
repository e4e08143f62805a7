package live

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/unit"
)

// transition is how the instances of one type get to another, worked out once for them all.
type transition struct {
	from, to *scriptType
	fields   []fieldChange
	removed  []*shape
	declared map[string]bool // by either class
	// construct is true if some instance may need a value that only the new constructor can make.
	construct bool
	// initialise is true if the fields' own initializers can make all those values, which is much quicker.
	initialise bool
	merger     *merger
}

// fieldChange is one field of the new class.
type fieldChange struct {
	old, next *shape // old is nil for an added field
	// oldField and field are indices in the schemas, or -1 where it is not a @field.
	oldField, field int
	transient       bool
	retyped         bool
	edited          bool
	needsFresh      bool          // each instance needs a value of its own from the new class
	initializer     goja.Callable // of the class that declares it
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
	tr := &transition{from: from, to: to, merger: t.newMerger(), declared: map[string]bool{}}
	for _, each := range slices.Concat(from.defaults.members, to.defaults.members) {
		tr.declared[each.name] = true
	}
	tr.merger.holders = map[*shape]*goja.Object{}
	for _, now := range to.defaults.members {
		change := fieldChange{old: tr.predecessor(now.name), next: now.shape, oldField: -1, field: to.fieldAt(now.name)}
		if change.transient = slices.Contains(to.transient, now.name); change.old != nil {
			change.oldField = from.fieldAt(change.old.name)
		}
		change.retyped = change.oldField >= 0 && change.field >= 0 && !from.schema.Fields[change.oldField].Type.Equal(to.schema.Fields[change.field].Type)
		change.edited = tr.merger.edited(change.old, change.next)
		change.needsFresh = change.transient || change.old == nil || change.edited && !tr.merger.onlyPrimitivesDiffer(change.old, change.next)
		tr.construct = tr.construct || change.retyped || change.old != nil && (change.old.name != now.name || (change.oldField < 0) != (change.field < 0))
		now.walk(func(part *shape) {
			stale := part.kind == function && t.isStale(part.text)
			tr.construct, tr.merger.linked = tr.construct || stale, tr.merger.linked || stale || part.target != nil
		})
		tr.fields = append(tr.fields, change)
	}
	for _, was := range from.defaults.members {
		if !slices.ContainsFunc(tr.fields, func(change fieldChange) bool { return change.old == was.shape }) {
			tr.removed = append(tr.removed, was.shape)
		}
	}
	if !tr.construct && slices.ContainsFunc(tr.fields, func(change fieldChange) bool { return change.needsFresh }) {
		tr.construct = tr.merger.linked || !t.findInitializers(tr)
		tr.initialise = !tr.construct
	}
	tr.merger.linked = tr.merger.linked && tr.construct
	return tr
}

// findInitializers reports whether each field that needs a fresh value gets, from its
// initializer alone, just what the whole constructor would give it.
func (t *reload) findInitializers(tr *transition) bool {
	state := t.snapshot(t.needs(tr.to.module))
	defer state.restore()
	probe := tr.to.defaults.value.(*goja.Object)
	for i := range tr.fields {
		change := &tr.fields[i]
		if !change.needsFresh {
			continue
		}
		if change.field >= 0 && (tr.to.fields[change.field].shared || tr.to.fields[change.field].get != nil) {
			return false
		}
		var text string
		for prototype := tr.to.prototype; prototype != nil && text == ""; prototype = prototype.Prototype() {
			_, texts := t.initializerTexts(prototype)
			change.initializer, text = t.initializer(prototype), texts[change.next.name]
		}
		// One that reads other fields must see their defaults, and not what play has made of them.
		if text == "" || (strings.Contains(text, "this") || strings.Contains(text, "super")) && text != change.next.text {
			return false
		}
		var value goja.Value
		t.asProbe(func() { value = t.initialValue(change.initializer, probe, change.next.name) })
		if tr.merger.edited(t.newReader(state).shape(value, nil, ""), change.next) {
			return false
		}
	}
	return true
}
