package core

import (
	"unsafe"

	"github.com/dop251/goja"
)

type dynamicObject struct {
	Val, Prototype *goja.Object
	D              goja.DynamicObject
}

// Wrapper is what goja's NewDynamicObject makes in two allocations. As the first field of the Go value that it wraps, it needs none.
type Wrapper struct {
	object  object
	dynamic dynamicObject
}

// Wrap makes the object, and must be called only once.
func (w *Wrapper) Wrap(runtime *goja.Runtime, value goja.DynamicObject, prototype *goja.Object) *goja.Object {
	made := (*goja.Object)(unsafe.Pointer(&w.object))
	w.object.Self, w.object.Runtime = parts{kinds.dynamic, unsafe.Pointer(&w.dynamic)}, runtime
	w.dynamic = dynamicObject{made, prototype, value}
	return made
}

// Wrapped gives the Go value behind a dynamic object, or nil for any other.
func Wrapped(o *goja.Object) goja.DynamicObject {
	if self := implementationOf(o); self.kind == kinds.dynamic {
		return (*dynamicObject)(self.data).D
	}
	return nil
}

// Numeric is a wrapped Go value with properties that are numbers, which compiled code need not box.
// Each method does what Get or Set would, or does nothing and reports false. Number runs no script code.
type Numeric interface {
	Number(key string) (float64, bool)
	SetNumber(key string, number float64) bool
}

// Fixed is a wrapped Go value whose own properties are always the same, and whose Get does nothing for any other name.
type Fixed interface{ Owns(key string) bool }

// MethodHolder gives where to look a method up: the prototype of a Fixed that does not own the name, and otherwise the object.
func MethodHolder(o *goja.Object, name Name) *goja.Object {
	if self := implementationOf(o); self.kind == kinds.dynamic {
		wrapped := (*dynamicObject)(self.data)
		if fixed, ok := wrapped.D.(Fixed); ok && wrapped.Prototype != nil && !fixed.Owns(string(name)) {
			return wrapped.Prototype
		}
	}
	return o
}
