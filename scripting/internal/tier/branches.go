package tier

import "github.com/filbert/filbert/internal/gojaprivate/core"

// branch describes a jump that depends on whether an operand is truthy.
type branch struct {
	when bool
	// keeps is true if the operand stays on the stack when the jump is taken, as for && and ||.
	keeps bool
}

var branches = map[string]branch{"jeqP": {true, false}, "jneP": {false, false}, "jeq": {true, true}, "jne": {false, true}}

func init() {
	for name := range branches {
		translations[name] = (*translator).branch
	}
	translations["jump"] = func(t *translator, op core.Op) { t.goOn(nil, t.blockAt(t.pc+op.N), nil) }
	translations["iterNext"] = func(t *translator, op core.Op) {
		at, body, done := t.site(), t.next(), t.blockAt(t.pc+op.N)
		t.end(func(r *Runner) *block {
			if r.vm.Advance() {
				return body
			}
			return r.exec(at, done) // it takes no operand
		})
	}
	translations["enumGet"] = func(t *translator, _ core.Op) {
		t.giveValue(func(r *Runner) value { return unbox(r.vm.Current()) })
	}
}

func (t *translator) branch(op core.Op) {
	kind := branches[op.Name]
	pc, keeps := t.follow(t.pc+op.N, kind)
	taken, passed := t.blockAt(pc), t.next()
	if keeps {
		condition := t.takeOne()
		t.end(func(r *Runner) *block {
			v := condition(r)
			if v.truthy() != kind.when {
				return passed
			}
			r.push(v)
			return taken
		})
		return
	}
	if kind.when {
		t.goOn(t.takeTest(), taken, passed)
	} else {
		t.goOn(t.takeTest(), passed, taken)
	}
}

// follow goes past the branches that would test a kept operand again. In `if (a && b)`, a false `a` jumps straight to the else.
func (t *translator) follow(pc int, first branch) (target int, keeps bool) {
	for keeps = first.keeps; keeps; {
		op := t.ops[pc]
		again, isBranch := branches[op.Name]
		if !isBranch {
			break
		}
		if again.when != first.when {
			return pc + 1, false
		}
		pc, keeps = pc+op.N, again.keeps
	}
	return pc, keeps
}
