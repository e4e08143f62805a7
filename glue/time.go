package glue

import "github.com/dop251/goja"

func timeCalls() *category {
	t := &category{name: "Time", exported: "Time", form: namespaceForm, doc: "The simulated clock, in seconds. In onRender it shows the frame's time."}
	t.property("delta: number", "The length of this step, scaled.", func(c call) goja.Value { return c.value(c.world.Time().Delta) }, nil)
	t.property("elapsed: number", "The scaled time since play began.", func(c call) goja.Value { return c.value(c.world.Time().Elapsed) }, nil)
	t.property("unscaledDelta: number", "The length of a step.", func(c call) goja.Value { return c.value(c.world.Time().UnscaledDelta) }, nil)
	t.property("unscaledElapsed: number", "The time since play began.", func(c call) goja.Value { return c.value(c.world.Time().UnscaledElapsed) }, nil)
	t.property("step: number", "The steps completed.", func(c call) goja.Value { return c.value(c.world.Time().Step) }, nil)
	t.property("scale: number", "The speed of play. At 0, updates get a delta of 0 and only unscaled timers go on.",
		func(c call) goja.Value { return c.value(c.world.Time().Scale) },
		func(c call) goja.Value { return c.done(c.world.SetTimeScale(c.number(0))) })
	return t
}

func performanceCalls() *category {
	p := &category{name: "Performance", exported: "performance", form: globalForm, doc: "The clock that packages expect."}
	p.method("now(): number", Pure, "Gives the unscaled simulated time, in milliseconds.", func(c call) goja.Value { return c.value(c.milliseconds()) })
	return p
}
