package ebitengine

import (
	"errors"
	"image"
	"image/color"
	"io/fs"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

// textures holds the project's images, each read when it is first drawn and again after it is saved.
type textures struct {
	world  *scripting.World
	byPath map[string]*texture
}

type texture struct {
	image *ebiten.Image
	stale bool
}

func (t *textures) markStale(path string) {
	if known := t.byPath[path]; known != nil {
		known.stale = true
	}
}

// get gives white for "". For a file that cannot be read it gives the last good image, or else a chequerboard.
func (t *textures) get(path string) *ebiten.Image {
	known := t.byPath[path]
	if known != nil && !known.stale {
		return known.image
	}
	picture := chequerboard(color.White, color.White)
	if path != "" {
		read, err := t.world.ReadImage(path)
		switch {
		case err == nil:
			picture = read
		case known != nil:
			t.world.Report(diag.Warnf(diag.Place{}, "cannot draw an image: %v; the last one stays in use", err))
			known.stale = false
			return known.image
		default:
			if !errors.Is(err, fs.ErrNotExist) { // the world warns of a missing file
				t.world.Report(diag.Warnf(diag.Place{}, "%v; a chequerboard shows in its place", err))
			}
			picture = chequerboard(color.NRGBA{255, 0, 255, 255}, color.Black)
		}
	}
	if known != nil {
		known.image.Deallocate()
	}
	t.byPath[path] = &texture{image: ebiten.NewImageFromImage(picture)}
	return t.byPath[path].image
}

func chequerboard(even, odd color.Color) image.Image {
	board := image.NewPaletted(image.Rect(0, 0, 8, 8), color.Palette{even, odd})
	for i := range board.Pix {
		board.Pix[i] = uint8((i + i/8) % 2)
	}
	return board
}
