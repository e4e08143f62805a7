package ebitengine

import (
	_ "embed"
	"image"
	"image/color"
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
)

//go:embed enlarge.kage
var enlargeSource []byte

var enlarge = sync.OnceValue(func() *ebiten.Shader {
	shader, err := ebiten.NewShader(enlargeSource)
	if err != nil {
		panic(err) // the source is compiled in
	}
	return shader
})

// DrawSprites draws the sprites, in their order. Meshes are not drawn.
func (g *Game) DrawSprites(screen *ebiten.Image) {
	v := g.viewOf(screen)
	for _, e := range g.World.Sprites() {
		middle := e.WorldPosition()
		if _, seen := v.project(middle); !seen {
			continue
		}
		sprite, _ := engine.Component[engine.Sprite](e)
		turn, scale := e.WorldRotation(), e.WorldScale()
		across := turn.Rotate(mgl64.Vec3{sprite.Size.X() * scale.X(), 0, 0})
		down := turn.Rotate(mgl64.Vec3{0, -sprite.Size.Y() * scale.Y(), 0})
		cutout := sprite.Cutout()
		drawFrame(screen, g.frameOf(cutout), cutout, sprite.Color, v.plane(middle, across, down))
	}
}

// frameOf gives the part of its sheet that a cutout shows.
func (g *Game) frameOf(cutout engine.Cutout) *ebiten.Image {
	sheet := g.textures.get(cutout.Path)
	size := sheet.Bounds().Size()
	pixel := func(place mgl64.Vec2) image.Point {
		return image.Pt(int(math.Round(place.X()*float64(size.X))), int(math.Round(place.Y()*float64(size.Y))))
	}
	part := image.Rectangle{Min: pixel(cutout.From), Max: pixel(cutout.To)}.Canon()
	if part.Empty() || cutout.Path == "" {
		return sheet // it has fewer pixels than frames
	}
	return sheet.SubImage(part).(*ebiten.Image)
}

// drawFrame draws a frame as a square of side 1 around the origin, taken to the screen by place.
func drawFrame(screen, frame *ebiten.Image, cutout engine.Cutout, tint storage.RGBA, place ebiten.GeoM) {
	options := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	if cutout.PixelArt || cutout.Path == "" {
		options.Filter = ebiten.FilterNearest
	}
	size, flip := frame.Bounds().Size(), cutout.To.Sub(cutout.From)
	options.GeoM.Translate(-float64(size.X)/2, -float64(size.Y)/2)
	options.GeoM.Scale(math.Copysign(1/float64(size.X), flip.X()), math.Copysign(1/float64(size.Y), flip.Y()))
	options.GeoM.Concat(place)
	options.ColorScale.ScaleWithColor(colorOf(tint))
	m := options.GeoM
	if zoom := math.Abs(m.Element(0, 0)*m.Element(1, 1) - m.Element(0, 1)*m.Element(1, 0)); zoom > 1 && options.Filter == ebiten.FilterLinear {
		screen.DrawRectShader(size.X, size.Y, enlarge(), &ebiten.DrawRectShaderOptions{GeoM: m, ColorScale: options.ColorScale, Images: [4]*ebiten.Image{frame}})
		return
	}
	screen.DrawImage(frame, &options)
}

func colorOf(c storage.RGBA) color.NRGBA {
	channel := func(i int) uint8 { return uint8(math.Round(255 * mgl64.Clamp(c[i], 0, 1))) }
	return color.NRGBA{channel(0), channel(1), channel(2), channel(3)}
}
