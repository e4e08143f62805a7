package objects

import (
	"strconv"

	"github.com/dop251/goja"
)

// Must is for operations on an object that the caller has just made, which cannot fail.
func Must(err error) {
	if err != nil {
		panic(err)
	}
}

// Define adds an ordinary property to a new object. Unlike Set, it calls no
// inherited setter, so "__proto__" is a key like any other.
func Define(object *goja.Object, name string, value goja.Value) {
	Must(object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

// DefineHidden is Define for a property that is not enumerable.
func DefineHidden(object *goja.Object, name string, value goja.Value) {
	Must(object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// ArrayOf makes an array of what convert gives for each item.
func ArrayOf[T any](r *Realm, items []T, convert func(T) goja.Value) *goja.Object {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = convert(item)
	}
	return r.VM.NewArray(values...)
}

// NewRecord makes a plain object from names and values in turn.
func (r *Realm) NewRecord(namesAndValues ...any) *goja.Object {
	object := r.VM.NewObject()
	for i := 0; i < len(namesAndValues); i += 2 {
		Must(object.Set(namesAndValues[i].(string), namesAndValues[i+1]))
	}
	return object
}

// NewFunction makes a function or a constructor with a name, in place of the Go name that goja would show.
func (r *Realm) NewFunction(name string, function any) *goja.Object {
	object := r.VM.ToValue(function).(*goja.Object)
	Must(object.DefineDataProperty("name", r.VM.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return object
}

// NewBuiltIn makes a Map, a Set, a Date or a typed array, whatever scripts have done to the global of that name.
func (r *Realm) NewBuiltIn(name string, args ...goja.Value) *goja.Object {
	made, err := r.VM.New(r.dataClasses[name](), args...)
	Must(err)
	return made
}

// AddTo adds an element to a Set.
func (r *Realm) AddTo(set *goja.Object, value goja.Value) { r.setAdd(set, value) }

// SetElement sets an element that a new array has. A nil value leaves a hole.
func SetElement(array *goja.Object, index int, value goja.Value) {
	if value == nil {
		Must(array.Delete(strconv.Itoa(index)))
	} else {
		Must(array.Set(strconv.Itoa(index), value))
	}
}

// SetEntry sets a key of a Map.
func (r *Realm) SetEntry(collection *goja.Object, key, value goja.Value) {
	r.mapSet(collection, key, value)
}

// NewBytes makes a Uint8Array that shares data.
func (r *Realm) NewBytes(data []byte) (*goja.Object, error) {
	return r.VM.New(r.dataClasses["Uint8Array"](), r.VM.ToValue(r.VM.NewArrayBuffer(data)))
}

// NewDataView makes a DataView that shares data.
func (r *Realm) NewDataView(data []byte) (*goja.Object, error) {
	return r.VM.New(r.dataClasses["DataView"](), r.VM.ToValue(r.VM.NewArrayBuffer(data)))
}
