package glue

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/vectors"
)

func inputCalls() *category {
	in := &category{Name: "Input", Exported: "Input", Form: calls.NamespaceForm, Doc: "This step's input, by the action names of input.json."}
	in.Method("held(action: ActionName): boolean", gate.Reads, "Whether it is down. A tap between two steps counts for one step.", func(c call, action arg) goja.Value {
		state := readAction(c, action)
		return c.Result(state.Value != 0 || state.Pressed)
	})
	in.Method("pressed(action: ActionName): boolean", gate.Reads, "Whether it went down since the last step.", func(c call, action arg) goja.Value { return c.Result(readAction(c, action).Pressed) })
	in.Method("released(action: ActionName): boolean", gate.Reads, "Whether it came up since the last step.", func(c call, action arg) goja.Value { return c.Result(readAction(c, action).Released) })
	in.Method("axis(action: ActionName): number", gate.Reads, "Gives its value, from -1 to 1.", func(c call, action arg) goja.Value { return c.Result(readAction(c, action).Value) })
	in.Property("pointer: Vec2", "Where the pointer is, from 0 to 1, from the top left of the view.", func(c call) goja.Value {
		pointer := c.World.Input().Sample().Pointer
		return c.Vectors.New(vectors.Vec2, vectors.Parts{pointer.X, pointer.Y})
	}, nil)
	in.Property("pointerRay: Ray | null", "The ray from the camera through the pointer, or null with no camera.", func(c call) goja.Value {
		origin, direction, ok := c.World.PointerRay()
		if !ok {
			return goja.Null()
		}
		return c.Objects.NewRecord("origin", c.Vectors.NewVec3(origin), "direction", c.Vectors.NewVec3(direction))
	}, nil)
	return in
}

func readAction(c call, action arg) engine.Action {
	name := c.Text(action)
	if c.Gate.Heard() {
		if warning := c.World.CheckAction(name); warning != nil {
			c.World.Report(c.Locate(warning))
		}
	}
	return c.World.Input().Sample().Action(name)
}
