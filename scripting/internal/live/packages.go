package live

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/unit"
)

// This file loads the files that run as they are: those of packages, and a project's CommonJS.
// Each runs once, when it is first imported or required. unit/package.go gives their form.

// packageState is how far a package file has got.
type packageState struct {
	started bool
	// holder is a CommonJS file's `module`.
	holder *goja.Object
	// rest is an ES module's generator, once its exports exist.
	rest *goja.Object
	// passedOn gives the specifier of the `export *` that each name came from.
	passedOn map[string]string
}

// planPackages gives each new or edited package file a module that has not run, and lists those files.
// One that imports an edited one starts afresh too, since it holds the old copy.
func (t *reload) planPackages() (fresh []string) {
	var edited []string
	for path, built := range t.code.Units {
		switch m := t.root.modules[path]; {
		case !built.Package:
			if m != nil && m.isPackage() { // an edit has made an ES module of it
				edited = append(edited, path)
			}
		case m == nil || m.unit == nil:
			fresh = append(fresh, path)
		case m.unit.ID != built.ID:
			edited = append(edited, path)
		}
	}
	for _, path := range t.withPackageImporters(edited) {
		if m := t.root.modules[path]; m.isPackage() {
			unloaders := m.unloaders
			t.onFailure(func() { m.unloaders = unloaders })
			t.unload([]*module{m})
		} else {
			t.removed = append(t.removed, m)
		}
		put(t, t.root.modules, path, nil)
		if built := t.code.Units[path]; built != nil && built.Package {
			fresh = append(fresh, path)
		}
	}
	for _, path := range fresh {
		m := t.newModule(t.root, path)
		m.unit = t.code.Units[path]
		if m.unit.ESModule {
			m.scope = t.VM.NewObject()
		}
		put(t, t.root.modules, path, m)
		if t.isKnownToAuthor(path) {
			t.report.Files = append(t.report.Files, path)
		}
	}
	return fresh
}

func (m *module) isPackage() bool { return m.unit != nil && m.unit.Package }

// withPackageImporters adds the package files that lead to some files, even those that the code no longer uses.
func (t *reload) withPackageImporters(paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	importers := map[string][]string{}
	for path, m := range t.root.modules {
		if m.isPackage() {
			for _, target := range m.unit.Imports {
				importers[target] = append(importers[target], path)
			}
		}
	}
	all := map[string]bool{}
	for ; len(paths) > 0; paths = paths[1:] {
		if !all[paths[0]] {
			all[paths[0]] = true
			paths = append(paths, importers[paths[0]]...)
		}
	}
	return slices.Sorted(maps.Keys(all))
}

// isKnownToAuthor keeps the inner files of a package out of the report.
func (t *reload) isKnownToAuthor(path string) bool {
	return !strings.Contains(path, "node_modules/") ||
		slices.ContainsFunc(t.code.Importers[path], func(importer string) bool { return !t.code.Units[importer].Package })
}

// noteCopies names the package files that go on with what they took from a project file that runs again.
func (t *reload) noteCopies(stale map[string]bool) {
	for _, path := range slices.Sorted(maps.Keys(t.code.Behind)) {
		m := t.root.modules[path]
		for _, required := range m.unit.Requires {
			if target := m.unit.Imports[required.Specifier]; m.state.started && stale[target] && !t.code.Units[target].Package {
				t.report.Notes = append(t.report.Notes, fmt.Sprintf(
					"%s did not run again, so any value that it copied from %s is the old one; save a change to it, or reload fully", path, target))
			}
		}
	}
}

// loadPackagesBefore runs the packages that come before a project file, and notes what they made as not the project's.
func (t *reload) loadPackagesBefore(path string) {
	for _, next := range t.code.PackagesBefore(path) {
		m := t.root.modules[next]
		if m.state.started && t.foreign[m.scope] {
			continue
		}
		must(t.Unhurried(func() {
			projects := t.projectObjectsBehind(next)
			t.packagesRun = nil
			t.runPackage(m)
			// Marking stops at what is marked already, so this keeps it out of the project's own objects.
			for _, object := range projects {
				t.foreign[object] = true
			}
			defer func() {
				for _, object := range projects {
					delete(t.foreign, object)
				}
			}()
			for _, each := range append(t.packagesRun, m) {
				t.markExports(each)
			}
		}))
	}
}

func (t *reload) projectObjectsBehind(path string) []*goja.Object {
	var behind []*module
	for _, file := range t.code.Behind[path] {
		behind = append(behind, t.root.modules[file])
	}
	if len(behind) == 0 {
		return nil
	}
	return t.snapshot(t.needs(behind...)).objects
}

func (r *Runtime) markExports(m *module) {
	r.markForeign(m.scope)
	if m.scope.Get("__esModule") == nil {
		return
	}
	for _, name := range m.scope.Keys() {
		if property, _ := r.b.Objects.Property(m.scope, name); property.Value == nil {
			// A getter may throw, as one for an optional dependency does. That is for whoever reads it.
			_ = r.VM.Try(func() { contents{items: []goja.Value{m.scope.Get(name)}}.each(r.markForeign) })
		}
	}
}

// runPackage runs a file unless it has started. Each has its own random stream, so it does not matter who asks first.
func (r *Runtime) runPackage(m *module) {
	if m.state.started {
		return
	}
	outer, finished := r.loading, false
	r.loading, m.state.started = m, true
	defer func() {
		r.loading = outer
		if !finished {
			m.state = packageState{} // the next to ask tries again, and gets the error too
		}
	}()
	r.sealed(r.topLevelSeal(m), func() {
		if m.unit.ESModule {
			r.runESModule(m)
		} else {
			r.runCommonJS(m)
		}
	})
	finished = true
	if r.reloading != nil {
		r.reloading.packagesRun = append(r.reloading.packagesRun, m)
	}
}

func (r *Runtime) callProgram(m *module, this goja.Value, args ...goja.Value) goja.Value {
	run, _ := goja.AssertFunction(mustValue(r.VM.RunProgram(m.unit.Program)))
	return mustValue(run(this, args...))
}

func (r *Runtime) runCommonJS(m *module) {
	holder, exports := r.VM.NewObject(), r.VM.NewObject()
	must(holder.Set("exports", exports))
	m.state.holder = holder
	r.callProgram(m, exports, holder, exports, r.packageRequire(m), r.linkFor(m))
	value := r.exportsValue(m)
	if _, isObject := value.(*goja.Object); isObject || m.unit.Dialect == 0 {
		m.scope = value.ToObject(r.VM)
		return
	}
	// A scope is an object, so `module.exports = 5` reaches the project as a default export.
	m.scope = r.VM.NewObject()
	r.markAsESModule(m.scope)
	must(m.scope.Set("default", value))
}

func (r *Runtime) markAsESModule(exports *goja.Object) {
	must(exports.DefineDataProperty("__esModule", r.VM.ToValue(true), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// linkESModule gives a module its exports and its functions, and does the same for the ES modules that it imports.
func (r *Runtime) linkESModule(m *module) {
	if m.state.rest == nil {
		r.markAsESModule(m.scope)
		r.converted[m.scope] = m.scope
		m.state.passedOn = map[string]string{}
		m.state.rest = r.callProgram(m, goja.Undefined(), r.packageRequire(m), r.linkFor(m)).(*goja.Object)
		resume(m.state.rest)
	}
}

func resume(generator *goja.Object) {
	next, _ := goja.AssertFunction(generator.Get("next"))
	mustValue(next(generator))
}

func (r *Runtime) runESModule(m *module) {
	r.linkESModule(m)
	resume(m.state.rest)
	for _, fixed := range m.unit.FixedExports {
		if fixed.From == "" {
			fixExport(m.scope, fixed.Name, m.scope.Get(fixed.Name))
		} else if from := r.imported(m, fixed.From); from.isESModule() {
			if property, _ := r.b.Objects.Property(from.scope, fixed.Imported); property.Value != nil {
				fixExport(m.scope, fixed.Name, property.Value)
			}
		}
	}
}

func (m *module) isESModule() bool { return m != nil && m.isPackage() && m.unit.ESModule }

func fixExport(exports *goja.Object, name string, value goja.Value) {
	must(exports.DefineDataProperty(name, value, goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

func liveExport(exports *goja.Object, name string, getter goja.Value) {
	must(exports.DefineAccessorProperty(name, getter, goja.Undefined(), goja.FLAG_TRUE, goja.FLAG_TRUE))
}

// exportsValue gives what require gives for a file that has started.
func (r *Runtime) exportsValue(m *module) goja.Value {
	switch {
	case !m.isPackage():
		if m.required == nil {
			m.required = r.VM.NewDynamicObject(requiredFile{namespace{r, m}})
			r.foreign[m.required] = true
		}
		return m.required
	case m.unit.ESModule:
		return m.scope
	}
	if exports := m.state.holder.Get("exports"); exports != nil {
		return exports
	}
	return goja.Undefined()
}

// requiredFile is a project file as a package file sees it. Compiled CommonJS looks for the flag before it takes `default`.
type requiredFile struct{ namespace }

func (f requiredFile) Get(key string) goja.Value {
	if key == "__esModule" {
		return f.runtime.VM.ToValue(true)
	}
	return f.namespace.Get(key)
}

func (r *Runtime) requirePackage(from *module, specifier string) goja.Value {
	if strings.TrimPrefix(specifier, unit.ImportPrefix) == unit.API {
		return r.b.Module
	}
	target := r.imported(from, specifier)
	if target == nil {
		missing := r.VM.NewTypeError("cannot find %q: only a file that the build found can be loaded", specifier)
		must(missing.Set("code", "MODULE_NOT_FOUND")) // what packages test for, to do without an optional one
		panic(missing)
	}
	if target.isPackage() {
		r.runPackage(target)
	}
	return r.exportsValue(target)
}

func (r *Runtime) packageRequire(m *module) goja.Value {
	return r.VM.ToValue(func(call goja.FunctionCall) goja.Value { return r.requirePackage(m, call.Argument(0).String()) })
}

// linkFor makes the object that unit/package.go describes.
func (r *Runtime) linkFor(m *module) *goja.Object {
	link := r.VM.CreateObject(nil)
	add := func(name string, run func(argument goja.Value) goja.Value) {
		must(link.Set(name, func(call goja.FunctionCall) goja.Value { return run(call.Argument(0)) }))
	}
	add("exports", func(argument goja.Value) goja.Value {
		getters := argument.(*goja.Object)
		for _, name := range getters.Keys() {
			liveExport(m.scope, name, getters.Get(name))
		}
		return goja.Undefined()
	})
	add("early", func(specifier goja.Value) goja.Value {
		if target := r.imported(m, specifier.String()); target.isESModule() {
			r.linkESModule(target)
			return target.scope
		}
		return goja.Undefined()
	})
	add("namespace", func(specifier goja.Value) goja.Value {
		exports := r.requirePackage(m, specifier.String())
		if target := r.imported(m, specifier.String()); target != nil && (target.isESModule() || !target.isPackage()) {
			return exports
		}
		return goja.Undefined()
	})
	add("exportAll", func(specifier goja.Value) goja.Value {
		r.passOnExports(m, specifier.String())
		return goja.Undefined()
	})
	return link
}

// passOnExports does `export *`. It is called both before the other file runs and after.
func (r *Runtime) passOnExports(m *module, specifier string) {
	target := r.imported(m, specifier)
	var from *goja.Object
	switch {
	case target.isESModule():
		r.linkESModule(target)
		from = target.scope
	case target == nil || !target.isPackage() || target.state.started:
		from, _ = r.requirePackage(m, specifier).(*goja.Object)
	}
	if from == nil {
		return
	}
	for _, name := range from.Keys() {
		_, taken := r.b.Objects.Property(m.scope, name)
		if name == "default" || taken && m.state.passedOn[name] != specifier {
			continue
		}
		m.state.passedOn[name] = specifier
		if !target.isESModule() {
			liveExport(m.scope, name, r.getter(from, name))
		} else if property, _ := r.b.Objects.Property(from, name); property.Value != nil {
			fixExport(m.scope, name, property.Value)
		} else {
			liveExport(m.scope, name, property.Get)
		}
	}
}
