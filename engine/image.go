package engine

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"path"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/diag"
)

// maxImageSide is what common graphics cards take. It also bounds what a small file can unpack to.
const maxImageSide = 8192

// ReadImage decodes a PNG file of the project or its bundle, as it is now. Unlike ReadAsset
// it is no part of a recording, since play does not depend on what an image looks like.
func (w *World) ReadImage(name string) (image.Image, error) {
	data, _, err := w.readPNG(name)
	if err != nil {
		return nil, err
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", name, err)
	}
	return decoded, nil
}

// readPNG reads a file and checks its header, which costs far less than decoding it.
func (w *World) readPNG(name string) (data []byte, header image.Config, err error) {
	name, err = scenefile.CleanPath(name)
	if err != nil {
		return nil, header, err
	}
	data, err = w.disk.Read(name)
	if err != nil {
		return nil, header, err
	}
	header, err = png.DecodeConfig(bytes.NewReader(data))
	switch {
	case !strings.EqualFold(path.Ext(name), ".png"):
		err = fmt.Errorf("%s is not a .png file", name)
	case err != nil:
		err = fmt.Errorf("%s cannot be read as a PNG image: %w", name, err)
	case max(header.Width, header.Height) > maxImageSide:
		err = fmt.Errorf("%s is %d by %d pixels, and the limit is %d a side", name, header.Width, header.Height, maxImageSide)
	}
	return data, header, err
}

// imagePath gives an image one name however it was written, so that a host can keep its textures by name.
// A path that leads outside the project stays as it is, for ReadImage to refuse.
func imagePath(written string) string {
	if written == "" {
		return ""
	}
	if clean, err := scenefile.CleanPath(written); err == nil {
		return clean
	}
	return written
}

// warnIfBadImage looks at each image once in a run. Play goes on without one that cannot be drawn.
// ofSprite is true if a sprite has it, so that the sprite's going mends it too.
func (w *World) warnIfBadImage(name string, ofSprite bool) {
	// With no files, the host finds its own images.
	if name == "" || w.options.Files == nil || !w.run.playing {
		return
	}
	w.askedAgain(lackKey{"image", name})
	faults := &w.run.store.faults
	// A rewind looks in silence, and leaves the telling to the next use.
	if w.muted && !faults.firstWarning("muted image "+name) || !w.muted && !faults.firstWarning("image "+name) {
		return
	}
	_, _, err := w.readPNG(name)
	if err == nil {
		return
	}
	describe := func() *diag.Diagnostic { return diag.Warnf(diag.Place{}, "cannot draw an image: %v", err) }
	w.Report(describe())
	w.noteLack(lackKey{"image", name}, describe, func() bool {
		_, _, err = w.readPNG(name) // for describe too
		return err != nil && (!ofSprite || slices.ContainsFunc(w.Sprites(), func(e *Entity) bool { return componentOf[Sprite](e).Image == name }))
	})
}
