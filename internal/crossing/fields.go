package crossing

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/filbert/filbert/engine"
)

// This file finds the members of a struct. One that has `field` tags gives just those fields, as it does
// when it is stored. Any other gives its exported fields, much as encoding/json would.

// Field is one member of a struct.
type Field struct {
	Name  string
	Index []int // for reflect's FieldByIndex
	Type  *Type
	// Omissible lets a script leave it out.
	Omissible bool
	tagged    bool // a stored field of this struct has it too
}

func hasFieldTag(field reflect.StructField) bool {
	_, tagged := field.Tag.Lookup(engine.FieldTag)
	return tagged
}

func (d *describer) fieldsOf(t reflect.Type) ([]Field, error) {
	fields, err := d.gather(t, nil)
	if err != nil {
		return nil, err
	}
	if len(fields) == 0 && t.NumField() > 0 {
		return nil, fmt.Errorf("%s has no exported fields for scripts to copy; they can hold a pointer to it once that is given to glue.AddClass", t)
	}
	var visible []Field
	for _, field := range fields {
		hides := func(other Field) bool { return other.Name == field.Name && len(other.Index) < len(field.Index) }
		switch {
		case slices.ContainsFunc(fields, hides):
		case slices.ContainsFunc(visible, func(other Field) bool { return other.Name == field.Name }):
			return nil, fmt.Errorf("two fields of %s are called %q", t, field.Name)
		default:
			visible = append(visible, field)
		}
	}
	return visible, nil
}

// gather lists the fields of a struct that lies at an index, with those of the structs that it embeds.
func (d *describer) gather(t reflect.Type, at []int) (fields []Field, err error) {
	sources := slices.Collect(t.Fields())
	tagged := slices.ContainsFunc(sources, hasFieldTag)
	for _, source := range sources {
		source.Index = slices.Concat(at, source.Index)
		var found []Field
		switch {
		case hasFieldTag(source):
			found, err = d.taggedField(source)
		case !tagged:
			found, err = d.exportedField(source)
		}
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", source.Name, err)
		}
		fields = append(fields, found...)
	}
	return fields, nil
}

func (d *describer) taggedField(source reflect.StructField) ([]Field, error) {
	if !source.IsExported() {
		return nil, errors.New("a stored field must be exported")
	}
	// The engine reads the tag. It is asked about a string, since it may not know the field's own type.
	alone, err := engine.NewGoType(reflect.StructOf([]reflect.StructField{{Name: source.Name, Tag: source.Tag, Type: reflect.TypeFor[string]()}}))
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the field
	}
	read := alone.Stored.Fields[0]
	t, err := d.describe(source.Type, &engine.GoType{Stored: read.Type})
	if err != nil {
		return nil, err
	}
	return []Field{{Name: read.Name, Index: source.Index, Type: t, Omissible: t.Kind == Optional, tagged: len(source.Index) == 1}}, nil
}

func (d *describer) exportedField(source reflect.StructField) ([]Field, error) {
	tag := source.Tag.Get("json")
	options := strings.Split(tag, ",")
	name, options := options[0], options[1:]
	switch {
	case tag == "-":
		return nil, nil
	case source.Anonymous && name == "" && source.Type.Kind() == reflect.Struct && source.Type != reflect.TypeFor[time.Time]():
		return d.gather(source.Type, source.Index)
	case !source.IsExported():
		return nil, nil
	case name == "":
		name = lowerCamel(source.Name)
	}
	t, err := d.describe(source.Type, nil)
	if err != nil {
		return nil, fmt.Errorf(`%w; to leave it out, tag it json:"-"`, err)
	}
	omissible := t.Kind == Optional || slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero")
	return []Field{{Name: name, Index: source.Index, Type: t, Omissible: omissible}}, nil
}

// lowerCamel turns X into x, ID into id and URLPath into urlPath.
func lowerCamel(name string) string {
	letters := []rune(name)
	for i := 0; i < len(letters) && unicode.IsUpper(letters[i]); i++ {
		beginsWord := i > 0 && i+1 < len(letters) && unicode.IsLower(letters[i+1])
		if beginsWord && string(letters[i+1:]) != "s" { // as in IDs
			break
		}
		letters[i] = unicode.ToLower(letters[i])
	}
	return string(letters)
}
