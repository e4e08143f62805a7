package tier

import (
	"math"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// value is an operand in compiled code: an unboxed number, or anything else as goja has it.
// Only a number in its usual form is unboxed (see [core.Number]), so the others take slow paths.
type value struct {
	ref goja.Value // a *cell if it is a number
	num float64
}

// cell is what a slot of goja's stack holds while it has an unboxed number. Assigning to a local then allocates nothing.
//
// goja must never read one, and would panic. So each slot is boxed before an instruction of goja's uses it.
type cell struct {
	goja.Value // nil
	num        float64
}

func number(num float64) value { return value{(*cell)(nil), num} }

func boolean(truth bool) value {
	if truth {
		return value{ref: core.True}
	}
	return value{ref: core.False}
}

func (v value) isNumber() bool {
	_, is := v.ref.(*cell)
	return is
}

// integer reads a whole number of 32 bits. It takes -0 for 0.
func (v value) integer() (int, bool) {
	whole := int32(v.num)
	return int(whole), float64(whole) == v.num && v.isNumber()
}

func (v value) truthy() bool {
	if v.isNumber() {
		return math.Abs(v.num) > 0 // false for NaN
	}
	return v.ref.ToBoolean()
}

func unbox(ref goja.Value) value {
	if num, ok := core.Number(ref); ok {
		return number(num)
	}
	return value{ref: ref}
}

func (r *Runner) box(v value) goja.Value {
	if v.isNumber() {
		return r.boxes.Box(v.num)
	}
	return v.ref
}

// read gives what a slot of the stack holds.
func read(slot goja.Value) value {
	if c, isCell := slot.(*cell); isCell {
		return value{slot, c.num}
	}
	return unbox(slot)
}

// write assigns to a slot of the stack.
func (r *Runner) write(index int, v value) {
	slot := &r.vm.Stack[index]
	if !v.isNumber() {
		*slot = v.ref
		return
	}
	c, isCell := (*slot).(*cell)
	if !isCell {
		if index >= len(r.cells) {
			r.cells = make([]cell, 2*index+1) // a slot that has one of the old cells keeps it
		}
		c = &r.cells[index]
		*slot = c
	}
	c.num = v.num
}

func (r *Runner) push(v value) { r.write(r.vm.Claim(), v) }

func (r *Runner) pushBoxed(ref goja.Value) {
	index := r.vm.Claim()
	r.vm.Stack[index] = ref
}

// boxTop makes the top slots of the stack fit for goja to read.
func (r *Runner) boxTop(count int) {
	top := r.vm.Stack[max(r.vm.SP-count, 0):r.vm.SP]
	for i, slot := range top {
		if c, isCell := slot.(*cell); isCell {
			top[i] = r.boxes.Box(c.num)
		}
	}
}

// boxCall is boxTop for all the slots of the running call.
func (r *Runner) boxCall() { r.boxTop(r.vm.SP - r.vm.SB) }
