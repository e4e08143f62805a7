package glue

import (
	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/storage"
)

var defaultButtonColor = storage.RGBA{0.2, 0.36, 0.72, 1}

func uiCalls() *category {
	ui := &category{Name: "UI", Exported: "UI", Form: calls.NamespaceForm, GivesWay: true,
		Doc: "Controls on the screen, over all that is drawn. Places run from 0 to 1, from the top left."}
	// It is not for onRender: a step may have no frame or several, so a click would be missed or counted twice.
	ui.Method("button(label: string, x: number, y: number, width: number, height: number, options?: ButtonOptions): boolean", gate.Writes,
		"Shows a button for this step, and gives true in the step in which it is clicked. Call it from onUpdate.",
		func(c call, label, x, y, width, height, options arg) goja.Value {
			chosen := c.Options(options, "color", "textColor", "size", "disabled")
			button := engine.Button{
				Label:     c.Text(label),
				At:        mgl64.Vec2{c.Finite(x), c.Finite(y)},
				Extent:    mgl64.Vec2{c.Amount(width), c.Amount(height)},
				Color:     defaultButtonColor,
				TextColor: c.ColorOrWhite(chosen.Get("textColor")),
				TextSize:  c.AmountOr(chosen.Get("size"), defaultTextSize),
				Disabled:  c.OptionalFlag(chosen.Get("disabled")),
			}
			if color := chosen.Get("color"); color.Given() {
				button.Color = c.ColorOrWhite(color)
			}
			return c.Result(c.World.Button(button))
		})
	return ui
}
