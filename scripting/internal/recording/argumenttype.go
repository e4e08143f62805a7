package recording

import (
	"fmt"
	"go/token"
	"math/big"
	"reflect"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/internal/crossing"
	"github.com/filbert/filbert/storage"
)

var (
	anyType      = reflect.TypeFor[any]()
	bigIntType   = reflect.TypeFor[*big.Int]()
	entityType   = reflect.TypeFor[*engine.Entity]()
	quatType     = reflect.TypeFor[mgl64.Quat]()
	recordedType = reflect.TypeFor[crossing.Recorded]()
	stringType   = reflect.TypeFor[string]()
)

// typesByName holds the types that a recording names. It describes lists, maps and structs by their parts.
var typesByName = map[string]reflect.Type{
	"any": anyType, "bigint": bigIntType, "entity": entityType, "string": stringType, "bool": reflect.TypeFor[bool](),
	"float32": reflect.TypeFor[float32](), "float64": reflect.TypeFor[float64](),
	"int": reflect.TypeFor[int](), "int8": reflect.TypeFor[int8](), "int16": reflect.TypeFor[int16](),
	"int32": reflect.TypeFor[int32](), "int64": reflect.TypeFor[int64](),
	"uint": reflect.TypeFor[uint](), "uint8": reflect.TypeFor[uint8](), "uint16": reflect.TypeFor[uint16](),
	"uint32": reflect.TypeFor[uint32](), "uint64": reflect.TypeFor[uint64](),
	"vec2": reflect.TypeFor[mgl64.Vec2](), "vec3": reflect.TypeFor[mgl64.Vec3](), "vec4": reflect.TypeFor[mgl64.Vec4](),
	"tree": recordedType, "quat": quatType, "color": reflect.TypeFor[storage.RGBA](),
}

var namesByType = func() map[reflect.Type]string {
	names := map[reflect.Type]string{}
	for name, t := range typesByName {
		names[t] = name
	}
	return names
}()

// describe gives a type as JSON: a name, ["list", T], ["map", T], or ["struct", [name, tag, T], ...].
// A host's own type is described as the type that it is made of.
func (e *encoder) describe(t reflect.Type) any {
	if name, known := namesByType[t]; known {
		return name
	}
	if t.Name() != "" || t.Kind() == reflect.Struct || t.Kind() == reflect.Map && t.Key() != stringType {
		e.noteChanged(t)
	}
	switch t.Kind() {
	case reflect.Slice:
		return []any{"list", e.describe(t.Elem())}
	case reflect.Map:
		return []any{"map", e.describe(t.Elem())}
	case reflect.Struct:
		description := []any{"struct"}
		for _, field := range storedFields(t) {
			description = append(description, []any{field.Name, string(field.Tag), e.describe(field.Type)})
		}
		return description
	}
	return t.Kind().String()
}

// storedFields lists the fields of a struct that a script sees.
func storedFields(t reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(slices.Collect(t.Fields()), func(field reflect.StructField) bool {
		_, tagged := field.Tag.Lookup(engine.FieldTag)
		return !tagged && t != quatType
	})
}

// makeType is the inverse of describe.
func makeType(description any) (reflect.Type, error) {
	if name, ok := description.(string); ok && typesByName[name] != nil {
		return typesByName[name], nil
	}
	parts, _ := description.([]any)
	switch {
	case len(parts) > 0 && parts[0] == "struct":
		return makeStruct(parts[1:])
	case len(parts) != 2 || parts[0] != "list" && parts[0] != "map":
		return nil, fmt.Errorf("%.40s is not a type", fmt.Sprint(description))
	}
	element, err := makeType(parts[1])
	if err != nil {
		return nil, err
	}
	if parts[0] == "list" {
		return reflect.SliceOf(element), nil
	}
	return reflect.MapOf(stringType, element), nil
}

func makeStruct(descriptions []any) (reflect.Type, error) {
	var fields []reflect.StructField
	taken := map[string]bool{}
	for _, description := range descriptions {
		parts, _ := description.([]any)
		if len(parts) != 3 {
			return nil, fmt.Errorf("%.40s is not a field", fmt.Sprint(description))
		}
		name, _ := parts[0].(string)
		tag, _ := parts[1].(string)
		if !token.IsIdentifier(name) || !token.IsExported(name) || taken[name] {
			return nil, fmt.Errorf("a field cannot be called %q", name) // reflect would panic
		}
		t, err := makeType(parts[2])
		if err != nil {
			return nil, err
		}
		taken[name] = true
		fields = append(fields, reflect.StructField{Name: name, Tag: reflect.StructTag(tag), Type: t})
	}
	return reflect.StructOf(fields), nil
}
