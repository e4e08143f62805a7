package live

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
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
	needsFresh      bool // each instance needs a value of its own from the new class
	initializer     func(*goja.Object) goja.Value
}

func (k *scriptType) fieldAt(key string) int {
	return slices.IndexFunc(k.fields, func(slot fieldSlot) bool { return slot.key == key })
}

// predecessor finds the old field that a new one carries on from, or gives nil.
func (t *reload) predecessor(from, to *scriptType, key string) *shape {
	if old := from.defaults.member(key); old != nil {
		return old
	}
	for _, known := range t.ancestry(to.class) {
		if old := t.renamedFields[renamedField{known, key}]; old != "" {
			return from.defaults.member(old)
		}
	}
	var name string
	var formerly []string
	if i := to.fieldAt(key); i >= 0 {
		name, formerly = to.schema.Fields[i].Name, to.schema.Fields[i].Formerly
	}
	for _, old := range from.defaults.members {
		if to.defaults.member(old.name) != nil {
			continue
		}
		i := from.fieldAt(old.name)
		undone := i >= 0 && slices.Contains(from.schema.Fields[i].Formerly, name) // a rename, taken back
		// A #private's key is another if its class could not be matched.
		if was := displayName(old.name); undone || was == displayName(key) || slices.Contains(formerly, strings.TrimPrefix(was, "#")) {
			return old.shape
		}
	}
	return nil
}

func (t *reload) newTransition(from, to *scriptType) *transition {
	tr := &transition{from: from, to: to, merger: t.newMerger(), declared: map[string]bool{}}
	tr.merger.holders, tr.merger.predecessors = map[*shape]*goja.Object{}, map[*shape]*shape{}
	if from.defaults == to.defaults { // only the bodies of functions were edited
		return tr
	}
	for _, each := range slices.Concat(from.defaults.members, to.defaults.members) {
		tr.declared[each.name] = true
	}
	for _, now := range to.defaults.members {
		tr.merger.predecessors[now.shape] = t.predecessor(from, to, now.name)
	}
	for _, now := range to.defaults.members {
		change := fieldChange{old: tr.merger.predecessors[now.shape], next: now.shape, oldField: -1, field: to.fieldAt(now.name)}
		change.transient = slices.Contains(to.transient, now.name)
		if change.old != nil {
			change.oldField = from.fieldAt(change.old.name)
		}
		change.retyped = change.oldField >= 0 && change.field >= 0 && !storeAlike(from.schema.Fields[change.oldField].Type, to.schema.Fields[change.field].Type)
		change.edited = tr.merger.edited(change.old, change.next)
		if change.edited && change.old != nil && change.old.size() != change.next.size() {
			t.resizedFields[to] = append(t.resizedFields[to], displayName(now.name))
		}
		if change.old == nil {
			t.addedFields[to] = append(t.addedFields[to], now.shape)
		}
		if change.edited {
			if known, field := to.declaration(now.name); field != nil {
				tr.merger.declarations[now.shape] = site{known.identity.version, field}
			}
		}
		change.needsFresh = change.transient || change.old == nil || change.edited && !tr.merger.onlyPrimitivesDiffer(change.old, change.next)
		tr.construct = tr.construct || change.retyped || change.old != nil && (change.old.name != now.name || (change.oldField < 0) != (change.field < 0))
		now.walk(func(part *shape) { tr.merger.linked = tr.merger.linked || part.target != nil && !isMark(part.name) })
		tr.fields = append(tr.fields, change)
	}
	for _, was := range from.defaults.members {
		if !slices.ContainsFunc(tr.fields, func(change fieldChange) bool { return change.old == was.shape }) {
			tr.removed = append(tr.removed, was.shape)
		}
	}
	tr.construct = tr.construct || brands(from) != brands(to)
	if !tr.construct && slices.ContainsFunc(tr.fields, func(change fieldChange) bool { return change.needsFresh }) {
		tr.construct = tr.merger.linked || !t.findInitializers(tr)
		tr.initialise = !tr.construct
	}
	tr.merger.linked = tr.merger.linked && tr.construct
	return tr
}

// brands counts the classes with #private members that a type's instances belong to. Only a constructor can add one.
func brands(k *scriptType) (count int) {
	if probe, ok := k.defaults.value.(*goja.Object); ok {
		for _, key := range probe.GetOwnPropertyNames() {
			if isMark(key) {
				count++
			}
		}
	}
	return count
}

// findInitializers reports whether each field that needs a fresh value gets, from its
// initializer alone, just what the whole constructor would give it.
func (t *reload) findInitializers(tr *transition) bool {
	probe := tr.to.defaults.value.(*goja.Object)
	for i := range tr.fields {
		change := &tr.fields[i]
		if !change.needsFresh {
			continue
		}
		if change.field >= 0 && (tr.to.fields[change.field].shared || tr.to.fields[change.field].get != nil) {
			return false
		}
		known, field := tr.to.declaration(change.next.name)
		// One that reads other fields must see their defaults, and not what play has made of them.
		if field == nil || field.Value != nil && resolve.UsesThis(field.Value) && !syntax.IsFunction(syntax.Unnamed(field.Value)) {
			return false
		}
		change.initializer = t.fieldMaker(known.identity.version, field, func(*resolve.Variable) bool { return false })
		if change.initializer == nil {
			return false
		}
		var alone *shape
		t.trial(tr.to.module, func() {
			t.asProbe(func() { alone = t.newReader().shape(change.initializer(probe), nil, "") })
		})
		if alone != nil {
			alone.varyLike(change.next)
		}
		if tr.merger.edited(alone, change.next) {
			return false
		}
	}
	return true
}
