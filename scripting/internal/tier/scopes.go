package tier

import "github.com/filbert/filbert/internal/gojaprivate/core"

// Entering a function or a block makes room for its locals. One that also needs a stash is left to goja.
func init() {
	translations["enterFuncStashless"] = (*translator).enterFunction
	translations["enterFunc"] = (*translator).enterFunctionWithStash
	translations["enterFunc1"] = (*translator).enterFunctionWithStash
	translations["enterBlock"] = (*translator).enterBlock
	translations["leaveBlock"] = (*translator).leaveBlock
}

func (t *translator) enterFunction(op core.Op) {
	at, declared, locals := t.site(), op.Field("args"), op.Field("stackSize")
	t.step(func(r *Runner) value {
		if vm := r.vm; vm.Args == declared {
			vm.SB = vm.SP - declared - 1
			r.addLocals(locals)
		} else {
			r.boxTop(max(vm.Args-declared, 0)) // a rest parameter or a hand-over may read those that are over
			vm.Exec(at.instruction)
		}
		return value{}
	})
}

func (t *translator) enterFunctionWithStash(core.Op) {
	at := t.site()
	t.step(func(r *Runner) value {
		r.boxTop(r.vm.Args) // they may move to it
		r.vm.Exec(at.instruction)
		return value{}
	})
}

func (t *translator) enterBlock(op core.Op) {
	if op.Field("stashSize") > 0 {
		t.execAsStep(op)
	} else {
		t.resize(op.Field("stackSize"))
	}
}

func (t *translator) leaveBlock(op core.Op) {
	if op.Flag("popStash") {
		t.execAsStep(op)
	} else {
		t.resize(-op.Field("stackSize"))
	}
}

// resize adds locals, or drops them if count is negative. Blocks often begin or end together, and then share one step.
func (t *translator) resize(count int) {
	if t.spill(); count == 0 {
		return
	}
	steps := t.current.steps
	if last := len(steps) - 1; last >= 0 && steps[last].locals*count > 0 {
		steps[last].locals += count
	} else {
		t.current.steps = append(t.current.steps, step{locals: count, pc: t.pc})
	}
}

// addLocals drops them if count is negative.
func (r *Runner) addLocals(count int) {
	for range count {
		r.pushBoxed(nil)
	}
	r.vm.SP += min(count, 0)
}
