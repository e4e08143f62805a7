package e2e

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"log"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/audio"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/ebitengine"
	"github.com/filbert/filbert/storage/diag"
)

// TestMain is also the smallest host, which the tests start as a process of its own.
func TestMain(m *testing.M) {
	role := os.Getenv("FILBERT_TEST_HOST")
	if role == "" {
		m.Run()
		return
	}
	if role == "with audio" {
		audio.NewContext(44100)
	}
	scripts, err := scripting.New(scripting.Options{Dir: "game", Watch: true, Limits: scripting.Limits{Budget: patience}})
	if err != nil {
		log.Fatal(err)
	}
	game := ebitengine.New(scripts, scripting.WorldOptions{
		Log: func(_, text string) { fmt.Println(text) }, Report: func(problem *diag.Diagnostic) { fmt.Print(problem.Render()) },
	})
	ebiten.SetWindowSize(width, height)
	game.World.Report(errors.Join(game.World.Open("main.scene.json"), game.World.Play()))
	log.Fatal(ebiten.RunGame(game))
}

const red, green, blue, white, black, overlay = 0xff0000, 0x00ff00, 0x0000ff, 0xffffff, 0x000000, 0x52050c

// paint writes an image of two pixels by two.
func (d *desktop) paint(name string, pixels ...uint32) {
	d.t.Helper()
	picture := image.NewRGBA(image.Rect(0, 0, 2, 2))
	for i, pixel := range pixels {
		picture.SetRGBA(i%2, i/2, color.RGBA{uint8(pixel >> 16), uint8(pixel >> 8), uint8(pixel), 255})
	}
	var file bytes.Buffer
	d.check(png.Encode(&file, picture))
	d.write(name, file.String())
}

// gallery plays a project whose camera shows 60 pixels to a unit, around the origin.
func gallery(t *testing.T) *desktop {
	t.Helper()
	d := newDesktop(t, "testdata/gallery")
	d.playAs("plain")
	return d
}

func (d *desktop) playAs(host string) {
	d.t.Helper()
	d.paint("game/four.png", red, green, blue, white)
	self, err := os.Executable()
	d.check(err)
	d.play(self, "FILBERT_TEST_HOST="+host)
	d.see(spot{"the button", 90, 510, blue})
	d.do("mousemove", 480, 10)
}

// tap presses a key until the game has printed that it saw it.
func (d *desktop) tap(key, action string) {
	d.t.Helper()
	d.do("keydown", key)
	d.awaitOutput("pressed " + action)
	d.do("keyup", key)
}

func TestSpritesAndFiguresAreWhereTheyShouldBe(t *testing.T) {
	d := gallery(t)
	d.see(
		spot{"a sprite's top left", 90, 270, red}, spot{"its bottom right", 150, 330, white}, spot{"beside it", 185, 300, black},
		spot{"a flipped one's top left", 270, 270, green},
		spot{"a turned one's top left", 450, 270, green}, spot{"its bottom left", 450, 330, red},
		spot{"the last frame, tinted and scaled", 605, 275, 0xff00ff}, spot{"the higher of two", 840, 300, green},
		spot{"a missing image", 427, 427, 0xff00ff}, spot{"its next square", 442, 427, black},
		spot{"a half-clear rectangle", 900, 570, 0x808080},
		spot{"a fitted image", 690, 495, red}, spot{"the room beside it", 600, 495, black},
		spot{"a line", 480, 210, green}, spot{"a box's edge", 300, 480, red}, spot{"a sphere's edge", 840, 420, blue},
		spot{"a text's first line", 300, 75, white}, spot{"its wrapped line", 300, 150, white}, spot{"beyond its width", 440, 75, black},
	)
	d.paint("game/four.png", white, white, white, white)
	d.see(spot{"a repainted sprite", 90, 270, white})
	d.write("game/four.png", "broken")
	d.awaitOutput("the last one stays in use")
	d.see(spot{"the last good image", 90, 270, white})
}

func TestKeysAndClicksReachScripts(t *testing.T) {
	d := gallery(t)
	for key, action := range map[string]string{"q": "letter", "Left": "arrow", "Shift_L": "shift", "7": "digit"} {
		d.tap(key, action)
	}
	d.do("mousemove", 120, 540, "mousedown", 1)
	d.awaitOutput("pressed mouse at -6 -4")
	d.do("mouseup", 1)
	d.awaitOutput("clicked")
}

func TestTheOverlayShowsWhatIsWrongUntilItIsMended(t *testing.T) {
	d := gallery(t)
	for _, edit := range [][3]string{
		{"game/gallery.ts", "onUpdate(): void {", "onUpdate(): void { {{"},
		{"game/gallery.ts", "onUpdate(): void {", "onUpdate(): void { null.x;"},
		{"game/main.scene.json", `"entities": [`, `"entities": [[`},
	} {
		d.replace(edit[0], edit[1], edit[2])
		d.see(spot{"the overlay of " + edit[2], 3, 3, overlay}, spot{"the game", 90, 270, red})
		d.replace(edit[0], edit[2], edit[1])
		d.see(spot{"the overlay, after mending " + edit[2], 3, 3, black})
	}
}

func TestASoundFileReachesTheDevice(t *testing.T) {
	for _, host := range []string{"plain", "with audio"} {
		t.Run(host, func(t *testing.T) {
			d := newDesktop(t, "testdata/gallery")
			ear, speakers, err := os.Pipe()
			d.check(err)
			t.Cleanup(func() { d.check(errors.Join(ear.Close(), speakers.Close())) })
			d.speakers = speakers
			// A second of one channel, at 8,000 samples of 16 bits, each of them half of the greatest.
			d.write("game/hum.wav", "RIFF\xa4\x3e\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x80\x3e\x00\x00\x02\x00\x10\x00data\x80\x3e\x00\x00"+strings.Repeat("\x00\x40", 8000))
			d.write("game/bad.ogg", "no sound")
			d.playAs(host)
			d.tap("space", "sound")
			d.awaitOutput("cannot play bad.ogg")
			d.check(ear.SetReadDeadline(time.Now().Add(patience)))
			samples := make([]float32, 4096)
			for !slices.ContainsFunc(samples, func(sample float32) bool { return sample > 0.299 && sample < 0.301 }) { // the mixer's level is 0.6
				d.check(binary.Read(ear, binary.LittleEndian, samples))
			}
		})
	}
}

func TestTheGameGoesOnWithNoSoundDevice(t *testing.T) {
	d := gallery(t)
	d.tap("space", "sound")
	d.awaitOutput("there will be no sound")
	d.tap("q", "letter")
}
