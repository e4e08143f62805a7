package tier

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// A call ends its block, and the callee runs in the same loop as its caller. So compiled
// code never waits on Go's stack for a function in which goja might catch an error. The one exception is callWithin.
func init() {
	translations["call"] = (*translator).call
	translations["ret"] = (*translator).ret
}

// callSite is where the stack holds `this`, a callee and some arguments.
type callSite struct {
	site
	count int
	after *block
	// givesTemporary is true if its result goes straight to another call, as `this` or as the last argument.
	givesTemporary bool
	mayBeMath      bool
}

func (t *translator) call(op core.Op) {
	if t.callMath(op.N) {
		return
	}
	c := &callSite{site: *t.site(), count: op.N, after: t.next(), mayBeMath: t.usesMath}
	following := t.ops[t.pc+1].Name
	c.givesTemporary = following == "getPropCallee" || following == "call"
	t.end(c.run)
}

func (c *callSite) run(r *Runner) *block {
	vm := r.vm
	if callee, isObject := vm.Stack[vm.SP-c.count-1].(*goja.Object); isObject {
		_, thisIsUnboxed := vm.Stack[vm.SP-c.count-2].(*cell)
		if core.IsScriptFunction(callee) && !thisIsUnboxed {
			first := r.transfer(&c.site)
			if first == nil {
				r.boxTop(c.count)
			}
			return first
		}
		if shortcut := core.ShortcutOf(callee); shortcut != nil && c.takeShortcut(r, shortcut) || c.mayBeMath && c.calculate(r, callee) {
			return c.after
		}
	}
	r.boxTop(c.count + 2)
	return r.exec(&c.site, c.after)
}

// calculate takes the place of a call to one of Math's functions, or reports false.
// It is for those that callMath cannot take, as when an argument has a call in it.
func (c *callSite) calculate(r *Runner, callee *goja.Object) bool {
	vm, known := r.vm, mathFunctionsByCode[core.NativeCode(callee)]
	if known == nil || known.arity != c.count || !vm.CanCall() {
		return false
	}
	first, last := read(vm.Stack[vm.SP-c.count]), read(vm.Stack[vm.SP-1])
	if !first.isNumber() || !last.isNumber() {
		return false
	}
	vm.SP -= c.count + 1
	r.write(vm.SP-1, number(known.calculate(first.num, last.num)))
	return true
}

func (t *translator) ret(core.Op) {
	at, result := t.site(), t.takeOne()
	t.end(func(r *Runner) *block {
		v := result(r)
		r.pushBoxed(goja.Undefined()) // for goja to return, and v to replace
		caller := r.transfer(at)
		if caller == nil {
			r.vm.Stack[r.vm.SP-1] = r.box(v)
		} else {
			r.write(r.vm.SP-1, v)
		}
		return caller
	})
}
