package engine

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// FieldTag is the struct tag that makes a Go field a stored one:
//
//	Speed float64 `field:"speed,min=0,max=20,formerly=pace,group=Movement" doc:"Metres a second."`
//
// A field may be a bool, a number, a string, a mgl64 vector or Quat, a
// storage.RGBA, an *Entity, or a slice, string-keyed map or tagged struct of
// these. A string takes the option enum=a|b|c, asset or prefab.
const FieldTag = "field"

// structType reads and writes a Go struct's tagged fields as stored values.
type structType struct {
	schema    *storage.Schema
	prototype reflect.Value
	indexes   []int // each field's index in the struct
	// emptied describes each field that holds a struct of which nothing is stored.
	emptied []string
}

// dataTypeFor finds the first row of storage's table for a Go type that is not made of others.
func dataTypeFor(t reflect.Type) (storage.DataType, bool) {
	switch {
	case t == reflect.TypeFor[*Entity]():
		return storage.Entity, true
	case t.Kind() == reflect.Int: // the same on every machine
		return storage.Int32, true
	case t.Kind() == reflect.Uint:
		return storage.Uint32, true
	}
	for i := range storage.DataTypeNames() {
		traits := storage.DataType(i).Traits()
		// `type Metres float64` is a float64, but a host's own [3]float64 is no vector.
		sameKind := traits.GoType != nil && traits.Parts == "" && traits.GoType.Kind() == t.Kind()
		if traits.GoType == t || sameKind {
			return storage.DataType(i), true
		}
	}
	return 0, false
}

func newStructType(name string, prototype any) (*structType, error) {
	pointer := reflect.ValueOf(prototype)
	if pointer.Kind() != reflect.Pointer || pointer.Elem().Kind() != reflect.Struct {
		return nil, fmt.Errorf("the prototype must point to a struct, and is a %T", prototype)
	}
	t := &structType{schema: &storage.Schema{Name: name}, prototype: reflect.New(pointer.Elem().Type()).Elem()}
	t.prototype.Set(pointer.Elem())
	var err error
	t.schema.Fields, err = taggedFields(t.prototype.Type(), nil)
	if err != nil {
		return nil, err
	}
	t.indexes = taggedIndexes(t.prototype.Type())
	for i := range t.schema.Fields {
		field := &t.schema.Fields[i]
		if untagged := untaggedIn(t.prototype.Field(t.indexes[i]).Type()); untagged != nil {
			t.emptied = append(t.emptied, fmt.Sprintf("%s.%s holds a %s, which has no `%s` tags, so scripts and saved games get none of it", name, field.Name, untagged, FieldTag))
		}
		field.Default = t.get(t.prototype, i)
		if err := field.Type.Check(field.Default); err != nil {
			return nil, fmt.Errorf("the default of %s: %w", field.Name, err)
		}
	}
	return t, nil
}

// untaggedIn finds, in a type that can be stored, a struct that has fields and no stored ones. It may be nil.
func untaggedIn(t reflect.Type) reflect.Type {
	if _, isWhole := dataTypeFor(t); isWhole {
		return nil
	}
	if t.Kind() != reflect.Struct {
		return untaggedIn(t.Elem())
	}
	indexes := taggedIndexes(t)
	if len(indexes) == 0 && t.NumField() > 0 {
		return t
	}
	for _, i := range indexes {
		if found := untaggedIn(t.Field(i).Type); found != nil {
			return found
		}
	}
	return nil
}

// warnOfEmptiedFields does not refuse them, since the first release took them.
func (w *World) warnOfEmptiedFields() {
	registry := w.options.Registry
	kinds := slices.Clone(registry.components)
	for _, name := range registry.BehaviorNames() {
		kinds = append(kinds, registry.behaviors[name].structType)
	}
	for _, kind := range kinds {
		for _, problem := range kind.emptied {
			w.Report(diag.Warnf(diag.Place{}, "%s", problem))
		}
	}
}

func taggedIndexes(t reflect.Type) (indexes []int) {
	for i := range t.NumField() {
		if _, tagged := t.Field(i).Tag.Lookup(FieldTag); tagged {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func taggedFields(t reflect.Type, within []reflect.Type) (fields []storage.Field, err error) {
	if slices.Contains(within, t) {
		return nil, fmt.Errorf("%s contains itself", t)
	}
	for _, goIndex := range taggedIndexes(t) {
		field, err := taggedField(t.Field(goIndex), append(within, t))
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", t.Field(goIndex).Name, err)
		}
		fields = append(fields, field)
	}
	return fields, nil
}

func taggedField(source reflect.StructField, within []reflect.Type) (field storage.Field, err error) {
	if !source.IsExported() {
		return field, errors.New("a stored field must be exported")
	}
	options := strings.Split(source.Tag.Get(FieldTag), ",")
	field.Name, field.Tooltip = options[0], source.Tag.Get("doc")
	if field.Name == "" {
		field.Name = strings.ToLower(source.Name[:1]) + source.Name[1:]
	}
	text := storage.Type{Kind: storage.String}
	bounds := map[string]**float64{"min": &field.Min, "max": &field.Max, "step": &field.Step}
	for _, option := range options[1:] {
		switch key, value, _ := strings.Cut(option, "="); key {
		case "min", "max", "step":
			number, err := strconv.ParseFloat(value, 64)
			if err != nil {
				return field, fmt.Errorf("%s must be a number, not %q", key, value)
			}
			*bounds[key] = &number
		case "group":
			field.Group = value
		case "formerly":
			field.Formerly = strings.Split(value, "|")
		case "enum":
			text.Kind = storage.Enum
			for name := range strings.SplitSeq(value, "|") {
				text.Members = append(text.Members, storage.EnumMember{Name: name, Value: name})
			}
		default: // another data type that is held as a string, such as asset
			kind, known := storage.ParseDataType(key)
			if !known || kind == storage.String || kind.Traits().GoType != reflect.TypeFor[string]() {
				return field, fmt.Errorf("unknown option %q in its tag", key)
			}
			text.Kind = kind
		}
	}
	field.Type, err = storedType(source.Type, text, within)
	return field, err
}

func storedType(t reflect.Type, text storage.Type, within []reflect.Type) (storage.Type, error) {
	switch kind, found := dataTypeFor(t); {
	case t.Kind() == reflect.String:
		return text, nil
	case found:
		return storage.Type{Kind: kind}, nil
	case t.Kind() == reflect.Slice:
		elem, err := storedType(t.Elem(), text, within)
		return storage.Type{Kind: storage.Array, Elem: &elem}, err
	case t.Kind() == reflect.Map && t.Key().Kind() == reflect.String:
		elem, err := storedType(t.Elem(), text, within)
		return storage.Type{Kind: storage.Map, Elem: &elem}, err
	case t.Kind() == reflect.Struct:
		fields, err := taggedFields(t, within)
		record := storage.Type{Kind: storage.Record}
		for _, field := range fields {
			record.Fields = append(record.Fields, storage.RecordField{Name: field.Name, Type: field.Type})
		}
		return record, err
	}
	return storage.Type{}, fmt.Errorf("a %s cannot be stored", t)
}

// make gives a new struct whose stored fields share nothing with the prototype.
func (t *structType) make(w *World) reflect.Value {
	made := reflect.New(t.prototype.Type()).Elem()
	made.Set(t.prototype)
	for i, field := range t.schema.Fields {
		if field.Type.Elem != nil || field.Type.Kind == storage.Record {
			t.set(w, made, i, field.Default)
		}
	}
	return made
}

func (t *structType) get(from reflect.Value, index int) storage.Value {
	return valueOf(from.Field(t.indexes[index]), t.schema.Fields[index].Type, refTo)
}

// getFor is get for a struct that is on an entity.
func (t *structType) getFor(holder *Entity, from reflect.Value, index int) storage.Value {
	return valueOf(from.Field(t.indexes[index]), t.schema.Fields[index].Type, holder.seenRef)
}

func (t *structType) set(w *World, into reflect.Value, index int, value storage.Value) {
	w.assign(into.Field(t.indexes[index]), value)
}

func valueOf(v reflect.Value, t storage.Type, refer func(*Entity) storage.Ref) storage.Value {
	switch {
	case t.Kind == storage.Entity:
		return refer(v.Interface().(*Entity))
	case t.Kind == storage.Array:
		items := make([]storage.Value, v.Len())
		for i := range items {
			items[i] = valueOf(v.Index(i), *t.Elem, refer)
		}
		return items
	case t.Kind == storage.Map:
		values := map[string]storage.Value{}
		for key, value := range v.Seq2() {
			values[key.String()] = valueOf(value, *t.Elem, refer)
		}
		entries := storage.Entries{}
		for _, key := range slices.Sorted(maps.Keys(values)) {
			entries = append(entries, storage.Entry{Key: key, Value: values[key]})
		}
		return entries
	case t.Kind == storage.Record:
		entries := storage.Entries{}
		for i, goIndex := range taggedIndexes(v.Type()) {
			entries = append(entries, storage.Entry{Key: t.Fields[i].Name, Value: valueOf(v.Field(goIndex), t.Fields[i].Type, refer)})
		}
		return entries
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return v.Float()
	case v.Kind() == reflect.String:
		return v.String()
	case v.Kind() == reflect.Bool:
		return v.Bool()
	}
	return v.Interface()
}

// assign stores a value that is known to fit.
func (w *World) assign(target reflect.Value, value storage.Value) {
	switch value := value.(type) {
	case storage.Ref:
		target.Set(reflect.ValueOf(w.run.entities.byKey[string(value)]))
	case []storage.Value:
		target.Set(reflect.MakeSlice(target.Type(), len(value), len(value)))
		for i, item := range value {
			w.assign(target.Index(i), item)
		}
	case storage.Entries:
		if target.Kind() == reflect.Struct {
			for i, goIndex := range taggedIndexes(target.Type()) {
				w.assign(target.Field(goIndex), value[i].Value)
			}
			return
		}
		target.Set(reflect.MakeMap(target.Type()))
		for _, entry := range value {
			item := reflect.New(target.Type().Elem()).Elem()
			w.assign(item, entry.Value)
			target.SetMapIndex(reflect.ValueOf(entry.Key).Convert(target.Type().Key()), item)
		}
	default:
		target.Set(reflect.ValueOf(value).Convert(target.Type()))
	}
}
