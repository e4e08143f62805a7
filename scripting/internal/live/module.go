package live

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/gojaprivate/core"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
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
	// version is a project file's newest, and nil while it is gone.
	version *version
	// former holds the last few versions from which something was deleted, in case that is undone.
	former []*version
	ran    uint64 // the last reload that ran any of it
	// stream is where its top level's random numbers have got to.
	stream    rand.PCG
	scripts   []*scriptType
	warnings  diag.List // about its code
	unloaders []*goja.Object
	cycle     []*module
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

// topLevelSeal gives a package file its own random stream, from the start.
func (r *Runtime) topLevelSeal(m *module) seam.Seal {
	return seam.Seal{Where: atTopLevel, Mode: seam.Loading, Random: rand.New(rand.NewPCG(r.options.Seed, m.seed))}
}

func (r *Runtime) newModule(in *root, path string) *module {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(path)) // a hash cannot fail
	m := &module{root: in, path: path, seed: sum.Sum64()}
	m.scope, m.stream = r.VM.CreateObject(nil), *rand.NewPCG(r.options.Seed, m.seed)
	return m
}

// valueOf gives a variable's value, or nil if it has none yet.
func (r *Runtime) valueOf(variable *identity) goja.Value {
	scope, key := variable.version.module.scope, variable.entry.(*resolve.Variable).Key
	if data, found := core.OwnData(scope, key); found {
		return data.Value
	}
	property, _ := r.b.Objects.Property(scope, key)
	return property.Value
}

// undeclare leaves a variable as it is before its declaration has run: a var is undefined, and any other throws.
func (r *Runtime) undeclare(m *module, variable *resolve.Variable) {
	if variable.Kind == resolve.Var || variable.Kind == resolve.ClassPart {
		must(declare(m.scope, variable.Key, goja.Undefined()))
		return
	}
	refuse := r.VM.ToValue(func(goja.FunctionCall) goja.Value { panic(r.referenceError(r.tooEarly(m, variable))) })
	must(m.scope.DefineAccessorProperty(variable.Key, refuse, refuse, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

func (r *Runtime) tooEarly(m *module, variable *resolve.Variable) string {
	message := strings.Trim(variable.Name, "<>") + " is used before its declaration has run"
	if r.loading == nil || r.loading == m {
		return message
	}
	paths := []string{r.loading.path}
	for _, member := range m.cycle {
		if member != r.loading {
			paths = append(paths, member.path)
		}
	}
	return message + fmt.Sprintf(", because of an import cycle: %s -> %s; move what both need into a file of its own", strings.Join(paths, " -> "), r.loading.path)
}

func (r *Runtime) addSwitch(c hookCall) goja.Value {
	v := c.version()
	v.addSwitch(c.Argument(0).(*goja.Object))
	return nil
}

// declareFunction is given each of a file's own functions. One that there was before stays the same object.
func (r *Runtime) declareFunction(c hookCall) goja.Value {
	v, variable := named[*resolve.Variable](c, 0)
	t, id, fresh := r.reloading, v.identity(variable), c.Argument(1).(*goja.Object)
	if t == nil { // the console
		must(declare(v.module.scope, variable.Key, fresh))
		return nil
	}
	lasting := id.function
	if old := id.defaults; lasting == nil && old != nil && old.kind == function && swappable(old.value) { // it was an arrow in a const
		lasting = old.value.(*goja.Object)
	}
	if lasting == nil {
		lasting = fresh
	} else {
		r.become(lasting, fresh)
	}
	if id.function == nil || !variable.Assigned {
		t.storeDefault(id, nil)
		set(t, &id.function, lasting)
		put(t, t.lasting, lasting, true)
		must(declare(v.module.scope, variable.Key, lasting))
	}
	return nil
}

func (r *Runtime) lastingSymbol(c hookCall) goja.Value {
	v, symbol := named[*resolve.Symbol](c, 0)
	id := v.identity(symbol)
	if id.symbol == nil {
		id.symbol = c.Argument(1)
	}
	return id.symbol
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
