package tier

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// mathCall is a call such as `Math.sqrt(x)`. Unlike other calls, it is an expression, and does not end its block.
type mathCall struct {
	*method
	expected *mathFunction
}

// giveMath gives the operands for `this` and the callee, which callMath takes unless they have been spilled by then.
func (t *translator) giveMath(owner operand, m *method, expected *mathFunction) {
	t.usesMath = true
	t.give(owner)
	spilledOwner := peek(1)
	t.give(operand{math: &mathCall{m, expected}, value: func(r *Runner) value { return value{ref: m.of(r, spilledOwner(r))} }})
}

// callMath reports false if the call is any other.
func (t *translator) callMath(count int) bool {
	callee := len(t.pending) - count - 1
	if callee < 0 || t.pending[callee].math == nil || t.pending[callee].math.expected.arity != count {
		return false
	}
	at, operands := t.site(), t.take(count+2)
	owner, call, first, last := operands[0].value, operands[1].math, operands[2].fastest(), operands[count+1].fastest()
	t.giveValue(func(r *Runner) value {
		this := owner(r)
		callee := call.of(r, this)
		x := first(r)
		y := x
		if count == 2 {
			y = last(r)
		}
		function, isObject := callee.(*goja.Object)
		if isObject && core.NativeCode(function) == call.expected.code && x.isNumber() && y.isNumber() && r.vm.CanCall() {
			return number(call.expected.calculate(x.num, y.num))
		}
		return r.callWithin(at, []value{this, {ref: callee}, x, y}[:count+2])
	})
	return true
}

// callWithin makes any call in the middle of an expression. The operands are `this`, the callee and the arguments.
func (r *Runner) callWithin(at *site, operands []value) value {
	function, isObject := operands[1].ref.(*goja.Object)
	if !isObject || !core.IsScriptFunction(function) || !r.vm.CanCall() {
		return r.slow(at, operands...)
	}
	var args []goja.Value
	for _, argument := range operands[2:] {
		args = append(args, r.box(argument))
	}
	r.vm.PC = at.pc
	result, thrown := r.vm.CallNested(function, r.box(operands[0]), args)
	if thrown != nil {
		panic(thrown)
	}
	r.forget()
	return unbox(result)
}
