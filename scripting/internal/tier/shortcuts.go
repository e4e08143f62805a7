package tier

import (
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// takeShortcut calls one of the engine's methods with no frame and no boxing, or reports false.
func (c *callSite) takeShortcut(r *Runner, shortcut core.Shortcut) bool {
	vm, call := r.vm, &r.quickCall
	operands := vm.Stack[vm.SP-c.count-2 : vm.SP]
	this, isObject := operands[0].(*goja.Object)
	if !isObject || c.count > len(call.Numbers) || !vm.CanCall() {
		return false
	}
	var other *goja.Object
	numbers := operands[2:]
	if len(numbers) > 0 {
		if other, isObject = numbers[0].(*goja.Object); isObject {
			numbers = numbers[1:]
		}
	}
	for i, slot := range numbers {
		v := read(slot)
		if !v.isNumber() || math.IsNaN(v.num) { // boxing would change the bits of NaN
			return false
		}
		call.Numbers[i] = v.num
	}
	call.Count = len(numbers)
	var spare *goja.Object
	if len(r.temporaries) > 0 {
		spare = r.useUp(this, other)
	}
	vm.PC = c.pc
	result, done := shortcut(this, other, spare, call)
	if !done {
		return false
	}
	vm.SP -= c.count + 1
	if result == nil {
		r.write(vm.SP-1, number(call.Result))
		return true
	}
	vm.Stack[vm.SP-1] = result
	if made, isObject := result.(*goja.Object); isObject && c.givesTemporary {
		r.temporaries = append(r.temporaries, made)
	}
	return true
}

// useUp gives an operand that no one can reach once this call has it, or nil.
//
// In `a.sub(b).scale(2)`, what sub gives is a *temporary*: it goes straight to the next call. If that is a shortcut
// too, no script ever sees it, and scale can put its own result there. Any other call empties the list, as it may keep one.
func (r *Runner) useUp(this, other *goja.Object) (spare *goja.Object) {
	r.temporaries = slices.DeleteFunc(r.temporaries, func(temporary *goja.Object) bool {
		used := temporary == this || temporary == other
		if used {
			spare = temporary
		}
		return used
	})
	return spare
}
