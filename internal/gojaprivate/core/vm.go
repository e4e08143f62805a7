// Package core reaches goja's virtual machine, instructions and objects at the speed of a field access.
//
// Package gojaprivate finds a private field by reflection, which is too slow for compiled code.
// Here a struct is declared again with the same layout, and a pointer to goja's is read as a pointer
// to that. layout.go checks each against goja as the program starts, and panics if one has changed.
package core

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/dop251/goja"
)

// VM is goja's virtual machine. A call's part of Stack is:
//
//	callee, this, arguments..., locals..., operands...
//	        ^ SB                                       ^ SP
type VM struct {
	R            *goja.Runtime
	Prg          *Program // nil in a native function
	PC           int
	Stack        []goja.Value
	SP, SB, Args int

	Stash     *Stash
	PrivEnv   unsafe.Pointer
	CallStack []context
	IterStack []iteration
	RefStack  []any
	TryStack  []tryFrame
	NewTarget goja.Value
	Result    goja.Value

	MaxCallStackSize int
	StashAllocs      int

	Interrupted   uint32
	InterruptVal  any
	InterruptLock sync.Mutex

	CurAsyncRunner unsafe.Pointer
	ProfTracker    *sampler // nil unless the process is being sampled
}

// Stash is a scope whose variables some closure uses. A variable whose declaration has not run is nil.
type Stash struct {
	Values    []goja.Value
	ExtraArgs []goja.Value
	Names     map[Name]uint32 // only for the global scope, and those that eval can see
	Obj       *goja.Object    // only for the scope of a `with`
	Outer     *Stash
	FuncType  uint8
}

type context struct {
	Prg          *Program
	Stash        *Stash
	PrivEnv      unsafe.Pointer
	NewTarget    goja.Value
	Result       goja.Value
	PC, SB, Args int
}

type tryFrame struct {
	Exception                        unsafe.Pointer
	CallStackLen, IterLen, RefLen    uint32
	SP                               int32
	Stash                            *Stash
	PrivEnv                          unsafe.Pointer
	CatchPos, FinallyPos, FinallyRet int32
}

// runtime is the part of goja's Runtime that is used here, which is too large to declare whole.
var runtime struct{ vm, globalStash uintptr }

// VMOf gives a runtime's machine.
func VMOf(r *goja.Runtime) *VM { return *(**VM)(unsafe.Add(unsafe.Pointer(r), runtime.vm)) }

func (vm *VM) globalStash() *Stash {
	return (*Stash)(unsafe.Add(unsafe.Pointer(vm.R), runtime.globalStash))
}

// SetOwner keeps a value with the machine, where no script can see it: the global scope has no use for its extra arguments.
func (vm *VM) SetOwner(owner goja.Value) { vm.globalStash().ExtraArgs = []goja.Value{owner} }

// Owner gives what SetOwner was given, or nil.
func (vm *VM) Owner() goja.Value {
	if kept := vm.globalStash().ExtraArgs; len(kept) > 0 {
		return kept[0]
	}
	return nil
}

// Claim adds a slot to the top of the stack, and gives its index. The slot holds whatever it last did.
func (vm *VM) Claim() int {
	index := vm.SP
	if index >= len(vm.Stack) {
		vm.grow()
	}
	vm.SP = index + 1
	return index
}

// grow is needed all through a call, since goja shortens the stack whenever Go code has called into script.
func (vm *VM) grow() {
	for len(vm.Stack) <= vm.SP {
		vm.Stack = append(vm.Stack, nil)
	}
}

// ReserveTries keeps TryStack from moving, unless tries and calls from Go are nested very deeply.
//
// While goja closes the iterators that an error has left, it holds a pointer into TryStack. If that
// moves meanwhile, a finally loses the error, or a catch runs twice. Compiled code uses TryStack
// more in some places and less in others, so it would move at other times than in the interpreter.
func (vm *VM) ReserveTries() {
	const usualMost = 64
	vm.TryStack = slices.Grow(vm.TryStack, usualMost)
}

// IsInterrupted reports whether goja will stop at its next instruction.
func (vm *VM) IsInterrupted() bool { return atomic.LoadUint32(&vm.Interrupted) != 0 }

// CanCall reports whether one more call is within the limit on depth.
func (vm *VM) CanCall() bool { return len(vm.CallStack) <= vm.MaxCallStackSize }

// Exec runs one instruction, which must be the one at PC. If it throws, it may panic, or it may leave PC at a catch.
func (vm *VM) Exec(instruction Instruction) { instruction.exec(vm) }

// ExecOrPanic is Exec for a caller that must not go on after a throw. goja catches the panic, and then looks for a catch.
func (vm *VM) ExecOrPanic(instruction Instruction) {
	const panics = -2 // in place of a catch, as goja marks its own calls from Go
	tries := len(vm.TryStack)
	vm.TryStack = append(vm.TryStack, tryFrame{})
	frame := &vm.TryStack[tries] // filled in place, since copying one that was just made stalls the processor
	frame.CallStackLen, frame.IterLen, frame.RefLen = uint32(len(vm.CallStack)), uint32(len(vm.IterStack)), uint32(len(vm.RefStack))
	frame.SP, frame.Stash, frame.PrivEnv = int32(vm.SP), vm.Stash, vm.PrivEnv
	frame.CatchPos, frame.FinallyPos, frame.FinallyRet = panics, -1, -1
	defer func() { vm.TryStack = vm.TryStack[:tries] }()
	instruction.exec(vm)
}

// IsGlobal reports whether a name can only mean a property of the global object, in the code that is running.
func (vm *VM) IsGlobal(name Name) bool {
	for scope := vm.Stash; scope != nil; scope = scope.Outer {
		if scope.Obj != nil {
			return false
		}
		if len(scope.Names) > 0 {
			if _, hides := scope.Names[name]; hides {
				return false
			}
		}
	}
	return true
}
