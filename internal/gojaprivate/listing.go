package gojaprivate

import (
	"fmt"
	"reflect"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// goja keeps no names for a call's variables. But code that never runs can still list them:
//
//	never && ["marker", anchor, 7, hp]
//
// Each item is one instruction, which says where its variable is kept. So a debugger can reach
// the variables of any call, and they are no slower for it, as a closure or an eval would make them.

// Slot is where a call keeps one variable, or it is a constant.
type Slot struct {
	// stack is set for a variable on the stack of a running call. That moves as it grows, so it is found anew each time.
	stack  *goja.Runtime
	values []goja.Value
	index  int
}

func (s Slot) holder() []goja.Value {
	if s.stack != nil {
		return field(s.stack, "vm", "stack").Convert(reflect.TypeFor[[]goja.Value]()).Interface().([]goja.Value)
	}
	return s.values
}

// Get gives nil if the variable's declaration has not run.
func (s Slot) Get() goja.Value {
	if values := s.holder(); s.index < len(values) {
		return values[s.index]
	}
	return nil
}

// Set assigns to a variable, even if it is a const.
func (s Slot) Set(value goja.Value) { s.holder()[s.index] = value }

// Listing reads the last list that begins with marker before the place that the call has come to, or with
// ahead the first one after it. It gives the items from the anchor on, or nil if there is no such list.
//
// The call may be in an inner scope by now. So the anchor must be a variable of an outer function, whose value isAnchor knows.
func (c *Call) Listing(vm *goja.Runtime, marker string, ahead bool, isAnchor func(goja.Value) bool) (slots []Slot) {
	code, step := codeOf(c.context), -1
	if ahead {
		step = 1
	}
	pc := min(int(field(c.context, "pc").Int()), len(code)-1)
	for ; pc > 0 && pc < len(code); pc += step {
		if text := constantOf(core.Describe(code[pc])); text != nil && goja.IsString(text) && text.String() == marker {
			break
		}
	}
	if pc <= 0 || pc >= len(code) {
		return nil
	}
	scopes := c.Scopes()
	level, index := core.Describe(code[pc+2]).StashPlace()
	shift := -level
	for ; level+shift < len(scopes); shift++ {
		if scope := scopes[level+shift]; index < len(scope) && isAnchor(scope[index]) {
			break
		}
	}
	for item := 1; item < core.Describe(code[pc-1]).N; item++ { // each is followed by an instruction that appends it
		slots = append(slots, c.slot(vm, core.Describe(code[pc+2*item]), scopes, shift))
	}
	return slots
}

// constantOf gives nil unless an instruction loads a constant.
func constantOf(op core.Op) goja.Value {
	if op.Name != "loadVal" {
		return nil
	}
	return op.Constant()
}

func (c *Call) slot(vm *goja.Runtime, load core.Op, scopes [][]goja.Value, shift int) Slot {
	offset := 0
	switch load.Name {
	case "loadVal":
		return Slot{values: []goja.Value{load.Constant()}}
	case "loadStash", "loadStashLex", "loadThisStash":
		level, index := load.StashPlace()
		if level += shift; level < 0 || level >= len(scopes) { // the call has left that scope
			return Slot{}
		}
		return Slot{values: scopes[level], index: index}
	case "loadStack", "loadStackLex": // `this`, then the arguments, whose numbers are negative, then the locals
		if offset = -load.N; offset < 0 {
			offset = int(field(c.context, "args").Int()) - offset
		}
	case "loadStack1", "loadStack1Lex": // the arguments have moved to a scope
		offset = load.N
	case "loadThisStack":
	default:
		panic(fmt.Errorf("goja loads a variable with %v; package gojaprivate must follow this version of goja", load.Name))
	}
	if c.Depth == 0 {
		return Slot{values: c.stack, index: c.base + offset}
	}
	return Slot{stack: vm, index: c.base + offset}
}
