package live

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/unit"
)

// module is one file across all its edits. Its variables live on scope, for old and new code alike.
type module struct {
	root *root
	path string
	unit *unit.Unit // nil while the file is gone
	// scope is also what importers get. A package's is its exports.
	scope     *goja.Object
	namespace *goja.Object
	aliases   []string
	defaults  *shape
	classes   map[string]*class
	symbols   map[string]goja.Value
	scripts   []*scriptType
	unloaders []*goja.Object
	cycle     []*unit.Unit
	seed      uint64
	state     packageState
	required  *goja.Object // a project file as package files see it
}

const (
	atTopLevel    = "a file's top level"
	inConstructor = "a constructor or a field initializer"
)

// sealed runs do cut off from the world.
func (r *Runtime) sealed(seal seam.Seal, do func()) {
	outer := r.seal
	r.seal = seal
	defer func() { r.seal = outer }()
	do()
}

// rerunSeal is for a constructor or an initializer that a reload runs. What it logs is not news.
func rerunSeal(random *rand.Rand) seam.Seal {
	return seam.Seal{Where: inConstructor, Mode: seam.Silent, Random: random}
}

// topLevelSeal gives a file its own random stream, from the start.
func (r *Runtime) topLevelSeal(m *module) seam.Seal {
	return seam.Seal{Where: atTopLevel, Mode: seam.Loading, Random: rand.New(rand.NewPCG(r.options.Seed, m.seed))}
}

func (r *Runtime) newModule(in *root, path string) *module {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(path)) // a hash cannot fail
	m := &module{root: in, path: path, classes: map[string]*class{}, symbols: map[string]goja.Value{}, seed: sum.Sum64()}
	m.scope = r.VM.CreateObject(nil)
	return m
}

// unset stands behind a scope while its file runs, to explain a read of what is not there yet.
type unset struct {
	runtime *Runtime
	module  *module
}

func (u unset) Get(key string) goja.Value {
	if !slices.ContainsFunc(u.module.unit.Variables, func(v unit.Variable) bool { return v.Key == key }) {
		return nil
	}
	message := fmt.Sprintf("%s is used before its declaration has run", strings.TrimPrefix(key, "_"))
	if loading := u.runtime.loading; loading != nil && loading != u.module {
		paths := []string{loading.path}
		for _, member := range u.module.cycle {
			if member.Path != loading.path {
				paths = append(paths, member.Path)
			}
		}
		message += fmt.Sprintf(", because of an import cycle: %s -> %s; move what both need into a file of its own", strings.Join(paths, " -> "), loading.path)
	}
	panic(mustValue(u.runtime.VM.New(u.runtime.VM.Get("ReferenceError"), u.runtime.VM.ToValue(message))))
}

func (unset) Has(string) bool             { return false }
func (unset) Set(string, goja.Value) bool { return false }
func (unset) Delete(string) bool          { return true }
func (unset) Keys() []string              { return nil }

// clear takes away what the file is about to declare, so that the run sees only its own defaults.
func (t *reload) clear(m *module) {
	for _, name := range m.aliases {
		must(m.scope.Delete(name))
	}
	for _, variable := range slices.Backward(m.unit.Variables) {
		must(m.scope.Delete(variable.Key))
	}
	m.aliases, m.unloaders = nil, nil
	guard := t.VM.NewDynamicObject(unset{t.Runtime, m})
	must(guard.SetPrototype(nil))
	must(m.scope.SetPrototype(guard))
}

// inModule calls part of a file. Each file has its own random stream, which starts
// afresh for each run, so a random default is not mistaken for an edit.
func (t *reload) inModule(m *module, fn goja.Value, args ...goja.Value) (result goja.Value) {
	call, _ := goja.AssertFunction(fn)
	outer := t.loading
	t.loading = m
	defer func() { t.loading = outer }()
	t.sealed(t.topLevelSeal(m), func() {
		result = mustValue(t.Call(seam.Context{}, call, goja.Undefined(), args...))
	})
	return result
}

// runGroup runs one file, or the files of one import cycle. All their functions exist before any other code runs.
func (t *reload) runGroup(group []*module) {
	bodies := make([]goja.Value, len(group))
	t.loadPackagesBefore(group[0].path)
	for i, m := range group {
		bodies[i] = t.inModule(m, mustValue(t.VM.RunProgram(m.unit.Program)), m.scope, t.hooksFor(m), t.requireFor(m))
	}
	for i, m := range group {
		t.inModule(m, bodies[i])
	}
}

func (r *Runtime) imported(m *module, specifier string) *module {
	if m.unit == nil {
		return nil
	}
	return m.root.modules[m.unit.Imports[specifier]]
}

func (r *Runtime) requireFor(m *module) goja.Value {
	return r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		specifier := call.Argument(0).String()
		if specifier == unit.API {
			return r.b.Module
		}
		target := r.imported(m, specifier)
		if target == nil {
			panic(r.VM.NewTypeError("cannot find %q: only what a file names in an import can be loaded", specifier))
		}
		return target.scope
	})
}

// needs lists some modules and all that they import.
func (t *reload) needs(modules ...*module) []*module {
	seen := map[*module]bool{}
	var all []*module
	add := func(m *module) {
		if m != nil && !seen[m] && (m.unit == nil || !m.unit.Package) {
			seen[m], all = true, append(all, m)
		}
	}
	for _, m := range modules {
		add(m)
	}
	for i := 0; i < len(all); i++ {
		for _, version := range []*unit.Unit{all[i].unit, t.code.Units[all[i].path]} {
			if version != nil {
				for _, required := range version.Requires {
					target := version.Imports[required.Specifier]
					add(t.root.modules[target])
					for _, path := range t.code.Behind[target] {
						add(t.root.modules[path])
					}
				}
			}
		}
	}
	return all
}
