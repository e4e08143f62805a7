package engine

import (
	"math"

	"github.com/filbert/filbert/engine/internal/schedule"
)

// clock counts in steps, not seconds, so that sixty steps make exactly one second.
type clock struct {
	rate             float64 // steps in a second
	begun, completed int64   // they differ only during a step
	scaled, unscaled float64 // the time so far, in steps
	scale            float64
	delta            float64 // of this step, in scaled seconds
	frameDelta       float64 // of this frame, in real seconds
	owed             float64 // the part of a step that frames have yet to run
}

func newClock(rate float64) clock { return clock{rate: rate, scale: 1, delta: 1 / rate} }

// advance moves time on by one step, at the present scale.
func (c *clock) advance() {
	c.scaled += c.scale
	c.unscaled++
	c.delta = c.scale / c.rate
}

// Now is for the scheduler.
func (c *clock) Now(which schedule.Clock) float64 {
	switch which {
	case schedule.Scaled:
		return c.scaled
	case schedule.Unscaled:
		return c.unscaled
	}
	return float64(c.begun)
}

// stepsIn undoes the division that turned steps into seconds, exactly where they were whole.
func (c *clock) stepsIn(seconds float64) float64 {
	steps := seconds * c.rate
	for _, near := range []float64{math.Round(steps), steps, math.Nextafter(steps, 0), math.Nextafter(steps, math.Inf(1))} {
		if near/c.rate == seconds {
			return near
		}
	}
	return steps
}

// Time is the simulated clock, in seconds.
type Time struct {
	Delta, Elapsed                 float64
	UnscaledDelta, UnscaledElapsed float64
	Step                           int64 // steps completed
	Scale                          float64
}

// Time gives the frame's clock during onRender, and the step's elsewhere.
func (w *World) Time() Time {
	c := &w.run.clock
	if w.run.rendering {
		return Time{
			Delta: c.frameDelta * c.scale, Elapsed: (c.scaled + c.owed*c.scale) / c.rate,
			UnscaledDelta: c.frameDelta, UnscaledElapsed: (c.unscaled + c.owed) / c.rate,
			Step: c.completed, Scale: c.scale,
		}
	}
	return Time{
		Delta: c.delta, Elapsed: c.scaled / c.rate,
		UnscaledDelta: 1 / c.rate, UnscaledElapsed: c.unscaled / c.rate,
		Step: c.completed, Scale: c.scale,
	}
}

// SetTimeScale speeds play up or slows it down from the next update. 0 pauses it.
func (w *World) SetTimeScale(scale float64) error {
	w.noteChange("SetTimeScale")
	if !finite(scale) || scale < 0 {
		return errNumber("the time scale", "0 or more", scale)
	}
	w.run.clock.scale = scale
	return nil
}
