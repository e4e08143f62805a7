package tier

import (
	"slices"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// expression is compiled code that gives a value.
//
// The small functions that make one are marked noinline: Go would otherwise copy
// the closure into their callers, and then inline nothing inside that copy.
type expression = func(*Runner) value

// operand is an expression that goja would have put on its stack by now, and that compiled code has yet to evaluate.
type operand struct {
	value expression
	// test, if set, is a faster way to get whether the value is truthy.
	test func(*Runner) bool
	// repeatable is true if evaluating it twice is the same as using its value twice.
	repeatable bool
	// variable is set if it only reads a local, or `this`.
	variable *local
	formula  formula // nil unless it is one
	// global is the name of the global that it reads, if that is all it does.
	global core.Name
	// math is set for the callee in a call such as Math.sqrt(x).
	math *mathCall
	pc   int
}

// translator compiles one function, by going through its instructions with a stack of operands in place of values:
//
//	loadStack a, loadStack b, mul, storeStackP c   becomes one step,   c = a * b
//
// Operands must be evaluated in the order of their instructions. So before each step, and at
// the end of each block, any that are left over are *spilled*: evaluated, and put on goja's stack.
type translator struct {
	program *core.Program
	ops     []core.Op
	blocks  map[int]*block

	pc      int
	current *block // nil after a block's end
	pending []operand
	// usesStack is true if the first of pending reads the top of goja's stack.
	usesStack bool
	usesMath  bool // in the code so far
}

// translations has a row for each instruction that compiled code knows. The file for each kind adds its own.
var translations = map[string]func(*translator, core.Op){}

// translate gives the blocks of a function by where they start, or says why it cannot.
func translate(program *core.Program) (map[int]*block, *Refusal) {
	t := &translator{program: program, blocks: map[int]*block{}}
	for pc, instruction := range program.Code {
		op := core.Describe(instruction)
		if translations[op.Name] == nil {
			return nil, refuse(program, pc, op)
		}
		t.ops = append(t.ops, op)
	}
	t.findTargets()
	for pc, op := range t.ops {
		if next := t.blocks[pc]; next != nil {
			if t.current != nil {
				t.goOn(nil, next, nil)
			}
			t.current = next
		}
		if t.pc = pc; t.current != nil { // nothing leads to what follows a return
			translations[op.Name](t, op)
		}
	}
	for _, b := range t.blocks {
		b.next, b.otherwise = pastJump(b.next), pastJump(b.otherwise)
	}
	return t.blocks, nil
}

// findTargets starts a block wherever one will be needed that the instruction before does not itself ask for.
func (t *translator) findTargets() {
	t.blockAt(0)
	for pc, op := range t.ops {
		if distance, jumps := core.JumpOf(t.program.Code[pc]); jumps {
			t.blockAt(pc + distance)
			t.blockAt(pc + 1)
		} else if op.Name == "try" {
			t.blockAt(pc + op.Field("catchOffset"))
			t.blockAt(pc + op.Field("finallyOffset"))
		}
	}
}

func (t *translator) blockAt(pc int) *block {
	if t.blocks[pc] == nil {
		t.blocks[pc] = &block{pc: pc, end: func(r *Runner) *block {
			r.vm.PC = pc // past the end of the function, where goja stops
			return nil
		}}
	}
	return t.blocks[pc]
}

// next gives the block that starts after the present instruction.
func (t *translator) next() *block { return t.blockAt(t.pc + 1) }

// pastJump gives where a block leads, if it does nothing else.
func pastJump(b *block) *block {
	if b != nil && len(b.steps) == 0 && b.end == nil && b.condition == nil {
		return b.next
	}
	return b
}

func (t *translator) site() *site { return &site{t.pc, core.Unhooked(t.program.Code[t.pc])} }

// give adds an operand.
func (t *translator) give(o operand) {
	o.pc = t.pc
	t.pending = append(t.pending, o)
}

func (t *translator) giveValue(e expression) { t.give(operand{value: e}) }

// take removes the last operands. The caller must evaluate each of them once, in order.
func (t *translator) take(count int) []operand {
	if count > len(t.pending) {
		if t.usesStack {
			t.spill()
		}
		t.pending, t.usesStack = append(fromStack(count-len(t.pending), t.pc), t.pending...), true
	}
	rest := len(t.pending) - count
	taken := slices.Clone(t.pending[rest:])
	t.pending = t.pending[:rest]
	return taken
}

func (t *translator) takeOne() expression { return t.take(1)[0].fastest() }

func (t *translator) takeTwo() (first, second expression) {
	operands := t.take(2)
	return operands[0].fastest(), operands[1].fastest()
}

// fromStack gives operands for the top slots of goja's stack. The last one to be evaluated pops them all.
func fromStack(count, pc int) (operands []operand) {
	for depth := count; depth > 1; depth-- {
		operands = append(operands, operand{value: peek(depth), pc: pc})
	}
	return append(operands, operand{pc: pc, value: func(r *Runner) value {
		vm := r.vm
		top := vm.Stack[vm.SP-1]
		vm.SP -= count
		return read(top)
	}})
}

// peek reads a slot of goja's stack, where the top has depth 1.
//
//go:noinline
func peek(depth int) expression {
	return func(r *Runner) value { return read(r.vm.Stack[r.vm.SP-depth]) }
}

func (t *translator) spill() {
	for _, o := range t.pending {
		t.current.steps = append(t.current.steps, step{run: o.fastest(), pushes: true, pc: o.pc})
	}
	t.pending, t.usesStack = nil, false
}

// step adds a statement, whose value is dropped.
func (t *translator) step(run expression) {
	t.spill()
	t.current.steps = append(t.current.steps, step{run: run, pc: t.pc})
}

// end finishes the block.
func (t *translator) end(run func(*Runner) *block) {
	b := t.current
	t.goOn(nil, nil, nil)
	b.end = run
}

// goOn finishes the block with a jump, or with a choice of two if there is a condition.
func (t *translator) goOn(condition test, next, otherwise *block) {
	t.spill()
	b := t.current
	b.condition, b.next, b.otherwise, b.end, b.endPC = condition, next, otherwise, nil, t.pc
	t.current = nil
}
