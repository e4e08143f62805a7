package live

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// StartOver stands in for a fresh runtime where the old one cannot be dropped: a gameplay test
// that loads a saved game is a suspended call in it. The runtime forgets the game's files, classes
// and globals, and load then runs the files anew.
//
// Old code that is still under way sees the new variables and classes, so that after
//
//	await loadGame("quick");
//
// both `Hero` and an imported `score` are those of the loaded game. The files that
// lasts picks run again too, and then get back the values that their variables had.
func (r *Runtime) StartOver(lasts func(path string) bool, load func()) error {
	old := r.roots
	r.roots, r.saveVersion, r.console, r.Started = map[string]*root{}, saveVersion{}, nil, false
	r.options.Seed = r.options.World.Seed()
	r.data.superseded, r.waitingStatics = maps.Clone(r.classes), nil
	r.copiedForMigrations = 0
	clear(r.types)
	clear(r.renamed)
	clear(r.byClass)
	err := r.Unhurried(func() {
		global := r.VM.GlobalObject()
		for _, name := range gojaprivate.MakeLazy(global).Names() {
			if !slices.Contains(r.builtInGlobals, name) {
				must(global.Delete(name))
			}
		}
	})
	if err != nil {
		return err
	}
	load()
	r.Started = true
	return r.Unhurried(func() {
		for _, name := range slices.Sorted(maps.Keys(old)) {
			for path, was := range old[name].modules {
				if now := r.projectModule(name, path); now != nil && was.version != nil {
					r.succeed(was, now, lasts(path))
				}
			}
		}
	})
}

// projectModule gives nil for a file that has not loaded, or is a package's.
func (r *Runtime) projectModule(rootName, path string) *module {
	if in := r.roots[rootName]; in != nil && in.modules[path] != nil && in.modules[path].version != nil {
		return in.modules[path]
	}
	return nil
}

// succeed makes each variable of one run of a file stand for that of the next.
func (r *Runtime) succeed(was, now *module, keepValues bool) {
	for _, variable := range was.version.file.Variables {
		key := variable.Key
		held, declared := r.b.Objects.Property(was.scope, key)
		if variable.Kind == resolve.Import || variable.Kind == resolve.ClassPart || !declared {
			continue
		}
		_, isCode := goja.AssertFunction(held.Value)
		if keepValues && held.Value != nil && (variable.Assigned || !isCode) {
			must(declare(now.scope, key, held.Value))
		}
		assign := r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
			must(now.scope.Set(key, call.Argument(0)))
			return nil
		})
		must(define(was.scope, seam.Property{Name: key, Get: r.getter(now.scope, key), Set: assign}))
	}
}
