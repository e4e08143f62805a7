package live

import (
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/match"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
)

// version is one file as one save left it. It is also the hooks object of that
// version's code, so it lasts exactly as long as some closure or coroutine of it does.
type version struct {
	runtime *Runtime
	module  *module
	unit    *unit.Unit
	file    *resolve.File
	// targets gives the module that each specifier meant.
	targets map[string]*module
	// identities has one for each entry of the file's tables, made when first asked for.
	identities []*identity

	hooks, init, require *goja.Object
	// tracedHooks is what instrumented programs have for hooks, so that the runtime can tell them from plain ones.
	tracedHooks *goja.Object
	// switches turn the watch of each of its programs on and off. stale leaves it on for ever.
	switches    []watchSwitch
	stale       bool
	whole       bool       // all its statements ran in its last reload; see runsWhole
	body        goja.Value // runs its statements
	fragments   map[fragmentKey]*fragment
	memberReads map[*resolve.Function][]memberRead // see misread.go
	tree        *match.Tree                        // kept from the reload that brought it in, for the next
	traced      *Traced                            // nil until instrumented code of it has run
}

// watchSwitch is the variable that says whether one program tells the runtime of each call.
type watchSwitch struct {
	on     *goja.Value
	traced bool
}

// site is an entry of one version's tables.
type site struct {
	version *version
	entry   resolve.Entry
}

func (s site) place() diag.Place { return s.version.file.PlaceOf(s.entry) }

// identity is one function, variable, class, statement or wait across all its edits. Every
// version of it leads here, and this leads only to the newest, so nothing grows with the number of edits.
type identity struct {
	site
	serial int
	// gone is true if it has been deleted, and site is then its last.
	gone bool
	// reported is the newest version for which the author has been told that old code of it is left.
	reported *version

	firstName string       // of a local variable; see capturedKey
	passage   *passage     // of a local variable that the last edit to it moved
	defaults  *shape       // of a variable
	function  *goja.Object // of a variable that a function declares
	record    *record      // of a top-level statement
	class     *class
	symbol    goja.Value
	// madeInPlay is true for a class that a function has made after the files loaded.
	madeInPlay bool
	// unsafe says why a wait that is still in the code counts as gone: going on after it would repeat a line, or miss one.
	unsafe error
}

func (r *Runtime) newVersion(m *module, built *unit.Unit) *version {
	v := &version{runtime: r, module: m, unit: built, file: built.File, identities: make([]*identity, len(built.File.Entries)), targets: map[string]*module{}}
	v.hooks, v.init, v.require = r.VM.NewDynamicObject(v), r.VM.NewDynamicObject(declarer{scope: m.scope}), r.requireFor(v)
	return v
}

func (v *version) identity(entry resolve.Entry) *identity {
	slot := &v.identities[entry.Row().ID]
	if *slot == nil {
		v.runtime.serials++
		*slot = &identity{site: site{v, entry}, serial: v.runtime.serials, gone: v.stale}
	}
	return *slot
}

// Get gives the hooks. They are shared, and find the version as their `this`.
func (v *version) Get(name string) goja.Value {
	if name == "init" {
		return v.init
	}
	return v.runtime.hook(name)
}

func (*version) Has(string) bool             { return false }
func (*version) Set(string, goja.Value) bool { return false }
func (*version) Delete(string) bool          { return false }
func (*version) Keys() []string              { return nil }

// instantiate runs the outer function of one of the version's programs.
func (v *version) instantiate(program *goja.Program) goja.Value {
	return invoke(mustValue(v.runtime.VM.RunProgram(program)), goja.Undefined(), v.module.scope, v.newestHooks(), v.require)
}

// makeHelpers gives one of a version's programs its own closures of esbuild's helpers.
func (r *Runtime) makeHelpers(c hookCall) goja.Value {
	return invoke(mustValue(r.VM.RunProgram(c.version().unit.Helpers)), goja.Undefined(), c.This)
}

// addSwitch finds the variable that a program's setter assigns. Each reload turns every file's twice, and calling a thousand setters would take longer than the rest of it.
func (v *version) addSwitch(setter *goja.Object) {
	marker := goja.Value(goja.NewSymbol("watch"))
	invoke(setter, goja.Undefined(), marker)
	closure, _ := gojaprivate.ClosureOf(setter)
	for _, scope := range closure.Scopes {
		if index := slices.Index(scope, marker); index >= 0 {
			v.switches = append(v.switches, watchSwitch{&scope[index], v.instrumented()})
			v.updateWatch()
			return
		}
	}
	panic("goja no longer keeps a closure's variables where gojaprivate looks")
}

// updateWatch makes its programs tell the runtime of each call, or stop.
func (v *version) updateWatch() {
	on := v.runtime.VM.ToValue(v.stale || v.runtime.reloading != nil)
	for _, watch := range v.switches {
		*watch.on = on
	}
}

// direct gives a script function as a Go one. What it throws is a panic, which script code can catch.
func direct(function goja.Value) func(goja.FunctionCall) goja.Value {
	return function.Export().(func(goja.FunctionCall) goja.Value)
}

func invoke(function, this goja.Value, args ...goja.Value) goja.Value {
	return direct(function)(goja.FunctionCall{This: this, Arguments: args})
}

// origin is where a function or a class was written.
type origin struct {
	site // zero unless it is the project's
	gojaprivate.Closure
}

// originOf gives false for a native function. The Scopes of a project's closure stop short of its file's.
func originOf(function *goja.Object) (o origin, isScript bool) {
	o.Closure, isScript = gojaprivate.ClosureOf(function)
	for depth, scope := range slices.Backward(o.Scopes) {
		for _, value := range scope {
			if v := hidden[*version](value); v != nil {
				o.site, o.Scopes = site{v, v.unit.WrittenAt(o.Source)}, o.Scopes[:depth]
				return o, true
			}
		}
	}
	o.Scopes = nil
	return o, isScript
}

// hidden gives the Go value behind one of this package's own objects, or nil.
func hidden[T any](value goja.Value) (none T) {
	if object, ok := value.(*goja.Object); ok && object.ExportType() == reflect.TypeFor[T]() {
		return object.Export().(T)
	}
	return none
}

// identityOf gives that of the project's function or class, or nil for any other object.
func identityOf(function *goja.Object) *identity {
	if o, _ := originOf(function); o.entry != nil {
		return o.version.identity(o.entry)
	}
	return nil
}

// declarer is the object on which setting a key declares one of a file's variables.
type declarer struct {
	noProperties
	scope *goja.Object
}

func (d declarer) Set(key string, value goja.Value) bool {
	return declare(d.scope, key, value) == nil
}

func declare(scope *goja.Object, key string, value goja.Value) error {
	return scope.DefineDataProperty(key, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
}

// noProperties is the base of a dynamic object.
type noProperties struct{}

func (noProperties) Get(string) goja.Value       { return nil }
func (noProperties) Has(string) bool             { return false }
func (noProperties) Set(string, goja.Value) bool { return false }
func (noProperties) Delete(string) bool          { return true }
func (noProperties) Keys() []string              { return nil }
