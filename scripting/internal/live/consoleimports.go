package live

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
)

// This file is `import` at the console. It builds nothing and reads no file: it finds what the world
// has loaded. So it means the same when a recording plays the line again.

// consoleImport is a name that a line has imported. from is nil for the engine's module, and export is "" for `import * as`.
type consoleImport struct {
	from   *module
	export string
}

// takeImports declares the names that a line imports, or on an error none of them. It gives the module of each specifier.
func (c *consoleScope) takeImports(line *unit.Line) (targets map[string]*module, err error) {
	r, targets, specifiers := c.runtime, map[string]*module{}, slices.Clone(line.Specifiers)
	for _, name := range line.Names {
		specifiers = append(specifiers, name.Specifier)
	}
	for _, specifier := range specifiers {
		if specifier == unit.API {
			continue
		}
		if targets[specifier], err = r.importable(specifier); err != nil {
			return nil, err
		}
	}
	for _, name := range line.Names {
		if err := r.checkExport(consoleImport{targets[name.Specifier], name.Export}); err != nil {
			return nil, err
		}
	}
	for _, name := range line.Names {
		c.imports[name.Local] = consoleImport{targets[name.Specifier], name.Export}
		if err := c.own.Delete(name.Local); err != nil {
			return nil, err
		}
	}
	return targets, nil
}

// importable finds what the project's files mean by a name such as "lodash", or else a file by its path.
func (r *Runtime) importable(specifier string) (*module, error) {
	if strings.HasPrefix(specifier, ".") {
		return r.fileOrPackageAt(specifier)
	}
	for _, m := range r.projectModules() { // the game's own come before any mod's
		if target := r.imported(m, specifier); target != nil && (!target.isPackage() || target.state.started) {
			return target, nil
		}
	}
	if m, err := r.fileAt(specifier); err == nil {
		return m, nil
	}
	return nil, diag.Errorf(diag.Place{}, "cannot find %q: the console can import only the project's files, and the packages that they have loaded", specifier)
}

// spellings lists the files that a path in an import may mean, best first.
func spellings(specifier string) []string {
	stem := strings.TrimPrefix(path.Clean(specifier), "/")
	return []string{
		stem + ".ts", stem, strings.TrimSuffix(stem, ".js") + ".ts", path.Join(stem, "index.ts"), stem + ".json",
		stem + ".js", strings.TrimSuffix(stem, ".mjs") + ".mts", path.Join(stem, "index.js"),
	}
}

// fileAt finds a project file by its path from the project's folder, with or without the ending.
func (r *Runtime) fileAt(specifier string) (*module, error) {
	for _, name := range spellings(specifier) {
		if m, err := r.loadedFile(name); err == nil {
			return m, nil
		}
	}
	return r.loadedFile(strings.TrimPrefix(path.Clean(specifier), "/"))
}

// fileOrPackageAt also finds a project's CommonJS.
func (r *Runtime) fileOrPackageAt(specifier string) (*module, error) {
	file, err := r.fileAt(specifier)
	if err == nil {
		return file, nil
	}
	for _, name := range spellings(specifier) {
		for _, rootName := range slices.Sorted(maps.Keys(r.roots)) {
			if m := r.roots[rootName].modules[name]; m != nil && m.isPackage() && m.state.started {
				return m, nil
			}
		}
	}
	return nil, err
}

// checkExport passes anything of a package's, as a build does.
func (r *Runtime) checkExport(imported consoleImport) error {
	from, names := `"`+unit.API+`"`, r.b.Module.Keys()
	switch m := imported.from; {
	case m == nil:
	case m.isPackage():
		return nil
	case m.version == nil:
		return diag.Errorf(diag.Place{}, "%s is no longer in the project", m.path)
	default:
		from, names = m.path, r.exportsOf(m)
	}
	if imported.export == "" || slices.Contains(names, imported.export) {
		return nil
	}
	return diag.Errorf(diag.Place{}, "%s does not export %q", from, imported.export).Suggest(imported.export, names)
}

func (r *Runtime) importedValue(imported consoleImport) goja.Value {
	if m := imported.from; m != nil && m.root.modules[m.path] != nil {
		imported.from = m.root.modules[m.path] // an edited package file has a new module
	}
	if err := r.checkExport(imported); err != nil {
		panic(r.referenceError(err.Error()))
	}
	exports := r.b.Module
	switch m := imported.from; {
	case m == nil:
	case !m.isPackage():
		exports = r.namespaceOf(m)
	case imported.export == "default" && m.scope.Get("__esModule") == nil:
		return m.scope
	case imported.export == "" && r.converted[m.scope] != nil:
		return r.converted[m.scope]
	default:
		exports = m.scope
	}
	if imported.export == "" {
		return exports
	}
	return orUndefined(exports.Get(imported.export))
}
