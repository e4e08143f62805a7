package engine

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/storage"
)

// Sprite is the "sprite" component: an unlit image for the host to draw. It is centred on its
// entity, lies in that entity's X and Y, and shows from both sides.
type Sprite struct {
	Image    string       `field:"image,asset" doc:"A PNG file of the project. With none, it is a plain rectangle."`
	Size     mgl64.Vec2   `field:"size" doc:"Its width and height in the world."`
	Columns  int          `field:"columns,min=1" doc:"The frames across a sheet."`
	Rows     int          `field:"rows,min=1" doc:"The frames down a sheet."`
	Frame    int          `field:"frame" doc:"A whole number. Counts from 0, row by row, and starts again after the last."`
	FlipX    bool         `field:"flipX"`
	FlipY    bool         `field:"flipY"`
	Color    storage.RGBA `field:"color" doc:"A tint, which multiplies the image."`
	Order    float64      `field:"order" doc:"A higher one is drawn over a lower one, however far away it is."`
	PixelArt bool         `field:"pixelArt" doc:"Keeps the pixels square when it is enlarged."`
	Visible  bool         `field:"visible"`
}

// Check refuses a sheet with no frames, and a size that cannot be drawn.
func (s *Sprite) Check() error {
	switch {
	case s.Columns < 1:
		return errNumber("columns", "1 or more", s.Columns)
	case s.Rows < 1:
		return errNumber("rows", "1 or more", s.Rows)
	case !finite(s.Size[0]+s.Size[1]) || min(s.Size[0], s.Size[1]) < 0:
		return errNumber("each part of size", "finite, and 0 or more", s.Size)
	}
	return nil
}

// Cutout is the part of an image that a sprite or a [DrawCommand] shows.
type Cutout struct {
	// Path is for [World.ReadImage]. It is "" for a plain rectangle.
	Path string `json:"path"`
	// From is the place in the image that goes at the top left, and To at the bottom right.
	// Places run from 0 to 1, from the image's top left. Along a flipped axis, From is the greater.
	From     mgl64.Vec2 `json:"from"`
	To       mgl64.Vec2 `json:"to"`
	PixelArt bool       `json:"pixelArt,omitempty"` // enlarge it without smoothing
}

// Cutout gives the sprite's frame, flipped as it asks.
func (s *Sprite) Cutout() Cutout {
	columns, rows := int64(max(s.Columns, 1)), int64(max(s.Rows, 1))
	frame := int64(s.Frame) % (columns * rows)
	if frame < 0 {
		frame += columns * rows
	}
	cutout := Cutout{Path: imagePath(s.Image), PixelArt: s.PixelArt}
	cutout.From[0], cutout.To[0] = edgesOfCell(frame%columns, columns, s.FlipX)
	cutout.From[1], cutout.To[1] = edgesOfCell(frame/columns, rows, s.FlipY)
	return cutout
}

func edgesOfCell(index, count int64, flipped bool) (from, to float64) {
	from, to = float64(index)/float64(count), float64(index+1)/float64(count)
	if flipped {
		return to, from
	}
	return from, to
}

// Sprites lists the active entities with a visible [Sprite], in the order to draw them:
// by Order, then from far to near the active camera, then the oldest first.
func (w *World) Sprites() []*Entity {
	type layered struct {
		entity   *Entity
		order    float64
		nearness float64
	}
	towardEye := mgl64.Vec3{0, 0, 1}
	if eye := w.ActiveCamera(); eye != nil {
		towardEye = eye.WorldRotation().Rotate(towardEye)
	}
	var shown []layered
	for _, e := range w.run.entities.byComponent.Under("sprite").All() {
		if sprite := componentOf[Sprite](e); sprite != nil && sprite.Visible && e.activeInHierarchy {
			shown = append(shown, layered{e, sprite.Order, e.WorldPosition().Dot(towardEye)})
		}
	}
	slices.SortFunc(shown, func(a, b layered) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.nearness, b.nearness), cmp.Compare(a.entity.ID(), b.entity.ID()))
	})
	entities := make([]*Entity, len(shown))
	for i := range shown {
		entities[i] = shown[i].entity
	}
	return entities
}
