package core

import (
	"unsafe"

	"github.com/dop251/goja"
)

// call is how goja calls a script function from Go, under the several layers of its API. The linker checks that it exists.
//
//go:linkname call github.com/dop251/goja.(*baseJsFuncObject).__call
func call(function unsafe.Pointer, args []goja.Value, newTarget, this goja.Value) (goja.Value, *goja.Exception)

type arrowFunction struct {
	Base      baseObject
	LenProp   valueProperty
	Stash     *Stash
	PrivEnv   unsafe.Pointer
	Prg       *Program
	Src       string
	Strict    bool
	FuncObj   *goja.Object
	NewTarget goja.Value
}

// Call runs a function for which [IsScriptFunction] is true. An interrupt or a stack overflow is a panic.
func (vm *VM) Call(function *goja.Object, this goja.Value, args []goja.Value) (goja.Value, *goja.Exception) {
	return vm.callWith(function, nil, this, args)
}

// CallNested is Call in a way that no script can tell from the instruction for a call. [VM.CanCall] must be true.
func (vm *VM) CallNested(function *goja.Object, this goja.Value, args []goja.Value) (goja.Value, *goja.Exception) {
	vm.MaxCallStackSize++ // goja adds a frame of its own, to find its way back
	defer func() { vm.MaxCallStackSize-- }()
	return vm.callWith(function, vm.NewTarget, this, args) // the instruction leaves new.target as it was
}

func (vm *VM) callWith(function *goja.Object, newTarget, this goja.Value, args []goja.Value) (goja.Value, *goja.Exception) {
	self, top := implementationOf(function), vm.SP
	if self.kind == kinds.arrow {
		newTarget, this = (*arrowFunction)(self.data).NewTarget, nil
	}
	defer func() { vm.SP = top }() // after a failure, goja leaves the arguments there
	return call(self.data, args, newTarget, this)
}
