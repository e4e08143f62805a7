// Package objects reads and makes goja's objects without running a script's code.
//
// A script may replace any built-in, and may give an object getters that throw or
// never return. So a [Realm] keeps the built-ins as they were when it was made,
// and reads a property through its descriptor.
package objects

import (
	"fmt"
	"reflect"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/internal/tags"
)

// Realm is one goja runtime, with its original built-ins and the engine's classes.
type Realm struct {
	VM *goja.Runtime
	// Prototypes holds the prototype of each class in the "filbert" module, by name.
	Prototypes      map[string]*goja.Object
	ObjectPrototype *goja.Object

	// IsScript and VectorType tell Kind about the objects of the packages above
	// this one, which set them. VectorType must implement [Vector].
	IsScript   func(*goja.Object) bool
	VectorType reflect.Type

	errorClass                                               goja.Value
	describeProperty, mapForEach, mapSet, setForEach, setAdd builtInFunction
	functionText, dateText, regExpText                       builtInFunction
	mapSize, setSize                                         builtInFunction
	dataClasses                                              map[string]func() goja.Value // see NewBuiltIn

	identified any // see Unwrap
}

type builtInFunction func(this goja.Value, args ...goja.Value) goja.Value

// NewRealm must be called before any script has run in vm.
func NewRealm(vm *goja.Runtime) *Realm {
	member := func(path ...string) *goja.Object {
		object := vm.GlobalObject()
		for _, name := range path {
			object = object.Get(name).(*goja.Object)
		}
		return object
	}
	callable := func(object goja.Value) builtInFunction {
		direct := object.Export().(func(goja.FunctionCall) goja.Value)
		return func(this goja.Value, args ...goja.Value) goja.Value {
			return direct(goja.FunctionCall{This: this, Arguments: args})
		}
	}
	function := func(path ...string) builtInFunction { return callable(member(path...)) }
	describe := function("Object", "getOwnPropertyDescriptor")
	dataClasses, global := map[string]func() goja.Value{}, gojaprivate.MakeLazy(vm.GlobalObject())
	for _, name := range append([]string{"Map", "Set", "Date", "DataView"}, tags.TypedArrays...) {
		dataClasses[name] = global.Capture(name)
	}
	r := &Realm{
		VM:               vm,
		Prototypes:       map[string]*goja.Object{},
		ObjectPrototype:  member("Object", "prototype"),
		IsScript:         func(*goja.Object) bool { return false },
		errorClass:       member("Error"),
		dataClasses:      dataClasses,
		describeProperty: describe,
		functionText:     function("Function", "prototype", "toString"),
		dateText:         function("Date", "prototype", "toJSON"),
		regExpText:       function("RegExp", "prototype", "toString"),
	}
	methods := func(class goja.Value, adder string) (add, forEach, size builtInFunction) {
		prototype := class.(*goja.Object).Get("prototype").(*goja.Object)
		size = callable(describe(goja.Undefined(), prototype, vm.ToValue("size")).(*goja.Object).Get("get"))
		return callable(prototype.Get(adder)), callable(prototype.Get("forEach")), size
	}
	// Until a class is made, there is no object to use its methods on.
	global.WhenMade("Map", func(class goja.Value) { r.mapSet, r.mapForEach, r.mapSize = methods(class, "set") })
	global.WhenMade("Set", func(class goja.Value) { r.setAdd, r.setForEach, r.setSize = methods(class, "add") })
	return r
}

// Throw throws an Error in the running script. Like all throwing under goja, it is a panic that goja catches.
func (r *Realm) Throw(message string) { panic(r.NewError(message)) }

// NewError makes an Error, whose stack is that of the running script.
func (r *Realm) NewError(message string) *goja.Object {
	made, err := r.VM.New(r.errorClass, r.VM.ToValue(message))
	if err != nil {
		panic(err)
	}
	return made
}

// ThrowType throws a TypeError.
func (r *Realm) ThrowType(format string, args ...any) {
	panic(r.VM.NewTypeError("%s", fmt.Sprintf(format, args...)))
}

// ThrowIf throws an Error with the text of err, unless that is nil.
func (r *Realm) ThrowIf(err error) {
	if err != nil {
		r.Throw(err.Error())
	}
}
