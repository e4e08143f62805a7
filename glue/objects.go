package glue

import (
	"fmt"
	"reflect"

	"github.com/dop251/goja"
)

// intrinsics holds built-ins as they were before any script could replace them.
type intrinsics struct {
	errorClass, mapClass, dataViewClass, bytesClass  goja.Value
	objectPrototype                                  *goja.Object
	describeProperty, mapForEach, mapSet, setForEach builtInFunction
	functionText, dateText, regExpText               builtInFunction
}

type builtInFunction func(this goja.Value, args ...goja.Value) goja.Value

func (n *intrinsics) capture(vm *goja.Runtime) {
	member := func(path ...string) *goja.Object {
		object := vm.GlobalObject()
		for _, name := range path {
			object = object.Get(name).(*goja.Object)
		}
		return object
	}
	function := func(path ...string) builtInFunction {
		direct := member(path...).Export().(func(goja.FunctionCall) goja.Value)
		return func(this goja.Value, args ...goja.Value) goja.Value {
			return direct(goja.FunctionCall{This: this, Arguments: args})
		}
	}
	n.errorClass, n.mapClass = member("Error"), member("Map")
	n.dataViewClass, n.bytesClass = member("DataView"), member("Uint8Array")
	n.objectPrototype = member("Object", "prototype")
	n.describeProperty, n.functionText = function("Object", "getOwnPropertyDescriptor"), function("Function", "prototype", "toString")
	n.mapForEach, n.mapSet = function("Map", "prototype", "forEach"), function("Map", "prototype", "set")
	n.dateText, n.regExpText = function("Date", "prototype", "toJSON"), function("RegExp", "prototype", "toString")
	n.setForEach = function("Set", "prototype", "forEach")
}

// ObjectKind sorts objects by how they can be read without running script code.
type ObjectKind uint8

// The kinds of object.
const (
	OtherObject   ObjectKind = iota // a promise, a proxy, a date, a typed array and the like
	PlainObject                     // its prototype is Object's, or none
	ClassInstance                   // an ordinary object with some other prototype
	ArrayObject
	MapObject
	SetObject
	FunctionObject
	VectorObject // a Vec2, Vec3, Vec4, Quat or Color that is a value
	EngineObject // a script, an entity, a live view or another handle
)

var (
	proxyType    = reflect.TypeFor[goja.Proxy]()
	ordinaryType = reflect.TypeFor[map[string]any]()
	listType     = reflect.TypeFor[[]any]()
	mapType      = reflect.TypeFor[[][2]any]()
	functionType = reflect.TypeFor[func(goja.FunctionCall) goja.Value]()
	vectorType   = reflect.TypeFor[*vector]()
	dynamicType  = reflect.TypeFor[goja.DynamicObject]()
)

// Kind says what sort of object this is.
func (b *Bindings) Kind(object *goja.Object) ObjectKind {
	switch exported := object.ExportType(); {
	case exported == proxyType || exported == nil:
		return OtherObject
	case exported == ordinaryType && object.ClassName() == "Object":
		if prototype := object.Prototype(); prototype == nil || prototype == b.objectPrototype {
			return PlainObject
		} else if b.scripts[object] != nil {
			return EngineObject
		}
		return ClassInstance
	case object.ClassName() == "Array":
		return ArrayObject
	case exported == mapType:
		return MapObject
	case exported == listType:
		return SetObject
	case exported == functionType || object.ClassName() == "Function":
		return FunctionObject
	case exported == vectorType && b.unwrap(object).(*vector).live == nil:
		return VectorObject
	case exported.Implements(dynamicType):
		return EngineObject
	}
	return OtherObject
}

// Property is one own property of an object.
type Property struct {
	Name       string
	Value      goja.Value // nil for an accessor
	Get, Set   goja.Value
	Enumerable bool
	Writable   bool
}

// Properties reads an object's own string-keyed properties, without calling its getters.
func (b *Bindings) Properties(object *goja.Object) []Property {
	names := object.GetOwnPropertyNames()
	properties := make([]Property, 0, len(names))
	for _, name := range names {
		if property, found := b.Property(object, name); found {
			properties = append(properties, property)
		}
	}
	return properties
}

// Property reads one own property, without calling a getter.
func (b *Bindings) Property(object *goja.Object, name string) (Property, bool) {
	descriptor, found := b.describeProperty(goja.Undefined(), object, b.vm.ToValue(name)).(*goja.Object)
	if !found {
		return Property{}, false
	}
	property := Property{Name: name, Value: descriptor.Get("value"), Enumerable: descriptor.Get("enumerable").ToBoolean()}
	if property.Value == nil {
		property.Get, property.Set = descriptor.Get("get"), descriptor.Get("set")
	} else {
		property.Writable = descriptor.Get("writable").ToBoolean()
	}
	return property, true
}

// Each goes through a Map's keys and values, or a Set's values as both.
func (b *Bindings) Each(collection *goja.Object, visit func(key, value goja.Value)) {
	forEach := b.mapForEach
	if b.Kind(collection) == SetObject {
		forEach = b.setForEach
	}
	forEach(collection, b.vm.ToValue(func(c goja.FunctionCall) goja.Value {
		visit(c.Argument(1), c.Argument(0))
		return goja.Undefined()
	}))
}

// FunctionText gives a function's source.
func (b *Bindings) FunctionText(function *goja.Object) string {
	return b.functionText(function).String()
}

// ClassName gives the name of an object's class, or "".
func (b *Bindings) ClassName(object *goja.Object) string {
	for prototype := object.Prototype(); prototype != nil && prototype.ExportType() != proxyType; prototype = prototype.Prototype() {
		if property, found := b.Property(prototype, "constructor"); found {
			if class, ok := property.Value.(*goja.Object); ok {
				return b.functionName(class)
			}
		}
	}
	return ""
}

func (b *Bindings) functionName(function *goja.Object) string {
	if name, _ := b.Property(function, "name"); name.Value != nil && goja.IsString(name.Value) {
		return name.Value.String()
	}
	return ""
}

// maxElements keeps a sparse array with an absurd length from being walked.
const maxElements = 1 << 24

func elements(array *goja.Object) ([]goja.Value, error) {
	length := array.Get("length").ToInteger()
	if length > maxElements {
		return nil, fmt.Errorf("the array has %d elements, more than the limit of %d", length, maxElements)
	}
	items := make([]goja.Value, length)
	for i := range items {
		items[i] = orUndefined(array.GetIdx(int64(i)))
	}
	return items, nil
}
