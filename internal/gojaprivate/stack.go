package gojaprivate

import (
	"reflect"
	"slices"

	"github.com/dop251/goja"
)

// Call is one call of a script function that has not returned.
type Call struct {
	Frame goja.StackFrame
	// Depth counts the calls under it. It is 0 for an async call that is suspended.
	Depth int
	// Catches is true if it is inside the try block of a catch.
	Catches bool

	context reflect.Value
	stack   []goja.Value
	base    int
}

// Depth counts the calls under the one that is running. In a native function, it is the Depth of the caller, plus one.
func (j *Jobs) Depth() int { return j.calls.Len() }

// Calls is for a native function. It gives the script calls that led to it, innermost first.
func Calls(vm *goja.Runtime) (calls []Call) {
	contexts, tries := field(vm, "vm", "callStack"), field(vm, "vm", "tryStack")
	stack := field(vm, "vm", "stack").Convert(reflect.TypeFor[[]goja.Value]()).Interface().([]goja.Value)
	catching := map[int]bool{}
	for i := range tries.Len() {
		if field(tries.Index(i), "catchPos").Int() >= 0 {
			catching[int(field(tries.Index(i), "callStackLen").Uint())] = true
		}
	}
	for depth := contexts.Len() - 1; depth >= 0; depth-- {
		// A negative pc marks the way back to the native function that made a call.
		if context := contexts.Index(depth); !field(context, "prg").IsNil() && field(context, "pc").Int() >= 0 {
			call := newCall(context, stack, int(field(context, "sb").Int()))
			call.Depth, call.Catches = depth, catching[depth]
			calls = append(calls, call)
		}
	}
	return calls
}

// Awaiters gives the async calls that wait for the one that a promise job has resumed, innermost first.
// handled is true if the last of them has some other handler for a rejection, as from catch or Promise.all.
func Awaiters(vm *goja.Runtime) (calls []Call, handled bool) {
	runner := field(vm, "vm", "curAsyncRunner")
	if runner.IsNil() {
		return nil, false
	}
	var seen []any // two calls may await each other
	for capability := field(runner, "promiseCap"); !capability.IsNil() && !slices.Contains(seen, capability.Interface()); {
		seen = append(seen, capability.Interface())
		promise, isPromise := field(capability, "promise").Interface().(*goja.Object).Export().(*goja.Promise)
		if !isPromise || field(promise, "rejectReactions").Len() == 0 {
			break
		}
		reaction := field(promise, "rejectReactions").Index(0)
		if runner = field(reaction, "asyncRunner"); !runner.IsNil() {
			calls, capability = append(calls, suspendedCall(field(runner, "gen", "ctx"))), field(runner, "promiseCap")
		} else if field(reaction, "handler").IsNil() {
			capability = field(reaction, "capability")
		} else {
			return calls, true
		}
	}
	return calls, false
}

func suspendedCall(saved reflect.Value) Call {
	call := newCall(field(saved, "context"), field(saved, "stack").Interface().([]goja.Value), 1)
	for tries, i := field(saved, "tryStack"), 0; i < tries.Len(); i++ {
		call.Catches = call.Catches || field(tries.Index(i), "catchPos").Int() >= 0
	}
	return call
}

// newCall copies the context, since goja reuses its place.
func newCall(context reflect.Value, stack []goja.Value, base int) Call {
	call := Call{context: reflect.New(context.Type()).Elem(), stack: stack, base: base}
	call.context.Set(context)
	field(&call.Frame, "prg").Set(field(context, "prg"))
	field(&call.Frame, "funcName").Set(field(context, "prg", "funcName"))
	field(&call.Frame, "pc").Set(field(context, "pc"))
	return call
}

// Scopes gives the variables that closures made in the call would see, innermost first.
func (c *Call) Scopes() [][]goja.Value { return valuesOf(field(c.context, "stash")) }

// Offset gives the place in its file's code that the call has come to.
func (c *Call) Offset() (offset int) {
	places, pc := field(c.context, "prg", "srcMap"), field(c.context, "pc").Int()
	if c.Depth == 0 {
		pc-- // it has been moved past the await
	}
	for i := 0; i < places.Len() && field(places.Index(i), "pc").Int() <= pc; i++ {
		offset = int(field(places.Index(i), "srcPos").Int())
	}
	return offset
}

// TakeCode gives a script function the code and the scopes of another of the same kind. Unlike Become, it leaves all else as it was.
func TakeCode(old, fresh *goja.Object) {
	for _, name := range []string{"prg", "stash"} {
		field(old, "self", name).Set(field(fresh, "self", name))
	}
}
