package live

import "github.com/dop251/goja"

// bindLate replaces Function.prototype.bind, because goja's own keeps the body
// that its target had at the time, and `this.fire.bind(this)` must follow an edit.
func (r *Runtime) bindLate() {
	prototype := prototypeOf(r.VM.Get("Function").(*goja.Object))
	bind := prototype.Get("bind").Export().(func(goja.FunctionCall) goja.Value)
	late := r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		target, _ := call.This.(*goja.Object)
		// What may be used with new, as packages do, needs the real thing.
		if target == nil || r.functionTextOf(target) == "" || r.foreign[target] || prototypeOf(target) != nil && r.owned[target] == nil {
			return bind(call)
		}
		forward := r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
			return target.Export().(func(goja.FunctionCall) goja.Value)(call)
		}).(*goja.Object)
		for _, name := range []string{"name", "length"} {
			if value := target.Get(name); value != nil {
				must(forward.DefineDataProperty(name, value, goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
			}
		}
		call.This = forward
		return bind(call)
	}).(*goja.Object)
	must(late.DefineDataProperty("name", r.VM.ToValue("bind"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	must(prototype.Set("bind", late))
}
