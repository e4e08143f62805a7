package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// values is the three versions of one script or component. Any of them may be nil.
type values struct {
	*merger
	entity                *entity
	schema                *storage.Schema // nil if no code defines the type
	isComponent           bool
	before, played, after *storage.ScriptFields
	oldDefaults           *jsonc.Node // nil if they are not known
}

// slot is the three versions of one field. A version with no Data does not have it.
type slot struct {
	name                  string
	field                 *storage.Field // nil if the code has no such field
	before, played, after storage.StoredField
}

func (v values) merge() *storage.ScriptFields {
	merged := cmp.Or(v.played, v.after).Without() // a copy
	merged.Fields = nil
	for _, s := range v.slots() {
		if value := v.mergeSlot(s); value.Data != nil {
			merged.Fields = append(merged.Fields, value)
		}
	}
	merged.Fields = append(merged.Fields, v.misfits()...)
	return merged
}

func fieldsOf(stored *storage.ScriptFields) []storage.StoredField {
	if stored == nil {
		return nil
	}
	return stored.Fields
}

// slotName gives the present name of the field that a value is stored for.
func (v values) slotName(stored string) string {
	if v.schema != nil {
		if index := v.schema.StoredIndex(stored); index >= 0 {
			return v.schema.Fields[index].Name
		}
	}
	return stored
}

func (v values) slots() (slots []*slot) {
	slotFor := func(stored storage.StoredField) *slot {
		if stored.Orphan {
			return &slot{} // see misfits
		}
		name := v.slotName(stored.Name)
		if i := slices.IndexFunc(slots, func(s *slot) bool { return s.name == name }); i >= 0 {
			return slots[i]
		}
		s := &slot{name: name}
		if v.schema != nil && v.schema.Index(name) >= 0 {
			s.field = &v.schema.Fields[v.schema.Index(name)]
		}
		slots = append(slots, s)
		return s
	}
	for _, stored := range fieldsOf(v.played) {
		s := slotFor(stored)
		if s.played.Data != nil { // it is under a former name as well, and that value is kept but not used
			s = &slot{name: stored.Name}
			slots = append(slots, s)
		}
		s.played = stored
	}
	for _, stored := range fieldsOf(v.after) {
		slotFor(stored).after = stored
	}
	for _, stored := range fieldsOf(v.before) {
		slotFor(stored).before = stored
	}
	return slots
}

// misfits gives the values that wait for their field to fit them: play's own, and those of the edited file.
func (v values) misfits() (kept []storage.StoredField) {
	holds := func(fields []storage.StoredField, misfit storage.StoredField) bool {
		return slices.ContainsFunc(fields, func(f storage.StoredField) bool {
			return f.Orphan && v.slotName(f.Name) == v.slotName(misfit.Name) && f.Data.Equal(misfit.Data)
		})
	}
	for _, stored := range fieldsOf(v.played) {
		if stored.Orphan && !holds(fieldsOf(v.before), stored) {
			kept = append(kept, stored)
		}
	}
	for _, stored := range fieldsOf(v.after) {
		if stored.Orphan && !holds(kept, stored) {
			kept = append(kept, stored)
		}
	}
	return kept
}

// DefaultOf looks a field up in an object of defaults, under whichever name it had then. It may give nil.
func DefaultOf(field *storage.Field, defaults *jsonc.Node) *jsonc.Node {
	data := defaults.Get(field.Name)
	for _, name := range field.Formerly {
		data = cmp.Or(data, defaults.Get(name))
	}
	return data
}

func (v values) oldDefault(s *slot) *jsonc.Node {
	return DefaultOf(cmp.Or(s.field, &storage.Field{Name: s.name}), v.oldDefaults)
}

// mergeSlot gives the value to store. With no Data, the field keeps what its constructor gives it.
func (v values) mergeSlot(s *slot) storage.StoredField {
	authored := s.after
	authored.Data = v.resolved(s.field, s.after, true)
	if s.field != nil {
		authored.Scope = storage.Scope{}
	}
	before := cmp.Or(v.resolved(s.field, s.before, false), v.oldDefault(s))
	after := authored.Data
	switch {
	case after != nil:
	case v.schema == nil:
		after = v.oldDefault(s)
	default:
		after = v.code.Defaults(v.schema).Get(s.name)
	}

	kept := s.played
	if kept.Data == nil && v.played != nil && v.isComponent && s.field != nil {
		// A component is captured without the values that equal their defaults.
		kept = storage.StoredField{Name: s.name, Data: v.oldDefaults.Get(s.name)}
	}
	if kept.Data == nil {
		return authored
	}
	if v.isPinned(s) {
		return kept
	}
	played := kept.Data
	if s.field != nil {
		t := s.field.Type
		before, played, after = v.data.usual(t, before, oldDefaults), v.data.usual(t, played, nil), v.data.usual(t, after, newDefaults)
	}
	kept.Played = authored.Data == nil
	subject := v.played.Type + "." + s.name + " on " + v.entity.key
	switch {
	case v.isUnknown() && !played.Equal(after):
		if after != nil {
			v.notes.add(maybeEdited, subject)
		}
	case v.afterMisfits(s):
	case identical(before, played) && !identical(before, after):
		return authored
	case s.field != nil:
		v.data.subject = subject
		if merged := v.data.merge(s.field.Type, before, played, after); !identical(merged, played) {
			kept.Data = merged // otherwise the node as it was read is better, since it knows its line
		}
	}
	return kept
}

// isUnknown reports whether the saved game does not say what the values began as.
func (v values) isUnknown() bool {
	return v.entity.copy != nil && v.entity.copy.guessed && (v.isComponent || v.before != nil) ||
		v.schema != nil && v.oldDefaults == nil
}

// isPinned reports whether a value was chosen for this one instance, by tuning or as it was spawned. That is so even if it equals the default.
func (v values) isPinned(s *slot) bool {
	if v.isComponent || s.played.Played || v.isUnknown() {
		return false
	}
	return s.before.Data == nil || v.wasGiven(s.name)
}

// wasGiven reports whether a field was among the options with which the entity was spawned.
func (v values) wasGiven(field string) bool {
	return !v.isComponent && slices.ContainsFunc(v.entity.played.From.Given, func(part string) bool {
		name, isField := strings.CutPrefix(part, scenefile.GivenField)
		return isField && v.slotName(name) == field
	})
}

// afterMisfits reports whether the edited file's value is of the wrong type, which must not cost the played one.
func (v values) afterMisfits(s *slot) bool {
	return s.after.Data == nil && slices.ContainsFunc(fieldsOf(v.after), func(f storage.StoredField) bool {
		return f.Orphan && v.slotName(f.Name) == s.name
	})
}

// resolved gives a file's value with the game's keys in place of its ids. One of an entity that play has destroyed is null.
func (v values) resolved(field *storage.Field, stored storage.StoredField, edited bool) *jsonc.Node {
	return v.mapRefs(field, stored.Data, func(id string) string { return v.keyFor(v.entity.copy, id, stored.Scope, edited) })
}

// mapRefs gives the same node if no reference in it is replaced.
func (v values) mapRefs(field *storage.Field, data *jsonc.Node, replace func(string) string) *jsonc.Node {
	if data == nil || field == nil || !scenefile.HoldsReferences(field.Type) {
		return data
	}
	value, _, err := field.Read(data, nil) // the load gives the warnings
	if err != nil {
		return data // the field's type has changed since, so this is no reference any more
	}
	replaced := false
	value = storage.MapRefs(value, func(id storage.Ref) storage.Ref {
		key := replace(string(id))
		replaced = replaced || key != string(id)
		return storage.Ref(key)
	})
	if !replaced {
		return data
	}
	return v.code.Encode(field.Type, value)
}

// keyFor looks an id up as scenefile.Resolve does: in the prefab that it is written in, and then in the scene.
func (m *merger) keyFor(c *copyOfFile, id string, scope storage.Scope, edited bool) string {
	if id == "" {
		return ""
	}
	inFile, inGame := c.beforeByKey, c.members
	if edited {
		inFile, inGame = c.afterByKey, c.byAfter
	}
	for _, key := range []string{scope.Resolve(id), id} {
		switch {
		case inGame[key] != nil:
			return inGame[key].key
		case inFile[key] == nil:
		case m.byKey[c.key+key] != nil && m.byKey[c.key+key].copy != c:
			return c.key + key // a persistent entity stands in for it
		default:
			return ""
		}
	}
	if e := m.byKey[id]; !edited && (e == nil || e.played == nil) {
		return "" // play had null for it
	}
	return id // if there is no such entity, the load says so
}
