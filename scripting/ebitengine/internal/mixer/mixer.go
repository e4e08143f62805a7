// Package mixer turns a world's audio events into one stream of sound. Ebitengine's own players cannot change pitch.
package mixer

import (
	"encoding/binary"
	"io"
	"math"
	"sync"

	"github.com/filbert/filbert/engine"
)

const (
	// FrameBytes is the size of one moment of the stream: a float32 for the left, and one for the right.
	FrameBytes = 8
	// maxVoices bounds the work when a script plays a sound in every step.
	maxVoices = 48
	// level leaves room for several sounds at once, as the page does.
	level = 0.6
)

// Mixer is safe for the world's goroutine and the device's together.
type Mixer struct {
	rate   float64
	closed chan struct{}
	close  sync.Once

	mu     sync.Mutex
	voices map[engine.SoundID]*voice
}

type voice struct {
	engine.Sound
	source  source
	seconds float64 // how far into the source it is
}

// source is a clip or a tone.
type source interface {
	// length is in seconds. ready is false while that is not known.
	length() (seconds float64, ready bool)
	at(seconds float64, looping bool) (left, right float64)
}

// New makes a silent mixer, for a device that takes rate frames a second.
func New(rate int) *Mixer {
	return &Mixer{rate: float64(rate), closed: make(chan struct{}), voices: map[engine.SoundID]*voice{}}
}

// Handle does what an event says. clip is for one that plays an asset.
func (m *Mixer) Handle(event engine.AudioEvent, clip *Clip) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch playing := m.voices[event.ID]; {
	case event.Op == engine.AudioStopAll:
		clear(m.voices)
	case event.Op == engine.AudioStop:
		delete(m.voices, event.ID)
	case event.Op == engine.AudioUpdate && playing != nil:
		playing.Volume, playing.Pitch, playing.Loop = event.Volume, event.Pitch, event.Loop
	case event.Op != engine.AudioPlay || len(m.voices) >= maxVoices && !event.Loop:
	case event.Tone != nil:
		m.voices[event.ID] = &voice{Sound: event.Sound, source: tone(*event.Tone)}
	default:
		m.voices[event.ID] = &voice{Sound: event.Sound, source: clip}
	}
}

// Read gives the next frames, in little-endian order, until Close.
func (m *Mixer) Read(stream []byte) (int, error) {
	select {
	case <-m.closed:
		return 0, io.EOF
	default:
	}
	sum := make([]float64, 2*(len(stream)/FrameBytes))
	m.mu.Lock()
	for id, v := range m.voices {
		if ended := v.addTo(sum, m.rate); ended {
			delete(m.voices, id)
		}
	}
	m.mu.Unlock()
	for i, sample := range sum {
		binary.LittleEndian.PutUint32(stream[4*i:], math.Float32bits(float32(max(-1, min(1, level*sample)))))
	}
	return 4 * len(sum), nil
}

func (v *voice) addTo(sum []float64, rate float64) (ended bool) {
	length, ready := v.source.length()
	for i := 0; ready && i < len(sum); i += 2 {
		if v.Loop && v.seconds >= length {
			v.seconds = math.Mod(v.seconds, length)
		}
		if !(v.seconds >= 0 && v.seconds < length) { // which NaN is not either
			return true
		}
		left, right := v.source.at(v.seconds, v.Loop)
		sum[i] += left * v.Volume
		sum[i+1] += right * v.Volume
		v.seconds += v.Pitch / rate
	}
	return false
}

// Close ends the stream.
func (m *Mixer) Close() { m.close.Do(func() { close(m.closed) }) }

// Closed is closed by Close.
func (m *Mixer) Closed() <-chan struct{} { return m.closed }
