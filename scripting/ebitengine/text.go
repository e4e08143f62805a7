package ebitengine

import (
	"bytes"
	"math"
	"strings"
	"sync"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gomedium"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
)

const (
	referenceHeight = 720  // of the view in whose pixels texts are measured
	lineHeight      = 1.25 // in text sizes
	// largestGlyph keeps a mistaken size from asking for a texture that the graphics card refuses, which would end the game.
	largestGlyph = 512
)

var (
	defaultFont = builtInFont(gomedium.TTF)
	alignments  = map[string]text.Align{"center": text.AlignCenter, "right": text.AlignEnd}
)

func builtInFont(file []byte) func() *text.GoTextFaceSource {
	return sync.OnceValue(func() *text.GoTextFaceSource {
		font, err := text.NewGoTextFaceSource(bytes.NewReader(file))
		if err != nil {
			panic(err) // the file is compiled in
		}
		return font
	})
}

func (g *Game) face(pixels float64) text.GoTextFace {
	if g.Font != nil {
		return text.GoTextFace{Source: g.Font, Size: pixels}
	}
	return text.GoTextFace{Source: defaultFont(), Size: pixels}
}

// drawText draws a text as the page does, with a shadow, and gives its height. at and width are in pixels.
func drawText(screen *ebiten.Image, figure engine.DrawCommand, face text.GoTextFace, at mgl64.Vec2, width float64) (height float64) {
	size := face.Size
	if !(size > 0) {
		return 0
	}
	// Whole sizes, so that a text that grows smoothly does not need new glyphs in each frame.
	face.Size = min(math.Ceil(size), largestGlyph)
	zoom, content := size/face.Size, figure.Text
	if width > 0 && !figure.Shrink {
		content = wrap(content, func(line string) bool { return zoom*text.AdvanceAt(line, len(line), &face) <= width })
	}
	options := text.DrawOptions{LayoutOptions: text.LayoutOptions{LineSpacing: face.Size * lineHeight, PrimaryAlign: alignments[figure.Align]}}
	options.Filter = ebiten.FilterLinear
	height = size * (1 + lineHeight*float64(strings.Count(content, "\n")))
	if figure.Shrink {
		if widest, _ := text.Measure(content, &face, options.LineSpacing); widest*zoom > width {
			at[1] += height * (1 - width/(widest*zoom)) / 2
			zoom = width / widest
		}
	}
	// A font's line is taller than its size, which is what the engine centres a label by.
	metrics := face.Metrics()
	options.GeoM.Translate(0, (face.Size-metrics.HAscent-metrics.HDescent)/2)
	options.GeoM.Scale(zoom, zoom)
	options.GeoM.Translate(at.Elem())

	shadow := options
	shadow.GeoM.Translate(0, max(1, size/16))
	shadow.ColorScale.ScaleWithColor(colorOf(storage.RGBA{0, 0, 0, 0.55 * figure.Color[3]}))
	text.Draw(screen, content, &face, &shadow)
	options.ColorScale.ScaleWithColor(colorOf(figure.Color))
	text.Draw(screen, content, &face, &options)
	return height
}

// wrap breaks lines after spaces, and inside a word that is too long for a line of its own.
func wrap(content string, fits func(line string) bool) string {
	var lines []string
	trim := func(line string) string { return strings.TrimRight(line, " ") }
	for paragraph := range strings.SplitSeq(content, "\n") {
		line := ""
		for word := range strings.SplitAfterSeq(paragraph, " ") {
			pieces := []string{word}
			if !fits(trim(word)) {
				pieces = strings.Split(word, "")
			}
			for _, piece := range pieces {
				if line != "" && !fits(trim(line+piece)) {
					lines, line = append(lines, trim(line)), ""
				}
				line += piece
			}
		}
		lines = append(lines, trim(line))
	}
	return strings.Join(lines, "\n")
}
