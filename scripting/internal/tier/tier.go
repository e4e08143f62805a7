// Package tier compiles hot functions from goja's bytecode to Go closures.
//
// Compiled code runs inside goja's own calls. It uses goja's stack, scopes and objects, and keeps the
// program counter up to date whenever other code could look. So stack traces, the limit on depth,
// try…catch, generators and reloads all work as they do without it, and know nothing of it.
//
// It gains by rebuilding expressions from the bytecode, keeping their numbers unboxed, and having a
// fast path for the usual operands of each instruction. It checks every operand as it runs. For any
// other, and for an instruction that has no fast path, it has goja run its own instruction.
package tier

import (
	"sync"
	"sync/atomic"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// hotAfter gives how many calls and turns of its loops make a function worth compiling, which takes longer for a long one.
func hotAfter(program *core.Program) int { return 100 + 2*len(program.Code) }

// function is what is known of one function's code. Runtimes share it, as they do the code.
type function struct {
	program *core.Program
	heat    atomic.Int32
	// compiled is the program with a hook at the start of each block. Only one of it and refusal is ever set.
	compiled atomic.Pointer[core.Program]
	refusal  atomic.Pointer[Refusal]
	once     sync.Once
}

// Prepare lets the functions in a program be compiled once they are hot. No runtime may have the program yet.
func Prepare(program *goja.Program) { prepare(core.Inner{Program: core.ProgramOf(program)}) }

// prepare hooks a function's first instruction, and the first of each of its loops.
func prepare(code core.Inner) {
	var inner []core.Inner
	starts := []int{0}
	for pc, instruction := range code.Code {
		if distance, jumps := core.JumpOf(instruction); jumps && distance <= 0 {
			starts = append(starts, pc+distance)
		}
		inner = core.AppendInner(inner, instruction)
	}
	for _, each := range inner {
		prepare(each)
	}
	if !code.IsFunction {
		return
	}
	f := &function{program: code.Program}
	for _, pc := range starts {
		code.Code[pc] = &core.Hook{Original: core.Unhooked(code.Code[pc]), Handler: f}
	}
}

// Handle counts a call or a turn, and moves the running call into compiled code if there is any.
func (f *function) Handle(vm *core.VM, original core.Instruction) {
	if r := runnerOf(vm); r != nil && r.on {
		if f.compiled.Load() == nil {
			f.warm(r)
		}
		if first := f.enter(vm); first != nil {
			r.run(first)
			return
		}
	}
	vm.Exec(original)
}

func (f *function) warm(r *Runner) {
	if refusal := f.refusal.Load(); refusal != nil {
		r.refused[refusal] = true
	} else if int(f.heat.Add(1)) >= hotAfter(f.program) || everything.Load() {
		f.once.Do(f.compile)
	}
}

func (f *function) compile() {
	compiled, refusal := translate(f.program)
	f.compiled.Store(compiled)
	f.refusal.Store(refusal)
}

// enter moves the running call over to the compiled code, and gives the block that it has come to. It gives nil if there is no such code.
func (f *function) enter(vm *core.VM) *block {
	compiled := f.compiled.Load()
	if compiled == nil {
		return nil
	}
	vm.Prg = compiled
	return compiled.Code[vm.PC].(*core.Hook).Handler.(*block)
}
