package live

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/storage/diag"
)

// This file says what a name means at the console. Each is looked up when it is
// used, so that a function typed there sees the code as later saves have left it.

// consoleScope holds the names that lines have declared.
type consoleScope struct {
	runtime     *Runtime
	own         *goja.Object
	imports     map[string]consoleImport
	first, file goja.Value // $ and $file
}

func (r *Runtime) newConsoleScope() *consoleScope {
	c := &consoleScope{runtime: r, own: r.VM.CreateObject(nil), imports: map[string]consoleImport{}, first: r.VM.ToValue(r.b.FirstScript)}
	c.file = r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		m, err := r.fileAt(call.Argument(0).String())
		if err != nil {
			panic(r.VM.NewTypeError("%s", err.Error()))
		}
		return r.VM.NewDynamicObject(fileVariables{runtime: r, module: m})
	})
	return c
}

// consoleName is how to read and assign one name.
type consoleName struct {
	get func() goja.Value
	set func(goja.Value)
}

// find gives nil for a global, and for a name that means nothing.
func (c *consoleScope) find(name string) *consoleName {
	r := c.runtime
	assign := func(value goja.Value) { must(c.own.Set(name, value)) }
	given := func(value goja.Value) *consoleName { return &consoleName{func() goja.Value { return value }, assign} }
	if _, declared := r.b.Objects.Property(c.own, name); declared {
		return &consoleName{func() goja.Value { return c.own.Get(name) }, assign}
	}
	if imported, found := c.imports[name]; found {
		return &consoleName{func() goja.Value { return r.importedValue(imported) }, func(goja.Value) {
			panic(r.VM.NewTypeError("%s is an import, and cannot be assigned to; use $file", name))
		}}
	}
	if name == "$" {
		return given(c.first)
	}
	if script := r.types[name]; script != nil {
		return given(script.class)
	}
	api := r.b.Module.Get(name)
	if api != nil && !givesWay(name) {
		return given(api)
	}
	if _, isGlobal := r.b.Objects.Property(r.VM.GlobalObject(), name); isGlobal {
		return nil
	}
	if name == "$file" {
		return given(c.file)
	}
	if exported := r.exportNamed(name); exported != nil || api == nil {
		return exported
	}
	return given(api)
}

// exportNamed gives nil if no file exports the name. A file that only passes another's variable on does not count as a second.
func (r *Runtime) exportNamed(name string) *consoleName {
	var exporters []*module
	var variables []*identity
	var paths []string
	for _, m := range r.projectModules() {
		if !(namespace{r, m}).Has(name) {
			continue
		}
		meant := m.version.exported(name, present).variables
		if len(meant) == 1 && slices.Contains(variables, meant[0]) {
			continue
		}
		if len(meant) == 0 && len(exporters) > 0 && exporters[0].scope.Get(name).SameAs(m.scope.Get(name)) {
			continue // both pass on the same thing of a package's
		}
		exporters, variables = append(exporters, m), append(variables, meant...)
		if len(meant) == 1 {
			m = meant[0].version.module
		}
		paths = append(paths, m.path)
	}
	if len(exporters) == 0 {
		return nil
	}
	check := func() {
		if len(exporters) > 1 {
			panic(r.referenceError(name + " is exported by " + strings.Join(paths, " and by ") + "; import the one that you mean, or use $file"))
		}
	}
	get := func() goja.Value {
		check()
		return exporters[0].scope.Get(name)
	}
	set := func(value goja.Value) {
		check()
		if len(variables) != 1 {
			panic(r.VM.NewTypeError("%s is an import of %s, and cannot be assigned to", name, paths[0]))
		}
		r.assignVariable(variables[0].version.module, variables[0].entry.(*resolve.Variable), value)
	}
	return &consoleName{get, set}
}

func (r *Runtime) assignVariable(m *module, variable *resolve.Variable, value goja.Value) {
	if variable.Kind == resolve.Const {
		panic(r.VM.NewTypeError("%s is a constant of %s, and cannot be assigned to", variable.Name, m.path))
	}
	must(m.scope.Set(variable.Key, value))
}

// lineNames is the object of the `with` round a line.
type lineNames struct {
	noProperties
	console *consoleScope
	file    *resolve.File
}

func (c *consoleScope) namesFor(file *resolve.File) *goja.Object {
	names := c.runtime.VM.NewDynamicObject(lineNames{console: c, file: file})
	must(names.SetPrototype(nil))
	return names
}

// Has leaves esbuild's helpers their globals, even in a project that has a script called Object.
func (n lineNames) Has(name string) bool {
	return (n.file.Evals || n.file.Globals[name] != nil) && n.console.find(name) != nil
}

func (n lineNames) Get(name string) goja.Value {
	if found := n.console.find(name); found != nil {
		return found.get()
	}
	return nil
}

func (n lineNames) Set(name string, value goja.Value) bool {
	found := n.console.find(name)
	if found != nil {
		found.set(value)
	}
	return found != nil
}

// fileVariables is what $file gives: the variables of a file's newest version, under the names that the author wrote.
type fileVariables struct {
	runtime *Runtime
	module  *module
}

func (f fileVariables) all() []*resolve.Variable {
	if f.module.version == nil {
		panic(f.runtime.VM.NewTypeError("%s is no longer in the project", f.module.path))
	}
	return slices.DeleteFunc(slices.Clone(f.module.version.file.Variables), func(variable *resolve.Variable) bool { return variable.Hidden })
}

func (f fileVariables) find(name string) *resolve.Variable {
	for _, variable := range f.all() {
		if variable.Name == name {
			return variable
		}
	}
	return nil
}

func (f fileVariables) Has(name string) bool { return f.find(name) != nil }

func (f fileVariables) Keys() (names []string) {
	for _, variable := range f.all() {
		names = append(names, variable.Name)
	}
	return names
}

func (f fileVariables) Get(name string) goja.Value {
	if variable := f.find(name); variable != nil {
		return f.module.scope.Get(variable.Key)
	}
	return nil
}

func (f fileVariables) Set(name string, value goja.Value) bool {
	variable := f.find(name)
	if variable == nil {
		panic(f.runtime.VM.NewTypeError("%s", diag.Errorf(diag.Place{}, "%s has no variable %q", f.module.path, name).Suggest(name, f.Keys()).Error()))
	}
	f.runtime.assignVariable(f.module, variable, value)
	return true
}

func (fileVariables) Delete(string) bool { return false }
