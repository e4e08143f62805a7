package objects

import (
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate"
)

// Property is one own property of an object.
type Property struct {
	Name       string
	Value      goja.Value // nil for an accessor
	Get, Set   goja.Value
	Enumerable bool
	Writable   bool
}

// Properties reads an object's own string-keyed properties, without calling its getters.
func (r *Realm) Properties(object *goja.Object) []Property {
	names := object.GetOwnPropertyNames()
	properties := make([]Property, 0, len(names))
	for _, name := range names {
		if property, found := r.Property(object, name); found {
			properties = append(properties, property)
		}
	}
	return properties
}

// Property reads one own property, without calling a getter.
func (r *Realm) Property(object *goja.Object, name string) (Property, bool) {
	descriptor, found := r.describeProperty(goja.Undefined(), object, r.VM.ToValue(name)).(*goja.Object)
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

// KeySeparator comes between the name of a #private member and what tells it from others of that name.
const KeySeparator = "\x00"

// IsHiddenKey reports whether a key is that of a #private member.
func IsHiddenKey(key string) bool {
	return strings.HasPrefix(key, "#") && strings.Contains(key, KeySeparator)
}

// BackingName is the hidden property that holds the value of a @field with a setter.
func BackingName(field string) string { return "#=" + field }

// Each goes through a Map's keys and values, or a Set's values as both.
func (r *Realm) Each(collection *goja.Object, visit func(key, value goja.Value)) {
	forEach := r.mapForEach
	if r.Kind(collection) == SetObject {
		forEach = r.setForEach
	}
	forEach(collection, r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		value, key := call.Argument(0), call.Argument(1)
		visit(key, value)
		return goja.Undefined()
	}))
}

// Size gives the number of items in an array, a Map or a Set, and 0 for any other object.
func (r *Realm) Size(object *goja.Object) int64 {
	switch r.Kind(object) {
	case ArrayObject:
		return object.Get("length").ToInteger()
	case MapObject:
		return r.mapSize(object).ToInteger()
	case SetObject:
		return r.setSize(object).ToInteger()
	default:
		return 0
	}
}

// maxElements keeps a sparse array with an absurd length from being walked.
const maxElements = 1 << 24

// Elements gives the elements of an array, with undefined for a hole.
func Elements(array *goja.Object) ([]goja.Value, error) {
	length := array.Get("length").ToInteger()
	if length > maxElements {
		return nil, fmt.Errorf("the array has %d elements, more than the limit of %d", length, maxElements)
	}
	items := make([]goja.Value, length)
	for i := range items {
		items[i] = OrUndefined(array.GetIdx(int64(i)))
	}
	return items, nil
}

// Inherits reports whether ancestor is object or is on its prototype chain. It stops at a proxy.
func Inherits(object, ancestor *goja.Object) bool {
	for ; object != nil && !IsProxy(object); object = object.Prototype() {
		if object == ancestor {
			return true
		}
	}
	return false
}

// ClassName gives the name of an object's class, or "".
func (r *Realm) ClassName(object *goja.Object) string {
	for prototype := object.Prototype(); prototype != nil && !IsProxy(prototype); prototype = prototype.Prototype() {
		if property, found := r.Property(prototype, "constructor"); found {
			if class, ok := property.Value.(*goja.Object); ok {
				return r.FunctionName(class)
			}
		}
	}
	return ""
}

// IsGenerator reports whether an object is a generator, which has no class to be named by.
func IsGenerator(object *goja.Object) bool { return gojaprivate.IsGenerator(object) }

// FunctionName gives the name of a function or a class, or "".
func (r *Realm) FunctionName(function *goja.Object) string {
	if name, _ := r.Property(function, "name"); name.Value != nil && goja.IsString(name.Value) {
		return name.Value.String()
	}
	return ""
}

// FunctionText gives a function's source.
func (r *Realm) FunctionText(function *goja.Object) string { return r.functionText(function).String() }

// DateText gives a Date in ISO form, and reports false for an invalid one.
func (r *Realm) DateText(date *goja.Object) (string, bool) {
	text := r.dateText(date, goja.Undefined())
	return text.String(), goja.IsString(text)
}

// RegExpText gives a regular expression as it is written.
func (r *Realm) RegExpText(pattern *goja.Object) string { return r.regExpText(pattern).String() }
