package storage

import (
	"fmt"

	"github.com/filbert/filbert/storage/diag"
)

// DataType is the kind of value that a field holds.
type DataType uint8

// The data types. [Value] lists the Go type that holds each, and [Traits] says the rest.
// A new one goes at the end, since the numbers are released.
const (
	Bool DataType = iota
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float32
	Float64
	String
	Enum
	Vec2
	Vec3
	Vec4
	Quat
	Color
	Entity
	Script
	Prefab
	Asset
	Array
	Map
	Record
	Set
	Any // a value that shows its own type
)

// DataTypeNames returns the name of every data type, in order.
func DataTypeNames() []string {
	names := make([]string, len(table))
	for i := range table {
		names[i] = table[i].Name
	}
	return names
}

// ParseDataType returns the data type with a name, such as "int32".
func ParseDataType(name string) (DataType, bool) {
	for d := range noDataType {
		if table[d].Name == name {
			return d, true
		}
	}
	return 0, false
}

// String gives the lower-case name.
func (d DataType) String() string {
	if d >= noDataType {
		return fmt.Sprintf("DataType(%d)", uint8(d))
	}
	return table[d].Name
}

// MarshalText implements encoding.TextMarshaler.
func (d DataType) MarshalText() ([]byte, error) {
	if d >= noDataType {
		return nil, fmt.Errorf("unknown data type %d", uint8(d))
	}
	return []byte(d.String()), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *DataType) UnmarshalText(text []byte) error {
	parsed, ok := ParseDataType(string(text))
	if !ok {
		return fmt.Errorf("unknown data type %q%s", text, diag.Hint(string(text), DataTypeNames()))
	}
	*d = parsed
	return nil
}

// heldAs reports whether the values of a data type have the Go type T.
func heldAs[T any](d DataType) bool {
	_, ok := d.row().Zero.(T)
	return ok
}

func (d DataType) isBool() bool     { return heldAs[bool](d) }
func (d DataType) isSigned() bool   { return heldAs[int64](d) }
func (d DataType) isUnsigned() bool { return heldAs[uint64](d) }
func (d DataType) isFloat() bool    { return heldAs[float64](d) }
func (d DataType) isText() bool     { return heldAs[string](d) }
func (d DataType) isRef() bool      { return heldAs[Ref](d) }
func (d DataType) isKeyed() bool    { return heldAs[Entries](d) }
func (d DataType) isList() bool     { return heldAs[[]Value](d) }
func (d DataType) isNumber() bool   { return d.row().Bits != 0 }
func (d DataType) isVector() bool   { return d.size() != 0 }

// size returns how many numbers a vector type holds.
func (d DataType) size() int { return len(d.row().Parts) }

// takesParts reports whether d is a vector type that so many numbers make.
func (d DataType) takesParts(count int) bool {
	return d.isVector() && (count == d.size() || d == Color && count == 3)
}
