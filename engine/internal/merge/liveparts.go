package merge

import (
	"cmp"
	"maps"
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/internal/rows"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file works out what a live edit does to an entity's components and scripts, and to their values.

// Part is what becomes of a component or a script.
type Part struct {
	Name string
	// Played is a script's place on the entity, or rows.None if it is added. Number is its ScriptLink.Number.
	Played, Number int
	// Authored is its entry in the edited file, or nil if it is removed. If Whole is true, it is to be made
	// from that, and the references in it are keys of the world.
	Authored *storage.ScriptFields
	Whole    bool
	Enabled  bool
	Fields   []FieldEdit
}

// FieldEdit is what becomes of one value that the edit has added, changed or removed.
type FieldEdit struct {
	// Stored is the file's value, under the field's present name and with the world's keys. It has no Data if the file has none.
	Stored storage.StoredField
	// Follows is true if the live value is to change: to Merged, or if that is nil to Stored or the default.
	Follows bool
	Merged  *jsonc.Node
	// Tuned is what the field is now tuned to, if the edit leaves a part of its tuned value standing.
	Tuned *jsonc.Node
	// Was is for Held, if the value is a Misfit or the world refuses it.
	Was    *jsonc.Node
	Misfit bool
	// Subject is what a report calls it.
	Subject string
}

func (l liveMerger) settle(stored *storage.ScriptFields, schema *storage.Schema) *storage.ScriptFields {
	if stored != nil && l.settled[stored] == nil {
		l.settled[stored] = settle(stored, schema, l.code)
	}
	return l.settled[stored]
}

// valuesOf takes a script or component as the two versions of the entity's file have it.
func (l liveMerger) valuesOf(e *entity, schema *storage.Schema, before, after *storage.ScriptFields) values {
	return values{merger: l.merger, entity: e, schema: schema, before: l.settle(before, schema), after: l.settle(after, schema)}
}

func (l liveMerger) components(e *entity) (parts []Part) {
	for _, component := range e.after.Components {
		name, subject := component.Name, component.Name+" on "+e.key
		v := l.valuesOf(e, l.code.Component(name), componentOf(e.before, name), component.Fields)
		v.isComponent = true
		part := Part{Name: name, Authored: component.Fields}
		if e.played == nil {
			parts = append(parts, v.whole(part))
			continue
		}
		played, held, usable := l.world.Component(e.key, name)
		switch {
		case usable:
			v.played = played
			part.Fields = v.fieldEdits(held, func(index int) Field {
				field := v.componentField(index)
				field.Stays = l.unkept[Value{e.key, name, v.schema.Fields[index].Name}]
				return field
			})
			parts = append(parts, part)
		case v.before != nil && !v.isEdited():
		case v.before != nil && played == nil:
			l.notes.add(l.whyGone(e.key, name), subject)
		default:
			l.notes.add(added, subject)
			parts = append(parts, v.whole(part))
		}
	}
	for i := 0; e.before != nil && i < len(e.before.Components); i++ {
		if name := e.before.Components[i].Name; componentOf(e.after, name) == nil {
			if played, _, _ := l.world.Component(e.key, name); played != nil {
				l.notes.add(removed, name+" on "+e.key)
				parts = append(parts, Part{Name: name})
			}
		}
	}
	return parts
}

// componentField reads a captured component, which lacks the values that equal their defaults.
func (v values) componentField(index int) Field {
	name := v.schema.Fields[index].Name
	initial := v.code.Defaults(v.schema).Get(name)
	bound, _ := v.played.Bind(v.schema).Value(index)
	return Field{Data: cmp.Or(bound.Data, initial), Default: initial}
}

func (l liveMerger) scripts(e *entity) (parts []Part) {
	var before, played []*storage.ScriptFields
	if e.played != nil {
		before, played = e.copy.before.Scripts.Scripts(e.before.Key), l.played.Scripts.Scripts(e.key)
	}
	after := e.copy.after.Scripts.Scripts(e.after.Key)
	made, pairs := l.playedFrom(e, before, played), l.pairScripts(before, after)
	for now, was := range pairs {
		name, schema := l.presentName(after[now]), l.code.Script(after[now].Type)
		part := Part{Name: name, Played: rows.None, Number: now + 1, Authored: after[now]}
		if was == rows.None {
			if e.played != nil {
				l.notes.add(added, name+" on "+e.key)
			}
			v := l.valuesOf(e, schema, nil, after[now])
			parts = append(parts, v.withGiven(v.whole(part)))
			continue
		}
		v := l.valuesOf(e, schema, before[was], after[now])
		if made[was] == rows.None {
			if v.isEdited() {
				l.notes.add(l.whyGone(e.key, name), name+" on "+e.key)
			}
			continue
		}
		part.Played, v.played = made[was], played[made[was]]
		part.Enabled = follow(v.before.Enabled, v.played.Enabled, v.after.Enabled)
		if part.Enabled != v.played.Enabled {
			l.notes.add(changed, name+".enabled on "+e.key)
		}
		part.Fields = v.fieldEdits(l.world.Held(e.key, part.Played), func(index int) Field { return l.world.Field(e.key, part.Played, index) })
		parts = append(parts, part)
	}
	for was, at := range made {
		if at != rows.None && !slices.Contains(pairs, was) {
			l.notes.add(removed, l.presentName(before[was])+" on "+e.key)
			parts = append(parts, Part{Played: at})
		}
	}
	return parts
}

func (v values) isEdited() bool {
	return rowDigest(valueCells(v.before, v.schema, v.code)) != rowDigest(valueCells(v.after, v.schema, v.code))
}

// whole makes a part one that is added.
func (v values) whole(part Part) Part {
	part.Whole, part.Authored = true, part.Authored.Without() // a copy
	for i, stored := range part.Authored.Fields {
		part.Authored.Fields[i] = v.inWorld(v.fieldCalled(stored.Name), stored)
	}
	return part
}

// withGiven gives a script that is added the fields that its entity was spawned with, as a fresh copy would have them.
func (v values) withGiven(part Part) Part {
	if v.entity.played == nil || v.schema == nil {
		return part
	}
	from := v.entity.played.From
	for _, field := range v.schema.Fields {
		if !slices.Contains(from.Given, scenefile.GivenField+field.Name) {
			continue
		}
		if stored, known := cmp.Or(from.GivenValues, &storage.ScriptFields{}).Field(field.Name); known {
			part.Authored = part.Authored.Without(field.Formerly...).With(stored)
		} else {
			v.notes.add(spawnForgotten, part.Name+"."+field.Name+" on "+v.entity.key)
		}
	}
	return part
}

func (v values) fieldCalled(name string) *storage.Field {
	if v.schema == nil || v.schema.StoredIndex(name) < 0 {
		return nil
	}
	return &v.schema.Fields[v.schema.StoredIndex(name)]
}

// inWorld gives a value of the edited file with the world's keys in place of its ids.
func (v values) inWorld(field *storage.Field, stored storage.StoredField) storage.StoredField {
	if data := v.resolved(field, stored, true); data != stored.Data {
		stored.Data, stored.Scope = data, storage.Scope{}
	}
	return stored
}

// withoutDangling gives a value with null for each entity that the world will not have.
func (v values) withoutDangling(field *storage.Field, data *jsonc.Node) *jsonc.Node {
	return v.mapRefs(field, data, func(key string) string {
		if v.byKey[key] == nil {
			return ""
		}
		return key
	})
}

// valueOf finds a settled value by its field's present name. It is an Orphan if it does not fit.
func (v values) valueOf(settled *storage.ScriptFields, name string) (found storage.StoredField) {
	for _, stored := range fieldsOf(settled) {
		if v.slotName(stored.Name) == name && (found.Data == nil || !stored.Orphan) {
			found = stored
		}
	}
	found.Name = name
	return found
}

func (v values) fieldEdits(held Held, read func(index int) Field) (edits []FieldEdit) {
	names := slices.Sorted(maps.Keys(held))
	for _, stored := range slices.Concat(fieldsOf(v.after), fieldsOf(v.before)) {
		if name := v.slotName(stored.Name); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		field, old, next := v.fieldCalled(name), v.valueOf(v.before, name), v.valueOf(v.after, name)
		edit := FieldEdit{Stored: v.inWorld(field, next), Was: v.resolved(field, old, false), Misfit: next.Orphan, Subject: v.after.Type + "." + name + " on " + v.entity.key}
		edit.Stored.Orphan = false
		after := v.withoutDangling(field, edit.Stored.Data)
		newlyDangles := after != edit.Stored.Data && !identical(old.Data, next.Data)
		if _, isHeld := held[name]; identical(edit.Was, after) && !isHeld && !newlyDangles {
			continue
		}
		var live Field
		if field != nil {
			live = read(v.schema.Index(name))
		}
		switch {
		case live.Stays && live.Tuned != nil && !identical(live.Tuned, after):
			continue // the file has another copy's value, so this one's is still tuned
		case live.Stays:
		case v.wasGiven(name):
			v.notes.add(keptBySpawn, edit.Subject)
			continue
		case live.Data != nil:
			if old.Orphan {
				edit.Was = nil
			}
			v.followLive(&edit, field, live, held[name], after)
		case !v.isComponent && v.waitsWithPlaysValue(name, old.Data, edit.Was):
			v.notes.add(keptByPlay, edit.Subject)
			continue
		}
		edits = append(edits, edit)
	}
	return edits
}

// waitsWithPlaysValue is for a value that no running script has. It is only stored, and may be play's from before its field or class went.
func (v values) waitsWithPlaysValue(name string, written, resolved *jsonc.Node) bool {
	stored := v.valueOf(settle(v.played, v.schema, v.code), name).Data
	return stored != nil && !identical(stored, written) && !identical(stored, resolved)
}

// followLive decides what the edit does to a live value. after is the file's new value, or nil.
func (v values) followLive(edit *FieldEdit, field *storage.Field, live Field, held, after *jsonc.Node) {
	t, subject := field.Type, edit.Subject
	usual := func(data *jsonc.Node) *jsonc.Node { return v.data.usual(t, data, newDefaults) }
	played, varies := v.data.usual(t, live.Data, nil), field.Varies && cmp.Or(held, edit.Was) == nil
	// Any value that the author has given the field is no doing of play's.
	given := []*jsonc.Node{held, cmp.Or(edit.Was, live.Default, field.DefaultData()), live.Tuned}
	edit.Was = cmp.Or(given...)
	for _, data := range given {
		if identical(usual(data), played) {
			edit.Was = data
		}
	}
	if live.Tuned != nil && !live.Reset && !slices.ContainsFunc(given, func(data *jsonc.Node) bool { return identical(usual(data), played) }) {
		edit.Was = live.Tuned // play has gone on from there
	}
	before := usual(edit.Was)
	after = usual(cmp.Or(after, field.DefaultData()))
	if live.Tuned != nil && !live.Reset && !edit.Misfit {
		edit.Tuned = v.stillTuned(t, subject, usual(cmp.Or(given[:2]...)), usual(live.Tuned), after)
		after = cmp.Or(edit.Tuned, after)
	}
	switch {
	case edit.Misfit, identical(played, after):
		return
	case identical(before, played):
		edit.Follows, edit.Merged = true, edit.Tuned
	case varies:
		v.notes.add(keptVarying, subject)
	default:
		v.data.subject = subject
		merged := v.data.merge(t, before, played, after)
		if !identical(merged, played) {
			edit.Follows, edit.Merged = true, merged
		}
		if v.editsWhatPlayChanged(t, before, merged, after) {
			v.notes.add(keptByPlay, subject)
		}
	}
	if edit.Follows {
		v.notes.add(changed, subject)
	}
}

// stillTuned brings an edit into a tuned value, part by part. The edit wins. It gives nil if nothing is left of the tuning.
func (v values) stillTuned(t storage.Type, subject string, before, tuned, after *jsonc.Node) *jsonc.Node {
	if before == nil || after == nil {
		return nil
	}
	trial := newDataMerger(v.code, &scenefile.Saved{}, &notes{})
	merged := trial.mergeParts(t, before, after, tuned)
	if len(trial.notes[maybeReplaced])+len(trial.notes[rowStays]) > 0 {
		v.notes.add(tuningInDoubt, subject)
	}
	if identical(merged, after) {
		return nil
	}
	return merged
}

// editsWhatPlayChanged merges the other way about, so that the edit wins, and sees whether that makes a difference.
func (v values) editsWhatPlayChanged(t storage.Type, before, merged, after *jsonc.Node) bool {
	trial := newDataMerger(v.code, &scenefile.Saved{}, &notes{})
	return !identical(trial.merge(t, before, after, merged), merged)
}
