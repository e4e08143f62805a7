package core

import (
	"unsafe"

	"github.com/dop251/goja"
)

//go:linkname callFunction github.com/dop251/goja.(*baseJsFuncObject).call
func callFunction(function unsafe.Pointer, call goja.FunctionCall, newTarget goja.Value) goja.Value

// CallNested runs a function for which [IsScriptFunction] is true to its end, and panics with what it throws.
// No script can tell that from the instruction for a call. [VM.CanCall] must be true.
func (vm *VM) CallNested(function *goja.Object, call goja.FunctionCall) goja.Value {
	vm.MaxCallStackSize++ // goja adds a frame of its own, to find its way back
	defer func() { vm.MaxCallStackSize-- }()
	if self := implementationOf(function); self.kind != kinds.arrow {
		return callFunction(self.data, call, vm.NewTarget) // the instruction leaves new.target as it was
	}
	return function.Export().(func(goja.FunctionCall) goja.Value)(call)
}
