package storage

import (
	"fmt"
	"math"
	"reflect"

	"github.com/go-gl/mathgl/mgl64"
)

// Traits is a data type's row in the table that files, scripts, Go structs, the
// typings, the JSON Schemas and the inspector all follow.
type Traits struct {
	// Name is how files and @field spell it.
	Name string
	// Zero is the empty value. Its Go type is that of every [Value] of the data type.
	Zero Value
	// Composite says that a [Type] must say more about it, such as its members. Code
	// for each such type works out what GoType, TypeScript and JSONSchema give for the rest.
	Composite bool
	// Bits is the size of a number.
	Bits int
	// Parts has a letter for each number of a vector, such as "xyz".
	Parts string
	// Path says that it is the path of a project's file. Null reads as the empty path.
	Path bool
	// GoType is the type of a Go field that holds it. It is nil for an entity, which this package does not know.
	GoType reflect.Type
	// TypeScript is the type that scripts hold it as.
	TypeScript string
	// JSONSchema describes the JSON that [Type.Decode] takes.
	JSONSchema string

	wanted string // what fits it, in words, for messages
	join   func(parts [4]float64) Value
	split  func(v Value) (parts [4]float64, ok bool)
}

// table has a row for each DataType. docs/architecture.md says what else a new one needs.
var table = [...]Traits{
	Bool:    {Name: "bool", Zero: false, GoType: reflect.TypeFor[bool](), TypeScript: "boolean", JSONSchema: `{"type": "boolean"}`, wanted: "a bool (true or false)"},
	Int8:    integerRow[int8](),
	Int16:   integerRow[int16](),
	Int32:   integerRow[int32](),
	Int64:   integerRow[int64](),
	Uint8:   integerRow[uint8](),
	Uint16:  integerRow[uint16](),
	Uint32:  integerRow[uint32](),
	Uint64:  integerRow[uint64](),
	Float32: floatRow[float32](),
	Float64: floatRow[float64](),
	String:  {Name: "string", Zero: "", GoType: reflect.TypeFor[string](), TypeScript: "string", JSONSchema: `{"type": "string"}`, wanted: "a string"},
	Enum:    {Name: "enum", Zero: "", Composite: true},
	Vec2: vectorRow("vec2", "Vec2", "xy", mgl64.Vec2{},
		func(p [4]float64) mgl64.Vec2 { return mgl64.Vec2{p[0], p[1]} },
		func(v mgl64.Vec2) [4]float64 { return v.Vec4(0, 0) }),
	Vec3: vectorRow("vec3", "Vec3", "xyz", mgl64.Vec3{},
		func(p [4]float64) mgl64.Vec3 { return mgl64.Vec3{p[0], p[1], p[2]} },
		func(v mgl64.Vec3) [4]float64 { return v.Vec4(0) }),
	Vec4: vectorRow("vec4", "Vec4", "xyzw", mgl64.Vec4{},
		func(p [4]float64) mgl64.Vec4 { return p },
		func(v mgl64.Vec4) [4]float64 { return v }),
	Quat: vectorRow("quat", "Quat", "xyzw", mgl64.QuatIdent(),
		func(p [4]float64) mgl64.Quat { return mgl64.Quat{V: mgl64.Vec3{p[0], p[1], p[2]}, W: p[3]} },
		func(q mgl64.Quat) [4]float64 { return q.V.Vec4(q.W) }),
	Color:  colorRow(),
	Entity: {Name: "entity", Zero: Ref(""), TypeScript: "Entity | null", JSONSchema: optionalTextSchema, wanted: "an entity (its id, or null)"},
	Script: {Name: "script", Zero: Ref(""), Composite: true},
	Prefab: pathRow("prefab", "a prefab (its path)"),
	Asset:  pathRow("asset", "an asset (its path)"),
	Array:  {Name: "array", Zero: []Value{}, Composite: true},
	Map:    {Name: "map", Zero: Entries{}, Composite: true},
	Record: {Name: "record", Zero: Entries{}, Composite: true},
	Set:    {Name: "set", Zero: []Value{}, Composite: true},
	Any:    {Name: "any", Zero: Tagged{}, Composite: true},
}

// Traits gives the data type's row, which is empty for an unknown one.
func (d DataType) Traits() Traits { return *d.row() }

// noDataType is a DataType with no row, which nothing fits.
const noDataType = DataType(len(table))

var emptyRow Traits

func (d DataType) row() *Traits {
	if d >= noDataType {
		return &emptyRow
	}
	return &table[d]
}

const (
	optionalTextSchema = `{"type": ["string", "null"]}`
	floatSchema        = `{"type": ["number", "string"], "pattern": "^(NaN|-?Infinity)$"}`
)

// safeBits is the widest integer that a script's number, or any JSON reader, holds exactly.
// Wider ones are a bigint in scripts and a string in files.
const safeBits = 53

func integerRow[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64]() Traits {
	t := reflect.TypeFor[T]()
	row := Traits{Name: t.Name(), Zero: uint64(0), Bits: t.Bits(), GoType: t, TypeScript: "number"}
	article, least, most := "a", int64(0), largestUnsigned(row.Bits)
	wideSchema := `{"type": ["string", "integer"], "pattern": "^[0-9]+$", "minimum": 0}`
	if reflect.Zero(t).CanInt() {
		row.Zero = int64(0)
		article, least, most = "an", -largestSigned(row.Bits)-1, uint64(largestSigned(row.Bits))
		wideSchema = `{"type": ["string", "integer"], "pattern": "^-?[0-9]+$"}`
	}
	row.wanted = fmt.Sprintf("%s %s (a whole number from %d to %d)", article, row.Name, least, most)
	row.JSONSchema = fmt.Sprintf(`{"type": "integer", "minimum": %d, "maximum": %d}`, least, most)
	if row.Bits > safeBits {
		row.TypeScript, row.JSONSchema = "bigint", wideSchema
	}
	return row
}

func largestSigned(bits int) int64    { return math.MaxInt64 >> (64 - bits) }
func largestUnsigned(bits int) uint64 { return math.MaxUint64 >> (64 - bits) }

func floatRow[T float32 | float64]() Traits {
	t := reflect.TypeFor[T]()
	return Traits{Name: t.Name(), Zero: 0.0, Bits: t.Bits(), GoType: t, TypeScript: "number", JSONSchema: floatSchema, wanted: "a " + t.Name() + " (a number)"}
}

func pathRow(name, wanted string) Traits {
	return Traits{Name: name, Zero: "", Path: true, GoType: reflect.TypeFor[string](), TypeScript: "string", JSONSchema: optionalTextSchema, wanted: wanted}
}

// vectorRow takes two functions between the Go type and its numbers, in the order of its JSON.
func vectorRow[T any](name, class, parts string, zero T, join func([4]float64) T, split func(T) [4]float64) Traits {
	return Traits{
		Name: name, Zero: zero, Parts: parts, GoType: reflect.TypeFor[T](), TypeScript: class,
		JSONSchema: fmt.Sprintf(`{"type": "array", "items": %s, "minItems": %[2]d, "maxItems": %[2]d}`, floatSchema, len(parts)),
		wanted:     fmt.Sprintf("a %s (an array of %d numbers)", name, len(parts)),
		join:       func(parts [4]float64) Value { return join(parts) },
		split: func(v Value) (parts [4]float64, ok bool) {
			if vector, ok := v.(T); ok {
				return split(vector), true
			}
			return parts, false
		},
	}
}

// colorRow is a vector's row, but a file may leave the alpha out, or write the color in hex.
func colorRow() Traits {
	row := vectorRow("color", "Color", "rgba", RGBA{3: 1},
		func(p [4]float64) RGBA { return p },
		func(c RGBA) [4]float64 { return c })
	row.wanted = `a color (an array of 3 or 4 numbers, or "#rrggbb")`
	row.JSONSchema = `{"type": ["array", "string"], "items": ` + floatSchema + `, "minItems": 3, "maxItems": 4,
		"pattern": "^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$"}`
	return row
}
