package ebitengine

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/filbert/filbert/engine"
)

// DrawFigures draws what scripts have given to Draw, and their buttons.
func (g *Game) DrawFigures(screen *ebiten.Image) {
	v := g.viewOf(screen)
	// Wires are in the world, so all that is on the screen goes over them.
	for _, figure := range g.World.Drawn() {
		eachWire(figure, func(a, b mgl64.Vec3) {
			from, seesFrom := v.project(a)
			to, seesTo := v.project(b)
			if seesFrom && seesTo {
				width := float32(max(1, 2*v.size.Y()/referenceHeight))
				vector.StrokeLine(screen, float32(from.X()), float32(from.Y()), float32(to.X()), float32(to.Y()), width, colorOf(figure.Color), false)
			}
		})
	}
	for _, figure := range g.World.Drawn() {
		at := mgl64.Vec2{figure.At.X() * v.size.X(), figure.At.Y() * v.size.Y()}
		extent := mgl64.Vec2{figure.Extent.X() * v.size.X(), figure.Extent.Y() * v.size.Y()}
		switch figure.Kind {
		case engine.DrawRect, engine.DrawImage:
			g.drawBox(screen, figure, at, extent)
		case engine.DrawText:
			drawText(screen, figure, g.face(figure.Size*v.size.Y()/referenceHeight), at, extent.X())
		}
	}
}

// drawBox draws an image, or a rectangle, which has none.
func (g *Game) drawBox(screen *ebiten.Image, figure engine.DrawCommand, at, extent mgl64.Vec2) {
	frame, middle := g.frameOf(figure.Image), at.Add(extent.Mul(0.5))
	if figure.Kind == engine.DrawImage && !figure.Stretch {
		own := mgl64.Vec2{float64(frame.Bounds().Dx()), float64(frame.Bounds().Dy())}
		extent = own.Mul(min(extent.X()/own.X(), extent.Y()/own.Y()))
	}
	var place ebiten.GeoM
	place.Scale(extent.Elem())
	place.Translate(middle.Elem())
	drawFrame(screen, frame, figure.Image, figure.Color, place)
}

// eachWire gives the straight pieces of a line, a box or a sphere.
func eachWire(figure engine.DrawCommand, wire func(a, b mgl64.Vec3)) {
	switch figure.Kind {
	case engine.DrawLine:
		wire(figure.At, figure.Extent)
	case engine.DrawBox:
		// Each bit of a corner's number says at which end of one axis it is.
		corner := func(n int) mgl64.Vec3 {
			point := figure.At
			for axis := range point {
				point[axis] += (float64(n>>axis&1) - 0.5) * figure.Extent[axis]
			}
			return point
		}
		for n := range 8 {
			for axis := range 3 {
				if other := n | 1<<axis; other != n {
					wire(corner(n), corner(other))
				}
			}
		}
	case engine.DrawSphere:
		const pieces = 32
		around := func(axis, n int) mgl64.Vec3 {
			point := figure.At
			sin, cos := math.Sincos(2 * math.Pi * float64(n) / pieces)
			point[axis] += cos * figure.Size
			point[(axis+1)%3] += sin * figure.Size
			return point
		}
		for axis := range 3 {
			for n := range pieces {
				wire(around(axis, n), around(axis, n+1))
			}
		}
	}
}
