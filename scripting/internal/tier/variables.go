package tier

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// In goja's names, Stack is a local, and Stack1 one in a function whose arguments have moved to a
// Stash. Lex checks that the declaration has run. A store that ends in P does not keep the value.
func init() {
	translations["loadThisStack"] = func(t *translator, _ core.Op) { t.loadLocal(local{}) }
	translations["loadStack"] = func(t *translator, op core.Op) { t.loadLocal(localOf(max(op.N, 0))) }
	translations["loadStack1"] = func(t *translator, op core.Op) { t.loadLocal(local{offset: max(op.N, 0)}) }
	translations["loadStack1Lex"] = func(t *translator, op core.Op) { t.loadLocal(local{offset: op.N}) }
	translations["loadStackLex"] = func(t *translator, op core.Op) {
		if op.N < 0 && t.ops[0].Name == "enterFunc1" { // this way of entering leaves no slot for an argument that was not given
			at := t.site()
			t.giveValue(func(r *Runner) value { return r.slow(at) })
		} else {
			t.loadLocal(localOf(op.N))
		}
	}
	for _, name := range []string{"loadStash", "loadStashLex", "loadThisStash"} {
		translations[name] = (*translator).loadCaptured
	}
	translations["loadDynamic"] = (*translator).loadGlobal

	for name, checked := range map[string]bool{"storeStack": false, "initStack": false, "storeStackLex": true} {
		addStore(name, func(t *translator, op core.Op) expression { return t.storeLocal(localOf(op.N), checked) })
	}
	for name, checked := range map[string]bool{"storeStack1": false, "initStack1": false, "storeStack1Lex": true} {
		addStore(name, func(t *translator, op core.Op) expression { return t.storeLocal(local{offset: op.N}, checked) })
	}
	for name, checked := range map[string]bool{"storeStash": false, "initStash": false, "storeStashLex": true} {
		addStore(name, func(t *translator, op core.Op) expression { return t.storeCaptured(op, checked) })
	}
}

// addStore adds both forms of an assignment.
func addStore(name string, compile func(*translator, core.Op) expression) {
	translations[name] = func(t *translator, op core.Op) { t.giveValue(compile(t, op)) }
	translations[name+"P"] = func(t *translator, op core.Op) { t.step(compile(t, op)) }
}

// local is the place of a variable on goja's stack. The zero one is `this`.
type local struct {
	offset int
	// perArgument is 1 if it comes after the arguments, of which each call has its own number.
	perArgument int
}

// localOf reads goja's number for a variable: an argument's is negative.
func localOf(n int) local {
	if n > 0 {
		return local{offset: n, perArgument: 1}
	}
	return local{offset: -n}
}

func (l local) index(vm *core.VM) int { return vm.SB + l.offset + l.perArgument*vm.Args }

// loadLocal leaves an empty slot to goja, which gives undefined for a var and throws for a let.
func (t *translator) loadLocal(variable local) {
	at := t.site()
	o := operand{repeatable: true, variable: &variable, value: func(r *Runner) value {
		switch slot := r.vm.Stack[variable.index(r.vm)].(type) {
		case *cell:
			return number(slot.num)
		case *goja.Object:
			return value{ref: slot}
		case nil:
			return r.slow(at)
		default:
			return unbox(slot)
		}
	}}
	if variable != (local{}) { // `this` stays boxed
		o.formula = formula{{isLocal: true, variable: variable}}
	}
	t.give(o)
}

func (t *translator) storeLocal(variable local, checked bool) expression {
	at, source := t.site(), t.take(1)[0]
	evaluate := source.value
	general := func(r *Runner) value {
		v := evaluate(r)
		if index := variable.index(r.vm); checked && r.vm.Stack[index] == nil {
			r.slow(at, v)
		} else {
			r.write(index, v)
		}
		return v
	}
	if len(source.formula) < 2 {
		return general
	}
	f := source.formula
	if len(f) == 2 && f[1].operator == counting && f[1].isLocal && f[1].variable == variable {
		return countLocal(variable, f[0].constant, general)
	}
	return func(r *Runner) value {
		result := r.calculate(f)
		if !isUsual(result) {
			return general(r)
		}
		index := variable.index(r.vm)
		if c, isCell := r.vm.Stack[index].(*cell); isCell {
			c.num = result
		} else if !checked || r.vm.Stack[index] != nil {
			r.write(index, number(result))
		} else {
			return general(r)
		}
		return number(result)
	}
}

// countLocal is `i++` or `i--`.
//
//go:noinline
func countLocal(variable local, by float64, general expression) expression {
	return func(r *Runner) value {
		c, isCell := r.vm.Stack[variable.index(r.vm)].(*cell)
		if !isCell || !isCountable(c.num) {
			return general(r)
		}
		c.num += by
		return number(c.num)
	}
}

// captured is the place of a variable that a closure uses.
type captured struct{ level, index int }

func capturedOf(op core.Op) captured {
	level, index := op.StashPlace()
	return captured{level, index}
}

func (c captured) slot(vm *core.VM) *goja.Value {
	scope := vm.Stash
	for range c.level {
		scope = scope.Outer
	}
	return &scope.Values[c.index]
}

func (t *translator) loadCaptured(op core.Op) {
	at, variable := t.site(), capturedOf(op)
	load := func(r *Runner) value {
		switch held := (*variable.slot(r.vm)).(type) {
		case *goja.Object:
			return value{ref: held}
		case nil:
			return r.slow(at)
		default:
			return unbox(held)
		}
	}
	// Each function of live code starts by testing one, which is false until its file is edited.
	truthy := func(r *Runner) bool { return !core.IsFalse(*variable.slot(r.vm)) && load(r).truthy() }
	t.give(operand{repeatable: true, value: load, test: truthy})
}

func (t *translator) storeCaptured(op core.Op, checked bool) expression {
	at, variable, source := t.site(), capturedOf(op), t.takeOne()
	return func(r *Runner) value {
		v := source(r)
		if slot := variable.slot(r.vm); checked && *slot == nil {
			r.slow(at, v)
		} else {
			*slot = r.box(v)
		}
		return v
	}
}

func (t *translator) loadGlobal(op core.Op) {
	at, k := t.site(), keyOf(op.Key(), false)
	plain := isPlainName(k.text)
	t.give(operand{global: k.text, value: func(r *Runner) value {
		if plain && r.vm.IsGlobal(k.text) {
			if known := r.lookUp(r.vm.R.GlobalObject(), k); known != nil {
				return known.value
			}
		}
		return r.slow(at)
	}})
}
