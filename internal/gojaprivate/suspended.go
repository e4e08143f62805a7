package gojaprivate

import (
	"reflect"
	"unsafe"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// Scope is one of goja's scopes. It holds only the variables that some closure mentions.
type Scope struct {
	kind    reflect.Type
	address unsafe.Pointer
}

// ScopeFinder gives a function that a native may call to get the scope of the script code that called it. That call is only a few instructions.
func ScopeFinder(vm *goja.Runtime) func() Scope {
	current := field(vm, "vm", "stash")
	kind, holder := current.Type().Elem(), (*unsafe.Pointer)(current.Addr().UnsafePointer())
	return func() Scope { return Scope{kind, *holder} }
}

// Values gives the variables of a scope and of those round it, innermost first.
func (s Scope) Values() [][]goja.Value { return valuesOf(reflect.NewAt(s.kind, s.address)) }

func valuesOf(scope reflect.Value) (scopes [][]goja.Value) {
	const usualDepth = 4
	scopes = make([][]goja.Value, 0, usualDepth)
	for each := (*core.Stash)(scope.UnsafePointer()); each != nil; each = each.Outer {
		scopes = append(scopes, each.Values)
	}
	return scopes
}

// IsGenerator reports whether an object is one that a generator function has returned.
func IsGenerator(object *goja.Object) bool {
	_, isGenerator := find(field(object, "self"), "gen")
	return isGenerator
}

// GeneratorStack gives what a suspended generator has on its stack, or nil for any other object.
func GeneratorStack(object *goja.Object) []goja.Value {
	generator, isGenerator := find(field(object, "self"), "gen")
	if !isGenerator {
		return nil
	}
	return field(generator, "ctx", "stack").Interface().([]goja.Value)
}
