package live

import (
	"slices"

	"github.com/dop251/goja"
)

// The hidden properties of a bound function. Being properties, they are compared and merged like any default.
const (
	boundTarget    = "#function" + keySeparator
	boundArguments = "#arguments" + keySeparator
)

// bindLate replaces Function.prototype.bind, because goja's own keeps the body
// that its target had at the time, and `this.fire.bind(this)` must follow an edit.
func (r *Runtime) bindLate() {
	r.replaceBuiltIn("Function.prototype.bind", func(call goja.FunctionCall, original builtIn) goja.Value {
		target, _ := call.This.(*goja.Object)
		_, constructs := goja.AssertConstructor(call.This)
		// What may be used with new needs the real thing, and hands over on each call instead.
		if target == nil || constructs || identityOf(target) == nil {
			return original(call)
		}
		var bound *goja.Object
		count := max(len(call.Arguments)-1, 0)
		forward := r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
			if count > 0 {
				call.Arguments = slices.Concat(r.read(bound.Get(boundArguments).(*goja.Object)).items, call.Arguments[count:])
			}
			return direct(bound.Get(boundTarget))(call)
		}).(*goja.Object)
		copyNameAndLength(target, forward)
		bound = original(goja.FunctionCall{This: forward, Arguments: call.Arguments}).(*goja.Object)
		r.hasPrivates = true
		must(defineField(bound, boundTarget, target))
		if count > 0 {
			args := r.VM.NewArray()
			must(writeItems(args, contents{}, call.Arguments[1:]))
			must(defineField(bound, boundArguments, args))
		}
		return bound
	})
}
