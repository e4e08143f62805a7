package glue

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
)

type parts = vectors.Parts

// vectorCategory has what every kind of vector shares. In its signatures, Self stands for the class.
type vectorCategory struct {
	*category
	kind vectors.Kind
}

func newVectorCategory(kind vectors.Kind, doc string, defaults vectors.Parts) vectorCategory {
	name, keys := kind.String(), kind.Keys()
	v := vectorCategory{&category{Name: name, Exported: name, Doc: doc}, kind}
	v.Constructor = "constructor(" + strings.Join(keys, "?: number, ") + "?: number)"
	v.Construct = func(c call, prototype *goja.Object) *goja.Object {
		var value vectors.Parts
		for i := range keys {
			value[i] = c.NumberOr(c.Arg(i), defaults[i])
		}
		return c.Vectors.Construct(kind, value, prototype)
	}
	for _, key := range keys {
		v.Declared = append(v.Declared, key+": number;")
	}
	v.pure("clone(): Self", "Gives a copy, which is never a live view.", func(c call) goja.Value { return c.Vectors.New(kind, c.ThisParts(kind)) })
	v.pure("set("+strings.Join(keys, ": number, ")+": number): this", "Changes this one in place.", calls.Indexed(func(c call) goja.Value {
		var value vectors.Parts
		for i := range keys {
			value[i] = c.Number(c.Arg(i))
		}
		c.ThisVector(kind).Store(value)
		return c.This
	}))
	v.pure("copy(from: Self): this", "Changes this one in place to equal another.", func(c call, from arg) goja.Value {
		c.ThisVector(kind).Store(c.Vector(from, kind))
		return c.This
	})
	v.pure("equals(other: Self, tolerance?: number): boolean", "Compares by value, exactly unless a tolerance is given.", func(c call, other, tolerance arg) goja.Value {
		a, b := c.ThisParts(kind), c.Vector(other, kind)
		return c.Result(a == b || a.Sub(b).Length() <= c.NumberOr(tolerance, -1))
	})
	v.pure("toArray(): number[]", "Gives the components.", func(c call) goja.Value {
		value := c.ThisParts(kind)
		return objects.ArrayOf(c.Objects, value[:len(keys)], func(n float64) goja.Value { return c.Result(n) })
	})
	v.pure("toString(): string", "Gives the components as text.", func(c call) goja.Value {
		value, parts := c.ThisParts(kind), make([]string, len(keys))
		for i := range parts {
			parts[i] = c.Result(value[i]).String()
		}
		return c.Result("(" + strings.Join(parts, ", ") + ")")
	})
	return v
}

func (v vectorCategory) pure(signature, doc string, body calls.Body) {
	v.Method(strings.ReplaceAll(signature, "Self", v.Name), gate.Pure, doc, body)
}

func (v vectorCategory) constant(name string, value vectors.Parts) {
	v.PropertyAs(calls.UpperFirst(name), "static "+name+": "+v.Name, gate.Pure, "A new one each time.", func(c call) goja.Value { return c.Vectors.New(v.kind, value) }, nil)
}

func (v vectorCategory) arithmetic() {
	kind := v.kind
	v.calculates("add(other: Self): Self", "Gives the sum.", calculation{
		takesOther: true, vector: func(a, b parts, _ float64) parts { return a.Add(b) },
	})
	v.calculates("sub(other: Self): Self", "Gives the difference.", calculation{
		takesOther: true, vector: func(a, b parts, _ float64) parts { return a.Sub(b) },
	})
	v.calculates("scale(by: number): Self", "Gives a multiple.", calculation{
		takesNumber: true, vector: func(a, _ parts, by float64) parts { return a.Scale(by, kind) },
	})
	v.calculates("mul(other: Self): Self", "Multiplies component by component.", calculation{
		takesOther: true, vector: func(a, b parts, _ float64) parts { return parts{a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]} },
	})
	v.calculates("lerp(to: Self, t: number): Self", "Gives the value a fraction t of the way to another.", calculation{
		takesOther: true, takesNumber: true, vector: func(from, to parts, t float64) parts { return from.Add(to.Sub(from).Scale(t, kind)) },
	})
}

func vectorCalls(kind vectors.Kind) *category {
	v := newVectorCategory(kind, "A vector. Its methods give new values unless they say otherwise.", vectors.Parts{})
	v.arithmetic()
	v.constant("zero", vectors.Parts{})
	v.constant("one", vectors.Parts{1, 1, 1, 1}.Scale(1, kind))
	v.calculates("addScaled(other: Self, by: number): Self", "Gives this plus a multiple of another, in one call.", calculation{
		takesOther: true, takesNumber: true, vector: func(a, b parts, by float64) parts { return a.Add(b.Scale(by, kind)) },
	})
	v.calculates("negate(): Self", "Gives the opposite.", calculation{
		vector: func(a, _ parts, _ float64) parts { return parts{}.Sub(a) },
	})
	v.calculates("dot(other: Self): number", "Gives the dot product.", calculation{
		takesOther: true, number: func(a, b parts) float64 { return a.Dot(b) },
	})
	v.calculates("length(): number", "Gives the length.", calculation{
		number: func(a, _ parts) float64 { return a.Length() },
	})
	v.pure("lengthSquared(): number", "Gives the square of the length.", func(c call) goja.Value { return c.Result(c.ThisParts(kind).Dot(c.ThisParts(kind))) })
	v.calculates("distance(to: Self): number", "Gives the distance to a point.", calculation{
		takesOther: true, number: func(a, b parts) float64 { return a.Sub(b).Length() },
	})
	v.calculates("normalize(): Self", "Gives the direction, with length 1. Zero stays zero.", calculation{
		vector: func(a, _ parts, _ float64) parts { return a.WithLength(1, kind) },
	})
	v.pure("clampLength(max: number): Self", "Gives this, shortened to max if it is longer.", func(c call, highest arg) goja.Value {
		value, limit := c.ThisParts(kind), c.NotNegative(highest)
		if value.Length() > limit {
			value = value.WithLength(limit, kind)
		}
		return c.Vectors.New(kind, value)
	})
	v.pure("moveTowards(target: Self, maxDistance: number): Self", "Gives a point nearer the target, and never past it.", func(c call, target, maxDistance arg) goja.Value {
		from, to, limit := c.ThisParts(kind), c.Vector(target, kind), c.NotNegative(maxDistance)
		if gap := to.Sub(from); gap.Length() > limit {
			to = from.Add(gap.WithLength(limit, kind))
		}
		return c.Vectors.New(kind, to)
	})
	v.pure("reflect(normal: Self): Self", "Gives this as bounced off a surface with a unit normal.", func(c call, normal arg) goja.Value {
		value, unit := c.ThisParts(kind), c.Vector(normal, kind)
		return c.Vectors.New(kind, value.Sub(unit.Scale(2*value.Dot(unit), kind)))
	})
	if kind == vectors.Vec3 {
		v.constant("up", vectors.Parts{0, 1, 0})
		v.constant("down", vectors.Parts{0, -1, 0})
		v.constant("right", vectors.Parts{1, 0, 0})
		v.constant("forward", vectors.Parts{0, 0, -1})
		v.pure("cross(other: Self): Self", "Gives the cross product.", func(c call, other arg) goja.Value {
			return c.Vectors.NewVec3(c.ThisParts(kind).Vec3().Cross(c.Vec3(other)))
		})
	}
	return v.category
}
