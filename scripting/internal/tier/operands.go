package tier

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// Constants, and the instructions that only move operands about.
func init() {
	translations["loadVal"] = func(t *translator, op core.Op) { t.giveConstant(op.Constant()) }
	translations["loadUndef"] = func(t *translator, _ core.Op) { t.giveConstant(goja.Undefined()) }
	translations["pop"] = func(t *translator, _ core.Op) { t.step(t.takeOne()) }
	translations["dup"] = (*translator).duplicate
	translations["dupN"] = (*translator).duplicate
	translations["rdupN"] = func(t *translator, op core.Op) {
		depth := op.N
		t.step(func(r *Runner) value {
			r.write(r.vm.SP-1-depth, read(r.vm.Stack[r.vm.SP-1]))
			return value{}
		})
	}
}

func (t *translator) giveConstant(ref goja.Value) {
	constant := unbox(ref)
	o := operand{value: func(*Runner) value { return constant }, repeatable: true}
	if constant.isNumber() {
		o.formula = formula{{constant: constant.num}}
	}
	t.give(o)
}

// duplicate repeats the operand that is op.N under the last.
func (t *translator) duplicate(op core.Op) {
	if last := len(t.pending) - 1; op.N == 0 && last >= 0 && t.pending[last].repeatable {
		t.give(t.pending[last])
		return
	}
	t.spill()
	t.giveValue(peek(op.N + 1))
	t.usesStack = true
}
