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

// playFlat shows one script on a blue square, before a black background.
func playFlat(t *testing.T, members string) tab {
	t.Helper()
	page, files := newTab(t), project{t, t.TempDir()}
	files.write("main.scene.json", `{ "entities": [
		{ "name": "Eye", "transform": { "position": [0, 0, 10] }, "components": { "camera": { "orthographic": true, "background": "#000000" } } },
		{ "name": "A", "components": { "sprite": { "color": "#0000ff" } }, "scripts": [{ "type": "A" }] }] }`)
	files.write("a.ts", `import { Color, Draw, Input, Scene, Script, Time, UI } from "filbert"; export class A extends Script { `+members+` }`)
	files.write("input.json", `{ "actions": { "Down": ["MouseLeft"] } }`)
	page.visit(files.play().url)
	return page
}

// extentOf gives the rectangle around the pixels of the view that have exactly a colour.
func (p tab) extentOf(picture image.Image, want color.NRGBA) (extent image.Rectangle) {
	p.t.Helper()
	left, top := p.place("#surface", 0, 0)
	right, bottom := p.place("#surface", 1, 1)
	for y := int(top); y < int(bottom); y++ {
		for x := int(left); x < int(right); x++ {
			if color.NRGBAModel.Convert(picture.At(x, y)) == want {
				extent = extent.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return extent
}

func middleOf(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

func TestALabelStaysOnItsMovingSprite(t *testing.T) {
	page := playFlat(t, `
		onUpdate() { this.transform.position.x = Math.sin(Time.step / 3); }
		onRender() {
			const at = Scene.find("Eye").camera.worldToScreen(this.transform.worldPosition);
			Draw.rect(at.x - 0.01, 0.2, 0.02, 0.1, new Color(1, 0, 0));
			Draw.text(Time.step > 60 ? "ready" : "wait", 0, 0);
		}`)
	page.await("#surface", "ready")
	for range 5 {
		picture, err := page.screenshot()
		if err != nil {
			t.Fatal(err)
		}
		label, sprite := page.extentOf(picture, red), page.extentOf(picture, blue)
		if gap := middleOf(label).X - middleOf(sprite).X; label.Empty() || max(gap, -gap) > 2 {
			t.Errorf("the label is at %v, and its sprite at %v", label, sprite)
		}
	}
}

func TestAButtonFitsItsLabelAndLosingFocusDoesNotClickIt(t *testing.T) {
	page := playFlat(t, `clicks = 0;
		onUpdate() {
			const line = "█".repeat(20), look = { size: 90, color: new Color(0, 1, 0), textColor: new Color(1, 0, 0) };
			UI.button(line + "\n" + line, 0.3, 0.1, 0.4, 0.2, look);
			if (UI.button("Go", 0.3, 0.7, 0.4, 0.2)) this.clicks++;
			Draw.text((Input.held("Down") ? "down " : "up ") + this.clicks, 0, 0);
		}`)
	eventually(t, func() error {
		picture, err := page.screenshot()
		if err != nil {
			return err
		}
		label, button := page.extentOf(picture, red), page.extentOf(picture, green)
		if off := middleOf(label).Y - middleOf(button).Y; label.Empty() || !label.In(button) || max(off, -off) > 4 {
			return fmt.Errorf("the label is at %v, and its button at %v", label, button)
		}
		return nil
	})

	x, y := page.place("#surface", 0.5, 0.8)
	page.do(chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft))
	page.await("#surface", "^down 0")
	call[bool](page, `() => dispatchEvent(new Event("blur"))`)
	page.await("#surface", "^up 0")
	page.do(chromedp.MouseEvent(chromedp.MouseReleased, x, y, chromedp.ButtonLeft))
	page.do(chromedp.MouseClickXY(x, y))
	page.await("#surface", "^up 1")
}
