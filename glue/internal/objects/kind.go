package objects

import (
	"reflect"

	"github.com/dop251/goja"
)

// Kind sorts objects by how they can be read without running script code.
type Kind uint8

// The kinds of object.
const (
	OtherObject   Kind = iota // a promise, a proxy, a date, a typed array and the like
	PlainObject               // its prototype is Object's, or none
	ClassInstance             // an ordinary object with some other prototype
	ArrayObject
	MapObject
	SetObject
	FunctionObject
	VectorObject // a Vec2, Vec3, Vec4, Quat or Color that is a value
	EngineObject // a script, an entity, a live view or another handle
)

// Vector is what Kind needs to know of a vector.
type Vector interface {
	// IsView reports whether it reads and writes a part of the world.
	IsView() bool
}

// What goja would export each sort of object as. Asking for the type exports nothing.
var (
	proxyType    = reflect.TypeFor[goja.Proxy]()
	promiseType  = reflect.TypeFor[*goja.Promise]()
	ordinaryType = reflect.TypeFor[map[string]any]()
	listType     = reflect.TypeFor[[]any]()
	mapType      = reflect.TypeFor[[][2]any]()
	functionType = reflect.TypeFor[func(goja.FunctionCall) goja.Value]()
	dynamicType  = reflect.TypeFor[goja.DynamicObject]()
)

// Kind says what sort of object this is.
func (r *Realm) Kind(object *goja.Object) Kind {
	switch exported := object.ExportType(); {
	case exported == proxyType || exported == nil:
		return OtherObject
	case exported == ordinaryType && object.ClassName() == "Object":
		if prototype := object.Prototype(); prototype == nil || prototype == r.ObjectPrototype {
			return PlainObject
		}
		if r.IsScript(object) {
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
	case exported == r.VectorType && !r.Unwrap(object).(Vector).IsView():
		return VectorObject
	case exported.Implements(dynamicType):
		return EngineObject
	}
	return OtherObject
}

// As gives a value as an object if it is one of a kind, and otherwise nil.
func (r *Realm) As(value goja.Value, kind Kind) *goja.Object {
	if object, ok := value.(*goja.Object); ok && r.Kind(object) == kind {
		return object
	}
	return nil
}

// IsProxy reports whether an object is a Proxy, which runs script code at any touch.
func IsProxy(object *goja.Object) bool { return object.ExportType() == proxyType }

// IsObject reports whether a value is anything but a primitive.
func IsObject(value goja.Value) bool {
	_, ok := value.(*goja.Object)
	return ok
}

// IsAbsent reports whether a value is undefined or null, or is the nil that goja gives for a missing property.
func IsAbsent(value goja.Value) bool {
	return value == nil || goja.IsUndefined(value) || goja.IsNull(value)
}

// OrUndefined replaces the nil that goja gives for a missing property.
func OrUndefined(value goja.Value) goja.Value {
	if value == nil {
		return goja.Undefined()
	}
	return value
}

// AsBool gives true or false as they are, and coerces nothing.
func AsBool(value goja.Value) (flag, ok bool) {
	if IsObject(value) {
		return false, false
	}
	flag, ok = value.Export().(bool)
	return flag, ok
}

// AsPromise gives the promise that a value is, or nil.
func AsPromise(value goja.Value) *goja.Promise {
	if object, ok := value.(*goja.Object); ok && object.ExportType() == promiseType {
		return object.Export().(*goja.Promise)
	}
	return nil
}
