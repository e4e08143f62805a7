package glue

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
)

func inputCalls() *category {
	in := &category{name: "Input", exported: "Input", form: namespaceForm, doc: "This step's input, by the action names of input.json."}
	action := func(c call) engine.Action { return c.world.Input().Sample().Action(c.text(0)) }
	in.method("held(action: string): boolean", Reads, "Whether it is down. A tap between two steps counts for one step.", func(c call) goja.Value {
		state := action(c)
		return c.value(state.Value != 0 || state.Pressed)
	})
	in.method("pressed(action: string): boolean", Reads, "Whether it went down since the last step.", func(c call) goja.Value { return c.value(action(c).Pressed) })
	in.method("released(action: string): boolean", Reads, "Whether it came up since the last step.", func(c call) goja.Value { return c.value(action(c).Released) })
	in.method("axis(action: string): number", Reads, "Gives its value, from -1 to 1.", func(c call) goja.Value { return c.value(action(c).Value) })
	in.property("pointer: Vec2", "Where the pointer is, from 0 to 1, from the top left of the view.", func(c call) goja.Value {
		pointer := c.world.Input().Sample().Pointer
		return c.newVector(vec2, components{pointer.X, pointer.Y})
	}, nil)
	in.property("pointerRay: Ray | null", "The ray from the camera through the pointer, or null with no camera.", func(c call) goja.Value {
		origin, direction, ok := c.world.PointerRay()
		if !ok {
			return goja.Null()
		}
		return c.record("origin", c.newVec3(origin), "direction", c.newVec3(direction))
	}, nil)
	return in
}
