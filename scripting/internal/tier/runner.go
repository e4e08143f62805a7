package tier

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// Runner runs compiled code in one runtime.
type Runner struct {
	vm    *core.VM
	on    bool
	boxes core.Boxes
	// cells has one for each slot of goja's stack.
	cells []cell
	// memo is nil until compiled code has run. What it has from another epoch is forgotten.
	memo        *memo
	epoch       uint64
	emptyIn     uint64         // the epoch in which it was last cleared
	temporaries []*goja.Object // see useUp
	quickCall   core.QuickCall
	refused     map[*Refusal]bool
}

// owner makes a Runner into a goja.Value, for the machine to keep.
type owner struct {
	goja.Value
	runner *Runner
}

// Attach gives a runtime its Runner, which is off.
func Attach(runtime *goja.Runtime) *Runner {
	r := &Runner{vm: core.VMOf(runtime), refused: map[*Refusal]bool{}}
	r.vm.SetOwner(&owner{runner: r})
	r.vm.ReserveTries()
	return r
}

func runnerOf(vm *core.VM) *Runner {
	if kept, ok := vm.Owner().(*owner); ok {
		return kept.runner
	}
	return nil
}

// SetOn starts or stops the use of compiled code. A coroutine that is waiting in it goes on in the interpreter.
func (r *Runner) SetOn(on bool) { r.on = on && !nothing.Load() && Unavailable() == "" }

// block is a stretch of compiled code that is only entered at its start.
// Every place at which goja can hand a compiled call back, such as after a call or at a catch, starts one.
type block struct {
	steps []step
	// end, if set, gives the block to run next, or nil if goja is to go on from its own program counter.
	end func(*Runner) *block
	// Otherwise that is next, unless there is a condition and it fails.
	condition       test
	next, otherwise *block

	program   *core.Program // the compiled copy
	pc, endPC int
}

// step is one statement, one operand that is put on the stack, or a change in the number of locals.
type step struct {
	run    expression // nil for the last kind
	pushes bool
	locals int
	pc     int
}

// run goes from block to block, into calls and out of them, until it comes to code that is not compiled.
func (r *Runner) run(b *block) {
	if r.memo == nil {
		r.memo = &memo{}
	}
	r.forget()
	if r.vm.IsSampled() {
		r.runSampled(b)
		return
	}
	for b != nil && !r.stopsAt(b) {
		for i := range b.steps {
			if s := &b.steps[i]; s.run == nil {
				r.addLocals(s.locals)
			} else if v := s.run(r); s.pushes {
				r.push(v)
			}
		}
		switch { // as b.successor, which Go does not inline
		case b.end != nil:
			b = b.end(r)
		case b.condition == nil || b.condition(r):
			b = b.next
		default:
			b = b.otherwise
		}
	}
}

func (b *block) successor(r *Runner) *block {
	switch {
	case b.end != nil:
		return b.end(r)
	case b.condition == nil || b.condition(r):
		return b.next
	}
	return b.otherwise
}

// runSampled is run for goja's profiler, which would see only the place where compiled code was entered.
func (r *Runner) runSampled(b *block) {
	for b != nil && !r.stopsAt(b) {
		for _, each := range b.steps {
			if each.run == nil {
				r.addLocals(each.locals)
			} else if v := each.run(r); each.pushes {
				r.push(v)
			}
			r.vm.OfferSample(each.pc)
		}
		program, depth := r.vm.Prg, len(r.vm.CallStack)
		next := b.successor(r)
		if r.vm.Prg == program && len(r.vm.CallStack) == depth {
			r.vm.OfferSample(b.endPC)
		}
		b = next
	}
}

// stopsAt reports whether there is an interrupt, which goja will raise at the start of a block.
func (r *Runner) stopsAt(b *block) bool {
	if !r.vm.IsInterrupted() {
		return false
	}
	r.vm.PC = b.pc
	return true
}

// here gives the block at goja's program counter, or nil if the code there is not compiled.
func (r *Runner) here() *block {
	vm := r.vm
	if vm.Prg == nil || uint(vm.PC) >= uint(len(vm.Prg.Code)) {
		return nil
	}
	hook, isHook := vm.Prg.Code[vm.PC].(*core.Hook)
	if !isHook {
		return nil
	}
	b := hook.Handler.(*entry).block.Load()
	if b != nil && b.program != vm.Prg {
		vm.Prg = b.program
	}
	return b
}

// site is one of goja's instructions, for a slow path.
type site struct {
	pc          int
	instruction core.Instruction
}

// slow has goja run an instruction on some operands, and gives the last value that it leaves.
func (r *Runner) slow(at *site, operands ...value) (result value) {
	vm := r.vm
	base := vm.SP
	for _, operand := range operands {
		r.pushBoxed(r.box(operand))
	}
	vm.PC = at.pc
	vm.ExecOrPanic(at.instruction)
	r.forget()
	if vm.SP > base {
		result = unbox(vm.Stack[vm.SP-1])
	}
	vm.SP = base
	return result
}

// exec has goja run an instruction on the stack as it is, and gives the block that it leads to. That is most often likely.
func (r *Runner) exec(at *site, likely *block) *block {
	vm := r.vm
	vm.PC = at.pc
	vm.Exec(at.instruction)
	r.forget()
	if vm.PC == likely.pc && vm.Prg == likely.program {
		return likely
	}
	return r.here()
}

// transfer is exec for the call of a script function or a return, which runs no other code.
func (r *Runner) transfer(at *site) *block {
	r.vm.PC = at.pc
	r.vm.Exec(at.instruction)
	r.temporaries = r.temporaries[:0]
	return r.here()
}
