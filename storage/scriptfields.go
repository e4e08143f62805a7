package storage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// Scope says which copy of a prefab the entity ids in a stored value point into.
// The zero Scope is a scene, where ids mean what they say.
type Scope struct {
	Prefix string // the id of the copy's root
	Root   string // the id that the prefab's file gives its root
}

// Resolve turns an id as written into the id of the entity in the copy.
func (s Scope) Resolve(id string) string {
	if s.Root == "" {
		return id
	}
	if rest, ok := strings.CutPrefix(id, s.Root); ok && (rest == "" || rest[0] == '/') {
		return s.Prefix + rest
	}
	return s.Prefix + "/" + id
}

// StoredField is one value as it was written. It outlives the field it was for.
type StoredField struct {
	Name  string
	Data  *jsonc.Node
	File  string
	Scope Scope
	// Objects holds what Data refers to, if it came from a saved game.
	Objects *Objects
	// Classes is an array of the ClassNames of the field's type when a game was saved, which Data need not repeat. It may be nil.
	Classes *jsonc.Node
	// Played marks a value that was captured from play, and that no scene overrides.
	Played bool
	// Orphan marks a captured value that did not fit its field. It wins once it fits.
	Orphan bool
	// Hides is the prefab's value of the same name that this one overrides, or nil.
	Hides *StoredField
}

// ScriptFields is what is stored for one script on one entity. Copies of a
// prefab share it, so With and Without return new ones.
type ScriptFields struct {
	Type    string
	Enabled bool
	Place   diag.Place
	// AttachedIn is the file that attaches the script. Outer files may override its values.
	AttachedIn string
	Fields     []StoredField
	Memory     []byte
	Unknown    *jsonc.Node // keys that this version does not know

	bound *Binding
}

// Field finds a stored value by the name it was written under.
func (s *ScriptFields) Field(name string) (StoredField, bool) {
	for _, field := range slices.Backward(s.Fields) {
		if field.Name == name {
			return field, true
		}
	}
	return StoredField{}, false
}

// With returns a copy in which field replaces any value of the same name.
func (s *ScriptFields) With(field StoredField) *ScriptFields {
	changed := s.Without(field.Name)
	changed.Fields = append(changed.Fields, field)
	return changed
}

// Without returns a copy that lacks the named values.
func (s *ScriptFields) Without(names ...string) *ScriptFields {
	changed := *s
	changed.bound = nil
	changed.Fields = slices.DeleteFunc(slices.Clone(s.Fields), func(f StoredField) bool {
		return slices.Contains(names, f.Name)
	})
	return &changed
}

// Binding is a ScriptFields as one schema reads it.
type Binding struct {
	Values  []BoundValue
	Orphans []Orphan
	// Warnings names the parts of Values that could not be read as they were written.
	Warnings diag.List

	schema *Schema
	// classes is set if the values rest on the project's classes, as they were in a generation.
	classes    Classes
	generation uint64
}

func (b *Binding) isFor(schema *Schema) bool {
	return b != nil && b.schema == schema && (b.classes == nil || b.classes.Generation() == b.generation)
}

// BoundValue is a stored value that fits a field.
type BoundValue struct {
	StoredField
	Index int // in the schema
	Value Value
}

// Orphan is a stored value that no field takes.
type Orphan struct {
	StoredField
	Problem *diag.Diagnostic
}

// Value gives the stored value for a field of the schema, if there is one.
func (b *Binding) Value(index int) (BoundValue, bool) {
	for _, value := range b.Values {
		if value.Index == index {
			return value, true
		}
	}
	return BoundValue{}, false
}

// Bind matches the stored values to a schema's fields, through former names and
// lossless conversion. The result is shared and must not be changed.
func (s *ScriptFields) Bind(schema *Schema) *Binding {
	if s.bound.isFor(schema) {
		return s.bound
	}
	binding := &Binding{schema: schema}
	for _, stored := range s.Fields {
		index := schema.StoredIndex(stored.Name)
		if index < 0 {
			binding.orphan(stored, "has no such field", diag.Nearest(stored.Name, schema.FieldNames()))
			continue
		}
		value, err := binding.read(&schema.Fields[index], stored)
		if err != nil {
			binding.orphan(stored, "cannot take it: "+diag.From(err)[0].Message, "")
			continue
		}
		binding.add(BoundValue{StoredField: stored, Index: index, Value: value})
	}
	s.bound = binding
	return binding
}

func (b *Binding) read(field *Field, stored StoredField) (Value, error) {
	d := decoder{classes: field.Type.Classes, objects: stored.Objects, ofGame: stored.Classes != nil}
	d.noteReplacedClass(field.Type, stored.Classes)
	value, warnings, err := d.stored(field, stored.Data)
	if d.usedClasses || len(d.links) > 0 {
		b.classes, b.generation = d.classes, d.classes.Generation()
	}
	for _, warning := range warnings {
		warning.File = stored.File
		warning.Message = b.schema.Name + "." + field.Name + ": " + warning.Message
	}
	b.Warnings = append(b.Warnings, warnings...)
	return value, err
}

// add settles which of two values for one field applies. Later ones come from
// outer files and win, except that within a file the current name beats a former one.
func (b *Binding) add(value BoundValue) {
	i := slices.IndexFunc(b.Values, func(other BoundValue) bool { return other.Index == value.Index })
	if i < 0 {
		b.Values = append(b.Values, value)
		return
	}
	earlier, name := b.Values[i], b.schema.Fields[value.Index].Name
	if earlier.File != value.File || value.Orphan || earlier.Name == value.Name {
		b.Values[i] = value
		return
	}
	if value.Name == name {
		b.Values[i], value = value, earlier
	}
	b.orphan(value.StoredField, fmt.Sprintf("already has a value under %q", b.Values[i].Name), "")
}

func (b *Binding) orphan(stored StoredField, reason, suggestion string) {
	place := stored.Data.Place(stored.File)
	if stored.Played && place.Line == 0 { // a reload set it aside, so no file holds it
		place = diag.Place{}
	}
	problem := diag.Warnf(place, "the value of %q is kept but not used: %s %s", stored.Name, b.schema.Name, reason)
	problem.Suggestion = suggestion
	b.Orphans = append(b.Orphans, Orphan{StoredField: stored, Problem: problem})
}
