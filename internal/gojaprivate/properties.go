package gojaprivate

import (
	"iter"
	"reflect"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// Values goes through an ordinary object's own data properties, and calls no getter. The elements of
// an array come with no names, and those of a sparse one are left out.
// The way through goja's API makes a descriptor for each, which is too slow for every Enter hook.
func Values(object *goja.Object) iter.Seq2[string, goja.Value] {
	return func(yield func(string, goja.Value) bool) {
		self := field(object, "self")
		stored, found := find(self, "values")
		if !found {
			return
		}
		switch values := stored.Addr().Interface().(type) {
		case *[]goja.Value:
			for _, element := range *values {
				if value := dataOf(element); value != nil && !yield("", value) {
					return
				}
			}
		case *map[unistring.String]goja.Value:
			for _, name := range *field(self, "propNames").Addr().Interface().(*[]unistring.String) {
				if value := dataOf((*values)[name]); value != nil && !yield(name.String(), value) {
					return
				}
			}
		}
	}
}

// isWrapped is true of an accessor, and of any property that is not writable, enumerable and configurable.
func isWrapped(property goja.Value) bool {
	kind := reflect.TypeOf(property)
	return kind != nil && kind.Kind() == reflect.Pointer && kind.Elem().Name() == "valueProperty"
}

// dataOf gives nil for an accessor.
func dataOf(property goja.Value) goja.Value {
	if isWrapped(property) {
		property, _ = field(property, "value").Interface().(goja.Value)
	}
	return property
}
