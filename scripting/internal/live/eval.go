package live

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/unit"
)

const stillAwaiting = "(awaiting; the value will be logged when it comes)"

// Eval runs a line of TypeScript. shown is false if its value is undefined.
func (r *Runtime) Eval(text string) (value string, shown bool, err error) {
	line, err := buildLine(text)
	if err != nil {
		return "", false, err
	}
	if r.console == nil {
		r.console = r.newConsoleScope()
	}
	targets, err := r.console.takeImports(line)
	if err != nil {
		return "", false, err
	}
	r.assignsHooks = r.assignsHooks || line.AssignsHooks
	r.b.Console.ResetLimit()
	run := func() goja.Value {
		v := r.newVersion(&module{root: &root{}, scope: r.console.own}, &unit.Unit{Compiled: line.Compiled})
		v.targets = targets
		body, _ := goja.AssertFunction(v.instantiate(line.Program))
		if line.Mode == rewrite.AwaitingConsole {
			return r.awaitLine(body)
		}
		return mustValue(r.Call(seam.Context{}, body, goja.Undefined()))
	}
	err = r.Do(seam.Context{}, func() {
		result := run()
		shown = !goja.IsUndefined(result)
		if shown {
			value = r.b.Printer.Format(result)
		}
	})
	return value, shown, err
}

// awaitLine gives the value of a line that awaits, if that is ready at once. Otherwise the line
// goes on as code that belongs to no script, like a setTimeout's, and logs its value at the end.
func (r *Runtime) awaitLine(body goja.Callable) goja.Value {
	var promise goja.Value
	result, pending, err := r.CallAwaiting(seam.Context{}, func(this goja.Value, _ ...goja.Value) (_ goja.Value, err error) {
		promise, err = body(this)
		return promise, err
	}, goja.Undefined())
	must(err)
	if !pending {
		return result
	}
	invoke(promise.(*goja.Object).Get("then"), promise, r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		r.b.Console.Log("log", call.Argument(0))
		return goja.Undefined()
	}))
	return r.VM.ToValue(stillAwaiting)
}
