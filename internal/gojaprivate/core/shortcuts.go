package core

import (
	"unsafe"

	"github.com/dop251/goja"
)

// Shortcut is a faster way for compiled code to call a native method whose arguments are perhaps an
// object, other, and then some numbers. Either it does just what the method would, or it does nothing and
// reports false. It runs no script code, changes no script's object, keeps no operand and throws no error.
//
// A nil result means that it has put a number in call. Any object that it gives must be a new one, or
// spare. That is nil, or an operand which another shortcut made and which no one else can reach.
type Shortcut func(this, other, spare *goja.Object, call *QuickCall) (result goja.Value, done bool)

// QuickCall holds the numbers of one use of a Shortcut. None of the arguments is NaN.
type QuickCall struct {
	Numbers [3]float64
	Count   int
	Result  float64
}

// QuickNative is a native function that has a shortcut. Give goja its Call.
type QuickNative struct {
	Usual    func(goja.FunctionCall) goja.Value
	Shortcut Shortcut
}

// Call is the function as goja runs it.
func (n *QuickNative) Call(call goja.FunctionCall) goja.Value { return n.Usual(call) }

// methodValue is what a Go func points to, when it is `native.Call`.
type methodValue struct {
	code     uintptr
	receiver *QuickNative
}

var quickNativeCode uintptr

// ShortcutOf gives nil for any object that is not a QuickNative.
func ShortcutOf(o *goja.Object) Shortcut {
	if NativeCode(o) != quickNativeCode {
		return nil
	}
	return (*methodValue)(unsafe.Pointer((*nativeFunction)(implementationOf(o).data).F)).receiver.Shortcut
}

func findQuickNatives(sample *goja.Runtime) {
	native := &QuickNative{}
	made := sample.ToValue(native.Call).(*goja.Object)
	quickNativeCode = NativeCode(made)
	if (*methodValue)(unsafe.Pointer((*nativeFunction)(implementationOf(made).data).F)).receiver != native {
		panic("Go has changed how it lays out a method value; package gojaprivate must follow")
	}
}
