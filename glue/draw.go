package glue

import (
	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
)

func drawCalls() *category {
	d := &category{Name: "Draw", Exported: "Draw", Form: calls.NamespaceForm,
		Doc: "Drawing for this step, or from onRender for this frame. Screen places run from 0 to 1, from the top left."}
	draw := func(c call, command engine.DrawCommand) goja.Value {
		c.World.Draw(command)
		return goja.Undefined()
	}
	d.Method("line(from: Vec3, to: Vec3, color?: Color): void", gate.Reads, "Draws a line in the world.",
		func(c call, from, to, color arg) goja.Value {
			return draw(c, engine.DrawCommand{Kind: engine.DrawLine, At: c.FiniteVec3(from), Extent: c.FiniteVec3(to), Color: c.ColorOrWhite(color)})
		})
	d.Method("box(center: Vec3, size: Vec3, color?: Color): void", gate.Reads, "Draws a wire box in the world.",
		func(c call, center, size, color arg) goja.Value {
			return draw(c, engine.DrawCommand{Kind: engine.DrawBox, At: c.FiniteVec3(center), Extent: c.FiniteVec3(size), Color: c.ColorOrWhite(color)})
		})
	d.Method("sphere(center: Vec3, radius: number, color?: Color): void", gate.Reads, "Draws a wire sphere in the world.",
		func(c call, center, radius, color arg) goja.Value {
			return draw(c, engine.DrawCommand{Kind: engine.DrawSphere, At: c.FiniteVec3(center), Size: c.Finite(radius), Color: c.ColorOrWhite(color)})
		})
	d.Method("rect(x: number, y: number, width: number, height: number, color?: Color): void", gate.Reads, "Fills a rectangle on the screen.",
		func(c call, x, y, width, height, color arg) goja.Value {
			return draw(c, engine.DrawCommand{
				Kind:   engine.DrawRect,
				At:     mgl64.Vec3{c.Finite(x), c.Finite(y)},
				Extent: mgl64.Vec3{c.Finite(width), c.Finite(height)},
				Color:  c.ColorOrWhite(color),
			})
		})
	d.Method("text(text: string, x: number, y: number, options?: TextOptions): void", gate.Reads, "Writes on the screen, with the text's top at y.",
		func(c call, text, x, y, options arg) goja.Value {
			chosen := c.Options(options, "size", "color", "align")
			return draw(c, engine.DrawCommand{
				Kind:  engine.DrawText,
				Text:  c.Text(text),
				At:    mgl64.Vec3{c.Finite(x), c.Finite(y)},
				Size:  c.FiniteOr(chosen.Get("size"), 24),
				Color: c.ColorOrWhite(chosen.Get("color")),
				Align: c.Choice(chosen.Get("align"), "left", "center", "right"),
			})
		})
	return d
}
