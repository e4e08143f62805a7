package live

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/unit"
)

// consoleNames stands behind the console's own variables, with the API and the script classes.
type consoleNames struct {
	noProperties
	runtime *Runtime
	first   goja.Value
}

func (c consoleNames) Get(key string) goja.Value {
	if key == "$" {
		return c.first
	}
	if found := c.runtime.types[key]; found != nil {
		return found.class
	}
	return c.runtime.b.Module.Get(key)
}

// Eval runs a line of TypeScript. shown is false if its value is undefined.
func (r *Runtime) Eval(line string) (text string, shown bool, err error) {
	if r.console == nil {
		names := r.VM.NewDynamicObject(consoleNames{noProperties{}, r, r.VM.ToValue(r.b.FirstScript)})
		if err := names.SetPrototype(nil); err != nil {
			return "", false, err
		}
		r.console = r.VM.CreateObject(names)
	}
	compiled, err := buildLine(line, func(name string) bool { return r.console.Get(name) != nil })
	if err != nil {
		return "", false, err
	}
	r.assignsHooks = r.assignsHooks || compiled.AssignsHooks
	r.b.Console.ResetLimit()
	err = r.Do(seam.Context{}, func() {
		line := r.newVersion(&module{root: &root{}, scope: r.console}, &unit.Unit{Compiled: compiled})
		body, _ := goja.AssertFunction(line.instantiate(compiled.Program))
		result := mustValue(r.Call(seam.Context{}, body, goja.Undefined()))
		shown = !goja.IsUndefined(result)
		if shown {
			text = r.b.Printer.Format(result)
		}
	})
	return text, shown, err
}
