package storage

import (
	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file has the values that only a script's field can hold: one whose Type has Classes.

// Object is an object of a class, or a record that holds more or less than its type's members.
type Object struct {
	// Class is "" for the class of the type, if that has one.
	Class string
	// Members leaves out those that were not stored.
	Members []Member
	// Missing is set if no class has that name now.
	Missing *MissingClass
}

// Member is one member of an Object.
type Member struct {
	Name  string
	Type  Type
	Value Value
	// Extra marks one that the class or record does not declare.
	Extra bool
	// Borrowed marks one that was not stored, and comes from another element of the field's
	// default. It is for when the class has no default of its own to give.
	Borrowed bool
}

// MissingClass is an object as it was written, for when its class is back.
type MissingClass struct {
	Data    *jsonc.Node
	Objects *Objects
	// Base is a class that the object is known to extend, or "". Object.Members has only that one's.
	Base string
}

// Pairs is a map with keys that are not all strings, in order.
type Pairs [][2]Value

// Tagged is a value that says what it is, and so may stand in the place of any type.
// docs/formats.md lists the tags.
type Tagged struct {
	Tag   string
	Value Value
}

// Objects holds the objects that are stored apart from the values that refer to them:
// those that are shared, that hold themselves, or that lie very deep.
type Objects struct {
	Items []*jsonc.Node
	// OfGame is true for a saved game's list, which all its fields share. Any other belongs to one value.
	OfGame bool

	// fitting holds the objects that are known to fit a type, so that many fields need not each read them all.
	fitting    map[typedIndex]bool
	generation uint64
	// read holds the objects of one value as they were first read, for MapRefs.
	read map[int]typedValue
}

type typedValue struct {
	t     Type
	value Value
}

type typedIndex struct {
	index    int
	typeName string
}

// Link refers to one of some Objects. Two equal Links mean the same object.
type Link struct {
	Objects *Objects
	Index   int
}

// Read gives the object that the link refers to, as a value of a type.
func (l Link) Read(t Type, classes Classes) (Value, error) {
	d := decoder{classes: classes, lenient: true}
	value, m := d.target(l, t)
	return value, m.err()
}

var (
	anyType     = Type{Kind: Any}
	anyArray    = Type{Kind: Array, Elem: &anyType}
	anyMap      = Type{Kind: Map, Elem: &anyType}
	numberArray = Type{Kind: Array, Elem: &Type{Kind: Float64}}
	anyPairs    = Type{Kind: Array, Elem: &anyArray}
	tagTypeOf   = makeTagTypes()
)

func makeTagTypes() map[string]Type {
	types := map[string]Type{
		tags.Any: anyType, tags.Absent: {Kind: Bool}, tags.Undefined: {Kind: Bool},
		tags.Number: {Kind: Float64}, tags.Date: {Kind: Float64}, tags.BigInt: {Kind: String},
		tags.UTF16:  {Kind: Array, Elem: &Type{Kind: Uint16}},
		tags.Entity: {Kind: Entity},
		tags.Script: {Kind: Record, Fields: []RecordField{{"entity", Type{Kind: Entity}}, {"type", Type{Kind: String}}, {"nth", Type{Kind: Uint32}}}},
		tags.Set:    anyArray, tags.Map: anyPairs, tags.Object: anyPairs, tags.Bare: anyPairs,
	}
	for _, name := range tags.Vectors {
		kind, _ := ParseDataType(name)
		types["$"+name] = Type{Kind: kind}
	}
	for _, name := range tags.TypedArrays {
		types["$"+name] = numberArray
	}
	return types
}

// Type gives the type of what the tag holds. Nothing fits that of an unknown tag.
func (v Tagged) Type() Type {
	if t, known := tagTypeOf[v.Tag]; known {
		return t
	}
	return Type{Kind: noDataType}
}

// Walk calls visit for a value of the type, and then for each value inside it.
// It follows each Link once, if the type has Classes.
func (t Type) Walk(v Value, visit func(Type, Value)) {
	w := walker{visit: visit, followed: map[Link]bool{}}
	w.value(t, v)
	for i := 0; i < len(w.links) && t.Classes != nil; i++ {
		link := w.links[i]
		if target, err := link.Read(link.t, t.Classes); err == nil { // whatever read the value has checked its links
			w.value(link.t, target)
		}
	}
}

type walker struct {
	visit    func(Type, Value)
	links    []typedLink
	followed map[Link]bool
}

func (w *walker) value(t Type, v Value) {
	w.visit(t, v)
	switch v := v.(type) {
	case Link:
		if !w.followed[v] {
			w.followed[v], w.links = true, append(w.links, typedLink{v, t})
		}
	case []Value:
		for _, item := range v {
			w.value(t.elem(), item)
		}
	case Entries:
		for _, entry := range v {
			entryType, _ := t.entryType(entry.Key)
			w.value(entryType, entry.Value)
		}
	case Pairs:
		for _, pair := range v {
			w.value(t.KeyType(), pair[0])
			w.value(t.elem(), pair[1])
		}
	case Object:
		for _, member := range v.Members {
			w.value(member.Type, member.Value)
		}
	case Tagged:
		w.value(v.Type(), v.Value)
	}
}
