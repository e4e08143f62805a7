package live

import (
	"reflect"

	"github.com/dop251/goja"
)

// goja keeps all that an object is behind one interface field, and the *Object is
// only its identity. Swapping that field gives a function a new body at no cost
// per call, where a forwarding function would tax every call for ever.
//
// This is the one place that reaches into goja. If the field ever goes, whole
// objects are copied instead, which differs only in forgetting WeakMap entries.
var implementationField, hasImplementationField = reflect.TypeFor[goja.Object]().FieldByName("self")

func implementation(object *goja.Object) reflect.Value {
	value := reflect.ValueOf(object).Elem()
	if !hasImplementationField {
		return value
	}
	return reflect.NewAt(implementationField.Type, value.FieldByIndex(implementationField.Index).Addr().UnsafePointer()).Elem()
}

// become makes old behave as fresh does, and keeps its identity.
func (t *reload) become(old, fresh *goja.Object) {
	saved := *old
	implementation(old).Set(implementation(fresh))
	t.onFailure(func() { implementation(old).Set(implementation(&saved)) })
}
