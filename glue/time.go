package glue

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
)

func timeCalls() *category {
	t := &category{Name: "Time", Exported: "Time", Form: calls.NamespaceForm, Doc: "The simulated clock, in seconds. In onRender it shows the frame's time."}
	t.Property("delta: number", "The length of this step, scaled.", func(c call) goja.Value { return c.Result(c.World.Time().Delta) }, nil)
	t.Property("elapsed: number", "The scaled time since play began.", func(c call) goja.Value { return c.Result(c.World.Time().Elapsed) }, nil)
	t.Property("unscaledDelta: number", "The length of a step.", func(c call) goja.Value { return c.Result(c.World.Time().UnscaledDelta) }, nil)
	t.Property("unscaledElapsed: number", "The time since play began.", func(c call) goja.Value { return c.Result(c.World.Time().UnscaledElapsed) }, nil)
	t.Property("step: number", "The steps completed.", func(c call) goja.Value { return c.Result(c.World.Time().Step) }, nil)
	t.Property("scale: number", "The speed of play. At 0, updates get a delta of 0 and only unscaled timers go on.",
		func(c call) goja.Value { return c.Result(c.World.Time().Scale) },
		func(c call, value arg) { c.Check(c.World.SetTimeScale(c.Number(value))) })
	return t
}

func performanceCalls() *category {
	p := &category{Name: "Performance", Exported: "performance", Form: calls.GlobalForm, Doc: "The clock that packages expect."}
	p.Method("now(): number", gate.Pure, "Gives the unscaled simulated time, in milliseconds.", func(c call) goja.Value { return c.Result(c.Gate.Milliseconds()) })
	return p
}
