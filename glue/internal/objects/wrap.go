package objects

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// SelfKey is the property that asks a wrapped Go value to identify itself.
// Its Get must answer like this:
//
//	if key == objects.SelfKey {
//		return realm.Identify(self)
//	}
const SelfKey = ""

// Wrap gives scripts an object whose own properties are those of a Go value.
func (r *Realm) Wrap(value goja.DynamicObject, prototype *goja.Object) *goja.Object {
	object := r.VM.NewDynamicObject(value)
	Must(object.SetPrototype(prototype))
	return object
}

// Unwrap gives the Go value behind a wrapped object, or nil. It asks for [SelfKey]
// because goja's Export would allocate, and would copy the whole of any other object.
func (r *Realm) Unwrap(value goja.Value) any {
	object, ok := value.(*goja.Object)
	if !ok {
		return nil
	}
	if fixed, isFixed := core.Wrapped(object).(core.Fixed); isFixed { // the commonest need not be asked
		return fixed
	}
	r.identified = nil
	object.Get(SelfKey)
	return r.identified
}

// Identify hands self to the Unwrap that is asking.
func (r *Realm) Identify(self any) goja.Value {
	r.identified = self
	return goja.Undefined()
}

// NoOwnProperties is embedded by a wrapped value whose members are all on its prototype.
type NoOwnProperties struct{}

// Has implements goja.DynamicObject.
func (NoOwnProperties) Has(string) bool { return false }

// Set implements goja.DynamicObject.
func (NoOwnProperties) Set(string, goja.Value) bool { return false }

// Delete implements goja.DynamicObject.
func (NoOwnProperties) Delete(string) bool { return true }

// Keys implements goja.DynamicObject.
func (NoOwnProperties) Keys() []string { return nil }

// WrapOpaque makes an object of one of the engine's classes that only carries a Go value, for Unwrap.
func (r *Realm) WrapOpaque(value any, class string) *goja.Object {
	return r.Wrap(&opaque{realm: r, value: value}, r.Prototypes[class])
}

type opaque struct {
	NoOwnProperties
	realm *Realm
	value any
}

func (o *opaque) Get(key string) goja.Value {
	if key == SelfKey {
		return o.realm.Identify(o.value)
	}
	return nil
}
