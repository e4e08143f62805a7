package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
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

const (
	referenceHeight = 720  // of the view in whose pixels texts are measured
	lineHeight      = 1.25 // from the top of one line of text to that of the next, in text sizes
	labelShare      = 0.92 // of a button, that its label may fill
	sliver          = 1e-9 // what rounding leaves between two buttons that are meant to touch
)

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

	w.warnIfOffScreen(&button)

	press := w.input.sample.Press
	if !press.Ended || d.clickTaken {
		return false
	}
	if press.Label != "" {
		d.clickTaken = button.Label == press.Label && !button.Disabled
		return d.clickTaken
	}
	d.clickTaken = button.holds(press.From)
	return d.clickTaken && !button.Disabled && button.holds(press.To)
}

// warnIfOffScreen is for a place that was given in pixels. It spares a button that may be about to slide in.
func (w *World) warnIfOffScreen(b *Button) {
	nearby := Button{At: mgl64.Vec2{-2, -2}, Extent: mgl64.Vec2{5, 5}}
	d := &w.run.drawing
	if d.warnedOffScreen || b.overlaps(screen) || nearby.holds(b.At) && max(b.Extent[0], b.Extent[1]) <= 1 {
		return
	}
	d.warnedOffScreen = true
	w.Report(diag.Warnf(diag.Place{}, "%v", b.errOffScreen()))
}

var screen = Button{Extent: mgl64.Vec2{1, 1}}

func (b *Button) errOffScreen() error {
	return fmt.Errorf("the button %q is off the screen, at %v, %v; places and sizes run from 0 to 1, and are not pixels", b.Label, b.At[0], b.At[1])
}

// ClickButton clicks, in the next step, the one button of the last step that has a label, even if it has moved by then.
// It puts the pointer on that button, and refuses one that a player could not click.
func (w *World) ClickButton(label string) error {
	buttons := w.run.drawing.buttons
	var labels []string
	for _, b := range buttons {
		labels = append(labels, b.Label)
	}
	at := slices.Index(labels, label)
	switch {
	case len(labels) == 0:
		return fmt.Errorf("there is no button %q: a button shows once a step has run its UI.button, and the last step ran none", label)
	case at < 0:
		return fmt.Errorf("there is no button %q among %q", label, labels)
	case slices.Contains(labels[at+1:], label):
		return fmt.Errorf("several buttons are labelled %q; give the place of the one that you mean", label)
	case buttons[at].Disabled:
		return fmt.Errorf("the button %q is disabled", label)
	}
	place, err := buttons[at].freePlace(buttons[at+1:])
	if err != nil {
		return err
	}
	w.input.SetPointer(Pointer{X: place[0], Y: place[1], Aspect: w.input.Pointer().Aspect})
	w.input.Click()
	w.input.ended.Label = label
	return nil
}

// freePlace gives a place on the screen where the button is under none of those above it: its middle, if that will do.
func (b *Button) freePlace(above []Button) (mgl64.Vec2, error) {
	switch {
	case min(b.Extent[0], b.Extent[1]) <= sliver:
		return mgl64.Vec2{}, fmt.Errorf("the button %q has no width or no height", b.Label)
	case !b.overlaps(screen):
		return mgl64.Vec2{}, b.errOffScreen()
	}
	above = slices.DeleteFunc(slices.Clone(above), func(other Button) bool { return !b.overlaps(other) })
	// The edges of all of them cut it into cells, each of which is wholly free or not at all.
	var middles [2][]float64
	for axis := range middles {
		var edges []float64
		for _, each := range append([]Button{*b, screen}, above...) {
			edges = append(edges, each.At[axis], each.At[axis]+each.Extent[axis])
		}
		slices.Sort(edges)
		middles[axis] = []float64{b.middle()[axis]}
		for i, edge := range edges[1:] {
			if edge-edges[i] > sliver {
				middles[axis] = append(middles[axis], (edges[i]+edge)/2)
			}
		}
	}
	for _, x := range middles[0] {
		for _, y := range middles[1] {
			place := mgl64.Vec2{x, y}
			if b.holds(place) && screen.holds(place) && !slices.ContainsFunc(above, func(other Button) bool { return other.holds(place) }) {
				return place, nil
			}
		}
	}
	var labels []string
	for _, other := range above {
		labels = append(labels, other.Label)
	}
	return mgl64.Vec2{}, fmt.Errorf("the button %q is covered by %q", b.Label, labels)
}

// warnIfClickMissed ends a step.
func (w *World) warnIfClickMissed() {
	if label := w.input.sample.Press.Label; label != "" && !w.run.drawing.clickTaken {
		w.Report(diag.Warnf(diag.Place{}, "the click on %q did nothing: in the step that it reached, that button was gone or disabled", label))
	}
}

func (b *Button) middle() mgl64.Vec2 { return b.At.Add(b.Extent.Mul(0.5)) }

func (b *Button) holds(place mgl64.Vec2) bool {
	end := b.At.Add(b.Extent)
	return place[0] >= b.At[0] && place[0] < end[0] && place[1] >= b.At[1] && place[1] < end[1]
}

func (b *Button) overlaps(other Button) bool {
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
		d.frame = append(d.frame, DrawCommand{Kind: DrawRect, At: b.At.Vec3(0), Extent: b.Extent.Vec3(0), Color: fill}, b.drawnLabel(ink))
	}
}

// drawnLabel fits the label's height here. Only the host knows its font, and so its width.
func (b *Button) drawnLabel(ink storage.RGBA) DrawCommand {
	sizesHigh := 1 + lineHeight*float64(strings.Count(b.Label, "\n"))
	size, middle := min(b.TextSize, labelShare*b.Extent[1]*referenceHeight/sizesHigh), b.middle()
	return DrawCommand{
		Kind: DrawText, Text: b.Label, Align: "center", Size: size, Color: ink,
		At:     mgl64.Vec3{middle[0], middle[1] - size*sizesHigh/referenceHeight/2},
		Extent: mgl64.Vec3{labelShare * b.Extent[0]}, Shrink: true,
	}
}

// shaded takes a colour a little way to black (0) or to white (1).
func shaded(color storage.RGBA, grey float64) storage.RGBA {
	for i := range 3 {
		color[i] += (grey - color[i]) * 0.2
	}
	return color
}
