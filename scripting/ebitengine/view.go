package ebitengine

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
)

// view is a screen, as the active camera sees the world on it.
type view struct {
	size     mgl64.Vec2
	camera   engine.Camera
	position mgl64.Vec3
	unturn   mgl64.Quat
}

// viewOf also notes the screen's size for the pointer, since a host with its own Layout tells it nowhere else.
func (g *Game) viewOf(screen *ebiten.Image) *view {
	g.screen = screen.Bounds().Size()
	v := &view{size: mgl64.Vec2{float64(g.screen.X), float64(g.screen.Y)}}
	eye := g.World.ActiveCamera()
	if eye == nil {
		v.camera = engine.Camera{Orthographic: true, Height: 10, Near: math.Inf(-1), Far: math.Inf(1), Background: storage.RGBA{0, 0, 0, 1}}
		v.unturn = mgl64.QuatIdent()
		return v
	}
	v.camera, _ = engine.Component[engine.Camera](eye)
	v.position, v.unturn = eye.WorldPosition(), eye.WorldRotation().Conjugate()
	return v
}

// project gives a point's pixel, and whether it is between the camera's near and far.
func (v *view) project(point mgl64.Vec3) (pixel mgl64.Vec2, seen bool) {
	ahead := v.unturn.Rotate(point.Sub(v.position))
	depth, height := -ahead.Z(), v.camera.Height
	if !v.camera.Orthographic {
		height = 2 * depth * math.Tan(mgl64.DegToRad(v.camera.FieldOfView)/2)
	}
	pixel = v.size.Mul(0.5).Add(mgl64.Vec2{ahead.X(), -ahead.Y()}.Mul(v.size.Y() / height))
	return pixel, height > 0 && depth >= v.camera.Near && depth <= v.camera.Far
}

// plane takes (0, 0) to the pixel of origin, (1, 0) to that of origin + across, and (0, 1) to that of origin + down.
func (v *view) plane(origin, across, down mgl64.Vec3) (m ebiten.GeoM) {
	from, _ := v.project(origin)
	right, _ := v.project(origin.Add(across))
	below, _ := v.project(origin.Add(down))
	for row := range 2 {
		m.SetElement(row, 0, right[row]-from[row])
		m.SetElement(row, 1, below[row]-from[row])
		m.SetElement(row, 2, from[row])
	}
	return m
}

// WorldToScreen takes the world's X and Y, where Z is 0, to a screen's pixels. Concat it to draw your own
// things through the active camera. The world's Y is up, so scale an image by a negative Y first.
func (g *Game) WorldToScreen(screen *ebiten.Image) ebiten.GeoM {
	return g.viewOf(screen).plane(mgl64.Vec3{}, mgl64.Vec3{1, 0, 0}, mgl64.Vec3{0, 1, 0})
}

// DrawBackground fills the screen with the camera's background.
func (g *Game) DrawBackground(screen *ebiten.Image) {
	screen.Fill(colorOf(g.viewOf(screen).camera.Background))
}
