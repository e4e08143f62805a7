package tier

import (
	"math"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// operator is an operation on numbers. Each is worked out apart from the next, so
// Go cannot fuse a multiplication with an addition, which would round differently.
type operator uint8

const (
	starting operator = iota // a formula
	adding
	subtracting
	multiplying
	dividing
	remainder
	negating
	counting // by its second operand
	and
	or
	xor
	shiftingLeft
	shiftingRight
	shiftingUnsigned
)

func init() {
	for name, op := range map[string]operator{
		"add": adding, "sub": subtracting, "mul": multiplying, "div": dividing, "mod": remainder,
		"and": and, "or": or, "xor": xor, "sal": shiftingLeft, "sar": shiftingRight, "shr": shiftingUnsigned,
	} {
		translations[name] = func(t *translator, _ core.Op) { t.binary(op) }
	}
	translations["neg"] = func(t *translator, _ core.Op) { t.unary(negating, 0) }
	translations["bnot"] = func(t *translator, _ core.Op) { t.unary(xor, -1) }
	translations["inc"] = func(t *translator, _ core.Op) { t.unary(counting, 1) }
	translations["dec"] = func(t *translator, _ core.Op) { t.unary(counting, -1) }
	translations["toNumber"] = (*translator).toNumber
	translations["plus"] = (*translator).toNumber
}

// apply gives NaN if either operand is NaN, and for any that it leaves to goja.
func (op operator) apply(x, y float64) float64 {
	switch op {
	case adding:
		return x + y
	case subtracting:
		return x - y
	case multiplying:
		return x * y
	case dividing:
		return x / y
	}
	return op.applyRarer(x, y)
}

func (op operator) applyRarer(x, y float64) float64 {
	switch op {
	case remainder:
		if a, b := int64(x), int64(y); isCount(a, x) && isCount(b, y) {
			return float64(a % b) // math.Mod takes many times as long
		}
		return math.Mod(x, y)
	case negating: // from -0, goja gives 0 as a float
		if !isNegativeZero(x) {
			return -x
		}
	case counting:
		if isCountable(x) {
			return x + y
		}
	default:
		if math.Abs(x) < convertible && math.Abs(y) < convertible {
			return op.applyToBits(int32(int64(x)), int32(int64(y)))
		}
	}
	return math.NaN()
}

// convertible is a size under which Go's conversion of a float to an int64 is the same on every machine.
const convertible = 1 << 62

// isCount reports whether a number is whole and positive, given what it converts to.
func isCount(whole int64, num float64) bool {
	return whole > 0 && whole < convertible && float64(whole) == num
}

// isCountable is false for -0 and for a fraction, from which goja counts to a float even if the result is whole.
func isCountable(num float64) bool { return float64(int32(num)) == num && !isNegativeZero(num) }

func isNegativeZero(num float64) bool { return math.Float64bits(num) == 1<<63 }

func (op operator) applyToBits(a, b int32) float64 {
	switch op {
	case and:
		return float64(a & b)
	case or:
		return float64(a | b)
	case xor:
		return float64(a ^ b)
	case shiftingLeft:
		return float64(a << (b & 31))
	case shiftingRight:
		return float64(a >> (b & 31))
	}
	return float64(uint32(a) >> (b & 31))
}

// isUsual reports whether a result is certain to be goja's, and in its usual form. NaN is
// not, and nor is 2⁵³: goja works out 2⁵³ + 1 as an int, and then rounds it but leaves it a float.
func isUsual(result float64) bool {
	square := result * result // cheaper than Abs, and no other number has that of 2⁵³
	return square < core.MaxInteger*core.MaxInteger || square > core.MaxInteger*core.MaxInteger
}

func (t *translator) binary(op operator) {
	at, operands := t.site(), t.take(2)
	left, right := operands[0], operands[1]
	if f := combine(op, left.formula, right.formula); f != nil {
		t.give(operand{formula: f, value: op.binary(at, left.value, right.value)})
	} else if len(right.formula) == 1 {
		t.giveValue(op.withTerm(at, left.fastest(), &right.formula[0], right.value))
	} else {
		t.giveValue(op.binary(at, left.fastest(), right.fastest()))
	}
}

//go:noinline
func (op operator) binary(at *site, left, right expression) expression {
	return func(r *Runner) value {
		a, b := left(r), right(r)
		if a.isNumber() && b.isNumber() {
			if result := op.apply(a.num, b.num); isUsual(result) {
				return number(result)
			}
		}
		return r.slow(at, a, b)
	}
}

// withTerm is binary for a second operand that is a constant or a local, as in `this.speed * dt`.
//
//go:noinline
func (op operator) withTerm(at *site, left expression, right *term, general expression) expression {
	return func(r *Runner) value {
		a, y := left(r), right.peek(r.vm)
		if math.IsNaN(y) && right.isLocal {
			y = r.unboxLocal(right.variable)
		}
		if result := op.apply(a.num, y); a.isNumber() && isUsual(result) {
			return number(result)
		}
		return r.slow(at, a, general(r))
	}
}

func (t *translator) unary(op operator, other float64) {
	at, source := t.site(), t.take(1)[0]
	evaluate := source.value
	general := func(r *Runner) value {
		v := evaluate(r)
		if v.isNumber() {
			if result := op.apply(v.num, other); isUsual(result) {
				return number(result)
			}
		}
		return r.slow(at, v)
	}
	t.give(operand{formula: combine(op, source.formula, formula{{constant: other}}), value: general})
}

// toNumber changes nothing about a formula.
func (t *translator) toNumber(core.Op) {
	at, source := t.site(), t.take(1)[0]
	evaluate := source.value
	t.give(operand{formula: source.formula, value: func(r *Runner) value {
		v := evaluate(r)
		if v.isNumber() {
			return v
		}
		return r.slow(at, v)
	}})
}
