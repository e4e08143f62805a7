package gojaprivate

import (
	"reflect"

	"github.com/dop251/goja"
)

// Reaction is how goja goes on with an async call when the promise that it awaits settles.
type Reaction = func(goja.FunctionCall) goja.Value

// NextAwait is for a pending promise that is about to be awaited. Once it has been, and while it is still pending, find gives
// the promise of the async call that awaits it, and the places in which that call's reactions are kept. call is nil if none did.
//
// Awaiting a second promise in its place would need no private field, but would reorder promise jobs and cut async stack traces short.
func NextAwait(promise *goja.Promise) (find func() (call *goja.Promise, fulfilled, rejected *Reaction)) {
	index := field(promise, "fulfillReactions").Len()
	return func() (call *goja.Promise, fulfilled, rejected *Reaction) {
		reactions := field(promise, "fulfillReactions")
		if index >= reactions.Len() {
			return nil, nil, nil
		}
		runner := field(reactions.Index(index), "asyncRunner")
		if runner.IsNil() {
			return nil, nil, nil
		}
		call = field(runner, "promiseCap", "promise").Interface().(*goja.Object).Export().(*goja.Promise)
		fulfilled = field(reactions.Index(index), "handler", "callback").Addr().Interface().(*Reaction)
		rejected = field(field(promise, "rejectReactions").Index(index), "handler", "callback").Addr().Interface().(*Reaction)
		return call, fulfilled, rejected
	}
}

// Outcome holds the functions that settle the promise of an async call. Only the first use of either counts.
type Outcome struct{ Resolve, Reject **goja.Object }

// ResumedOutcome gives that of the async call which a promise job has resumed, or the zero Outcome.
func ResumedOutcome(vm *goja.Runtime) Outcome {
	runner := field(vm, "vm", "curAsyncRunner")
	if runner.IsNil() {
		return Outcome{}
	}
	place := func(name string) **goja.Object {
		return field(runner, "promiseCap", name).Addr().Interface().(**goja.Object)
	}
	return Outcome{place("resolveObj"), place("rejectObj")}
}

// TakePromise makes the object of a promise that no script has seen yet stand for another promise, in place of that one's own object.
func TakePromise(unseen, other *goja.Promise) {
	object := field(unseen, "baseObject", "val").Interface().(*goja.Object)
	field(object, "self").Set(reflect.ValueOf(other))
	field(other, "baseObject", "val").Set(reflect.ValueOf(object))
}
