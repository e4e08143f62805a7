package engine

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/storage"
)

// Button is a labelled rectangle on the screen, from At and Extent across.
// A host need not know of it: it is in [World.Drawn] as a rectangle and a text.
type Button struct {
	Label            string
	At, Extent       mgl64.Vec2
	Color, TextColor storage.RGBA
	TextSize         float64 // in pixels of a view 720 high
	Disabled         bool
}

// referenceHeight is that of the view in whose pixels texts are measured.
const referenceHeight = 720

// Button shows a button for this step, and reports whether it was clicked: the pointer's button went down
// on it, and has come up on it since the last step. Call it in each step, and not from onRender.
//
// It keeps nothing from step to step, so reloads, rewinds and saved games need know nothing of it. A click
// goes to one button, the first to ask. So one that opens a menu does not also press what appears in its place.
func (w *World) Button(button Button) (clicked bool) {
	d := &w.run.drawing
	if w.run.rendering || !w.hasRoomToDraw(len(d.buttons)) {
		return false
	}
	// Where two overlap, the first takes the click, so it must be the one on top.
	place := slices.IndexFunc(d.buttons, button.overlaps)
	if place < 0 {
		place = len(d.buttons)
	}
	d.buttons = slices.Insert(d.buttons, place, button)

	press := w.input.sample.Press
	if !press.Ended || d.clickTaken || !button.holds(press.From) {
		return false
	}
	d.clickTaken = true
	return !button.Disabled && button.holds(press.To)
}

// PointAtButton moves the pointer to the middle of the one button of the last step that has a label, as a test does before a click.
func (w *World) PointAtButton(label string) error {
	var labels []string
	var found []Button
	for _, b := range w.run.drawing.buttons {
		labels = append(labels, b.Label)
		if b.Label == label {
			found = append(found, b)
		}
	}
	switch {
	case len(labels) == 0:
		return fmt.Errorf("there is no button %q: a button shows once a step has run its UI.button, and the last step ran none", label)
	case len(found) == 0:
		return fmt.Errorf("there is no button %q among %q", label, labels)
	case len(found) > 1:
		return fmt.Errorf("%d buttons are labelled %q; give the place of the one that you mean", len(found), label)
	}
	middle := found[0].middle()
	w.input.SetPointer(Pointer{X: middle[0], Y: middle[1], Aspect: w.input.Pointer().Aspect})
	return nil
}

func (b *Button) middle() mgl64.Vec2 { return b.At.Add(b.Extent.Mul(0.5)) }

func (b *Button) holds(place mgl64.Vec2) bool {
	end := b.At.Add(b.Extent)
	return place[0] >= b.At[0] && place[0] < end[0] && place[1] >= b.At[1] && place[1] < end[1]
}

// overlaps ignores the sliver that rounding leaves between two buttons that are meant to touch.
func (b *Button) overlaps(other Button) bool {
	const sliver = 1e-9
	shared := func(axis int) float64 {
		return min(b.At[axis]+b.Extent[axis], other.At[axis]+other.Extent[axis]) - max(b.At[axis], other.At[axis])
	}
	return shared(0) > sliver && shared(1) > sliver
}

// drawButtons ends a frame. Buttons go over all else, or a backdrop that onRender draws would hide them.
func (w *World) drawButtons() {
	d, sample := &w.run.drawing, &w.input.sample
	pointed := -1
	for i := range d.buttons {
		if d.buttons[i].holds(sample.Pointer.place()) {
			pointed = i
		}
	}
	for i, b := range d.buttons {
		fill, ink := b.Color, b.TextColor
		switch {
		case b.Disabled:
			fill[3], ink[3] = fill[3]/2, ink[3]/2
		case i == pointed && sample.Press.Held && b.holds(sample.Press.From):
			fill = shaded(fill, 0)
		case i == pointed:
			fill = shaded(fill, 1)
		}
		middle := b.middle()
		d.frame = append(d.frame,
			DrawCommand{Kind: DrawRect, At: b.At.Vec3(0), Extent: b.Extent.Vec3(0), Color: fill},
			DrawCommand{
				Kind: DrawText, Text: b.Label, Align: "center", Size: b.TextSize, Color: ink,
				At: mgl64.Vec3{middle[0], middle[1] - b.TextSize/referenceHeight/2},
			})
	}
}

// shaded takes a colour a little way to black (0) or to white (1).
func shaded(color storage.RGBA, grey float64) storage.RGBA {
	for i := range 3 {
		color[i] += (grey - color[i]) * 0.2
	}
	return color
}
