package gojaprivate

import (
	"fmt"
	"reflect"

	"github.com/dop251/goja"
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
	code, step := field(c.context, "prg", "code"), -1
	if ahead {
		step = 1
	}
	pc := min(int(field(c.context, "pc").Int()), code.Len()-1)
	for ; pc > 0 && pc < code.Len(); pc += step {
		if text := constantOf(code.Index(pc)); text != nil && goja.IsString(text) && text.String() == marker {
			break
		}
	}
	if pc <= 0 || pc >= code.Len() {
		return nil
	}
	scopes := c.Scopes()
	level, index := stashPlace(code.Index(pc + 2).Elem())
	shift := -level
	for ; level+shift < len(scopes); shift++ {
		if scope := scopes[level+shift]; index < len(scope) && isAnchor(scope[index]) {
			break
		}
	}
	for item := 1; item < int(code.Index(pc-1).Elem().Uint()); item++ { // each is followed by an instruction that appends it
		slots = append(slots, c.slot(vm, code.Index(pc+2*item), scopes, shift))
	}
	return slots
}

// constantOf gives nil unless an instruction loads a constant.
func constantOf(instruction reflect.Value) goja.Value {
	if instruction.Elem().Type().Name() != "loadVal" {
		return nil
	}
	copied := reflect.New(instruction.Elem().Type())
	copied.Elem().Set(instruction.Elem())
	return field(copied, "v").Interface().(goja.Value)
}

func stashPlace(load reflect.Value) (level, index int) {
	const indexBits = 24
	return int(load.Uint() >> indexBits), int(load.Uint() & (1<<indexBits - 1))
}

func (c *Call) slot(vm *goja.Runtime, instruction reflect.Value, scopes [][]goja.Value, shift int) Slot {
	offset := 0
	switch load := instruction.Elem(); load.Type().Name() {
	case "loadVal":
		return Slot{values: []goja.Value{constantOf(instruction)}}
	case "loadStash", "loadStashLex", "loadThisStash":
		level, index := stashPlace(load)
		if level += shift; level < 0 || level >= len(scopes) { // the call has left that scope
			return Slot{}
		}
		return Slot{values: scopes[level], index: index}
	case "loadStack", "loadStackLex": // `this`, then the arguments, whose numbers are negative, then the locals
		if offset = -int(load.Int()); offset < 0 {
			offset = int(field(c.context, "args").Int()) - offset
		}
	case "loadStack1", "loadStack1Lex": // the arguments have moved to a scope
		offset = int(load.Int())
	case "loadThisStack":
	default:
		panic(fmt.Errorf("goja loads a variable with %v; package gojaprivate must follow this version of goja", load.Type()))
	}
	if c.Depth == 0 {
		return Slot{values: c.stack, index: c.base + offset}
	}
	return Slot{stack: vm, index: c.base + offset}
}
