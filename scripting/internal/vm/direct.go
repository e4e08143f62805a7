package vm

import (
	"reflect"

	"github.com/dop251/goja"
)

// Direct gives a callable for a function that is called every step. goja's own
// frees the VM's stack after each outermost call, and growing it again costs more than an empty hook does.
//
// Promise jobs still run before it returns. goja has no way to ask whether there
// are any, so the length of its queue is read by reflection; without that field, the usual callable is used.
func (m *Machine) Direct(function *goja.Object) goja.Callable {
	usual, _ := goja.AssertFunction(function)
	raw, ok := function.Export().(func(goja.FunctionCall) goja.Value)
	jobs := reflect.ValueOf(m.VM).Elem().FieldByName("jobQueue")
	if !ok || jobs.Kind() != reflect.Slice {
		return usual
	}
	drain, _ := goja.AssertFunction(m.VM.ToValue(func(goja.FunctionCall) goja.Value { return goja.Undefined() }))
	return func(this goja.Value, args ...goja.Value) (result goja.Value, err error) {
		returned := false
		defer func() {
			if returned {
				return
			}
			// Passing an interrupt or an overflow through the usual callable lets goja clean up after it.
			cause := recover()
			rethrow, _ := goja.AssertFunction(m.VM.ToValue(func(goja.FunctionCall) goja.Value { panic(cause) }))
			_, err = rethrow(goja.Undefined())
		}()
		if thrown := m.VM.Try(func() { result = raw(goja.FunctionCall{This: this, Arguments: args}) }); thrown != nil {
			err = thrown
		}
		if returned = true; jobs.Len() > 0 {
			if _, failure := drain(goja.Undefined()); failure != nil {
				err = failure
			}
		}
		return result, err
	}
}
