// Package live is one JavaScript runtime with a project loaded into it, and the
// live reload that swaps its code. Start with merge.go, which holds the rule,
// and reload.go, which holds the order of work.
package live

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"weak"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/scripting/internal/vm"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// Options configures a Runtime.
type Options struct {
	World      *engine.World
	Calls      *glue.Registry
	Natives    *engine.Registry
	Limits     vm.Limits
	ValueDepth int
	Seed       uint64
	Log        func(level, text string)
	// Present gives the runtime that the world has now, or nil.
	Present func() *Runtime
}

// Runtime holds modules, script types and instances.
type Runtime struct {
	*vm.Machine
	// Started is set once the world has made its instances here. Until then, a load has no one to tell.
	Started bool
	options Options
	b       *seam.Runtime

	roots   map[string]*root
	types   map[string]*scriptType
	renamed map[string]*scriptType
	byClass map[*goja.Object]*scriptType
	classes map[*goja.Object]*class
	// lasting holds the prototypes and methods of those classes, and the functions that files declare.
	lasting map[*goja.Object]bool
	// owned holds the objects that make up the defaults of module variables and
	// statics, and foreign those of the language, the engine and packages. A
	// default that names one of either does not own it.
	owned     map[*goja.Object]*shape
	foreign   map[*goja.Object]bool
	converted map[*goja.Object]*goja.Object // each package as a namespace

	data   *dataClasses
	lookup *classLookup
	// waitingStatics holds the values of a saved game that no static @field has taken.
	waitingStatics []*storage.ScriptFields

	collections collections
	hooks       map[string]goja.Value
	seal        seam.Seal
	reloading   *reload
	loading     *module
	reloads     uint64
	plain       bool          // see plain.go
	probing     *draws        // the random stream of the probe that is being made
	sampling    *sampleStream // likewise; see describeInFull
	console     *consoleScope

	serials int // the last number given to an identity, a class or a coroutine
	// bodies counts the times that a function has taken a new body, which outdates any callable made of it.
	bodies int
	// inspecting is set while a closure is being asked for its variables, and newer between a hand-over and its call.
	inspecting *loan
	newer      newerCall
	coroutines map[weak.Pointer[coroutine]]bool
	sweepAt    int          // the number of coroutines at which dead ones are next looked for
	iterators  *goja.Object // the prototype of those in iterators.go
	// coincidences holds the values of play's that an edit has made equal to their defaults.
	coincidences map[spot]*coincidence
	// lagging holds the keys of objects that could not follow their literal; see lagging.go.
	lagging      []laggingKeys
	currentScope func() gojaprivate.Scope
	loose        looseHomes
	// loops holds the iterators that are going through arrays; see looprows.go.
	loops        map[weak.Pointer[iterator]]bool
	sweepLoopsAt int
	// shelves gives the symbol under which helper objects keep the value of each field that a getter has replaced.
	shelves  map[string]*goja.Symbol
	failNext int // for the failAt of the next reload

	tracing // see debugging.go

	builtInGlobals      []string
	saveVersion         saveVersion
	warned              map[string]bool // the messages that warnOnce has given
	leftovers           leftovers
	copiedForMigrations int // counts towards migrationBudget

	hasPrivates  bool
	assignsHooks bool
	delta        float64
	deltaValue   []goja.Value
}

// root is the game's own scripts, or one mod's.
type root struct {
	name    string
	code    *unit.Code
	modules map[string]*module
	retired map[retiredKey]*identity
}

// New makes a runtime with no code in it. Close frees it.
func New(options Options) *Runtime {
	r := &Runtime{
		Machine: vm.New(options.Limits), options: options, roots: map[string]*root{},
		types: map[string]*scriptType{}, renamed: map[string]*scriptType{}, byClass: map[*goja.Object]*scriptType{},
		classes: map[*goja.Object]*class{}, owned: map[*goja.Object]*shape{}, foreign: map[*goja.Object]bool{},
		converted: map[*goja.Object]*goja.Object{}, lasting: map[*goja.Object]bool{},
		warned:     map[string]bool{},
		coroutines: map[weak.Pointer[coroutine]]bool{}, loops: map[weak.Pointer[iterator]]bool{}, coincidences: map[spot]*coincidence{},
		shelves: map[string]*goja.Symbol{},
	}
	r.Explain, r.Unowned = r.explain, options.World.Behaviors().Fault
	r.b = seam.Install(r.VM, options.World, host{r}, options.Calls)
	r.Bindings, r.b.StopClock, r.b.Locate = r.b, r.StopClock, r.Locate
	r.b.Stack = func() []diag.Frame { return r.Here().Stack }
	r.data = &dataClasses{Runtime: r, runtime: runtimes.Add(1), earlier: map[*class][]string{}}
	r.lookup = &classLookup{own: r.data, present: options.Present}
	r.b.Values.Classes = r.lookup
	r.collections.capture(r.VM)
	r.currentScope = gojaprivate.ScopeFinder(r.VM)
	r.hooks = map[string]goja.Value{}
	r.bindLate()
	r.hidePrivates()
	r.markBuiltIns()
	return r
}

// Close frees the runtime.
func (r *Runtime) Close() {
	r.b.Tasks.Close()
	r.Machine.Close()
	r.lookup.own = nil
}

func (r *Runtime) explain(problem *diag.Diagnostic) {
	if r.reloading != nil && r.reloading.code.Units[problem.File] != nil {
		problem.Source = diag.LineOf(r.reloading.code.Units[problem.File].Source, problem.Line)
		return
	}
	for _, name := range slices.Sorted(maps.Keys(r.roots)) {
		if code := r.roots[name].code; code != nil && code.Units[problem.File] != nil {
			problem.Source = diag.LineOf(code.Units[problem.File].Source, problem.Line)
		}
	}
}

// Type finds a script type by its present or former name, or gives nil.
func (r *Runtime) Type(name string) engine.BehaviorType {
	if found := r.typeNamed(name); found != nil {
		return found
	}
	return nil
}

func (r *Runtime) typeNamed(name string) *scriptType {
	if found := r.types[name]; found != nil {
		return found
	}
	return r.renamed[name]
}

// Classes finds the classes whose objects fields may hold.
func (r *Runtime) Classes() storage.Classes { return r.lookup }

// Schemas describes the script types, sorted by name.
func (r *Runtime) Schemas() (schemas []*storage.Schema) {
	for _, name := range slices.Sorted(maps.Keys(r.types)) {
		schemas = append(schemas, r.types[name].schema)
	}
	return schemas
}

// host is the runtime as the glue sees it.
type host struct{ *Runtime }

func (h host) Seal() *seam.Seal { return &h.seal }

func (h host) ScriptOf(behavior engine.Behavior) *seam.Script {
	if s, ok := behavior.(*script); ok {
		return &s.script
	}
	return nil
}

func (h host) ScriptName(class *goja.Object) string {
	if found := h.byClass[class]; found != nil {
		return found.schema.Name
	}
	return ""
}

func (h host) ScriptClass(name string) *goja.Object {
	if found := h.typeNamed(name); found != nil {
		return found.class
	}
	return nil
}

func (h host) OnUnload(undo *goja.Object) error {
	if h.loading == nil {
		return errors.New("it works only at a file's top level")
	}
	h.loading.unloaders = append(h.loading.unloaders, undo)
	return nil
}

func (h host) Log(level, text string) {
	if h.options.Log != nil {
		h.options.Log(level, text)
	}
}

// qualified gives the type name of a class in a root.
func (r *root) qualified(name string) string {
	if r.name == "" || strings.Contains(name, "/") {
		return name
	}
	return r.name + "/" + name
}

// must turns a failure inside Machine.Do into that call's error.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func mustValue[T any](value T, err error) T {
	must(err)
	return value
}
