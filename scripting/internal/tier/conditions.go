package tier

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// test is compiled code that gives whether a condition holds.
type test = func(*Runner) bool

func init() {
	for name, compile := range map[string]func(at *site, left, right expression) test{
		"op_lt": less, "op_lte": atMost, "op_gt": greater, "op_gte": atLeast,
		"op_strict_eq":  func(_ *site, left, right expression) test { return identical(left, right, true) },
		"op_strict_neq": func(_ *site, left, right expression) test { return identical(left, right, false) },
		"op_eq":         func(at *site, left, right expression) test { return equal(at, left, right, true) },
		"op_neq":        func(at *site, left, right expression) test { return equal(at, left, right, false) },
	} {
		translations[name] = func(t *translator, _ core.Op) {
			left, right := t.takeTwo()
			t.giveTest(compile(t.site(), left, right))
		}
	}
	translations["not"] = func(t *translator, _ core.Op) {
		holds := t.takeTest()
		t.giveTest(func(r *Runner) bool { return !holds(r) })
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
	evaluate := condition.value
	return func(r *Runner) bool { return evaluate(r).truthy() }
}

func less(at *site, left, right expression) test {
	return func(r *Runner) bool {
		a, b := left(r), right(r)
		if a.isNumber() && b.isNumber() {
			return a.num < b.num
		}
		return r.slow(at, a, b).truthy()
	}
}

func atMost(at *site, left, right expression) test {
	return func(r *Runner) bool {
		a, b := left(r), right(r)
		if a.isNumber() && b.isNumber() {
			return a.num <= b.num
		}
		return r.slow(at, a, b).truthy()
	}
}

func greater(at *site, left, right expression) test {
	return func(r *Runner) bool {
		a, b := left(r), right(r)
		if a.isNumber() && b.isNumber() {
			return a.num > b.num
		}
		return r.slow(at, a, b).truthy()
	}
}

func atLeast(at *site, left, right expression) test {
	return func(r *Runner) bool {
		a, b := left(r), right(r)
		if a.isNumber() && b.isNumber() {
			return a.num >= b.num
		}
		return r.slow(at, a, b).truthy()
	}
}

// identical is === if want is true, and otherwise !==. It runs no script code, and cannot throw.
func identical(left, right expression, want bool) test {
	return func(r *Runner) bool {
		a, b := left(r), right(r)
		if a.isNumber() && b.isNumber() {
			return (a.num == b.num) == want
		}
		return r.box(a).StrictEquals(r.box(b)) == want
	}
}

// equal is == if want is true, and otherwise !=.
func equal(at *site, left, right expression, want bool) test {
	return func(r *Runner) bool {
		a, b := left(r), right(r)
		switch {
		case a.isNumber() && b.isNumber():
			return (a.num == b.num) == want
		case goja.IsNull(b.ref) || goja.IsUndefined(b.ref): // nothing is converted
			return r.box(a).Equals(b.ref) == want
		}
		return r.slow(at, a, b).truthy()
	}
}
