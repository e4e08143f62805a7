package live

import (
	"fmt"
	"math"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
)

// frame is one scope of one call of old code, lent to newer code. rewrite/frames.go shows how it is made.
type frame struct {
	scope *identity
	cells map[*identity]*cell // by variable
	// inner holds the frames of blocks that an edit has added inside it.
	inner map[*identity]*frame
}

// cell is one variable. It is the old code's own if it has an accessor, and otherwise one that an edit added.
type cell struct {
	access builtIn
	index  int
	// value is nil until it is declared. With an accessor it is a copy, kept if the old code never assigns.
	value  goja.Value
	copies bool
}

func (c *cell) get(vm *goja.Runtime) goja.Value {
	if c.value != nil || c.access == nil {
		return c.value
	}
	value := c.access(goja.FunctionCall{Arguments: []goja.Value{vm.ToValue(c.index)}})
	if hidden[*version](value) != nil {
		return nil // the accessor cannot reach it
	}
	if c.copies {
		c.value = value
	}
	return value
}

// peek is get for a variable that may not have been declared yet.
func (c *cell) peek(vm *goja.Runtime) (value goja.Value) {
	if c != nil && vm.Try(func() { value = c.get(vm) }) != nil {
		return nil
	}
	return value
}

func (c *cell) set(vm *goja.Runtime, value goja.Value) {
	if c.access != nil {
		c.access(goja.FunctionCall{Arguments: []goja.Value{vm.ToValue(c.index + 1), value}})
	}
	if c.access == nil || c.copies {
		c.value = value
	}
}

// view is a frame as one version's code indexes it.
type view struct {
	*frame
	version *version
}

func (v *view) variable(index int) (*resolve.Variable, *identity) {
	variable := v.version.file.Entries[index/2].(*resolve.Variable)
	return variable, v.version.identity(variable)
}

func (v *view) Get(index int) (value goja.Value) {
	variable, id := v.variable(index)
	if found := v.cells[id]; found != nil {
		value = found.get(v.version.runtime.VM)
	}
	if value == nil && variable.Kind == resolve.Var {
		return goja.Undefined()
	}
	if value == nil {
		panic(v.version.runtime.referenceError(fmt.Sprintf("%s is used before its declaration has run", variable.Name)))
	}
	return value
}

func (v *view) Set(index int, value goja.Value) bool {
	vm := v.version.runtime.VM
	variable, id := v.variable(index)
	declares := index != rewrite.UseIndex(variable) || variable.Kind == resolve.Var
	if declares && v.cells[id].peek(vm) == nil { // the old code never got to its own declaration
		v.cells[id] = &cell{value: value}
		return true
	}
	if v.cells[id] == nil {
		v.Get(index) // which throws
	}
	v.cells[id].set(vm, value)
	return true
}

func (*view) Len() int        { return math.MaxInt32 }
func (*view) SetLen(int) bool { return false }

func (r *Runtime) referenceError(message string) *goja.Object {
	return mustValue(r.VM.New(r.VM.Get("ReferenceError"), r.VM.ToValue(message)))
}

func newFrame(scope *identity) *frame { return &frame{scope: scope, cells: map[*identity]*cell{}} }

func (r *Runtime) lendFrame(c hookCall) goja.Value {
	v, scope := named[*resolve.Scope](c, 0)
	lent := newFrame(v.identity(scope))
	// Only these have one frame for all their closures, and so one copy that all newer code would update.
	single := scope.Kind == resolve.BlockScope || scope.Kind == resolve.ParameterScope
	for _, variable := range scope.Variables {
		fixed := variable.Kind == resolve.Const || single && !variable.Assigned && variable.Kind != resolve.Var
		lent.cells[v.identity(variable)] = &cell{access: direct(c.Argument(1)), index: rewrite.UseIndex(variable), copies: fixed && !v.file.Evals}
	}
	return r.VM.NewDynamicArray(&view{lent, v})
}

// framesIn reads the array of frames that a hook is given.
func (r *Runtime) framesIn(list goja.Value) (frames []*frame) {
	for _, item := range r.read(list.(*goja.Object)).items {
		frames = append(frames, hidden[*view](item).frame)
	}
	return frames
}

func findCell(frames []*frame, variable *identity) *cell {
	for _, each := range frames {
		if found := each.cells[variable]; found != nil {
			return found
		}
	}
	return nil
}
