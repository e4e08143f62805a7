package session

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/tools/internal/web"
	"github.com/filbert/filbert/storage"
)

// maxLights bounds the stage. The page shades with the few nearest of them.
const maxLights = 256

var (
	colliderColor = storage.RGBA{0.55, 0.58, 0.65, 1}
	triggerColor  = storage.RGBA{0.48, 0.85, 0.56, 0.6}

	figures = map[engine.DrawKind]web.Figure{
		engine.DrawLine: web.LineFigure, engine.DrawBox: web.BoxFigure, engine.DrawSphere: web.SphereFigure,
		engine.DrawText: web.TextFigure, engine.DrawRect: web.RectFigure, engine.DrawImage: web.ImageFigure,
	}
	alignments = []string{"left", "center", "right"}
)

// capture fills picture with the world as it is, reusing its memory.
func capture(world *engine.World, picture *web.Picture) {
	picture.Entities = picture.Entities[:0]
	var previous uint64
	for _, e := range world.Entities() {
		rotation, label := e.WorldRotation(), labelOf(e)
		label.After, previous = previous, uint64(e.ID())
		picture.Entities = append(picture.Entities, web.Entity{
			ID:       uint64(e.ID()),
			Position: narrow(e.WorldPosition()),
			Rotation: web.PackRotation(rotation.X(), rotation.Y(), rotation.Z(), rotation.W),
			Scale:    narrow(e.WorldScale()),
			Look:     lookOf(e),
			Label:    label,
			Sprite:   spriteOf(e),
		})
	}
	picture.Drawings = picture.Drawings[:0]
	for _, command := range world.Drawn() {
		picture.Drawings = append(picture.Drawings, drawingOf(command))
	}
}

func drawingOf(command engine.DrawCommand) web.Drawing {
	drawing := web.Drawing{
		Figure: figures[command.Kind], A: narrow(command.At), B: narrow(command.Extent), Color: packColor(command.Color),
		Cutout: narrowCutout(command.Image), Stretch: command.Stretch, Shrink: command.Shrink,
	}
	if command.Kind == engine.DrawSphere {
		drawing.B = [3]float32{float32(command.Size)}
	}
	if command.Kind == engine.DrawText {
		drawing.B[2] = float32(command.Size)
		drawing.Text, drawing.Align = command.Text, uint8(max(slices.Index(alignments, command.Align), 0))
	}
	return drawing
}

func spriteOf(e *engine.Entity) web.Sprite {
	sprite, found := engine.Component[engine.Sprite](e)
	if !found {
		return web.Sprite{}
	}
	return web.Sprite{
		Present: true, Visible: sprite.Visible,
		Half: narrow2(sprite.Size.Mul(0.5)), Color: packColor(sprite.Color), Order: float32(sprite.Order), Cutout: narrowCutout(sprite.Cutout()),
	}
}

func labelOf(e *engine.Entity) web.Label {
	label := web.Label{Key: e.Key(), Name: e.Name(), Active: e.Active(), ActiveInHierarchy: e.ActiveInHierarchy()}
	if parent := e.Parent(); parent != nil {
		label.Parent = uint64(parent.ID())
	}
	for _, in := range e.World().Behaviors().On(e) {
		label.Scripted, label.Faulted = true, label.Faulted || in.Faulted()
	}
	return label
}

// lookOf gives an entity's mesh, or else its collider, so that a scene needs no meshes to be seen.
func lookOf(e *engine.Entity) web.Look {
	if mesh, found := engine.Component[engine.Mesh](e); found {
		look := shaped(mesh.Shape, mesh.Size, mesh.Radius, mesh.HalfHeight)
		look.Color, look.Emissive = packColor(mesh.Color), web.PackShare(mesh.Emissive)
		if !mesh.Visible {
			look.Finish = web.Hidden
		}
		return look
	}
	collider, found := engine.Component[engine.Collider](e)
	if !found {
		return web.Look{}
	}
	look := shaped(collider.Shape, collider.Size, collider.Radius, collider.HalfHeight)
	look.Color = packColor(colliderColor)
	switch {
	case hasSprite(e):
		look.Finish = web.Hidden
	case collider.Trigger:
		look.Color, look.Finish = packColor(triggerColor), web.Wire
	case hasLooks(e):
		look.Finish = web.Hidden // its children are its looks
	}
	return look
}

// hasSprite is false for a host's own component of that name, which the page cannot draw.
func hasSprite(e *engine.Entity) bool {
	_, found := engine.Component[engine.Sprite](e)
	return found
}

func hasLooks(e *engine.Entity) bool {
	return e.HasComponent("mesh") || hasSprite(e) || slices.ContainsFunc(e.Children(), hasLooks)
}

func shaped(shape string, size mgl64.Vec3, radius, halfHeight float64) web.Look {
	round := narrow(mgl64.Vec3{radius, radius, radius})
	switch shape {
	case "sphere":
		return web.Look{Shape: web.Sphere, Half: round}
	case "capsule":
		return web.Look{Shape: web.Capsule, Half: round, HalfHeight: float32(halfHeight)}
	}
	return web.Look{Shape: web.Box, Half: narrow(size.Mul(0.5))}
}

func stageOf(world *engine.World) *web.Stage {
	var stage web.Stage
	if e := world.ActiveCamera(); e != nil {
		camera, _ := engine.Component[engine.Camera](e)
		stage.Camera = &web.Camera{Entity: uint64(e.ID()), Fov: camera.FieldOfView, Near: camera.Near, Far: camera.Far, Background: camera.Background}
		if camera.Orthographic {
			stage.Camera.Height = camera.Height
		}
	}
	for _, e := range world.WithComponent("light") {
		if light, _ := engine.Component[engine.Light](e); e.ActiveInHierarchy() && len(stage.Lights) < maxLights {
			stage.Lights = append(stage.Lights, web.Light{Entity: uint64(e.ID()), Type: light.Type, Color: light.Color, Intensity: light.Intensity, Range: light.Range})
		}
	}
	return &stage
}

func narrow(v mgl64.Vec3) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }

func narrow2(v mgl64.Vec2) [2]float32 { return [2]float32{float32(v[0]), float32(v[1])} }

func narrowCutout(c engine.Cutout) web.Cutout {
	return web.Cutout{Path: c.Path, From: narrow2(c.From), To: narrow2(c.To), PixelArt: c.PixelArt}
}

func packColor(c storage.RGBA) [4]uint8 {
	return [4]uint8{web.PackShare(c[0]), web.PackShare(c[1]), web.PackShare(c[2]), web.PackShare(c[3])}
}
