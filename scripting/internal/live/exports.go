package live

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/unit"
)

// This file is what one project file sees of another.

func (r *Runtime) imported(m *module, specifier string) *module {
	if m.unit == nil {
		return nil
	}
	return m.root.modules[m.unit.Imports[specifier]]
}

func (r *Runtime) requireFor(v *version) *goja.Object {
	return r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		specifier := call.Argument(0).String()
		if specifier == unit.API {
			return r.b.Module
		}
		if v.targets[specifier] == nil {
			panic(r.VM.NewTypeError("cannot find %q: only what a file names in an import can be loaded", specifier))
		}
		return v.targets[specifier].scope
	}).(*goja.Object)
}

func (r *Runtime) exportAs(c hookCall) goja.Value {
	getters := c.Argument(0).(*goja.Object)
	for _, name := range getters.Keys() {
		c.version().module.alias(name, getters.Get(name))
	}
	return nil
}

// givesWay is true for an export that the "filbert" module gained after its first release. A project's own of that name wins.
func givesWay(name string) bool { return name == "button" }

func (r *Runtime) exportAll(c hookCall) goja.Value {
	v := c.version()
	from, names := r.b.Module, r.b.Module.Keys()
	if target := v.targets[c.Argument(0).String()]; target != nil {
		from, names = target.scope, r.exportsOf(target)
	}
	for _, name := range names {
		declared := slices.ContainsFunc(v.file.Variables, func(variable *resolve.Variable) bool { return variable.Key == name })
		taken := from == r.b.Module && givesWay(name) && slices.Contains(v.module.aliases, name)
		if name != "default" && !v.unit.Exports[name] && !declared && !taken {
			v.module.alias(name, r.getter(from, name))
		}
	}
	return nil
}

// interop wraps esbuild's helper that makes a namespace of an import.
func (r *Runtime) interop(c hookCall) goja.Value {
	v, convert := c.version(), c.Argument(0)
	return r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		exports := call.Argument(0).(*goja.Object)
		for _, target := range v.targets {
			if target.scope == exports && !target.isPackage() {
				return r.namespaceOf(target)
			}
		}
		// One for each package, so that a default that names it is the same after a reload.
		if r.converted[exports] == nil {
			r.converted[exports] = invoke(convert, goja.Undefined(), exports).(*goja.Object)
			r.foreign[r.converted[exports]] = true
		}
		return r.converted[exports]
	})
}

// meaning is what a mention of a file's variable or of an import comes to.
type meaning struct {
	variables []*identity
	packages  []*module
}

// search follows names through re-exports. versionOf chooses between the old and the new version of each file.
type search struct {
	meaning
	versionOf func(*module) *version
	seen      map[exportKey]bool
}

type exportKey struct {
	version *version
	name    string
}

func (v *version) meaningOf(use resolve.Use, versionOf func(*module) *version) meaning {
	s := search{versionOf: versionOf}
	s.mention(v, use)
	return s.meaning
}

func (v *version) exported(name string, versionOf func(*module) *version) meaning {
	s := search{versionOf: versionOf}
	s.export(v, name)
	return s.meaning
}

func (s *search) mention(in *version, use resolve.Use) {
	if use.Variable.Kind == resolve.Import {
		s.follow(in.targets[use.Variable.Require.Specifier], use.Member)
	} else {
		s.variables = append(s.variables, in.identity(use.Variable))
	}
}

func (s *search) follow(target *module, name string) {
	switch {
	case target == nil: // the engine's own module
	case target.isPackage():
		s.packages = append(s.packages, target)
	case s.versionOf(target) != nil:
		s.export(s.versionOf(target), name)
	}
}

// export looks for one of a file's exports, or with "" for all of them.
func (s *search) export(in *version, name string) {
	if s.seen[exportKey{in, name}] {
		return
	}
	if s.seen == nil {
		s.seen = map[exportKey]bool{}
	}
	s.seen[exportKey{in, name}] = true
	for _, export := range in.file.Exports {
		if name != "" && export.Name != name {
			continue
		}
		if dot, ok := export.Value.(*ast.DotExpression); ok {
			s.mention(in, resolve.Use{Variable: in.file.Variable(dot.Left), Member: dot.Identifier.Name.String()})
		} else if variable := in.file.Variable(export.Value); variable != nil {
			s.mention(in, resolve.Use{Variable: variable})
		}
	}
	for _, required := range in.file.Requires {
		if required.Star && !in.unit.Exports[name] {
			s.follow(in.targets[required.Specifier], name)
		}
	}
}

func present(m *module) *version { return m.version }

// evalNames is what a direct eval sees of its file: the variables and imports, under the names that the author wrote.
type evalNames struct {
	noProperties
	version *version
}

func (r *Runtime) namesForEval(c hookCall) goja.Value {
	if r.console != nil && c.version().module.scope == r.console.own {
		return r.console.namesFor(c.version().file)
	}
	names := r.VM.NewDynamicObject(evalNames{version: c.version()})
	must(names.SetPrototype(nil))
	return names
}

func (n evalNames) find(name string) (holder *goja.Object, key string, constant bool) {
	v := n.version
	for _, variable := range v.file.Variables {
		if variable.Name == name && !variable.Hidden {
			return v.module.scope, variable.Key, variable.Kind == resolve.Const
		}
	}
	for _, required := range v.file.Requires {
		if index := slices.IndexFunc(required.Uses, func(use unit.Use) bool { return use.Local == name }); index >= 0 {
			return invoke(v.require, goja.Undefined(), v.runtime.VM.ToValue(required.Specifier)).(*goja.Object), required.Uses[index].Name, true
		}
	}
	return nil, "", false
}

func (n evalNames) Has(name string) bool {
	holder, _, _ := n.find(name)
	return holder != nil
}

func (n evalNames) Get(name string) goja.Value {
	if holder, key, _ := n.find(name); holder != nil {
		return holder.Get(key)
	}
	return nil
}

func (n evalNames) Set(name string, value goja.Value) bool {
	holder, key, constant := n.find(name)
	if constant {
		panic(n.version.runtime.VM.NewTypeError("%s is a constant, and cannot be assigned to", name))
	}
	must(holder.Set(key, value))
	return true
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
