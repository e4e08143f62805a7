package live

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/unit"
)

// This file holds the functions that package unit's rewritten code calls.

func (r *Runtime) sharedHooks() *goja.Object {
	hooks := r.VM.CreateObject(nil)
	add := func(name string, run func(call goja.FunctionCall) goja.Value) { must(hooks.Set(name, run)) }
	object := func(call goja.FunctionCall, i int) *goja.Object { return call.Argument(i).ToObject(r.VM) }
	accessor := func(call goja.FunctionCall, at int, args ...goja.Value) (goja.Value, bool) {
		if len(call.Arguments) <= at || goja.IsUndefined(call.Arguments[at]) {
			return nil, false
		}
		return call.Arguments[at].Export().(func(goja.FunctionCall) goja.Value)(goja.FunctionCall{This: call.Argument(0), Arguments: args}), true
	}
	add("__publicField", func(call goja.FunctionCall) goja.Value {
		r.restartProbeStream()
		if symbol, ok := call.Argument(1).(*goja.Symbol); ok {
			must(object(call, 0).DefineDataPropertySymbol(symbol, call.Argument(2), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
		} else {
			must(object(call, 0).DefineDataProperty(call.Argument(1).String(), call.Argument(2), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
		}
		return goja.Undefined()
	})
	add("__privateAdd", func(call goja.FunctionCall) goja.Value {
		r.restartProbeStream()
		must(defineField(object(call, 0), call.Argument(1).String(), call.Argument(2)))
		return goja.Undefined()
	})
	add("__privateIn", func(call goja.FunctionCall) goja.Value {
		_, found := r.b.Objects.Property(object(call, 1), call.Argument(0).String())
		return r.VM.ToValue(found)
	})
	add("__privateGet", func(call goja.FunctionCall) goja.Value {
		if value, called := accessor(call, 2); called {
			return value
		}
		return object(call, 0).Get(call.Argument(1).String())
	})
	add("__privateSet", func(call goja.FunctionCall) goja.Value {
		if _, called := accessor(call, 3, call.Argument(2)); !called {
			must(object(call, 0).Set(call.Argument(1).String(), call.Argument(2)))
		}
		return call.Argument(2)
	})
	add("__privateMethod", func(call goja.FunctionCall) goja.Value { return call.Argument(2) })
	add("awaiting", func(call goja.FunctionCall) goja.Value {
		r.b.Tasks.NoteAwait(call.Argument(1).String())
		return call.Argument(0)
	})
	add("throwing", func(call goja.FunctionCall) goja.Value {
		r.NoteThrow(call.Argument(0))
		return call.Argument(0)
	})
	add("lasting", func(call goja.FunctionCall) goja.Value {
		if class, ok := call.Argument(0).(*goja.Object); ok && prototypeOf(class) != nil {
			if lasting, ok := prototypeOf(class).Get("constructor").(*goja.Object); ok && r.classes[lasting] != nil && prototypeOf(lasting) == prototypeOf(class) {
				return lasting
			}
		}
		return call.Argument(0)
	})
	return hooks
}

func (r *Runtime) hooksFor(m *module) *goja.Object {
	hooks := r.VM.CreateObject(r.hooks)
	add := func(name string, run func(call goja.FunctionCall) goja.Value) { must(hooks.Set(name, run)) }
	add("class", func(call goja.FunctionCall) goja.Value {
		return r.reloading.defineClass(m, call.Argument(1).String(), call.Argument(0).(*goja.Object))
	})
	add("symbol", func(call goja.FunctionCall) goja.Value {
		name := call.Argument(1).String()
		if m.symbols[name] == nil {
			m.symbols[name] = call.Argument(0)
		}
		return m.symbols[name]
	})
	add("exportAs", func(call goja.FunctionCall) goja.Value {
		getters := call.Argument(0).(*goja.Object)
		for _, name := range getters.Keys() {
			m.alias(name, getters.Get(name))
		}
		return goja.Undefined()
	})
	add("exportAll", func(call goja.FunctionCall) goja.Value {
		from, names := r.b.Module, r.b.Module.Keys()
		if target := r.imported(m, call.Argument(0).String()); target != nil {
			from, names = target.scope, r.exportsOf(target)
		}
		for _, name := range names {
			declared := slices.ContainsFunc(m.unit.Variables, func(v unit.Variable) bool { return v.Key == name })
			if name != "default" && !m.unit.Exports[name] && !declared {
				m.alias(name, r.getter(from, name))
			}
		}
		return goja.Undefined()
	})
	add("interop", func(call goja.FunctionCall) goja.Value {
		convert, _ := goja.AssertFunction(call.Argument(0))
		return r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
			if target := r.projectModule(m, call.Argument(0)); target != nil {
				return r.namespaceOf(target)
			}
			// One for each package, so that a default that names it is the same after a reload.
			exports := call.Argument(0).(*goja.Object)
			if r.converted[exports] == nil {
				r.converted[exports] = mustValue(convert(goja.Undefined(), exports)).(*goja.Object)
				r.foreign[r.converted[exports]] = true
			}
			return r.converted[exports]
		})
	})
	return hooks
}

func (m *module) alias(name string, getter goja.Value) {
	must(define(m.scope, seam.Property{Name: name, Get: getter}))
	m.aliases = append(m.aliases, name)
}

func (r *Runtime) getter(from *goja.Object, name string) goja.Value {
	return r.VM.ToValue(func(goja.FunctionCall) goja.Value {
		if value := from.Get(name); value != nil {
			return value
		}
		return goja.Undefined()
	})
}

func (r *Runtime) exportsOf(m *module) []string {
	if m.unit.Package {
		return m.scope.Keys()
	}
	code := m.root.code
	if r.reloading != nil && r.reloading.root == m.root {
		code = r.reloading.code
	}
	names, _ := code.Exports(m.unit)
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, m.aliases))))
}

func (r *Runtime) projectModule(from *module, scope goja.Value) *module {
	if from.unit == nil {
		return nil
	}
	for _, path := range from.unit.Imports {
		if m := from.root.modules[path]; m != nil && m.scope == scope && m.unit != nil && !m.unit.Package {
			return m
		}
	}
	return nil
}

// namespaceOf gives the object of `import * as`, which is the same one after every reload.
func (r *Runtime) namespaceOf(m *module) *goja.Object {
	if m.namespace == nil {
		m.namespace = r.VM.NewDynamicObject(namespace{r, m})
		must(m.namespace.SetPrototype(nil))
	}
	return m.namespace
}

type namespace struct {
	runtime *Runtime
	module  *module
}

func (n namespace) Get(key string) goja.Value {
	if !n.Has(key) {
		return nil
	}
	return n.module.scope.Get(key)
}

func (n namespace) Has(key string) bool {
	return n.module.unit == nil || n.module.unit.Exports[key] || slices.Contains(n.module.aliases, key)
}

func (n namespace) Keys() []string {
	if n.module.unit == nil {
		return nil
	}
	return n.runtime.exportsOf(n.module)
}

func (namespace) Set(string, goja.Value) bool { return false }
func (namespace) Delete(string) bool          { return false }
