package mixer

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/filbert/filbert/engine"
)

const rate = 8192

// hear gives the left side of the next frames, as loud as their sources.
func hear(t *testing.T, m *Mixer, frames int) (left []float64) {
	t.Helper()
	both := make([]float32, 2*frames)
	if err := binary.Read(m, binary.LittleEndian, both); err != nil {
		t.Fatal(err)
	}
	for frame := range slices.Chunk(both, 2) {
		left = append(left, math.Round(1000*float64(frame[0])/level)/1000)
	}
	return left
}

func event(op engine.AudioOp, sound engine.Sound) engine.AudioEvent {
	return engine.AudioEvent{Op: op, ID: 1, Sound: sound}
}

func TestAToneHasItsFrequencyAndItsLength(t *testing.T) {
	for _, c := range []struct {
		wave                string
		to, pitch           float64
		fewest, most, lasts int
	}{
		{"sine", 100, 1, 99, 101, rate}, {"square", 100, 1, 99, 101, rate}, {"sawtooth", 0, 1, 99, 101, rate}, {"triangle", 100, 2, 99, 101, rate / 2},
		{"sine", 200, 1, 141, 145, rate}, {"noise", 100, 1, 150, 250, rate},
	} {
		m := New(rate)
		m.Handle(event(engine.AudioPlay, engine.Sound{Tone: &engine.Tone{Wave: c.wave, Frequency: 100, EndFrequency: c.to, Seconds: 1}, Volume: 1, Pitch: c.pitch}), nil)
		rises, last := 0, 0.0
		for _, sample := range hear(t, m, c.lasts) {
			if last < 0 && sample > 0 {
				rises++
			}
			if sample != 0 {
				last = sample
			}
		}
		hear(t, m, 1)
		if rises < c.fewest || rises > c.most || len(m.voices) > 0 {
			t.Errorf("%+v rose through 0 %d times, and left %d voices", c, rises, len(m.voices))
		}
	}
}

func TestAClipWaitsLoopsChangesAndStops(t *testing.T) {
	m, clip := New(rate), &Clip{}
	expect := func(want ...float64) {
		t.Helper()
		if got := hear(t, m, len(want)); !slices.Equal(got, want) {
			t.Errorf("heard %v, want %v", got, want)
		}
	}
	m.Handle(event(engine.AudioPlay, engine.Sound{Volume: 1, Pitch: 1, Loop: true}), clip)
	expect(0, 0)
	clip.Fill([]float32{0.2, 1, 0.4, 1}, rate/2)
	expect(0.2, 0.3, 0.4, 0.4, 0.2, 0.3, 0.4, 0.4)
	m.Handle(event(engine.AudioUpdate, engine.Sound{Volume: 0.5, Pitch: 2, Loop: true}), nil)
	expect(0.1, 0.2, 0.1)
	m.Handle(event(engine.AudioStop, engine.Sound{}), nil)
	expect(0)

	undecodable := &Clip{}
	undecodable.Fill(nil, 0)
	m.Handle(event(engine.AudioPlay, engine.Sound{Volume: 1, Pitch: 1, Loop: true}), undecodable)
	expect(0)
	m.Close()
	if _, err := m.Read(make([]byte, FrameBytes)); !errors.Is(err, io.EOF) || len(m.voices) > 0 {
		t.Errorf("got %v, with %d voices", err, len(m.voices))
	}
}
