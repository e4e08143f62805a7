package gojaprivate

import (
	"reflect"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// EachValue goes through an ordinary object's own data properties, and calls no getter.
// The way through goja's API makes a descriptor for each, which is too slow for every Enter hook.
func EachValue(object *goja.Object, visit func(name string, value goja.Value)) {
	self := field(object, "self")
	values, ordinary := field(self, "values").Interface().(map[unistring.String]goja.Value)
	if !ordinary {
		return
	}
	for _, name := range *field(self, "propNames").Addr().Interface().(*[]unistring.String) {
		value := values[name]
		// goja wraps a property that is an accessor, or is not writable, enumerable and configurable.
		if kind := reflect.TypeOf(value); kind != nil && kind.Kind() == reflect.Pointer && kind.Elem().Name() == "valueProperty" {
			value, _ = field(value, "value").Interface().(goja.Value)
		}
		if value != nil {
			visit(name.String(), value)
		}
	}
}
