package glue

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// calculation is a method of a vector that only works out a new one, or a number. Compiled code takes a
// shortcut to it. Both ways call the one Go function, so they round alike even where Go fuses operations.
type calculation struct {
	// It takes perhaps another vector, and then perhaps a number.
	takesOther, takesNumber bool
	// One of these is set.
	vector func(this, other vectors.Parts, number float64) vectors.Parts
	number func(this, other vectors.Parts) float64
}

func (v vectorCategory) calculates(signature, doc string, calculate calculation) {
	kind := v.kind
	v.pure(signature, doc, calls.Indexed(func(c call) goja.Value {
		var other vectors.Parts
		var number float64
		this, next := c.ThisParts(kind), 0
		if calculate.takesOther {
			other, next = c.Vector(c.Arg(0), kind), 1
		}
		if calculate.takesNumber {
			number = c.Number(c.Arg(next))
		}
		if calculate.number != nil {
			return c.Result(calculate.number(this, other))
		}
		return c.Vectors.New(kind, calculate.vector(this, other, number))
	}))
	v.Shortcut(func(r *calls.Runtime) core.Shortcut { return calculate.shortcut(r.Vectors, kind) })
}

// shortcut leaves views to the usual way, since reading one may fail.
//
//go:noinline
func (c calculation) shortcut(maker *vectors.Maker, kind vectors.Kind) core.Shortcut {
	return func(thisObject, otherObject, spare *goja.Object, call *core.QuickCall) (goja.Value, bool) {
		this := vectors.PartsOf(thisObject, kind)
		other := this
		if otherObject != nil {
			other = vectors.PartsOf(otherObject, kind)
		}
		if this == nil || other == nil || (otherObject != nil) != c.takesOther || (call.Count == 1) != c.takesNumber {
			return nil, false
		}
		if c.number != nil {
			call.Result = c.number(*this, *other)
			return nil, true
		}
		result := c.vector(*this, *other, call.Numbers[0])
		if spare == nil {
			return maker.New(kind, result), true
		}
		*vectors.PartsOf(spare, kind) = result
		return spare, true
	}
}
