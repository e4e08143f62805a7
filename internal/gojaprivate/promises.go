package gojaprivate

import (
	_ "unsafe" // for go:linkname

	"github.com/dop251/goja"
)

// This file makes and settles a promise as goja does for itself. Its NewPromise also makes a resolve and a reject
// function, as whole script objects, and those are half of all that a coroutine allocates for one wait.
//
// The linker checks that these methods exist, and TestBarePromisesActAsUsualOnes that they still fit.

//go:linkname promisePrototype github.com/dop251/goja.(*Runtime).getPromisePrototype
func promisePrototype(vm *goja.Runtime) *goja.Object

//go:linkname newPromise github.com/dop251/goja.(*Runtime).newPromise
func newPromise(vm *goja.Runtime, prototype *goja.Object) *goja.Promise

//go:linkname fulfill github.com/dop251/goja.(*Promise).fulfill
func fulfill(promise *goja.Promise, value goja.Value) goja.Value

//go:linkname reject github.com/dop251/goja.(*Promise).reject
func reject(promise *goja.Promise, reason goja.Value) goja.Value

// BarePromise makes a promise that only Fulfill and Reject can settle.
func BarePromise(vm *goja.Runtime) *goja.Promise { return newPromise(vm, promisePrototype(vm)) }

// Fulfill gives undefined to a BarePromise, unless it is settled. It queues the promise's jobs, and runs none.
func Fulfill(promise *goja.Promise) {
	if promise.State() == goja.PromiseStatePending {
		fulfill(promise, goja.Undefined())
	}
}

// Reject is Fulfill for a failure.
func Reject(promise *goja.Promise, reason goja.Value) {
	if promise.State() == goja.PromiseStatePending {
		reject(promise, reason)
	}
}
