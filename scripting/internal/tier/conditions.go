package tier

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// test is compiled code that gives whether a condition holds.
type test = func(*Runner) bool

func init() {
	for name, order := range map[string]comparison{
		"op_lt": {less: true}, "op_lte": {less: true, equal: true}, "op_gt": {greater: true}, "op_gte": {greater: true, equal: true},
		"op_strict_eq": {equal: true, strict: true}, "op_strict_neq": {less: true, greater: true, strict: true},
		"op_eq": {equal: true, loose: true}, "op_neq": {less: true, greater: true, loose: true},
	} {
		translations[name] = func(t *translator, _ core.Op) { t.compare(order) }
	}
	translations["not"] = func(t *translator, _ core.Op) {
		condition := t.take(1)[0]
		if holds := condition.test; holds != nil {
			t.giveTest(func(r *Runner) bool { return !holds(r) })
		} else {
			evaluate := condition.fastest()
			t.giveTest(func(r *Runner) bool { return !evaluate(r).truthy() })
		}
	}
}

func (t *translator) giveTest(holds test) {
	t.give(operand{test: holds, value: func(r *Runner) value { return boolean(holds(r)) }})
}

func (t *translator) takeTest() test {
	condition := t.take(1)[0]
	if condition.test != nil {
		return condition.test
	}
	evaluate := condition.fastest()
	return func(r *Runner) bool { return evaluate(r).truthy() }
}

// comparison says for which orders of two numbers it holds.
type comparison struct {
	less, equal, greater bool
	// strict is true of === and !==, and loose of == and !=.
	strict, loose bool
}

// of reports false for ordered if either is NaN.
func (c *comparison) of(x, y float64) (holds, ordered bool) {
	switch {
	case x < y:
		return c.less, true
	case x > y:
		return c.greater, true
	}
	return c.equal, x == y
}

func (t *translator) compare(c comparison) {
	at, operands := t.site(), t.take(2)
	general := c.general(at, operands[0].fastest(), operands[1].fastest())
	difference := combine(subtracting, operands[0].formula, operands[1].formula)
	if difference == nil {
		t.giveTest(general)
		return
	}
	// The difference of two floats is 0 only if they are equal, and is NaN for two infinities.
	calculated := func(r *Runner) bool {
		if holds, ordered := c.of(r.calculate(difference), 0); ordered {
			return holds
		}
		return general(r)
	}
	if len(operands[0].formula) > 1 || len(operands[1].formula) > 1 {
		t.giveTest(calculated)
		return
	}
	left, right := &operands[0].formula[0], &operands[1].formula[0]
	t.giveTest(func(r *Runner) bool { // as in `i < count`
		if holds, ordered := c.of(left.peek(r.vm), right.peek(r.vm)); ordered {
			return holds
		}
		return calculated(r)
	})
}

//go:noinline
func (c *comparison) general(at *site, left, right expression) test {
	return func(r *Runner) bool {
		a, b := left(r), right(r)
		if a.isNumber() && b.isNumber() {
			if holds, ordered := c.of(a.num, b.num); ordered {
				return holds
			}
		}
		// These two convert nothing, so they run no script code and cannot throw.
		if c.strict {
			return r.box(a).StrictEquals(r.box(b)) == c.equal
		}
		if c.loose && (goja.IsNull(b.ref) || goja.IsUndefined(b.ref)) {
			return r.box(a).Equals(b.ref) == c.equal
		}
		return r.slow(at, a, b).truthy()
	}
}
