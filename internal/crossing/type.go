// Package crossing says how a host's Go values reach scripts, and how a recording holds them. It knows nothing of goja.
//
// A [Type] describes a Go type. A [Copier] turns a Go value into a tree of plain nodes, from which glue makes a
// script's value. [Encode] writes that tree for a recording, and a [Ledger] gives the objects in it their numbers.
package crossing

import (
	"fmt"
	"reflect"
	"time"

	"github.com/filbert/filbert/engine"
)

// Class is a Go type that scripts hold by reference.
type Class struct {
	Name string
	Go   reflect.Type
}

// Classes holds a host's classes by their Go types.
type Classes map[reflect.Type]*Class

// Kind sorts types by how they cross.
type Kind uint8

// The kinds of type.
const (
	Scalar   Kind = iota // a boolean, a number, a string, a vector or an entity
	List                 // a slice or an array
	Keyed                // a map
	Struct               // a plain object
	Optional             // a pointer to a copy, or null
	Date                 // a time.Time
	Held                 // an object of a Class
	Any                  // whatever an `any` holds
)

// Type is how one Go type crosses. It may hold itself.
type Type struct {
	Kind Kind
	Go   reflect.Type
	// Stored is set if a stored field of this type holds all that crosses. It is always set for a Scalar.
	Stored *engine.GoType
	Key    *Type   // of a Keyed
	Elem   *Type   // of a List, a Keyed or an Optional
	Fields []Field // of a Struct
	Class  *Class  // of a Held
	// Loss says why a Struct crosses as an empty object.
	Loss error
}

// TypeOf fails for a type that cannot cross.
func TypeOf(t reflect.Type, classes Classes) (*Type, error) {
	d := describer{classes: classes, known: map[reflect.Type]*Type{}}
	return d.describe(t, nil)
}

type describer struct {
	classes Classes
	known   map[reflect.Type]*Type // so that a type may hold itself
	// pointers counts those that lead to the type in hand.
	pointers int
}

// describe takes the type that a `field` tag gives to the strings in t, or nil.
func (d *describer) describe(t reflect.Type, text *engine.GoType) (*Type, error) {
	if known := d.known[t]; known != nil {
		return known, nil
	}
	made := &Type{Go: t}
	d.known[t] = made
	defer delete(d.known, t)
	stored, unstorable := engine.NewGoType(t)
	var err error
	switch kind := t.Kind(); {
	case d.classes[t] != nil:
		made.Kind, made.Class = Held, d.classes[t]
	case t == reflect.TypeFor[time.Time]():
		made.Kind = Date
	case kind == reflect.Interface && t.NumMethod() == 0:
		made.Kind = Any
	case kind == reflect.String && text != nil:
		stored.Stored = text.Stored
		made.Stored = &stored
	case unstorable == nil && !stored.Stored.Kind.Traits().Composite:
		made.Stored = &stored
	case kind == reflect.Slice || kind == reflect.Array:
		made.Kind = List
		made.Elem, err = d.describe(t.Elem(), text)
	case kind == reflect.Map:
		err = d.describeMap(made, text)
	case kind == reflect.Pointer:
		made.Kind = Optional
		d.pointers++
		made.Elem, err = d.describe(t.Elem(), text)
		d.pointers--
	case kind == reflect.Struct:
		made.Kind = Struct
		made.Fields, err = d.fieldsOf(t)
		// The first release took any struct with no `field` tags, so a host that has one must still start.
		if err != nil && unstorable == nil && d.pointers == 0 {
			made.Fields, made.Loss, err = nil, fmt.Errorf("a %s crosses as an empty object: %w", t, err), nil
		}
	default:
		err = fmt.Errorf("a %s cannot be stored, or cross between Go and scripts", t)
	}
	if err == nil && unstorable == nil && made.partsAreStored() {
		if made.Elem != nil {
			stored.Stored.Elem = &made.Elem.Stored.Stored // which has what the tag says of its strings
		}
		made.Stored = &stored
	}
	return made, err
}

func (d *describer) describeMap(made *Type, text *engine.GoType) (err error) {
	key := reflect.Zero(made.Go.Key())
	if key.Kind() != reflect.String && !key.CanInt() && !key.CanUint() {
		return fmt.Errorf("a %s cannot cross between Go and scripts: its keys must be strings or integers", made.Go)
	}
	made.Kind = Keyed
	made.Key, err = d.describe(key.Type(), nil)
	if err == nil {
		made.Elem, err = d.describe(made.Go.Elem(), text)
	}
	return err
}

func (t *Type) partsAreStored() bool {
	switch t.Kind {
	case List, Keyed:
		return t.Elem.Stored != nil
	case Struct:
		for _, field := range t.Fields {
			if !field.tagged || field.Type.Stored == nil {
				return false
			}
		}
		return t.Loss == nil
	}
	return false
}

// IsRecord reports whether scripts hold a map as a plain object, as they do decoded JSON. They hold any other as a Map.
func (t *Type) IsRecord() bool {
	return t.Kind == Keyed && t.Elem.Kind == Any && t.Go.Key().Kind() == reflect.String
}

// Find gives the first type that passes a test, among this one and its parts, or nil.
func (t *Type) Find(test func(*Type) bool) *Type {
	seen := map[*Type]bool{nil: true}
	for queue := []*Type{t}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if seen[next] {
			continue
		}
		if test(next) {
			return next
		}
		seen[next] = true
		queue = append(queue, next.Elem)
		for _, field := range next.Fields {
			queue = append(queue, field.Type)
		}
	}
	return nil
}
