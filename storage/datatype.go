package storage

import (
	"fmt"
	"slices"

	"github.com/filbert/filbert/storage/diag"
)

// DataType is the kind of value that a field holds.
type DataType uint8

// The data types. [Value] lists the Go type that holds each.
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
)

var dataTypeNames = []string{
	"bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float32", "float64",
	"string", "enum", "vec2", "vec3", "vec4", "quat", "color", "entity", "script", "prefab", "asset",
	"array", "map", "record",
}

// DataTypeNames returns the name of every data type, in order.
func DataTypeNames() []string { return slices.Clone(dataTypeNames) }

// ParseDataType returns the data type with a name, such as "int32".
func ParseDataType(name string) (DataType, bool) {
	i := slices.Index(dataTypeNames, name)
	return DataType(max(i, 0)), i >= 0
}

// String gives the lower-case name.
func (d DataType) String() string {
	if d > Record {
		return fmt.Sprintf("DataType(%d)", uint8(d))
	}
	return dataTypeNames[d]
}

// MarshalText implements encoding.TextMarshaler.
func (d DataType) MarshalText() ([]byte, error) {
	if d > Record {
		return nil, fmt.Errorf("unknown data type %d", uint8(d))
	}
	return []byte(d.String()), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *DataType) UnmarshalText(text []byte) error {
	parsed, ok := ParseDataType(string(text))
	if !ok {
		return fmt.Errorf("unknown data type %q%s", text, diag.Hint(string(text), dataTypeNames))
	}
	*d = parsed
	return nil
}

func (d DataType) isSigned() bool   { return Int8 <= d && d <= Int64 }
func (d DataType) isUnsigned() bool { return Uint8 <= d && d <= Uint64 }
func (d DataType) isFloat() bool    { return d == Float32 || d == Float64 }
func (d DataType) isNumber() bool   { return Int8 <= d && d <= Float64 }
func (d DataType) isVector() bool   { return Vec2 <= d && d <= Color }
func (d DataType) isRef() bool      { return d == Entity || d == Script }
func (d DataType) isText() bool     { return d == String || d == Enum || d == Prefab || d == Asset }
func (d DataType) isKeyed() bool    { return d == Map || d == Record }

// size returns how many numbers a vector type holds.
func (d DataType) size() int { return min(2+int(d-Vec2), 4) }

// takesParts reports whether d is a vector type that so many numbers make.
func (d DataType) takesParts(count int) bool {
	return d.isVector() && (count == d.size() || d == Color && count == 3)
}
