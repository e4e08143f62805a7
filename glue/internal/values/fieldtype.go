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
	t, err := typeReader{c, maxDepth, map[*goja.Object]bool{}}.whole(options, initial)
	if err == nil && c.Classes != nil {
		c.noteClasses(&t, initial)
		t.Classes = c.Classes
	}
	return t, err
}

// TypeShownBy gives the type that a default shows, as far as it does. It is Any where that is not at all.
func (c *Converter) TypeShownBy(value goja.Value, maxDepth int) storage.Type {
	t, err := c.FieldType(TypeOptions{}, value, maxDepth)
	switch {
	case err == nil:
		return t
	case c.Realm.As(value, objects.MapObject) != nil:
		return storage.Type{Kind: storage.Map, Elem: anyType}
	case c.Realm.As(value, objects.SetObject) != nil:
		return storage.Type{Kind: storage.Set, Elem: anyType}
	}
	return *anyType
}

// noteClasses gives each record in a type the class of its default, as in `@field stats = new Stats()`.
func (c *Converter) noteClasses(t *storage.Type, initial goja.Value) {
	object, isObject := initial.(*goja.Object)
	if !isObject || objects.IsProxy(object) {
		return
	}
	if t.Elem != nil {
		c.noteClasses(t.Elem, c.sample(object))
	}
	if class := c.classOf(object); class != nil && t.Kind == storage.Record && t.Class == "" {
		t.Class, t.Inferred = class.Name, true
	}
	for i, field := range t.Fields {
		own, _ := c.Realm.Property(object, field.Name)
		c.noteClasses(&t.Fields[i].Type, own.Value)
	}
}

func (r typeReader) whole(options TypeOptions, initial goja.Value) (storage.Type, error) {
	switch {
	case !objects.IsAbsent(options.Enum) && r.Realm.As(initial, objects.ArrayObject) != nil:
		return arrayOf(r.enum(options.Enum))
	case !objects.IsAbsent(options.Enum) && r.Realm.As(initial, objects.SetObject) != nil:
		return setOf(r.enum(options.Enum))
	case !objects.IsAbsent(options.Enum):
		return r.enum(options.Enum)
	case !objects.IsAbsent(options.Type):
		return r.declared(options.Type, initial, 0)
	}
	return r.inferred(initial, 0)
}

type typeReader struct {
	*Converter
	maxDepth int
	open     map[*goja.Object]bool
}

func arrayOf(elem storage.Type, err error) (storage.Type, error) {
	return storage.Type{Kind: storage.Array, Elem: &elem}, err
}

func setOf(elem storage.Type, err error) (storage.Type, error) {
	return storage.Type{Kind: storage.Set, Elem: &elem}, err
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

// declared reads the `type` option, such as "int32", Vec3, [Door] or { map: "bool" }. initial, which may be nil, is the default in that place.
func (r typeReader) declared(spec, initial goja.Value, depth int) (storage.Type, error) {
	object, isObject := spec.(*goja.Object)
	if !isObject {
		return namedType(r.Printer.Format(spec))
	}
	if r.Realm.Kind(object) == objects.FunctionObject {
		return r.classType(object, initial, depth)
	}
	if err := r.tooDeep(depth); err != nil {
		return storage.Type{}, err
	}
	switch keys := object.Keys(); {
	case r.Realm.Kind(object) == objects.ArrayObject && len(keys) == 1:
		return arrayOf(r.declared(object.GetIdx(0), r.sample(initial), depth+1))
	case r.Realm.Kind(object) != objects.PlainObject || len(keys) == 0:
		return storage.Type{}, fmt.Errorf(`%s is not a type; an array's is written [Vec3], and a map's { map: "int32" }`, r.Printer.Describe(spec))
	case slices.Equal(keys, []string{"map"}):
		return mapOf(r.declared(object.Get("map"), r.sample(initial), depth+1))
	case r.hasMembers(initial, keys) && !slices.Equal(keys, []string{"enum"}) && !slices.Equal(keys, []string{"record"}):
		// The default shows that { set: T } or { map: T, key: K } is a record with those members.
	case slices.Equal(keys, []string{"set"}):
		return setOf(r.declared(object.Get("set"), r.sample(initial), depth+1))
	case len(keys) == 2 && slices.Contains(keys, "map") && slices.Contains(keys, "key"):
		key, keyErr := r.declared(object.Get("key"), nil, depth+1)
		t, err := mapOf(r.declared(object.Get("map"), r.sample(initial), depth+1))
		t.Key = &key
		return t, cmp.Or(keyErr, err)
	case slices.Equal(keys, []string{"enum"}):
		return r.enum(object.Get("enum"))
	case slices.Equal(keys, []string{"record"}):
		object = object.Get("record").ToObject(r.Realm.VM)
	}
	return r.record(object, depth, func(key string) (storage.Type, error) {
		var member goja.Value
		if holder, isObject := initial.(*goja.Object); isObject {
			member = holder.Get(key)
		}
		return r.declared(object.Get(key), member, depth+1)
	})
}

// hasMembers reports whether a value is a plain object or a class's, with all these members.
func (r typeReader) hasMembers(value goja.Value, keys []string) bool {
	object := cmp.Or(r.Realm.As(value, objects.PlainObject), r.Realm.As(value, objects.ClassInstance))
	return object != nil && !slices.ContainsFunc(keys, func(key string) bool { return object.Get(key) == nil })
}

func namedType(name string) (storage.Type, error) {
	kind, known := storage.ParseDataType(name)
	switch {
	case name == "number":
		kind = storage.Float64
	case name == "boolean":
		kind = storage.Bool
	case name == "any":
	case !known:
		return storage.Type{}, fmt.Errorf("there is no type %q%s", name, diag.Hint(name, storage.DataTypeNames()))
	case kind.Traits().Composite:
		return storage.Type{}, fmt.Errorf(`%q is not a whole type; write enum: Mode, type: Door, type: [Vec3], type: { set: "string" }, type: { map: "int32" } or type: { hp: "int32" }`, name)
	}
	return storage.Type{Kind: kind}, nil
}

var primitiveClasses = map[string]storage.DataType{"Number": storage.Float64, "String": storage.String, "Boolean": storage.Bool, "BigInt": storage.Int64}

func (r typeReader) classType(class *goja.Object, initial goja.Value, depth int) (storage.Type, error) {
	prototype, isClass := class.Get("prototype").(*goja.Object)
	if !isClass { // an arrow function, which puts off naming a class until it exists
		later, _ := goja.AssertFunction(class)
		spec, err := later(goja.Undefined())
		if err := cmp.Or(err, r.tooDeep(depth)); err != nil {
			return storage.Type{}, err
		}
		return r.declared(spec, initial, depth+1)
	}
	if index := slices.Index(r.Vectors.Prototypes[:], prototype); index >= 0 {
		return storage.Type{Kind: vectors.Kind(index).DataType()}, nil
	}
	if r.Classes != nil && r.Classes.Of(prototype) != nil {
		return storage.Type{Kind: storage.Record, Class: r.Classes.Of(prototype).Name}, nil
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
	return storage.Type{}, fmt.Errorf("%s is not a type that can be stored; a script class must be exported, and any other must be declared at the top of one of the project's files", name)
}

func (r typeReader) record(object *goja.Object, depth int, typeOf func(key string) (storage.Type, error)) (storage.Type, error) {
	record := storage.Type{Kind: storage.Record}
	for _, key := range object.Keys() {
		member, err := typeOf(key)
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
	case isObject && r.Realm.Kind(object) == objects.MapObject && r.sample(object) != nil:
		return mapOf(r.inferred(r.sample(object), depth+1))
	case isObject && r.Realm.Kind(object) == objects.SetObject && r.sample(object) != nil:
		return setOf(r.inferred(r.sample(object), depth+1))
	case r.classOf(value) != nil:
		return r.inferredClass(object, depth), nil
	case isObject && (r.Realm.Kind(object) == objects.PlainObject || r.Realm.Kind(object) == objects.ClassInstance) && len(object.Keys()) > 0:
		return r.record(object, depth, func(key string) (storage.Type, error) { return r.inferred(object.Get(key), depth+1) })
	}
	return storage.Type{}, fmt.Errorf(`its type cannot be told from the default %s; give one, as in @field({ type: Entity }) or @field({ type: ["float64"] })`, r.Printer.Describe(value))
}

// inferredClass gives a record of an object's visible members. If any does not show its type, or the class
// declares types of its own, it gives just the class.
func (r typeReader) inferredClass(object *goja.Object, depth int) storage.Type {
	class := r.classOf(object)
	whole := storage.Type{Kind: storage.Record, Class: class.Name, Inferred: true}
	if r.open[object] || slices.ContainsFunc(class.Members, func(member storage.Field) bool { return !member.Loose }) {
		return whole
	}
	r.open[object] = true // it may hold itself
	t, err := r.record(object, depth, func(key string) (storage.Type, error) { return r.inferred(object.Get(key), depth+1) })
	if err != nil {
		return whole
	}
	delete(r.open, object)
	t.Class, t.Inferred = class.Name, true
	return t
}
