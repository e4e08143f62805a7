package glue

import (
	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
)

func drawCalls() *category {
	d := &category{name: "Draw", exported: "Draw", form: namespaceForm,
		doc: "Drawing for this step, or from onRender for this frame. Screen places run from 0 to 1, from the top left."}
	shape := func(signature, doc string, describe func(c call) engine.DrawCommand) {
		d.method(signature, Reads, doc, func(c call) goja.Value {
			c.world.Draw(describe(c))
			return goja.Undefined()
		})
	}
	shape("line(from: Vec3, to: Vec3, color?: Color): void", "Draws a line in the world.", func(c call) engine.DrawCommand {
		return engine.DrawCommand{Kind: engine.DrawLine, At: c.finiteVec3(0), Extent: c.finiteVec3(1), Color: c.colorOr(2)}
	})
	shape("box(center: Vec3, size: Vec3, color?: Color): void", "Draws a wire box in the world.", func(c call) engine.DrawCommand {
		return engine.DrawCommand{Kind: engine.DrawBox, At: c.finiteVec3(0), Extent: c.finiteVec3(1), Color: c.colorOr(2)}
	})
	shape("sphere(center: Vec3, radius: number, color?: Color): void", "Draws a wire sphere in the world.", func(c call) engine.DrawCommand {
		return engine.DrawCommand{Kind: engine.DrawSphere, At: c.finiteVec3(0), Size: c.finite(1), Color: c.colorOr(2)}
	})
	shape("rect(x: number, y: number, width: number, height: number, color?: Color): void", "Fills a rectangle on the screen.", func(c call) engine.DrawCommand {
		return engine.DrawCommand{Kind: engine.DrawRect, At: mgl64.Vec3{c.finite(0), c.finite(1)}, Extent: mgl64.Vec3{c.finite(2), c.finite(3)}, Color: c.colorOr(4)}
	})
	shape("text(text: string, x: number, y: number, options?: TextOptions): void", "Writes on the screen, with the text's top at y.", func(c call) engine.DrawCommand {
		options := c.options(3, "size", "color", "align")
		command := engine.DrawCommand{
			Kind: engine.DrawText, Text: c.text(0), At: mgl64.Vec3{c.finite(1), c.finite(2)},
			Size: options.finiteOr(0, 24), Color: options.colorOr(1), Align: "left",
		}
		if options.has(2) {
			command.Align = options.choice(2, "left", "center", "right")
		}
		return command
	})
	return d
}
