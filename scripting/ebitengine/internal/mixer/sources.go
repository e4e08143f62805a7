package mixer

import (
	"math"
	"math/rand/v2"
	"sync/atomic"

	"github.com/filbert/filbert/engine"
)

// Clip is a decoded file. A voice that plays it waits until Fill has been called.
type Clip struct {
	samples []float32
	rate    float64
	filled  atomic.Bool
}

// Fill gives the clip its samples, left and right in turn. Call it once, from any goroutine.
func (c *Clip) Fill(samples []float32, rate int) {
	c.samples, c.rate = samples, float64(max(rate, 1))
	c.filled.Store(true)
}

func (c *Clip) length() (seconds float64, ready bool) {
	if !c.filled.Load() {
		return 0, false
	}
	return float64(len(c.samples)/2) / c.rate, true
}

func (c *Clip) at(seconds float64, _ bool) (left, right float64) {
	whole, part := math.Modf(seconds * c.rate)
	last := len(c.samples)/2 - 1
	before, after := 2*min(int(whole), last), 2*min(int(whole)+1, last)
	between := func(side int) float64 {
		return float64(c.samples[before+side])*(1-part) + float64(c.samples[after+side])*part
	}
	return between(0), between(1)
}

// tone sounds as it does in the page.
type tone engine.Tone

const (
	longestTone = 30    // seconds
	edgeSeconds = 0.004 // of fading at either end, which would otherwise click
)

func (t tone) length() (seconds float64, ready bool) { return min(t.Seconds, longestTone), true }

func (t tone) at(seconds float64, looping bool) (left, right float64) {
	length, _ := t.length()
	first := max(t.Frequency, 1)
	cycles := first * seconds
	if t.EndFrequency > 0 && t.EndFrequency != first {
		// The frequency grows by a constant ratio, and the cycles so far are its integral.
		growth := math.Log(t.EndFrequency/first) / length
		cycles = first * math.Expm1(growth*seconds) / growth
	}
	value := wave(t.Wave, cycles) * min(1, min(seconds, length-seconds)/edgeSeconds)
	if !looping {
		value *= math.Pow(1-seconds/length, 1.5)
	}
	return value, value
}

func wave(shape string, cycles float64) float64 {
	_, phase := math.Modf(cycles)
	switch shape {
	case "square":
		return math.Copysign(0.6, 0.5-phase)
	case "sawtooth":
		return 1.4*phase - 0.7
	case "triangle":
		return 4*math.Abs(phase-0.5) - 1
	case "noise": // a new value eight times a cycle gives it a pitch
		return float64(int64(rand.NewPCG(uint64(8*cycles), 0).Uint64())) / math.MaxInt64
	}
	return math.Sin(2 * math.Pi * phase)
}
