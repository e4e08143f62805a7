package live

import (
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// This file saves and loads the static @fields of the project's classes.

// staticFields is those of one class.
type staticFields struct {
	schema storage.Schema
	keys   []string
}

// inheritedMark starts the stored name of a static that only a base declares. A subclass gets a value of its own
// from `this.count++` in a static method. The mark tells that from one whose declaration has since moved to the base.
const inheritedMark = "super."

// staticMembers lists the static @fields that a class declares or inherits.
func (d *dataClasses) staticMembers(known *class) (members []declaredMember) {
	for _, owner := range slices.Backward(d.ancestry(known.constructor)) {
		for _, decorated := range d.ownDecorations(owner) {
			if !decorated.Static || owner != known && strings.HasPrefix(decorated.Name, "#") {
				continue
			}
			key := owner.keyOf(decorated.Name)
			members = slices.DeleteFunc(members, func(other declaredMember) bool { return other.key == key })
			if !decorated.Transient {
				members = append(members, declaredMember{owner: owner, name: strings.TrimPrefix(decorated.Name, "#"), key: key, decorated: decorated, static: true})
			}
		}
		for _, field := range owner.newest().Statics {
			if i := slices.IndexFunc(members, func(member declaredMember) bool { return member.key == owner.keyOf(field.Name) }); i >= 0 {
				members[i].owner, members[i].field = owner, field
			}
		}
	}
	return members
}

func (d *dataClasses) describeStatic(known *class, member declaredMember) storage.Field {
	field := d.describeMember(member)
	var marked []string
	for _, name := range slices.Concat([]string{field.Name}, field.Formerly) {
		marked = append(marked, inheritedMark+name)
	}
	if member.owner == known {
		field.Formerly = append(field.Formerly, marked...)
	} else {
		field.Name, field.Formerly = marked[0], marked[1:]
	}
	return field
}

// staticsOf gives nil for a class that has none.
func (d *dataClasses) staticsOf(known *class) *staticFields {
	if found, described := d.statics[known]; described {
		return found
	}
	found := &staticFields{schema: storage.Schema{Name: d.names[known]}}
	declaresAny := false
	for _, member := range d.staticMembers(known) {
		found.schema.Fields, found.keys = append(found.schema.Fields, d.describeStatic(known, member)), append(found.keys, member.key)
		declaresAny = declaresAny || member.owner == known
	}
	if declaresAny && found.schema.Name == "" {
		d.warnOfMember(known, diag.Warnf(known.identity.place(), "the static @fields of this class are not saved, since it has no name of its own"))
	}
	if len(found.keys) == 0 || found.schema.Name == "" {
		found = nil
	}
	d.statics[known] = found
	return found
}

// Statics describes the static @fields of the class with a present or former name, or gives nil.
func (r *Runtime) Statics(name string) *storage.Schema {
	known := r.data.find(name, nil)
	if known == nil || r.data.staticsOf(known) == nil {
		return nil
	}
	return &r.data.staticsOf(known).schema
}

// staticLabel names a static in a warning.
type staticLabel struct {
	class *class
	name  string
}

// staticInUse is one static @field that a class holds a value of.
type staticInUse struct {
	staticLabel
	field *storage.Field
	key   string
}

// staticsInUse lists them in the order of their classes' names.
func (r *Runtime) staticsInUse() (all []staticInUse) {
	r.data.refresh()
	for known := range r.data.names {
		if !r.data.isPresent(known) || r.data.staticsOf(known) == nil {
			continue
		}
		statics := r.data.staticsOf(known)
		for i, key := range statics.keys {
			field := &statics.schema.Fields[i]
			if _, isOwn := r.b.Objects.Property(known.constructor, key); isOwn || !strings.HasPrefix(field.Name, inheritedMark) {
				all = append(all, staticInUse{staticLabel{known, field.Name}, field, key})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b staticInUse) int { return strings.Compare(r.data.names[a.class], r.data.names[b.class]) })
	return all
}

// saveStatics gives the live values, and the stored ones that nothing has taken. One that has its default is not Played.
func (r *Runtime) saveStatics(saver *seam.Saver) []*storage.ScriptFields {
	byName := map[string]*storage.ScriptFields{}
	add := func(class string, field storage.StoredField) {
		if byName[class] == nil {
			byName[class] = &storage.ScriptFields{Type: class, Enabled: true}
		}
		byName[class].Fields = append(byName[class].Fields, field)
	}
	for _, static := range r.staticsInUse() {
		field := static.field
		if data := r.saveProperty(saver, static.staticLabel, field, static.class.constructor, static.key, nil); data != nil {
			usual, err := field.Type.Encode(field.Default)
			// Without its own value, a subclass would not have the default, but whatever its base has.
			played := err != nil || field.Default == nil || !usual.Equal(data) || strings.HasPrefix(field.Name, inheritedMark)
			add(r.data.names[static.class], storage.StoredField{Name: field.Name, Data: data, Played: played})
		}
	}
	for _, waiting := range r.waitingStatics {
		for _, field := range waiting.Fields {
			if live := byName[waiting.Type]; live != nil {
				_, taken := live.Field(field.Name)
				field.Orphan = field.Orphan || taken
			}
			field.Data = saver.Kept("static "+waiting.Type+"."+field.Name, field.Data, field.Objects)
			add(waiting.Type, field)
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *storage.ScriptFields) int { return strings.Compare(a.Type, b.Type) })
}

// loadStatics sets static @fields from a saved game. A value that nothing takes waits for a reload that gives it a place.
func (r *Runtime) loadStatics(stored []*storage.ScriptFields) {
	r.waitingStatics = nil
	var warnings diag.List
	err := r.Unhurried(func() {
		for _, each := range stored {
			left, problems := r.loadStaticsOf(each)
			warnings = append(warnings, problems...)
			if len(left.Fields) > 0 {
				r.waitingStatics = append(r.waitingStatics, left)
			}
		}
	})
	if err != nil {
		r.waitingStatics = stored
	}
	r.options.World.Report(warnings)
	r.options.World.Report(err)
}

func (r *Runtime) loadStaticsOf(stored *storage.ScriptFields) (left *storage.ScriptFields, warnings diag.List) {
	known := r.data.find(stored.Type, nil)
	if known == nil || r.data.staticsOf(known) == nil {
		return stored, diag.List{diag.Warnf(stored.Place, "no class called %q has a static @field; its values are kept", stored.Type)}
	}
	statics := r.data.staticsOf(known)
	binding := stored.Bind(&statics.schema)
	left, warnings = &storage.ScriptFields{Type: statics.schema.Name, Enabled: true, Place: stored.Place}, slices.Clone(binding.Warnings)
	for _, orphan := range binding.Orphans {
		left.Fields, warnings = append(left.Fields, orphan.StoredField), append(warnings, orphan.Problem)
	}
	for _, bound := range binding.Values {
		field := &statics.schema.Fields[bound.Index]
		var err error
		thrown := r.VM.Try(func() {
			var made goja.Value
			made, err = r.b.Values.ToScript(field.Type, bound.Value, nil)
			if err == nil {
				err = known.constructor.Set(statics.keys[bound.Index], made)
			}
		})
		if thrown != nil {
			err = diag.Errorf(diag.Place{}, "%s", r.Describe(thrown))
		}
		if err != nil {
			left.Fields = append(left.Fields, bound.StoredField)
			warnings = append(warnings, diag.Warnf(bound.Data.Place(bound.File), "the value of static %s.%s is kept but not used: %v", statics.schema.Name, field.Name, err))
		}
	}
	return left, warnings
}
