package live

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/vm"
	"github.com/filbert/filbert/storage/diag"
)

// This file reads the stack for a debugger, with the variables of each call.

// Activation is one call that has not returned.
type Activation struct {
	diag.Frame
	// Depth counts the calls under it. It is 0 for one that is not running, but awaits the one before it.
	Depth int
	// Code and Site are nil unless it is instrumented. Catches is for one that is not, and says that it is in a try with a catch.
	Code    *Traced
	Site    *rewrite.Site
	Catches bool
	// Run is as for a Tracer. This is nil at the top level, and before super() has returned.
	Run, This goja.Value
	// Locals holds those of outer functions too, innermost first.
	Locals []Variable

	version *version
}

// Variable is one that an Activation can see.
type Variable struct {
	Name string
	// Outer is true for a local of another function.
	Outer, Constant bool
	// Get gives nil if its declaration has not run.
	Get func() goja.Value
	Set func(goja.Value)
}

// Stack is for a Tracer, and gives the calls, innermost first. atSite is true in Reached and Threw.
// handled is as for [gojaprivate.Awaiters]. An Activation with no File is not the author's or a package's.
func (r *Runtime) Stack(atSite bool) (stack []Activation, handled bool) {
	awaiters, handled := gojaprivate.Awaiters(r.VM)
	for i, call := range append(gojaprivate.Calls(r.VM), awaiters...) {
		a := Activation{Depth: call.Depth, Catches: call.Catches}
		a.Frame, _ = vm.PlaceOfFrame(&call.Frame)
		slots := call.Listing(r.VM, rewrite.Marker, atSite && i == 0, func(value goja.Value) bool { return hidden[*version](value) != nil })
		if (i > 0 || slots == nil) && hasHandedOver(&call) {
			continue
		}
		if slots != nil {
			r.readListing(&a, slots)
			if atSite && i == 0 || a.Line < a.Site.Place.Line {
				a.Place = a.Site.Place
			}
		}
		stack = append(stack, a)
	}
	return stack, handled
}

// hasHandedOver reports whether a call is only waiting for its newer body. The compiler puts the code for that at the function's start.
func hasHandedOver(call *gojaprivate.Call) bool {
	for _, scope := range slices.Backward(call.Scopes()) {
		for _, value := range scope {
			if v := hidden[*version](value); v != nil {
				offset := call.Offset()
				return slices.ContainsFunc(v.file.Functions, func(function *resolve.Function) bool { return int(function.Node.Idx0())-1 == offset })
			}
		}
	}
	return false
}

// readListing reads what rewrite/tracing.go describes.
func (r *Runtime) readListing(a *Activation, slots []gojaprivate.Slot) {
	v := hidden[*version](slots[0].Get())
	a.version, a.Code = v, v.tracedCode()
	a.Site, a.Catches = a.Code.Sites[slots[1].Get().ToInteger()], false
	a.Function = "the top level"
	if a.Site.Function != nil {
		a.Function = a.Site.Function.Name
	}
	add := func(variable *resolve.Variable, get func() goja.Value, set func(goja.Value)) {
		local := Variable{Name: variable.Name, Outer: variable.Scope.Function != a.Site.Function, Constant: isConstant(variable), Get: get, Set: set}
		if variable.Kind == resolve.Var {
			local.Get = func() goja.Value { return orUndefined(get()) }
		}
		a.Locals = append(a.Locals, local)
	}
	for pair := range slices.Chunk(slots[2:], 2) {
		id, slot := pair[0].Get().ToInteger(), pair[1]
		switch id {
		case rewrite.ListedThis:
			a.This = slot.Get()
			continue
		case rewrite.ListedRun:
			a.Run = slot.Get()
			continue
		}
		switch entry := v.file.Entries[id].(type) {
		case *resolve.Variable:
			add(entry, slot.Get, slot.Set)
		case *resolve.Scope:
			lent := hidden[*view](slot.Get())
			for _, variable := range entry.Variables {
				if lent != nil && rewrite.Authors(v.file, variable) {
					get := func() goja.Value { return lent.cells[v.identity(variable)].peek(r.VM) }
					add(variable, get, func(value goja.Value) { lent.Set(rewrite.UseIndex(variable), value) })
				}
			}
		}
	}
}

func isConstant(variable *resolve.Variable) bool {
	return variable.Kind == resolve.Const || variable.Kind == resolve.OwnName || variable.Kind == resolve.Import
}

func orUndefined(value goja.Value) goja.Value {
	if value == nil {
		return goja.Undefined()
	}
	return value
}

// ModuleVariables gives those that an instrumented call's file declares, and then the names that it imports.
func (a *Activation) ModuleVariables() (declared, imported []Variable) {
	v := a.version
	r := v.runtime
	for _, variable := range v.file.Variables {
		if !rewrite.Authors(v.file, variable) && (!variable.HoldsClass() || variable.Name[0] == '<') {
			continue
		}
		declared = append(declared, Variable{
			Name: variable.Name, Constant: isConstant(variable),
			Get: func() goja.Value { return r.peekProperty(v.module.scope, variable.Key) },
			Set: func(value goja.Value) { must(v.module.scope.Set(variable.Key, value)) },
		})
	}
	from := func(required *resolve.Require) *goja.Object {
		return invoke(v.require, goja.Undefined(), r.VM.ToValue(required.Specifier)).(*goja.Object)
	}
	for _, required := range v.file.Requires {
		for _, use := range required.Uses {
			imported = append(imported, Variable{Name: use.Local, Constant: true, Get: func() goja.Value { return r.peekProperty(from(required), use.Name) }})
		}
	}
	for _, variable := range v.file.Top.Variables {
		if variable.Kind == resolve.Import && !variable.Hidden {
			imported = append(imported, Variable{Name: variable.Name, Constant: true, Get: func() goja.Value {
				if target := v.targets[variable.Require.Specifier]; target != nil && !target.isPackage() {
					return r.namespaceOf(target)
				}
				return from(variable.Require)
			}})
		}
	}
	return declared, imported
}

// peekProperty reads a variable of a file. Any getter there is the runtime's own, and throws if the declaration has not run.
func (r *Runtime) peekProperty(scope *goja.Object, key string) (value goja.Value) {
	if r.VM.Try(func() { value = scope.Get(key) }) != nil {
		return nil
	}
	return value
}
