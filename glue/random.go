package glue

import (
	"errors"
	"math"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/objects"
)

func randomCalls() *category {
	r := &category{Name: "Random", Exported: "Random", Form: calls.NamespaceForm, Doc: "The world's seeded stream, which Math.random shares."}
	r.Method("value(): number", gate.Pure, "Gives a number from 0 to below 1.", func(c call) goja.Value { return c.Result(c.Gate.Random().Float64()) })
	r.Method("range(min: number, max: number): number", gate.Pure, "Gives a number from min to below max.", func(c call, lowest, highest arg) goja.Value {
		return c.Result(c.Finite(lowest) + (c.Finite(highest)-c.Finite(lowest))*c.Gate.Random().Float64())
	})
	r.Method("int(min: number, max: number): number", gate.Pure, "Gives a whole number from min to max, both included.", func(c call, lowest, highest arg) goja.Value {
		least, most := math.Ceil(c.Finite(lowest)), math.Floor(c.Finite(highest))
		if most < least {
			c.Fail(errors.New("no whole number lies from min to max"))
		}
		return c.Result(least + math.Floor((most-least+1)*c.Gate.Random().Float64()))
	})
	r.Method("chance(probability: number): boolean", gate.Pure, "Gives true with a probability from 0 to 1.", func(c call, probability arg) goja.Value {
		return c.Result(c.Gate.Random().Float64() < c.Finite(probability))
	})
	r.Method("pick<T>(items: readonly T[]): T", gate.Pure, "Gives one of the items.", func(c call, items arg) goja.Value {
		list := c.Array(items)
		if len(list) == 0 {
			c.Wrong(items, "an array with something in it")
		}
		return list[c.Gate.Random().IntN(len(list))]
	})
	r.Method("shuffle<T>(items: readonly T[]): T[]", gate.Pure, "Gives a shuffled copy.", func(c call, items arg) goja.Value {
		list := c.Array(items)
		c.Gate.Random().Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		return objects.ArrayOf(c.Objects, list, objects.OrUndefined)
	})
	r.Method("direction(): Vec3", gate.Pure, "Gives a direction with length 1.", func(c call) goja.Value {
		y, turn := 2*c.Gate.Random().Float64()-1, 2*math.Pi*c.Gate.Random().Float64()
		return c.Vectors.NewVec3(mgl64.Vec3{math.Sqrt(1-y*y) * math.Cos(turn), y, math.Sqrt(1-y*y) * math.Sin(turn)})
	})
	return r
}
