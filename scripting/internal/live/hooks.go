package live

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// hookCall is one call that rewritten code makes to the runtime. Package rewrite shows where each is made.
type hookCall struct{ goja.FunctionCall }

// version gives the version whose code is calling.
func (c hookCall) version() *version { return c.This.Export().(*version) }

// named gives the entry that a call's argument names.
func named[T resolve.Entry](c hookCall, argument int) (*version, T) {
	v := c.version()
	return v, v.file.Entries[c.Argument(argument).ToInteger()].(T)
}

func (r *Runtime) hookTable() map[string]func(hookCall) goja.Value {
	return map[string]func(hookCall) goja.Value{
		// module.go and exports.go
		"watch": r.addSwitch, "declare": r.declareFunction, "names": r.namesForEval, "symbol": r.lastingSymbol,
		"exportAs": r.exportAs, "exportAll": r.exportAll, "interop": r.interop,
		// version.go
		"helpers": r.makeHelpers,
		// statements.go
		"begin": r.beginStatement,
		// class.go
		"whole": r.definesWhole, "base": r.presentBase, "define": r.defineClass, "open": r.openClass, "adopt": r.adoptClass,
		// private.go
		"slot": r.slotKey, "field": r.addField, "addPrivate": r.addPrivate, "brand": r.brand, "check": r.checkPrivate,
		"getPrivate": r.getPrivate, "setPrivate": r.setPrivate, "hasPrivate": r.hasPrivate, "privateMethod": r.privateMethod,
		// closures.go and frames.go
		"enter": r.enter, "handOver": r.handOver, "callNewer": r.callNewer, "frame": r.lendFrame,
		// coroutines.go and iterators.go
		"suspend": r.suspend, "finish": r.finish, "moves": r.moves, "leave": r.leave, "resume": r.resume, "borrow": r.borrow, "wake": r.wake,
		"iterate": r.iterate, "reopen": r.reopen,
		// debugging.go and promptly.go
		"trace": r.trace, "called": r.called, "threw": r.threw, "follows": r.follows,

		"scheduled": func(c hookCall) goja.Value {
			v, call := named[*resolve.Call](c, 0)
			r.b.Tasks.NoteSite(c.Argument(1), v.identity(call))
			return c.Argument(1)
		},
		"awaiting": func(c hookCall) goja.Value {
			if r.tracer != nil {
				r.tracer.Awaits(r)
			}
			return r.b.Tasks.Awaiting(c.Argument(0), c.Argument(1), gojaprivate.NextAwait)
		},
		"throwing": func(c hookCall) goja.Value {
			r.NoteThrow(c.Argument(0))
			r.unwinding = nil
			return c.Argument(0)
		},
		"refuse": func(c hookCall) goja.Value { panic(r.VM.NewTypeError("%s", c.Argument(0))) },
		"name": func(c hookCall) goja.Value {
			must(c.Argument(0).(*goja.Object).DefineDataProperty("name", c.Argument(1), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
			return c.Argument(0)
		},
	}
}

// hook gives nil if there is none of that name. Each is made when it is first used, since most code needs few.
func (r *Runtime) hook(name string) goja.Value {
	if made := r.hooks[name]; made != nil {
		return made
	}
	run := r.hookTable()[name]
	if run == nil {
		return nil
	}
	r.hooks[name] = r.VM.ToValue(func(call goja.FunctionCall) goja.Value { return run(hookCall{call}) })
	return r.hooks[name]
}
