package tier

import (
	"math"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// mathFunction is one of Math's. It is known by its Go code, since a script may give any function its name.
type mathFunction struct {
	code uintptr
	// calculate gives what the function would for arity numbers. If it takes one, that is both x and y.
	calculate func(x, y float64) float64
	arity     int
}

var mathFunctions, mathFunctionsByCode = listMathFunctions()

// listMathFunctions leaves out hypot, whose rounding depends on how Go compiled goja's own.
func listMathFunctions() (byName map[core.Name]*mathFunction, byCode map[uintptr]*mathFunction) {
	byName, byCode = map[core.Name]*mathFunction{}, map[uintptr]*mathFunction{}
	object := goja.New().Get("Math").(*goja.Object)
	add := func(name string, arity int, calculate func(x, y float64) float64) {
		known := &mathFunction{core.NativeCode(object.Get(name).(*goja.Object)), calculate, arity}
		byName[core.Name(name)], byCode[known.code] = known, known
	}
	for name, calculate := range map[string]func(x, _ float64) float64{
		"abs":   func(x, _ float64) float64 { return math.Abs(x) },
		"sqrt":  func(x, _ float64) float64 { return math.Sqrt(x) },
		"floor": func(x, _ float64) float64 { return math.Floor(x) },
		"ceil":  func(x, _ float64) float64 { return math.Ceil(x) },
		"trunc": func(x, _ float64) float64 { return math.Trunc(x) },
		"sin":   func(x, _ float64) float64 { return math.Sin(x) },
		"cos":   func(x, _ float64) float64 { return math.Cos(x) },
		"tan":   func(x, _ float64) float64 { return math.Tan(x) },
		"asin":  func(x, _ float64) float64 { return math.Asin(x) },
		"acos":  func(x, _ float64) float64 { return math.Acos(x) },
		"atan":  func(x, _ float64) float64 { return math.Atan(x) },
		"exp":   func(x, _ float64) float64 { return math.Exp(x) },
		"log":   func(x, _ float64) float64 { return math.Log(x) },
		"round": round,
		"sign":  sign,
	} {
		add(name, 1, calculate)
	}
	add("atan2", 2, math.Atan2)
	add("min", 2, func(x, y float64) float64 { return min(x, y) })
	add("max", 2, func(x, y float64) float64 { return max(x, y) })
	return byName, byCode
}

// round takes a half up, where Go's takes it away from zero.
func round(x, _ float64) float64 {
	rounded := math.Round(x)
	if x-rounded == 0.5 {
		return math.Copysign(rounded+1, x)
	}
	return rounded
}

func sign(x, _ float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x
	}
	return math.Copysign(1, x)
}
