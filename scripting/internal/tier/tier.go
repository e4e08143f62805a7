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
	"slices"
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
	once    sync.Once
	refusal atomic.Pointer[Refusal]
}

// entry is a place at which goja hands a call to compiled code. In the program that goja made, those are a
// function's first instruction and the first of each loop. In the compiled copy, each block has one.
type entry struct {
	function *function
	block    atomic.Pointer[block] // nil until it is compiled
}

// Prepare lets the functions in a program be compiled once they are hot. No runtime may have the program yet.
func Prepare(program *goja.Program) {
	prepare(core.Inner{Program: core.ProgramOf(program), Role: core.OfNoFunction})
}

// prepare hooks a function's first instruction, and the first of each of its loops.
func prepare(code core.Inner) {
	var inner []core.Inner
	var starts []int
	// A constructor mostly defines fields, which goja does faster by itself.
	if code.Role == core.OfFunction || everything.Load() {
		starts = append(starts, 0)
	}
	for pc, instruction := range code.Code {
		if distance, jumps := core.JumpOf(instruction); jumps && distance <= 0 {
			starts = append(starts, pc+distance)
		}
		inner = core.AppendInner(inner, instruction)
	}
	for _, each := range inner {
		prepare(each)
	}
	if code.Role == core.OfNoFunction || len(starts) == 0 {
		return
	}
	f := &function{program: code.Program}
	for _, pc := range starts {
		code.Code[pc] = &core.Hook{Original: core.Unhooked(code.Code[pc]), Handler: &entry{function: f}}
	}
}

// Handle runs compiled code if there is any, and otherwise counts a call or a turn.
func (e *entry) Handle(vm *core.VM, original core.Instruction) {
	r := runnerOf(vm)
	if r != nil && r.on {
		if e.block.Load() == nil {
			e.function.warm(r)
		}
		if b := e.block.Load(); b != nil {
			vm.Prg = b.program
			r.run(b)
			return
		}
	} else if vm.Prg != e.function.program { // compiled code was turned off while this call waited
		r.boxCall()
		vm.Prg = e.function.program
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

// compile makes a copy of the program, since other goroutines may be running that.
func (f *function) compile() {
	blocks, refusal := translate(f.program)
	if refusal != nil {
		f.refusal.Store(refusal)
		return
	}
	compiled := *f.program
	compiled.Code = slices.Clone(compiled.Code)
	for pc, b := range blocks {
		b.program = &compiled
		if pc < len(compiled.Code) {
			start := &entry{function: f}
			start.block.Store(b)
			compiled.Code[pc] = &core.Hook{Original: core.Unhooked(compiled.Code[pc]), Handler: start}
		}
	}
	for pc, instruction := range f.program.Code {
		if hook, isHook := instruction.(*core.Hook); isHook {
			hook.Handler.(*entry).block.Store(blocks[pc])
		}
	}
}
