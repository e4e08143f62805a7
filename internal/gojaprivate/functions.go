package gojaprivate

import (
	"reflect"
	"unsafe"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// SourceID identifies where a function was written. Two functions with the same text have different ones.
type SourceID *byte

// IDOf gives the SourceID of the Source of one of goja's syntax nodes, which is a slice of its file.
func IDOf(source string) SourceID { return unsafe.StringData(source) }

// Closure is what goja keeps with a function or a class that a script made.
type Closure struct {
	Source SourceID
	// Scopes holds the variables that it closes over, innermost first. They are goja's own slices, so writing to one assigns.
	Scopes [][]goja.Value
}

// ClosureOf gives false for a native function, and for any other object.
func ClosureOf(function *goja.Object) (closure Closure, ok bool) {
	implementation := field(function, "self")
	scope, isScript := find(implementation, "stash")
	if !isScript {
		return closure, false
	}
	closure.Source = IDOf(field(implementation, "src").String())
	closure.Scopes = valuesOf(scope)
	return closure, true
}

// Caller is for a native function that the first statement of a script function has called.
// It gives that function, and the arguments that it was given after those that it declares.
// An arrow has no way to name either.
func Caller(vm *goja.Runtime, declared int) (function *goja.Object, extra []goja.Value) {
	calls := field(vm, "vm", "callStack")
	call := calls.Index(calls.Len() - 1)
	stack := field(vm, "vm", "stack").Convert(reflect.TypeFor[[]goja.Value]()).Interface().([]goja.Value)
	base, given := int(field(call, "sb").Int()), int(field(call, "args").Int())
	function = stack[base-1].(*goja.Object)
	if given <= declared {
		return function, nil
	}
	if scope, moved := argumentScope(call); moved {
		return function, field(scope, "extraArgs").Interface().([]goja.Value)
	}
	return function, append(extra, stack[base+1+declared:base+1+given]...)
}

// codeOf gives the instructions of a call's function.
func codeOf(call reflect.Value) []core.Instruction {
	return core.ProgramOf(field(call, "prg").Interface().(*goja.Program)).Code
}

// argumentScope gives the scope that a call has moved its arguments to, as it does if a closure captures one.
func argumentScope(call reflect.Value) (scope reflect.Value, moved bool) {
	scope, code := field(call, "stash"), codeOf(call)
	for i := range int(field(call, "pc").Int()) {
		switch instruction := reflect.ValueOf(core.Unhooked(code[i])); instruction.Type().String() {
		case "*goja.enterFunc":
			moved = field(instruction, "argsToStash").Bool()
		case "*goja.enterFunc1":
			moved = true
		case "*goja.enterFuncBody":
			if field(instruction, "stashSize").Uint() > 0 || field(instruction, "extensible").Bool() {
				scope = field(scope, "outer")
			}
		}
	}
	return scope, moved
}
