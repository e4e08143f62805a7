package engine

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// Canvas is where a host shows what scripts draw.
type Canvas interface {
	// Present is given a frame's drawing. The slice is good only for the call.
	Present(commands []DrawCommand)
}

// DrawKind says what a DrawCommand draws.
type DrawKind string

// The things to draw. Screen places run from 0 to 1, from the top left.
const (
	DrawLine   DrawKind = "line"   // from At to Extent, in the world
	DrawBox    DrawKind = "box"    // a wireframe around At, Extent across
	DrawSphere DrawKind = "sphere" // a wireframe around At, with radius Size
	DrawText   DrawKind = "text"   // on the screen, its top at At; Size is in pixels of a view 720 high. It wraps at Extent[0], unless that is 0
	DrawRect   DrawKind = "rect"   // on the screen, filled, from At and Extent across
	DrawImage  DrawKind = "image"  // on the screen, tinted, as large as fits in the middle of a rectangle like DrawRect's
)

// DrawCommand is one thing to draw.
type DrawCommand struct {
	Kind   DrawKind     `json:"kind"`
	At     mgl64.Vec3   `json:"at"`
	Extent mgl64.Vec3   `json:"extent"`
	Size   float64      `json:"size,omitempty"`
	Color  storage.RGBA `json:"color"`
	Text   string       `json:"text,omitempty"`
	Align  string       `json:"align,omitempty"` // left, center or right
	Image  Cutout       `json:"image,omitzero"`
	// Stretch makes an image fill its rectangle. Otherwise it keeps its proportions.
	Stretch bool `json:"stretch,omitempty"`
	// Shrink makes a text that is wider than Extent[0] smaller about its middle. Otherwise it wraps.
	Shrink bool `json:"shrink,omitempty"`
}

type drawing struct {
	step, frame []DrawCommand
	buttons     []Button // of this step, from the bottom up
	clickTaken  bool     // by one of them

	warnedOffScreen bool
}

func (d *drawing) beginStep() {
	d.step, d.buttons, d.clickTaken = d.step[:0], d.buttons[:0], false
}

const maxDrawCommands = 100_000

// Draw adds to the drawing. What a step draws shows until the next step, and what onRender draws for one frame.
func (w *World) Draw(command DrawCommand) {
	list := &w.run.drawing.step
	if w.run.rendering {
		list = &w.run.drawing.frame
	}
	if w.hasRoomToDraw(len(*list)) {
		w.warnIfBadImage(command.Image.Path, false)
		*list = append(*list, command)
	}
}

func (w *World) hasRoomToDraw(drawn int) bool {
	if drawn >= maxDrawCommands {
		w.run.store.warnOnce(diag.Warnf(diag.Place{}, "a frame can draw %d things; the rest are left out", maxDrawCommands))
	}
	return drawn < maxDrawCommands
}

// Drawn gives the last frame's drawing. The slice is good until the next frame.
func (w *World) Drawn() []DrawCommand { return w.run.drawing.frame }
