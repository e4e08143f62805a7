package ebitengine

import (
	"image"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/filbert/filbert/engine"
)

var (
	mouseButtons = map[string]ebiten.MouseButton{"MouseMiddle": ebiten.MouseButtonMiddle, "MouseRight": ebiten.MouseButtonRight}
	padButtons   = map[string]ebiten.StandardGamepadButton{
		"GamepadA": ebiten.StandardGamepadButtonRightBottom, "GamepadB": ebiten.StandardGamepadButtonRightRight,
		"GamepadX": ebiten.StandardGamepadButtonRightLeft, "GamepadY": ebiten.StandardGamepadButtonRightTop,
		"GamepadLeftBumper": ebiten.StandardGamepadButtonFrontTopLeft, "GamepadRightBumper": ebiten.StandardGamepadButtonFrontTopRight,
		"GamepadLeftTrigger": ebiten.StandardGamepadButtonFrontBottomLeft, "GamepadRightTrigger": ebiten.StandardGamepadButtonFrontBottomRight,
		"GamepadBack": ebiten.StandardGamepadButtonCenterLeft, "GamepadStart": ebiten.StandardGamepadButtonCenterRight,
		"GamepadLeftStick": ebiten.StandardGamepadButtonLeftStick, "GamepadRightStick": ebiten.StandardGamepadButtonRightStick,
		"GamepadUp": ebiten.StandardGamepadButtonLeftTop, "GamepadDown": ebiten.StandardGamepadButtonLeftBottom,
		"GamepadLeft": ebiten.StandardGamepadButtonLeftLeft, "GamepadRight": ebiten.StandardGamepadButtonLeftRight,
	}
	// Ebitengine's Y is down, and Filbert's is up.
	padAxes = map[string]padAxis{
		"GamepadLeftX": {ebiten.StandardGamepadAxisLeftStickHorizontal, 1}, "GamepadLeftY": {ebiten.StandardGamepadAxisLeftStickVertical, -1},
		"GamepadRightX": {ebiten.StandardGamepadAxisRightStickHorizontal, 1}, "GamepadRightY": {ebiten.StandardGamepadAxisRightStickVertical, -1},
	}
)

type padAxis struct {
	axis ebiten.StandardGamepadAxis
	sign float64
}

// controls reports only what changes, so that what the console's .point and .click do is not undone in the next tick.
type controls struct {
	values map[string]float64
	cursor [2]float64
}

func (c *controls) feed(input *engine.Input, screen image.Point) {
	if c.values == nil {
		c.values = map[string]float64{}
	}
	set := func(name string, value float64) {
		if c.values[name] != value {
			c.values[name] = value
			input.SetControl(name, value)
		}
	}
	touched := c.movePointer(input, screen)
	if !ebiten.IsFocused() && c.values[engine.PointerButton] != 0 {
		input.CancelClick() // losing the focus lets go of the button, which is no click
	}
	set(engine.PointerButton, oneIf(touched || ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)))
	for name, button := range mouseButtons {
		set(name, oneIf(ebiten.IsMouseButtonPressed(button)))
	}
	for key := range ebiten.KeyMax + 1 {
		set(keyName(key), oneIf(ebiten.IsKeyPressed(key)))
	}

	pad := ebiten.GamepadID(-1) // which reads as at rest
	pads := ebiten.AppendGamepadIDs(nil)
	if i := slices.IndexFunc(pads, ebiten.IsStandardGamepadLayoutAvailable); i >= 0 {
		pad = pads[i]
	}
	for name, button := range padButtons {
		set(name, coarse(ebiten.StandardGamepadButtonValue(pad, button)))
	}
	for name, stick := range padAxes {
		set(name, coarse(stick.sign*ebiten.StandardGamepadAxisValue(pad, stick.axis))) // the engine applies input.json's dead zone
	}
}

// movePointer follows the first finger, or else the mouse.
func (c *controls) movePointer(input *engine.Input, screen image.Point) (touched bool) {
	x, y := ebiten.CursorPositionF()
	moved := c.cursor != [2]float64{x, y}
	c.cursor = [2]float64{x, y}
	if touches := ebiten.AppendTouchIDs(nil); len(touches) > 0 {
		touched = true
		x, y = ebiten.TouchPositionF(slices.Min(touches))
	}
	pointer := input.Pointer()
	width, height := float64(screen.X), float64(screen.Y)
	if moved || touched {
		pointer.X, pointer.Y = x/width, y/height
	}
	pointer.Aspect = width / height
	input.SetPointer(pointer) // it ignores this until there has been a screen
	return touched
}

// keyName gives a key's name in input.json. Ebitengine has the same ones, but for the letters.
func keyName(key ebiten.Key) string {
	if name := key.String(); len(name) != 1 {
		return name
	}
	return "Key" + key.String()
}

func oneIf(down bool) float64 {
	if down {
		return 1
	}
	return 0
}

// coarse rounds away a stick's jitter, which would fill a recording.
func coarse(value float64) float64 { return math.Round(value*64) / 64 }
