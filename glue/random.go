package glue

import (
	"errors"
	"math"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"
)

func (c call) array(i int) []goja.Value {
	if object, ok := c.Argument(i).(*goja.Object); !ok || c.Kind(object) != ArrayObject {
		c.wrong(i, "an array")
	}
	return c.list(i).Arguments
}

func randomCalls() *category {
	r := &category{name: "Random", exported: "Random", form: namespaceForm, doc: "The world's seeded stream, which Math.random shares."}
	r.method("value(): number", Pure, "Gives a number from 0 to below 1.", func(c call) goja.Value { return c.value(c.random().Float64()) })
	r.method("range(min: number, max: number): number", Pure, "Gives a number from min to below max.", func(c call) goja.Value {
		return c.value(c.finite(0) + (c.finite(1)-c.finite(0))*c.random().Float64())
	})
	r.method("int(min: number, max: number): number", Pure, "Gives a whole number from min to max, both included.", func(c call) goja.Value {
		least, most := math.Ceil(c.finite(0)), math.Floor(c.finite(1))
		if most < least {
			c.fail(errors.New("no whole number lies from min to max"))
		}
		return c.value(least + math.Floor((most-least+1)*c.random().Float64()))
	})
	r.method("chance(probability: number): boolean", Pure, "Gives true with a probability from 0 to 1.", func(c call) goja.Value { return c.value(c.random().Float64() < c.finite(0)) })
	r.method("pick<T>(items: readonly T[]): T", Pure, "Gives one of the items.", func(c call) goja.Value {
		items := c.array(0)
		if len(items) == 0 {
			c.wrong(0, "an array with something in it")
		}
		return items[c.random().IntN(len(items))]
	})
	r.method("shuffle<T>(items: readonly T[]): T[]", Pure, "Gives a shuffled copy.", func(c call) goja.Value {
		items := c.array(0)
		c.random().Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		return arrayOf(c.Bindings, items, orUndefined)
	})
	r.method("direction(): Vec3", Pure, "Gives a direction with length 1.", func(c call) goja.Value {
		y, turn := 2*c.random().Float64()-1, 2*math.Pi*c.random().Float64()
		return c.newVec3(mgl64.Vec3{math.Sqrt(1-y*y) * math.Cos(turn), y, math.Sqrt(1-y*y) * math.Sin(turn)})
	})
	return r
}
