package tier

import (
	"math"
	"sync"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// native is a function of goja's or of the engine's. It is known by its Go code, since a script may give any function any name.
type native struct {
	code uintptr
	// calculate, if set, gives what the function would for arity numbers. If it takes one, that is both x and y.
	calculate func(x, y float64) float64
	arity     int
}

func nativeWith(code uintptr) *native {
	if known := mathFunctions()[code]; known != nil {
		return known
	}
	return &native{code: code}
}

// mathFunctions leaves out hypot, whose rounding depends on how Go compiled goja's own.
var mathFunctions = sync.OnceValue(func() map[uintptr]*native {
	known, object := map[uintptr]*native{}, goja.New().Get("Math").(*goja.Object)
	add := func(name string, arity int, calculate func(x, y float64) float64) {
		code := core.NativeCode(object.Get(name).(*goja.Object))
		known[code] = &native{code, calculate, arity}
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
	return known
})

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
