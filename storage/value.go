package storage

import (
	"math"
	"slices"

	"github.com/filbert/filbert/storage/jsonc"
)

// Value is the value of a field. It holds exactly one of these:
//
//	bool        Bool
//	int64       Int8 to Int64
//	uint64      Uint8 to Uint64
//	float64     Float64, and Float32, which is not rounded so that 0.1 stays 0.1
//	string      String, Prefab, Asset, and the name of an Enum's member
//	mgl64.Vec2, mgl64.Vec3, mgl64.Vec4, mgl64.Quat
//	RGBA        Color
//	Ref         Entity, Script
//	[]Value     Array, Set
//	Entries     Map, Record
//
// A script's field may also hold [Object], [Pairs], [Tagged] and [Link], and nil for a null object.
// An Any is nil, a bool, a float64, a string, []Value, Entries for a plain object, or one of those.
type Value = any

// RGBA is a color, with parts that usually run from 0 to 1.
type RGBA [4]float64

// Ref is an entity's id. The empty Ref refers to nothing, and is null in JSON.
type Ref string

// Entry is one key of a map or a record, and its value.
type Entry struct {
	Key   string
	Value Value
}

// Entries is a map or a record, in order.
type Entries []Entry

// Get returns the value for key.
func (e Entries) Get(key string) (Value, bool) {
	for _, entry := range e {
		if entry.Key == key {
			return entry.Value, true
		}
	}
	return nil, false
}

// Equal reports whether two values are the same. NaN equals NaN, and the order
// of entries counts, since scripts can see it.
func Equal(a, b Value) bool {
	switch a := a.(type) {
	case nil, bool, int64, uint64, string, Ref, Link:
		return a == b
	case float64:
		b, ok := b.(float64)
		return ok && sameFloat(a, b)
	case []Value:
		b, ok := b.([]Value)
		return ok && slices.EqualFunc(a, b, Equal)
	case Entries:
		b, ok := b.(Entries)
		return ok && slices.EqualFunc(a, b, func(x, y Entry) bool { return x.Key == y.Key && Equal(x.Value, y.Value) })
	case Pairs:
		b, ok := b.(Pairs)
		return ok && slices.EqualFunc(a, b, func(x, y [2]Value) bool { return Equal(x[:], y[:]) })
	case Tagged:
		b, ok := b.(Tagged)
		return ok && a.Tag == b.Tag && Equal(a.Value, b.Value)
	case Object:
		b, ok := b.(Object)
		return ok && a.Class == b.Class && a.Missing == b.Missing &&
			slices.EqualFunc(a.Members, b.Members, func(x, y Member) bool { return x.Name == y.Name && Equal(x.Value, y.Value) })
	}
	for d := range noDataType {
		if aParts, ok := d.split(a); ok {
			bParts, ok := d.split(b)
			return ok && slices.EqualFunc(aParts[:], bParts[:], sameFloat)
		}
	}
	return false
}

func sameFloat(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

// Depth returns how deeply arrays and objects nest in n: 0 for 1, 1 for [1].
func Depth(n *jsonc.Node) int {
	if n == nil || n.Kind != jsonc.Array && n.Kind != jsonc.Object {
		return 0
	}
	deepest := 0
	for _, item := range n.Items {
		deepest = max(deepest, Depth(item))
	}
	return deepest + 1
}

// vectorOf makes a value of a vector type from float64 values. A color without alpha is opaque.
func vectorOf(kind DataType, numbers []Value) Value {
	parts := [4]float64{3: 1}
	for i, number := range numbers {
		parts[i] = number.(float64)
	}
	return kind.row().join(parts)
}

// split gives the numbers of v, if d is a vector type and v is a value of it.
func (d DataType) split(v Value) (parts [4]float64, ok bool) {
	if !d.isVector() {
		return parts, false
	}
	return d.row().split(v)
}
