// Package gojaprivate holds every reach into goja's private fields. Each does
// something that goja's API cannot, and each has a test that fails if goja changes.
// There are no fallbacks: a field that has gone is a panic that names it.
package gojaprivate

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/dop251/goja"
)

type fieldOfType struct {
	owner reflect.Type
	name  string
}

var indices sync.Map // of fieldOfType, since looking a field up by name is slow

// find gives a private field of a struct, or of what a pointer or an interface holds, ready to read and set.
func find(owner reflect.Value, name string) (reflect.Value, bool) {
	for owner.Kind() == reflect.Pointer || owner.Kind() == reflect.Interface {
		owner = owner.Elem()
	}
	key := fieldOfType{owner.Type(), name}
	index, known := indices.Load(key)
	if !known {
		described, _ := key.owner.FieldByName(name)
		index = described.Index
		indices.Store(key, index)
	}
	if index.([]int) == nil {
		return reflect.Value{}, false
	}
	value := owner.FieldByIndex(index.([]int))
	return reflect.NewAt(value.Type(), value.Addr().UnsafePointer()).Elem(), true
}

// field follows a path of fields that must be there.
func field(owner any, path ...string) reflect.Value {
	value, isValue := owner.(reflect.Value)
	if !isValue {
		value = reflect.ValueOf(owner)
	}
	for _, name := range path {
		next, found := find(value, name)
		if !found {
			panic(fmt.Errorf("goja's %v has no field %q; package gojaprivate must follow this version of goja", value.Type(), name))
		}
		value = next
	}
	return value
}

// Become makes old behave as fresh does, properties and all, and keeps its identity.
//
// goja keeps all that an object is behind one field, so swapping that gives a
// function a new body at no cost per call, where forwarding would tax every call for ever.
func Become(old, fresh *goja.Object) (undo func()) {
	implementation := field(old, "self")
	was := reflect.ValueOf(implementation.Interface())
	implementation.Set(field(fresh, "self"))
	field(implementation, "val").Set(reflect.ValueOf(old)) // or new.target would be fresh
	return func() { implementation.Set(was) }
}

// SetPrototypeProperty changes a class's `prototype`, which the language makes read-only.
func SetPrototypeProperty(class, prototype *goja.Object) {
	values := field(class, "self", "values")
	property := values.MapIndex(reflect.ValueOf("prototype").Convert(values.Type().Key()))
	field(property, "value").Set(reflect.ValueOf(prototype))
}
