package values

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// TypeOptions is what a @field's options say of its type. Either may be absent.
type TypeOptions struct{ Type, Enum goja.Value }

// FieldType gives the type that a @field's options declare, or else the one that its default shows.
func (c *Converter) FieldType(options TypeOptions, initial goja.Value, maxDepth int) (storage.Type, error) {
	r := typeReader{c, maxDepth}
	switch {
	case !objects.IsAbsent(options.Enum) && c.Realm.As(initial, objects.ArrayObject) != nil:
		return arrayOf(r.enum(options.Enum))
	case !objects.IsAbsent(options.Enum):
		return r.enum(options.Enum)
	case !objects.IsAbsent(options.Type):
		return r.declared(options.Type, 0)
	}
	return r.inferred(initial, 0)
}

type typeReader struct {
	*Converter
	maxDepth int
}

func arrayOf(elem storage.Type, err error) (storage.Type, error) {
	return storage.Type{Kind: storage.Array, Elem: &elem}, err
}

func mapOf(elem storage.Type, err error) (storage.Type, error) {
	return storage.Type{Kind: storage.Map, Elem: &elem}, err
}

func (r typeReader) tooDeep(depth int) error {
	if depth >= r.maxDepth {
		return fmt.Errorf("its value is nested deeper than the limit of %d", r.maxDepth)
	}
	return nil
}

// declared reads the `type` option, such as "int32", Vec3, [Door] or { map: "bool" }.
func (r typeReader) declared(spec goja.Value, depth int) (storage.Type, error) {
	object, isObject := spec.(*goja.Object)
	if !isObject {
		return namedType(r.Printer.Format(spec))
	}
	if r.Realm.Kind(object) == objects.FunctionObject {
		return r.classType(object, depth)
	}
	if err := r.tooDeep(depth); err != nil {
		return storage.Type{}, err
	}
	switch keys := object.Keys(); {
	case r.Realm.Kind(object) == objects.ArrayObject && len(keys) == 1:
		return arrayOf(r.declared(object.GetIdx(0), depth+1))
	case r.Realm.Kind(object) != objects.PlainObject || len(keys) == 0:
		return storage.Type{}, fmt.Errorf(`%s is not a type; an array's is written [Vec3], and a map's { map: "int32" }`, r.Printer.Describe(spec))
	case slices.Equal(keys, []string{"map"}):
		return mapOf(r.declared(object.Get("map"), depth+1))
	case slices.Equal(keys, []string{"enum"}):
		return r.enum(object.Get("enum"))
	case slices.Equal(keys, []string{"record"}):
		object = object.Get("record").ToObject(r.Realm.VM)
	}
	return r.record(object, depth, r.declared)
}

func namedType(name string) (storage.Type, error) {
	kind, known := storage.ParseDataType(name)
	switch {
	case name == "number":
		kind = storage.Float64
	case name == "boolean":
		kind = storage.Bool
	case !known:
		return storage.Type{}, fmt.Errorf("there is no type %q%s", name, diag.Hint(name, storage.DataTypeNames()))
	case kind.Traits().Composite:
		return storage.Type{}, fmt.Errorf(`%q is not a whole type; write enum: Mode, type: Door, type: [Vec3], type: { map: "int32" } or type: { hp: "int32" }`, name)
	}
	return storage.Type{Kind: kind}, nil
}

var primitiveClasses = map[string]storage.DataType{"Number": storage.Float64, "String": storage.String, "Boolean": storage.Bool, "BigInt": storage.Int64}

func (r typeReader) classType(class *goja.Object, depth int) (storage.Type, error) {
	prototype, isClass := class.Get("prototype").(*goja.Object)
	if !isClass { // an arrow function, which puts off naming a class until it exists
		later, _ := goja.AssertFunction(class)
		spec, err := later(goja.Undefined())
		if err := cmp.Or(err, r.tooDeep(depth)); err != nil {
			return storage.Type{}, err
		}
		return r.declared(spec, depth+1)
	}
	if index := slices.Index(r.Vectors.Prototypes[:], prototype); index >= 0 {
		return storage.Type{Kind: vectors.Kind(index).DataType()}, nil
	}
	name := r.Realm.FunctionName(class)
	if kind, found := primitiveClasses[name]; found {
		return storage.Type{Kind: kind}, nil
	}
	switch {
	case prototype == r.Realm.Prototypes["Entity"]:
		return storage.Type{Kind: storage.Entity}, nil
	case r.Handles.ExtendsScript(prototype) && r.Host.ScriptName(class) != "":
		return storage.Type{Kind: storage.Script, Script: r.Host.ScriptName(class)}, nil
	}
	return storage.Type{}, fmt.Errorf("%s is not a type that can be stored; a script class must be exported", name)
}

func (r typeReader) record(object *goja.Object, depth int, typeOf func(goja.Value, int) (storage.Type, error)) (storage.Type, error) {
	record := storage.Type{Kind: storage.Record}
	for _, key := range object.Keys() {
		member, err := typeOf(object.Get(key), depth+1)
		if err != nil {
			if depth < 3 { // enough of the path to find it
				err = fmt.Errorf("%s: %w", key, err)
			}
			return record, err
		}
		record.Fields = append(record.Fields, storage.RecordField{Name: key, Type: member})
	}
	return record, nil
}

func (r typeReader) enum(spec goja.Value) (storage.Type, error) {
	t := storage.Type{Kind: storage.Enum}
	if object, ok := spec.(*goja.Object); ok {
		for _, key := range object.Keys() {
			value, name := object.Get(key), key
			if r.Realm.Kind(object) == objects.ArrayObject {
				name = value.String()
			} else if isReverseMapping(key) {
				continue
			}
			if goja.IsNumber(value) || goja.IsString(value) {
				t.Members = append(t.Members, storage.EnumMember{Name: name, Value: r.ToGo(value)})
			}
		}
	}
	if len(t.Members) == 0 {
		return t, fmt.Errorf("enum must be an enum with members, or an array of strings, not %s", r.Printer.Describe(spec))
	}
	return t, nil
}

// isReverseMapping reports whether a key of an enum's object is a number. TypeScript
// compiles `enum Mode { Idle }` to { Idle: 0, "0": "Idle" }, and only Idle is a member.
func isReverseMapping(key string) bool {
	_, err := strconv.ParseFloat(key, 64)
	return err == nil && key[0] <= '9' // ParseFloat also takes names such as Inf and NaN
}

// inferred tells a type from a default. One element stands for all of an array or a Map.
func (r typeReader) inferred(value goja.Value, depth int) (storage.Type, error) {
	value = objects.OrUndefined(value)
	object, isObject := value.(*goja.Object)
	switch _, isBool := objects.AsBool(value); {
	case isBool:
		return storage.Type{Kind: storage.Bool}, nil
	case goja.IsNumber(value):
		return storage.Type{Kind: storage.Float64}, nil
	case goja.IsBigInt(value):
		return storage.Type{Kind: storage.Int64}, nil
	case goja.IsString(value):
		return storage.Type{Kind: storage.String}, nil
	case isObject && r.Realm.Kind(object) == objects.VectorObject:
		return storage.Type{Kind: r.Realm.Unwrap(value).(*vectors.Vector).Kind().DataType()}, nil
	case isObject && r.tooDeep(depth) != nil:
		return storage.Type{}, r.tooDeep(depth)
	case isObject && r.Realm.Kind(object) == objects.ArrayObject && object.GetIdx(0) != nil:
		return arrayOf(r.inferred(object.GetIdx(0), depth+1))
	case isObject && r.Realm.Kind(object) == objects.MapObject && object.Get("size").ToInteger() > 0:
		r.Realm.Each(object, func(_, item goja.Value) { value = item })
		return mapOf(r.inferred(value, depth+1))
	case isObject && (r.Realm.Kind(object) == objects.PlainObject || r.Realm.Kind(object) == objects.ClassInstance) && len(object.Keys()) > 0:
		return r.record(object, depth, r.inferred)
	}
	return storage.Type{}, fmt.Errorf(`its type cannot be told from the default %s; give one, as in @field({ type: Entity }) or @field({ type: ["float64"] })`, r.Printer.Describe(value))
}
