package tools

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
)

// inks gives the colour of each letter in a template's .pixels files.
var inks = map[rune]color.NRGBA{
	'.': {},
	'k': {0x2b, 0x1d, 0x1a, 0xff}, // outline
	'w': {0xff, 0xff, 0xff, 0xff},
	'o': {0xe0, 0x74, 0x2c, 0xff}, // orange
	'y': {0xff, 0xdc, 0xa3, 0xff}, // cream
	'b': {0xb9, 0x77, 0x3a, 0xff}, // brown
	'd': {0x85, 0x4e, 0x26, 0xff}, // dark brown
	'g': {0x4f, 0x9d, 0x4a, 0xff}, // green
	'l': {0x9b, 0xd4, 0x68, 0xff}, // light green
	'r': {0xe8, 0x3f, 0x55, 0xff}, // red
}

// pixelsToPNG draws an image that is written with a letter for each pixel. Spaces only set a sheet's frames apart.
func pixelsToPNG(text string) ([]byte, error) {
	rows := strings.Fields(strings.ReplaceAll(text, " ", ""))
	picture := image.NewNRGBA(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		for x, letter := range row {
			ink, known := inks[letter]
			if !known || len(row) != len(rows[0]) {
				return nil, fmt.Errorf("row %d of an image has an unknown letter or the wrong length: %s", y+1, row)
			}
			picture.SetNRGBA(x, y, ink)
		}
	}
	var file bytes.Buffer
	err := png.Encode(&file, picture)
	return file.Bytes(), err
}
