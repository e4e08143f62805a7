package web

import (
	"bytes"
	"encoding/json"
	"testing"
)

func crowd(count int) *Picture {
	picture := &Picture{Entities: make([]Entity, count)}
	for i := range picture.Entities {
		picture.Entities[i] = Entity{ID: uint64(i + 1), Look: Look{Shape: Box}, Label: Label{Key: "walker", Name: "Walker"}}
	}
	return picture
}

func (p *Picture) walk() {
	for i := range p.Entities {
		p.Entities[i].Position[0] += 0.01
	}
}

func TestFrameHoldsOnlyWhatChanged(t *testing.T) {
	var encoder frameEncoder
	picture := crowd(3)
	encoder.encode(picture)
	for _, c := range []struct {
		name   string
		change func()
		want   []byte
	}{
		{"nothing", func() {}, []byte{0}},
		{"move", func() { picture.Entities[1].Position[1] = 1 }, []byte{changedPosition, 2, 0, 0, 0, 0, 0, 0, 0x80, 0x3f, 0, 0, 0, 0, 0}},
		{"order", func() { picture.Entities[0], picture.Entities[2] = picture.Entities[2], picture.Entities[0] }, []byte{0}},
		{"rename", func() { picture.Entities[2].Label = Label{Active: true, Parent: 1, After: 2, Key: "k", Name: "é"} }, []byte{changedLabel, 3, 1, 1, 2, 1, 'k', 2, 0xc3, 0xa9, 0}},
		{"remove", func() { picture.Entities = picture.Entities[1:2] }, []byte{changedGone, 1, changedGone, 2, 0}},
		{"draw", func() { picture.Drawings = []Drawing{{}} }, append([]byte{0, 1}, make([]byte, 29)...)},
		{"draw the same", func() {}, []byte{0}},
		{"draw nothing", func() { picture.Drawings = nil }, []byte{0, 0}},
	} {
		c.change()
		if got := encoder.encode(picture); !bytes.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

// BenchmarkFrame sends 10,000 moving entities as a delta, and their ids and positions as JSON.
func BenchmarkFrame(b *testing.B) {
	picture := crowd(10_000)
	var encoder frameEncoder
	type moved struct {
		ID       uint64     `json:"id"`
		Position [3]float32 `json:"position"`
	}
	moves := make([]moved, len(picture.Entities))
	asJSON := func() []byte {
		for i, entity := range picture.Entities {
			moves[i] = moved{entity.ID, entity.Position}
		}
		text, _ := json.Marshal(moves)
		return text
	}
	for name, encode := range map[string]func() []byte{"delta": func() []byte { return encoder.encode(picture) }, "json": asJSON} {
		b.Run(name, func(b *testing.B) {
			frame := encode()
			for b.Loop() {
				picture.walk()
				frame = encode()
			}
			b.ReportMetric(float64(len(frame)), "bytes/frame")
		})
	}
}
