package storage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Type is the full type of a field: a data type and what it is made of.
type Type struct {
	Kind    DataType      `json:"kind"`
	Elem    *Type         `json:"elem,omitempty"`    // of an Array, a Set or a Map
	Key     *Type         `json:"key,omitempty"`     // of a Map; if nil, its keys may be anything
	Fields  []RecordField `json:"fields,omitempty"`  // of a Record
	Members []EnumMember  `json:"members,omitempty"` // of an Enum
	Script  string        `json:"script,omitempty"`  // the class name, for a Script
	// Class names the class of a Record's objects, if they have one. See [Type.IsClass].
	Class string `json:"class,omitempty"`
	// Inferred says that Class only comes from a default, as in `items = [new Potion()]`, so a Bomb there is no mistake.
	Inferred bool `json:"inferred,omitempty"`
	// Classes is set on the whole type of a script's field. Only such a type takes an Object, Pairs, Tagged or Link, at any depth.
	Classes Classes `json:"-"`
}

// RecordField is one member of a record.
type RecordField struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
}

// EnumMember is one choice of an enum. Files hold its name and scripts its value.
type EnumMember struct {
	Name  string `json:"name"`
	Value Value  `json:"value"` // a float64 or a string
}

// String gives a short form for messages, such as "array of vec3".
func (t Type) String() string {
	switch {
	case t.Kind == Map && t.Key != nil:
		return "map from " + t.Key.String() + " to " + t.elem().String()
	case t.IsClass():
		return "class " + t.Class
	case t.Kind.isList() || t.Kind == Map:
		return t.Kind.String() + " of " + t.elem().String()
	case t.Kind == Script && t.Script != "":
		return "script " + t.Script
	case t.Kind == Enum:
		return "enum (" + strings.Join(t.names(), ", ") + ")"
	case t.Kind == Record:
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = field.Name + ": " + field.Type.String()
		}
		return "record {" + strings.Join(fields, ", ") + "}"
	}
	return t.Kind.String()
}

// Equal reports whether two types are the same in every part, order included.
func (t Type) Equal(other Type) bool {
	return t.Kind == other.Kind && t.Script == other.Script && t.Class == other.Class && t.Inferred == other.Inferred &&
		samePart(t.Elem, other.Elem) && samePart(t.Key, other.Key) &&
		slices.EqualFunc(t.Fields, other.Fields, func(a, b RecordField) bool { return a.Name == b.Name && a.Type.Equal(b.Type) }) &&
		slices.EqualFunc(t.Members, other.Members, func(a, b EnumMember) bool { return a.Name == b.Name && Equal(a.Value, b.Value) })
}

func samePart(a, b *Type) bool { return a == b || a != nil && b != nil && a.Equal(*b) }

// Zero returns a fresh empty value: for an enum its first member, for a quat no
// rotation, and for a color opaque black. That of a class, and of Any, is nil.
func (t Type) Zero() Value {
	switch {
	case t.Kind == Enum && len(t.Members) > 0:
		return t.Members[0].Name
	case t.IsClass() || t.Kind == Any:
		return nil
	case t.Kind == Record:
		return t.complete(Entries{})
	}
	return t.Kind.row().Zero
}

// Contains reports whether match holds for t's kind or for any kind inside it.
func (t Type) Contains(match func(DataType) bool) bool {
	return match(t.Kind) || t.Elem != nil && t.Elem.Contains(match) || t.Key != nil && t.Key.Contains(match) ||
		slices.ContainsFunc(t.Fields, func(field RecordField) bool { return field.Type.Contains(match) })
}

// parts lists the types that t is made of.
func (t Type) parts() (parts []Type) {
	for _, part := range []*Type{t.Key, t.Elem} {
		if part != nil {
			parts = append(parts, *part)
		}
	}
	for _, field := range t.Fields {
		parts = append(parts, field.Type)
	}
	return parts
}

// KeyType gives the type of a map's keys.
func (t Type) KeyType() Type {
	if t.Key == nil {
		return anyType
	}
	return *t.Key
}

func (t Type) hasField(name string) bool {
	return slices.ContainsFunc(t.Fields, func(field RecordField) bool { return field.Name == name })
}

// elem returns the element type, or one that nothing fits if it was left out.
func (t Type) elem() Type {
	if t.Kind == Any {
		return anyType
	}
	if t.Elem == nil {
		return Type{Kind: noDataType}
	}
	return *t.Elem
}

// entryType returns the type of what a map or a record holds under key.
func (t Type) entryType(key string) (Type, bool) {
	if t.Kind == Map || t.Kind == Any {
		return t.elem(), true
	}
	for _, field := range t.Fields {
		if field.Name == key {
			return field.Type, true
		}
	}
	return Type{}, false
}

// complete puts a record's entries in the type's order, with zeros for those
// that are missing. A map's entries come back as they are.
func (t Type) complete(entries Entries) Entries {
	if t.Kind != Record {
		return entries
	}
	whole := make(Entries, len(t.Fields))
	for i, field := range t.Fields {
		v, ok := entries.Get(field.Name)
		if !ok {
			v = field.Type.Zero()
		}
		whole[i] = Entry{field.Name, v}
	}
	return whole
}

func (t Type) hasMember(name string) bool {
	return slices.ContainsFunc(t.Members, func(member EnumMember) bool { return member.Name == name })
}

// names lists the members of an enum or a record.
func (t Type) names() []string {
	var names []string
	for _, member := range t.Members {
		names = append(names, member.Name)
	}
	for _, field := range t.Fields {
		names = append(names, field.Name)
	}
	return names
}

// wanted says in words what fits the type.
func (t Type) wanted() string {
	if t.IsClass() {
		return "an object of " + t.String()
	}
	switch t.Kind {
	case Enum:
		return "the name of an enum member (" + strings.Join(t.names(), ", ") + ")"
	case Script:
		return fmt.Sprintf("a %s (its entity's id, or null)", t)
	case Array:
		return "an " + t.String()
	case Set:
		return fmt.Sprintf("a %s (an array)", t)
	case Map, Record:
		return fmt.Sprintf("a %s (an object)", t)
	}
	return cmp.Or(t.Kind.row().wanted, "a "+t.String())
}
