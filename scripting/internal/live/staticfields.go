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

// staticsOf gives nil for a class that has none.
func (d *dataClasses) staticsOf(known *class) *staticFields {
	if found, described := d.statics[known]; described {
		return found
	}
	found := &staticFields{schema: storage.Schema{Name: d.names[known]}}
	for _, decorated := range d.ownDecorations(known) {
		if !decorated.Static || decorated.Transient {
			continue
		}
		member := declaredMember{owner: known, name: strings.TrimPrefix(decorated.Name, "#"), decorated: decorated, static: true}
		for _, field := range known.newest().Statics {
			if field.Name == decorated.Name {
				member.field = field
			}
		}
		found.schema.Fields, found.keys = append(found.schema.Fields, d.describeMember(member)), append(found.keys, known.keyOf(decorated.Name))
	}
	if len(found.keys) > 0 && found.schema.Name == "" {
		d.warnOfMember(diag.Warnf(known.identity.place(), "the static @fields of this class are not saved, since it has no name of its own"))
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

// saveStatics gives the live values, and the stored ones that nothing has taken. One that has its default is not Played.
func (r *Runtime) saveStatics(saver *seam.Saver) []*storage.ScriptFields {
	r.data.refresh()
	byName := map[string]*storage.ScriptFields{}
	add := func(class string, field storage.StoredField) {
		if byName[class] == nil {
			byName[class] = &storage.ScriptFields{Type: class, Enabled: true}
		}
		byName[class].Fields = append(byName[class].Fields, field)
	}
	for _, known := range slices.SortedFunc(maps.Keys(r.data.names), func(a, b *class) int { return strings.Compare(r.data.names[a], r.data.names[b]) }) {
		if !r.data.isPresent(known) || r.data.staticsOf(known) == nil {
			continue
		}
		statics := r.data.staticsOf(known)
		for i := range statics.schema.Fields {
			field := &statics.schema.Fields[i]
			if data := r.saveProperty(saver, staticLabel{known, field.Name}, field, known.constructor, statics.keys[i], nil); data != nil {
				usual, err := field.Type.Encode(field.Default)
				add(statics.schema.Name, storage.StoredField{Name: field.Name, Data: data, Played: err != nil || field.Default == nil || !usual.Equal(data)})
			}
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

// LoadStatics sets static @fields from a saved game. A value that nothing takes waits for a reload that gives it a place.
func (r *Runtime) LoadStatics(stored []*storage.ScriptFields) {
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
