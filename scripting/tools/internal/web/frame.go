package web

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// A frame is what changed in a Picture, little-endian. page/frame.ts reads it.
//
//	frame    = {entity} 0 [count:varint {drawing}]     drawings only if they changed
//	entity   = changed:u8 idGap:varint [position] [rotation] [scale] [look] [label] [sprite]
//	position = f32×3
//	rotation = i16×4
//	scale    = f32×3
//	look     = shape:u8 finish:u8 half:f32×3 halfHeight:f32 color:u8×4 emissive:u8
//	label    = flags:u8 parent:varint after:varint key:text name:text
//	sprite   = flags:u8 [half:f32×2 color:u8×4 order:f32 cutout]     the rest only if it is present
//	drawing  = figure:u8 a:f32×3 b:f32×3 color:u8×4 [align:u8 shrink:u8 text | stretch:u8 cutout]
//	cutout   = path:text from:f32×2 to:f32×2 pixelArt:u8
//	text     = length:varint UTF-8
const (
	changedPosition = 1 << iota
	changedRotation
	changedScale
	changedLook
	changedLabel
	changedSprite
	changedGone

	changedAll     = changedGone - 1
	emptyFrameSize = 1
)

// Picture is all that the page draws and lists at one moment.
type Picture struct {
	Entities []Entity
	Drawings []Drawing
}

// Entity is one entity, in the precision that it is sent in, so that a change too small to see costs nothing.
type Entity struct {
	ID       uint64 // above 0, and below 2^53
	Position [3]float32
	Rotation [4]int16 // see PackRotation
	Scale    [3]float32
	Look     Look
	Label    Label
	Sprite   Sprite
}

// Sprite is an entity's image. The zero value is none.
type Sprite struct {
	Present, Visible bool

	Half   [2]float32
	Color  [4]uint8
	Order  float32
	Cutout Cutout
}

// Cutout is a part of an image. From goes at the top left, and To at the bottom right.
type Cutout struct {
	Path     string
	From, To [2]float32
	PixelArt bool
}

// Look is an entity's shape.
type Look struct {
	Shape      Shape
	Finish     Finish
	Half       [3]float32 // half the size of a box, or a radius three times
	HalfHeight float32
	Color      [4]uint8
	Emissive   uint8
}

// Label is an entity's row in the hierarchy.
type Label struct {
	Parent uint64
	// After is the entity before it in the world's order, or 0. Unlike an index, it seldom changes when others come and go.
	After     uint64
	Key, Name string

	Active, ActiveInHierarchy, Scripted, Faulted bool
}

// Shape is the form of a Look.
type Shape uint8

// The shapes.
const (
	NoShape Shape = iota
	Box
	Sphere
	Capsule
)

// Finish is how a shape is drawn.
type Finish uint8

// The finishes. A hidden shape shows only while it is selected.
const (
	Solid Finish = iota
	Wire
	Hidden
)

// Figure is the kind of a Drawing.
type Figure uint8

// The figures, with the meaning of a Drawing's A and B.
const (
	LineFigure   Figure = iota // from, to
	BoxFigure                  // center, size
	SphereFigure               // center, {radius}
	TextFigure                 // {x, y}, {the width to wrap at or 0, 0, size}
	RectFigure                 // {x, y}, {width, height}
	ImageFigure                // {x, y}, {width, height}
)

// Drawing is one call of the scripts' Draw API.
type Drawing struct {
	Figure  Figure
	A, B    [3]float32
	Color   [4]uint8
	Align   uint8 // left, center, right
	Shrink  bool
	Text    string
	Cutout  Cutout
	Stretch bool
}

// PackRotation packs the parts of a unit quaternion.
func PackRotation(x, y, z, w float64) [4]int16 {
	pack := func(part float64) int16 { return int16(max(-1, min(1, part)) * math.MaxInt16) }
	return [4]int16{pack(x), pack(y), pack(z), pack(w)}
}

// PackShare packs a number from 0 to 1, such as a part of a color.
func PackShare(share float64) uint8 { return uint8(max(0, min(1, share))*math.MaxUint8 + 0.5) }

// frameEncoder remembers what one page has.
type frameEncoder struct {
	entities []Entity // by ID
	drawings []byte
	buffer   []byte
}

// encode sorts the picture's entities, and walks them beside those that the page has.
func (e *frameEncoder) encode(picture *Picture) []byte {
	if picture == nil {
		return make([]byte, emptyFrameSize)
	}
	for i := 1; i < len(picture.Entities); i++ {
		if picture.Entities[i-1].ID > picture.Entities[i].ID {
			slices.SortFunc(picture.Entities, func(a, b Entity) int { return cmp.Compare(a.ID, b.ID) })
			break
		}
	}
	b, lastID := e.buffer[:0], uint64(0)
	for old, now := e.entities, picture.Entities; len(old)+len(now) > 0; {
		var entity *Entity
		var changed byte
		switch {
		case len(now) == 0 || len(old) > 0 && old[0].ID < now[0].ID:
			entity, changed, old = &old[0], changedGone, old[1:]
		case len(old) == 0 || now[0].ID < old[0].ID:
			entity, changed, now = &now[0], changedAll, now[1:]
		default:
			entity, changed, old, now = &now[0], differences(&old[0], &now[0]), old[1:], now[1:]
		}
		if changed != 0 {
			b = binary.AppendUvarint(append(b, changed), entity.ID-lastID)
			b, lastID = appendEntity(b, entity, changed), entity.ID
		}
	}
	if len(b) > 0 {
		e.entities = append(e.entities[:0], picture.Entities...)
	}
	b = append(b, 0)

	end := len(b)
	e.buffer = appendDrawings(b, picture.Drawings)
	if drawings := e.buffer[end:]; !bytes.Equal(drawings, e.drawings) {
		e.drawings, end = append(e.drawings[:0], drawings...), len(e.buffer)
	}
	return bytes.Clone(e.buffer[:end])
}

func differences(a, b *Entity) byte {
	return bits(a.Position != b.Position, a.Rotation != b.Rotation, a.Scale != b.Scale, a.Look != b.Look, a.Label != b.Label, a.Sprite != b.Sprite)
}

func bits(flags ...bool) (packed byte) {
	for i, flag := range flags {
		if flag {
			packed |= 1 << i
		}
	}
	return packed
}

func appendEntity(b []byte, e *Entity, changed byte) []byte {
	if changed&changedPosition != 0 {
		b = appendFloats(b, e.Position[:]...)
	}
	if changed&changedRotation != 0 {
		for _, part := range e.Rotation {
			b = binary.LittleEndian.AppendUint16(b, uint16(part))
		}
	}
	if changed&changedScale != 0 {
		b = appendFloats(b, e.Scale[:]...)
	}
	if look := &e.Look; changed&changedLook != 0 {
		b = appendFloats(append(b, byte(look.Shape), byte(look.Finish)), look.Half[0], look.Half[1], look.Half[2], look.HalfHeight)
		b = append(append(b, look.Color[:]...), look.Emissive)
	}
	if label := &e.Label; changed&changedLabel != 0 {
		b = append(b, bits(label.Active, label.ActiveInHierarchy, label.Scripted, label.Faulted))
		b = binary.AppendUvarint(binary.AppendUvarint(b, label.Parent), label.After)
		b = appendText(appendText(b, label.Key), label.Name)
	}
	if changed&changedSprite != 0 {
		b = appendSprite(b, &e.Sprite)
	}
	return b
}

func appendSprite(b []byte, s *Sprite) []byte {
	b = append(b, bits(s.Present, s.Visible))
	if !s.Present {
		return b
	}
	b = append(appendFloats(b, s.Half[:]...), s.Color[:]...)
	return appendCutout(appendFloats(b, s.Order), &s.Cutout)
}

func appendCutout(b []byte, c *Cutout) []byte {
	return append(appendFloats(appendText(b, c.Path), c.From[0], c.From[1], c.To[0], c.To[1]), bits(c.PixelArt))
}

func appendDrawings(b []byte, drawings []Drawing) []byte {
	b = binary.AppendUvarint(b, uint64(len(drawings)))
	for i := range drawings {
		d := &drawings[i]
		b = append(appendFloats(appendFloats(append(b, byte(d.Figure)), d.A[:]...), d.B[:]...), d.Color[:]...)
		if d.Figure == TextFigure {
			b = appendText(append(b, d.Align, bits(d.Shrink)), d.Text)
		}
		if d.Figure == ImageFigure {
			b = appendCutout(append(b, bits(d.Stretch)), &d.Cutout)
		}
	}
	return b
}

func appendFloats(b []byte, floats ...float32) []byte {
	for _, f := range floats {
		b = binary.LittleEndian.AppendUint32(b, math.Float32bits(f))
	}
	return b
}

func appendText(b []byte, text string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}
