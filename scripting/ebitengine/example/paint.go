//go:build ignore

// This program draws game/sheet.png: a squirrel, a fox and a nut.
package main

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/png"
	"log"
	"math"
	"os"
)

func main() {
	inks := color.Palette{color.Transparent, color.RGBA{43, 29, 26, 255}, color.RGBA{255, 236, 200, 255}, color.RGBA{232, 132, 48, 255}, color.RGBA{206, 58, 44, 255}, color.RGBA{150, 92, 44, 255}}
	const black, cream, orange, red, brown = 1, 2, 3, 4, 5
	// Each oval is its middle, its two radii and its ink. A frame is 24 pixels wide.
	ovals := [][5]float64{
		{5, 11, 4, 8, brown}, {13, 17, 5, 6, orange}, {15, 18, 2, 4, cream}, {14, 4, 1.5, 3, orange}, {16, 9, 5, 4, orange}, {17, 8, 1, 1, black},
		{28, 12, 3, 5, red}, {28, 8, 2, 2, cream}, {32, 20, 1.5, 3, black}, {39, 20, 1.5, 3, black}, {35, 16, 6, 4, red},
		{38, 5, 1.5, 3, red}, {42, 5, 1.5, 3, red}, {40, 10, 4, 4, red}, {43, 12, 4, 2, cream}, {42, 9, 1, 1, black},
		{60, 14, 4, 5, orange}, {60, 10, 5, 2.5, brown}, {60, 7, 1, 2, brown},
	}
	sheet := image.NewPaletted(image.Rect(0, 0, 72, 24), inks)
	for i := range sheet.Pix {
		for _, oval := range ovals {
			if math.Hypot((float64(i%72)+0.5-oval[0])/oval[2], (float64(i/72)+0.5-oval[1])/oval[3]) <= 1 {
				sheet.Pix[i] = uint8(oval[4])
			}
		}
	}
	var file bytes.Buffer
	if err := cmp.Or(png.Encode(&file, sheet), os.WriteFile("game/sheet.png", file.Bytes(), 0o644)); err != nil {
		log.Fatal(err)
	}
}
