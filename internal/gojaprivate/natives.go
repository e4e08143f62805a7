package gojaprivate

import (
	"reflect"
	"runtime"
	"strings"

	"github.com/dop251/goja"
)

// SettlesPromise reports whether an object is the resolve or the reject function of some promise.
func SettlesPromise(object *goja.Object) bool {
	body, isNative := find(field(object, "self"), "f")
	if !isNative || body.Kind() != reflect.Func || body.IsNil() {
		return false
	}
	return strings.Contains(runtime.FuncForPC(body.Pointer()).Name(), ".createResolvingFunctions.")
}

// Divert has a native function run another body, whoever holds it. It leaves any other object alone.
func Divert(function *goja.Object, instead func(goja.FunctionCall) goja.Value) (undo func()) {
	body, isNative := find(field(function, "self"), "f")
	if !isNative || body.Type() != reflect.TypeOf(instead) {
		return func() {}
	}
	was := reflect.ValueOf(body.Interface())
	body.Set(reflect.ValueOf(instead))
	return func() { body.Set(was) }
}
