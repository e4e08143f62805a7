package glue

import (
	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
)

const defaultTextSize = 24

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
			chosen := c.Options(options, "size", "color", "align", "width")
			return draw(c, engine.DrawCommand{
				Kind:   engine.DrawText,
				Text:   c.Text(text),
				At:     mgl64.Vec3{c.Finite(x), c.Finite(y)},
				Size:   c.FiniteOr(chosen.Get("size"), defaultTextSize),
				Extent: mgl64.Vec3{c.AmountOr(chosen.Get("width"), 0)},
				Color:  c.ColorOrWhite(chosen.Get("color")),
				Align:  c.Choice(chosen.Get("align"), "left", "center", "right"),
			})
		})
	d.Method("image(asset: AssetPath, x: number, y: number, width: number, height: number, options?: ImageOptions): void", gate.Reads,
		"Shows a PNG file of the project on the screen, as large as fits in the middle of a rectangle.",
		func(c call, asset, x, y, width, height, options arg) goja.Value {
			chosen := c.Options(options, "columns", "rows", "frame", "flipX", "flipY", "color", "pixelArt", "stretch")
			sprite := engine.Sprite{
				Image:    c.Text(asset),
				Columns:  c.Int32Or(chosen.Get("columns"), 1),
				Rows:     c.Int32Or(chosen.Get("rows"), 1),
				Frame:    c.Int32Or(chosen.Get("frame"), 0),
				FlipX:    c.OptionalFlag(chosen.Get("flipX")),
				FlipY:    c.OptionalFlag(chosen.Get("flipY")),
				PixelArt: c.OptionalFlag(chosen.Get("pixelArt")),
			}
			c.Check(sprite.Check())
			if sprite.Image == "" {
				c.Wrong(asset, "the path of a PNG file")
			}
			return draw(c, engine.DrawCommand{
				Kind:    engine.DrawImage,
				At:      mgl64.Vec3{c.Finite(x), c.Finite(y)},
				Extent:  mgl64.Vec3{c.Amount(width), c.Amount(height)},
				Color:   c.ColorOrWhite(chosen.Get("color")),
				Image:   sprite.Cutout(),
				Stretch: c.OptionalFlag(chosen.Get("stretch")),
			})
		})
	return d
}
