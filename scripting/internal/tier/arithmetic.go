package tier

import (
	"math"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// Each operation has a closure of its own, so Go cannot fuse a multiplication with an addition, which would round differently.
func init() {
	for name, compile := range map[string]func(at *site, left, right expression) expression{
		"add": add, "sub": subtract, "mul": multiply, "div": divide, "mod": remainder,
	} {
		translations[name] = func(t *translator, _ core.Op) {
			left, right := t.takeTwo()
			t.giveValue(compile(t.site(), left, right))
		}
	}
	for name, operation := range map[string]func(a, b int32) float64{
		"and": func(a, b int32) float64 { return float64(a & b) },
		"or":  func(a, b int32) float64 { return float64(a | b) },
		"xor": func(a, b int32) float64 { return float64(a ^ b) },
		"sal": func(a, b int32) float64 { return float64(a << (b & 31)) },
		"sar": func(a, b int32) float64 { return float64(a >> (b & 31)) },
		"shr": func(a, b int32) float64 { return float64(uint32(a) >> (b & 31)) },
	} {
		translations[name] = func(t *translator, _ core.Op) {
			left, right := t.takeTwo()
			t.giveValue(bitwise(t.site(), left, right, operation))
		}
	}
	for name, compile := range map[string]func(at *site, operand expression) expression{
		"toNumber": toNumber, "plus": toNumber, "neg": negate, "bnot": complement,
		"inc": func(at *site, operand expression) expression { return count(at, operand, 1) },
		"dec": func(at *site, operand expression) expression { return count(at, operand, -1) },
	} {
		translations[name] = func(t *translator, _ core.Op) { t.giveValue(compile(t.site(), t.takeOne())) }
	}
}

// isUsual reports whether goja would have a sum or a product in its usual form.
// It works out 2⁵³ + 1 as an int, and then rounds that to 2⁵³ but leaves it a float.
func isUsual(result float64) bool { return math.Abs(result) != core.MaxInteger }

func add(at *site, left, right expression) expression {
	return func(r *Runner) value {
		a, b := left(r), right(r)
		if sum := a.num + b.num; a.isNumber() && b.isNumber() && isUsual(sum) {
			return number(sum)
		}
		return r.slow(at, a, b)
	}
}

func subtract(at *site, left, right expression) expression {
	return func(r *Runner) value {
		a, b := left(r), right(r)
		if difference := a.num - b.num; a.isNumber() && b.isNumber() && isUsual(difference) {
			return number(difference)
		}
		return r.slow(at, a, b)
	}
}

func multiply(at *site, left, right expression) expression {
	return func(r *Runner) value {
		a, b := left(r), right(r)
		if product := a.num * b.num; a.isNumber() && b.isNumber() && isUsual(product) {
			return number(product)
		}
		return r.slow(at, a, b)
	}
}

func divide(at *site, left, right expression) expression {
	return func(r *Runner) value {
		a, b := left(r), right(r)
		if a.isNumber() && b.isNumber() {
			return number(a.num / b.num)
		}
		return r.slow(at, a, b)
	}
}

func remainder(at *site, left, right expression) expression {
	return func(r *Runner) value {
		a, b := left(r), right(r)
		if !a.isNumber() || !b.isNumber() {
			return r.slow(at, a, b)
		}
		if x, y := int64(a.num), int64(b.num); isCount(x, a.num) && isCount(y, b.num) {
			return number(float64(x % y)) // math.Mod takes many times as long
		}
		return number(math.Mod(a.num, b.num))
	}
}

// isCount reports whether a number is whole and positive, given what it converts to.
func isCount(whole int64, num float64) bool {
	return whole > 0 && whole < 1<<62 && float64(whole) == num
}

// bits gives a number as the bit operators see it. It leaves to goja those too large for Go to convert, and NaN.
func (v value) bits() (int32, bool) {
	return int32(int64(v.num)), v.isNumber() && math.Abs(v.num) < 1<<62
}

func bitwise(at *site, left, right expression, operation func(a, b int32) float64) expression {
	return func(r *Runner) value {
		a, b := left(r), right(r)
		x, leftFits := a.bits()
		y, rightFits := b.bits()
		if leftFits && rightFits {
			return number(operation(x, y))
		}
		return r.slow(at, a, b)
	}
}

func complement(at *site, operand expression) expression {
	return func(r *Runner) value {
		v := operand(r)
		if x, fits := v.bits(); fits {
			return number(float64(^x))
		}
		return r.slow(at, v)
	}
}

func toNumber(at *site, operand expression) expression {
	return func(r *Runner) value {
		v := operand(r)
		if v.isNumber() {
			return v
		}
		return r.slow(at, v)
	}
}

// From -0, goja's negation and counting give a whole number as a float.
func (v value) isNegativeZero() bool { return math.Float64bits(v.num) == 1<<63 }

func negate(at *site, operand expression) expression {
	return func(r *Runner) value {
		v := operand(r)
		if v.isNumber() && !v.isNegativeZero() {
			return number(-v.num)
		}
		return r.slow(at, v)
	}
}

func count(at *site, operand expression, by float64) expression {
	return func(r *Runner) value {
		v := operand(r)
		if _, whole := v.integer(); whole && !v.isNegativeZero() {
			return number(v.num + by)
		}
		return r.slow(at, v)
	}
}
