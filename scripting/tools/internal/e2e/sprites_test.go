package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
)

var (
	red    = color.NRGBA{255, 0, 0, 255}
	green  = color.NRGBA{0, 255, 0, 255}
	blue   = color.NRGBA{0, 0, 255, 255}
	white  = color.NRGBA{255, 255, 255, 255}
	yellow = color.NRGBA{255, 255, 0, 255}
	black  = color.NRGBA{0, 0, 0, 255}
)

func (p project) paint(name string, rows ...[]color.NRGBA) {
	p.t.Helper()
	picture := image.NewNRGBA(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		for x, pixel := range row {
			picture.SetNRGBA(x, y, pixel)
		}
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		p.t.Fatal(err)
	}
	p.write(name, file.String())
}

// spot is a colour that is wanted at a place, in tenths of the view's height from its middle, with Y up.
type spot struct {
	what string
	x, y float64
	want color.NRGBA
}

func (p tab) screenshot() (image.Image, error) {
	shot, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	if err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(shot))
}

func (p tab) pixelOf(x, y float64) (float64, float64) {
	p.t.Helper()
	middleX, middleY := p.place("#surface", 0.5, 0.5)
	_, top := p.place("#surface", 0.5, 0)
	unit := (middleY - top) / 5
	return middleX + x*unit, middleY - y*unit
}

func (p tab) awaitSpots(spots ...spot) {
	p.t.Helper()
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 8 }
	eventually(p.t, func() error {
		picture, err := p.screenshot()
		if err != nil {
			return err
		}
		for _, s := range spots {
			x, y := p.pixelOf(s.x, s.y)
			got := color.NRGBAModel.Convert(picture.At(int(x), int(y))).(color.NRGBA)
			if !near(got.R, s.want.R) || !near(got.G, s.want.G) || !near(got.B, s.want.B) {
				return fmt.Errorf("%s, at %v, %v: got %v, want %v", s.what, s.x, s.y, got, s.want)
			}
		}
		return nil
	})
}

func TestPageDrawsSpritesAndImages(t *testing.T) {
	page, files := newTab(t), copyProject(t, "testdata/gallery")
	// Two frames, of two pixels each way.
	files.paint("sheet.png", []color.NRGBA{red, green, white, yellow}, []color.NRGBA{blue, {}, yellow, white})
	page.visit(files.play().url)
	page.awaitSpots(
		spot{"top left", -3.5, 3.5, red}, spot{"top right", -2.5, 3.5, green}, spot{"bottom left", -3.5, 2.5, blue}, spot{"a clear pixel", -2.5, 2.5, black},
		spot{"pixel art has sharp edges", -3.1, 3.1, red},
		spot{"flipped both ways", 0.5, 2.5, red},
		spot{"the second frame, tinted cyan", 2.5, 3.5, color.NRGBA{0, 255, 255, 255}},
		spot{"a smooth frame ends where its neighbour begins", 2.1, 3.8, color.NRGBA{0, 255, 255, 255}},
		spot{"order wins over depth", -3, 0, yellow},
		spot{"the nearer wins, at half alpha", 0, 0, color.NRGBA{128, 0, 128, 255}},
		spot{"a sprite beside a mesh", 3.65, 0, red},
		spot{"an image at worldToScreen, flipped", -2.5, -1.5, red}, spot{"it keeps its proportions", -4.3, -2.5, black},
		spot{"an image that is tinted and stretched", 1.7, -1.5, green}, spot{"its other side", 4.3, -1.5, green},
		spot{"a long word wraps", -0.8, -2.1, white}, spot{"and so keeps to its width", 1.2, -1.3, black},
	)

	files.paint("sheet.png", []color.NRGBA{blue, blue})
	page.awaitSpots(spot{"a sprite after a save", -3.5, 3.5, blue}, spot{"an image after a save", -2.5, -2, blue})
	files.write("sheet.png", "broken")
	page.await("#lines", "cannot show sheet.png")
	page.awaitSpots(spot{"the last good image", -3.5, 3.5, blue})

	page.click("#play")
	page.await("#mode", "Paused")
	page.do(chromedp.MouseClickXY(page.pixelOf(-3, 0)))
	page.await(".facts code", "^over$")
	page.click("#stop")
	page.await("#mode", "Editing")
	page.awaitSpots(spot{"the editor's camera", -3.5, 3.5, blue})
}

func TestNew2DGameStartsFromItsButtonAndReplays(t *testing.T) {
	page, files := newTab(t), project{t, t.TempDir()}
	if out, err := command(t, "new", "--2d", files.dir).CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	recording := filepath.Join(t.TempDir(), "run.replay")
	running := files.play("--record", recording)
	page.visit(running.url)
	page.await("#surface", "(?s)Nut Drop.*Play$")
	page.awaitSpots(spot{"the squirrel", 0.2, -3.5, color.NRGBA{0xe0, 0x74, 0x2c, 255}})

	x, y := page.place("#surface", 0.5, 0.585)
	page.drag(x, y, x, y-100) // letting go elsewhere is no click
	if lives := page.evaluate(`$("Game").lives`); lives != "0" {
		t.Fatalf("a drag off the button gave %s lives", lives)
	}
	page.do(chromedp.MouseClickXY(x, y))
	page.await("#surface", `^Score \d+$`)
	page.evaluate(`Scene.instantiate("nut.prefab.json")`) // above the player
	page.await("#surface", "Score [1-9]")
	endAndReplay(page, running, files, recording)
}
