package tier

import (
	"math"
	"slices"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// formula is arithmetic on only constants and locals, as the keys of a pocket calculator:
//
//	1 - speed * dt   is   speed, * dt, taken from 1
//
// That has no effects while they are all numbers, so it can be tried without checks: a local that is not
// one counts as NaN, which spreads to the result. Then the expression is evaluated again, in the general way.
type formula []term

// term is one operator of a formula, with its other operand.
type term struct {
	operator operator
	// reversed is true if the result so far is the operator's second operand.
	reversed bool
	isLocal  bool
	variable local
	constant float64
	inner    formula // for what needs brackets
}

// combine gives nil unless both operands are formulas.
func combine(op operator, left, right formula) formula {
	if left == nil || right == nil {
		return nil
	}
	reversed := len(left) == 1
	if reversed {
		left, right = right, left
	}
	last := term{inner: right}
	if len(right) == 1 {
		last = right[0]
	}
	last.operator, last.reversed = op, reversed
	return append(slices.Clip(left), last)
}

func (r *Runner) calculate(f formula) (result float64) {
	frame, arguments := r.vm.Stack[r.vm.SB:], r.vm.Args
	for i := range f {
		t := &f[i]
		operand := t.constant
		if t.isLocal {
			if c, isCell := frame[t.variable.offset+t.variable.perArgument*arguments].(*cell); isCell {
				operand = c.num
			} else {
				operand = r.unboxLocal(t.variable)
			}
		} else if t.inner != nil {
			operand = r.calculate(t.inner)
		}
		if t.reversed {
			result, operand = operand, result
		}
		switch t.operator { // the commonest, without a call
		case starting:
			result = operand
		case adding:
			result += operand
		case subtracting:
			result -= operand
		case multiplying:
			result = float64(result * operand) // the conversion forbids fusing it with the next
		default:
			result = t.operator.apply(result, operand)
		}
	}
	return result
}

// peek gives the operand of a term that has no brackets, or NaN if it is a local that is not unboxed. Go inlines it.
func (t *term) peek(vm *core.VM) float64 {
	if !t.isLocal {
		return t.constant
	}
	if c, isCell := vm.Stack[t.variable.index(vm)].(*cell); isCell {
		return c.num
	}
	return notANumber
}

var notANumber = math.NaN()

// unboxLocal gives NaN for anything but a number. It leaves a number unboxed, for the next time.
func (r *Runner) unboxLocal(variable local) float64 {
	index := variable.index(r.vm)
	num, isNumber := core.Number(r.vm.Stack[index])
	if !isNumber {
		return notANumber
	}
	r.write(index, number(num))
	return num
}

// fastest gives the best way to evaluate an operand.
func (o operand) fastest() expression {
	if len(o.formula) < 2 {
		return o.value
	}
	return tryFormula(o.formula, o.value)
}

//go:noinline
func tryFormula(f formula, general expression) expression {
	return func(r *Runner) value {
		if result := r.calculate(f); isUsual(result) {
			return number(result)
		}
		return general(r)
	}
}
