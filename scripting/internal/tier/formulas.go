package tier

import (
	"math"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// term is arithmetic on only constants and locals, such as `speed * dt + 1`. That has no effects while
// they are all numbers, so it can be tried without checks: a local that is not one counts as NaN, which
// spreads to the result. Then the same expression is evaluated again, in the general way.
type term struct {
	kind     termKind
	constant float64
	variable local
	formula  *formula
}

type termKind uint8

const (
	notTerm termKind = iota
	constantTerm
	localTerm
	formulaTerm
)

// formula is an operator on two terms. One that takes a single operand has a constant for the other.
type formula struct {
	operator    operator
	left, right term
}

func (r *Runner) term(t *term) float64 {
	switch t.kind {
	case constantTerm:
		return t.constant
	case localTerm:
		return r.localNumber(t.variable)
	}
	return r.formula(t.formula)
}

// formula has term and the first part of localNumber written out, since Go inlines neither, and most of the time is in calls.
func (r *Runner) formula(f *formula) float64 {
	x, y := f.left.constant, f.right.constant
	if f.left.kind == formulaTerm {
		x = r.formula(f.left.formula)
	} else if f.left.kind == localTerm {
		if c := r.cellOf(f.left.variable); c != nil {
			x = c.num
		} else {
			x = r.localNumber(f.left.variable)
		}
	}
	if f.right.kind == formulaTerm {
		y = r.formula(f.right.formula)
	} else if f.right.kind == localTerm {
		if c := r.cellOf(f.right.variable); c != nil {
			y = c.num
		} else {
			y = r.localNumber(f.right.variable)
		}
	}
	switch f.operator {
	case adding:
		return x + y
	case subtracting:
		return x - y
	case multiplying:
		return x * y
	case dividing:
		return x / y
	}
	return f.operator.apply(x, y)
}

// cellOf gives nil unless a local is unboxed.
func (r *Runner) cellOf(variable local) *cell {
	c, _ := r.vm.Stack[variable.index(r.vm)].(*cell)
	return c
}

// localNumber gives NaN for anything but a number. It leaves a number unboxed, for the next time.
func (r *Runner) localNumber(variable local) float64 {
	if c := r.cellOf(variable); c != nil {
		return c.num
	}
	index := variable.index(r.vm)
	num, isNumber := core.Number(r.vm.Stack[index])
	if !isNumber {
		return math.NaN()
	}
	r.write(index, number(num))
	return num
}

// fastest gives the best way to evaluate an operand.
func (o operand) fastest() expression {
	if o.term.kind != formulaTerm {
		return o.value
	}
	return tryFormula(o.term.formula, o.value)
}

//go:noinline
func tryFormula(f *formula, general expression) expression {
	return func(r *Runner) value {
		if result := r.formula(f); isUsual(result) {
			return number(result)
		}
		return general(r)
	}
}
