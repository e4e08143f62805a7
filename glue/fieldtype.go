package glue

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// Decorated is what @field and @transient have recorded on a class and its bases.
type Decorated struct {
	Name      string
	Static    bool
	Transient bool
	Options   *goja.Object // of @field
}

// Decorations lists a class's decorated members, a base's first.
func (b *Bindings) Decorations(class *goja.Object) (members []Decorated) {
	metadata, _ := class.GetSymbol(b.metadata).(*goja.Object)
	if metadata == nil {
		return nil
	}
	list, _ := metadata.Get(decorationsKey).(*goja.Object)
	if list == nil {
		return nil
	}
	items, _ := elements(list) // the prelude made it
	for _, item := range items {
		entry := item.(*goja.Object)
		member := Decorated{Name: entry.Get("name").String(), Static: entry.Get("isStatic").ToBoolean()}
		member.Options, _ = entry.Get("options").(*goja.Object)
		member.Transient = member.Options == nil
		members = append(members, member)
	}
	return members
}

var fieldOptions = []string{"type", "enum", "min", "max", "step", "formerly", "tooltip"}

// DescribeField reads a @field's options, and infers its type from its default if they give none.
func (b *Bindings) DescribeField(name string, options *goja.Object, initial goja.Value, maxDepth int) (field storage.Field, err error) {
	field.Name = name
	thrown := b.vm.Try(func() {
		c := call{goja.FunctionCall{Arguments: []goja.Value{options}}, b, &definition{label: "its options", params: []string{"they"}}}.options(0, fieldOptions...)
		for i, bound := range []**float64{&field.Min, &field.Max, &field.Step} {
			if c.has(2 + i) {
				*bound = new(c.finite(2 + i))
			}
		}
		if c.has(5) {
			field.Formerly = c.texts(5)
		}
		if c.has(6) {
			field.Tooltip = c.text(6)
		}
		reader := typeReader{b, maxDepth}
		switch array, _ := initial.(*goja.Object); {
		case c.has(1) && array != nil && b.Kind(array) == ArrayObject:
			field.Type, err = listOf(storage.Array)(reader.enum(c.Argument(1)))
		case c.has(1):
			field.Type, err = reader.enum(c.Argument(1))
		case c.has(0):
			field.Type, err = reader.declared(c.Argument(0), 0)
		default:
			field.Type, err = reader.inferred(initial, 0)
		}
		if err == nil && isAbsent(initial) {
			field.Default, field.Nullable = field.Type.Zero(), true
		} else if err == nil {
			if field.Default, err = b.FromScript(field.Type, initial); err != nil {
				err = fmt.Errorf("its default does not fit: %w", err)
			}
		}
	})
	if thrown != nil {
		err = errors.New(b.Message(thrown.Value()))
	}
	return field, err
}

type typeReader struct {
	*Bindings
	maxDepth int
}

func listOf(kind storage.DataType) func(storage.Type, error) (storage.Type, error) {
	return func(elem storage.Type, err error) (storage.Type, error) {
		return storage.Type{Kind: kind, Elem: &elem}, err
	}
}

func (r typeReader) tooDeep(depth int) error {
	if depth >= r.maxDepth {
		return fmt.Errorf("its value is nested deeper than the limit of %d", r.maxDepth)
	}
	return nil
}

func (r typeReader) declared(spec goja.Value, depth int) (storage.Type, error) {
	object, isObject := spec.(*goja.Object)
	if !isObject {
		return namedType(r.Format(spec))
	}
	if r.Kind(object) == FunctionObject {
		return r.classType(object, depth)
	}
	if err := r.tooDeep(depth); err != nil {
		return storage.Type{}, err
	}
	switch keys := object.Keys(); {
	case r.Kind(object) == ArrayObject && len(keys) == 1:
		return listOf(storage.Array)(r.declared(object.GetIdx(0), depth+1))
	case r.Kind(object) != PlainObject || len(keys) == 0:
		return storage.Type{}, fmt.Errorf(`%s is not a type; an array's is written [Vec3], and a map's { map: "int32" }`, r.describe(spec))
	case slices.Equal(keys, []string{"map"}):
		return listOf(storage.Map)(r.declared(object.Get("map"), depth+1))
	case slices.Equal(keys, []string{"enum"}):
		return r.enum(object.Get("enum"))
	case slices.Equal(keys, []string{"record"}):
		object = object.Get("record").ToObject(r.vm)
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
	case slices.Contains([]storage.DataType{storage.Enum, storage.Script, storage.Array, storage.Map, storage.Record}, kind):
		return storage.Type{}, fmt.Errorf(`%q is not a whole type; write enum: Mode, type: Door, type: [Vec3], type: { map: "int32" } or type: { hp: "int32" }`, name)
	}
	return storage.Type{Kind: kind}, nil
}

func (r typeReader) classType(class *goja.Object, depth int) (storage.Type, error) {
	prototype, isClass := class.Get("prototype").(*goja.Object)
	if !isClass { // an arrow function, which puts off naming a class until it exists
		later, _ := goja.AssertFunction(class)
		spec, err := later(goja.Undefined())
		if err = cmp.Or(err, r.tooDeep(depth)); err != nil {
			return storage.Type{}, err
		}
		return r.declared(spec, depth+1)
	}
	if index := slices.Index(r.vectors[:], prototype); index >= 0 {
		return storage.Type{Kind: vectorTypes[index]}, nil
	}
	name := r.functionName(class)
	if kind, found := map[string]storage.DataType{"Number": storage.Float64, "String": storage.String, "Boolean": storage.Bool, "BigInt": storage.Int64}[name]; found {
		return storage.Type{Kind: kind}, nil
	}
	switch {
	case prototype == r.prototypes["Entity"]:
		return storage.Type{Kind: storage.Entity}, nil
	case r.isScript(prototype) && r.host.ScriptName(class) != "":
		return storage.Type{Kind: storage.Script, Script: r.host.ScriptName(class)}, nil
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
			_, err := strconv.ParseFloat(key, 64)
			if r.Kind(object) == ArrayObject {
				name = value.String()
			} else if err == nil && key != "Infinity" && key != "NaN" && key[0] <= '9' {
				continue // the reverse mapping of a numeric enum
			}
			if goja.IsNumber(value) || goja.IsString(value) {
				t.Members = append(t.Members, storage.EnumMember{Name: name, Value: r.ToGo(value)})
			}
		}
	}
	if len(t.Members) == 0 {
		return t, fmt.Errorf("enum must be an enum with members, or an array of strings, not %s", r.describe(spec))
	}
	return t, nil
}

func (r typeReader) inferred(value goja.Value, depth int) (storage.Type, error) {
	value = orUndefined(value)
	object, isObject := value.(*goja.Object)
	switch _, isBool := asBool(value); {
	case isBool:
		return storage.Type{Kind: storage.Bool}, nil
	case goja.IsNumber(value):
		return storage.Type{Kind: storage.Float64}, nil
	case goja.IsBigInt(value):
		return storage.Type{Kind: storage.Int64}, nil
	case goja.IsString(value):
		return storage.Type{Kind: storage.String}, nil
	case isObject && r.Kind(object) == VectorObject:
		return storage.Type{Kind: vectorTypes[r.unwrap(value).(*vector).kind]}, nil
	case isObject && r.tooDeep(depth) != nil:
		return storage.Type{}, r.tooDeep(depth)
	case isObject && r.Kind(object) == ArrayObject && object.GetIdx(0) != nil:
		return listOf(storage.Array)(r.inferred(object.GetIdx(0), depth+1))
	case isObject && r.Kind(object) == MapObject && object.Get("size").ToInteger() > 0:
		r.Each(object, func(_, item goja.Value) { value = item })
		return listOf(storage.Map)(r.inferred(value, depth+1))
	case isObject && (r.Kind(object) == PlainObject || r.Kind(object) == ClassInstance) && len(object.Keys()) > 0:
		return r.record(object, depth, r.inferred)
	}
	return storage.Type{}, fmt.Errorf(`its type cannot be told from the default %s; give one, as in @field({ type: Entity }) or @field({ type: ["float64"] })`, r.describe(value))
}
