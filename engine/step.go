package engine

import (
	"math/rand/v2"

	"github.com/filbert/filbert/engine/internal/schedule"
)

// Phase is one part of a step. A host with its own loop runs them in order.
type Phase uint8

// The phases of a step.
const (
	PhaseInput   Phase = iota // commit a reload and posted edits; sample input
	PhaseDrain                // queued destroys and spawns, then onStart
	PhaseUpdate               // onUpdate, then timers and coroutines
	PhasePhysics              // physics and systems, then trigger and collision hooks
	PhaseLate                 // onLateUpdate, then onDestroy
)

// maxRounds bounds chains in which each start or destroy causes another; the rest waits a step.
const maxRounds = 64

// clock counts in steps, not seconds, so that sixty steps make exactly one second.
type clock struct {
	begun, completed int64
	scaled, unscaled float64
	scale, delta     float64
	frameDelta       float64
	owed             float64 // steps that frames have yet to run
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

// Time is the simulated clock, in seconds.
type Time struct {
	Delta, Elapsed                 float64
	UnscaledDelta, UnscaledElapsed float64
	Step                           int64 // steps completed
	Scale                          float64
}

// Time gives the frame's clock during onRender, and the step's elsewhere.
func (w *World) Time() Time {
	c, rate := &w.clock, w.options.StepRate
	if w.rendering {
		return Time{c.frameDelta * c.scale, (c.scaled + c.owed*c.scale) / rate, c.frameDelta, (c.unscaled + c.owed) / rate, c.completed, c.scale}
	}
	return Time{c.delta, c.scaled / rate, 1 / rate, c.unscaled / rate, c.completed, c.scale}
}

// SetTimeScale speeds play up or slows it down from the next update. 0 pauses it.
func (w *World) SetTimeScale(scale float64) error {
	if !finite(scale) || scale < 0 {
		return errNumber("the time scale", "0 or more", scale)
	}
	w.clock.scale = scale
	return nil
}

func (w *World) resetClock(seed uint64) {
	w.clock = clock{scale: 1, delta: 1 / w.options.StepRate}
	w.sounds = 0
	*w.stream, w.scratch = *rand.NewPCG(seed, 1), rand.New(rand.NewPCG(seed, 2))
}

// Step advances a playing world by one fixed step.
func (w *World) Step() {
	for phase := PhaseInput; phase <= PhaseLate; phase++ {
		w.store.RunPhase(phase)
	}
}

// RunPhase runs one part of a step. It does nothing from inside a hook, and only syncs outside Play.
func (s *BehaviorStore) RunPhase(phase Phase) {
	w := s.world
	if phase == PhaseInput {
		w.Sync()
	}
	if !w.playing || s.depth > 0 {
		return
	}
	c := &w.clock
	switch phase {
	case PhaseInput:
		w.input.takeSample(w.options.Tape)
		w.drawing.step = w.drawing.step[:0]
		c.begun++
	case PhaseDrain:
		w.drain()
	case PhaseUpdate:
		c.scaled, c.unscaled, c.delta = c.scaled+c.scale, c.unscaled+1, c.scale/w.options.StepRate
		s.runList(OnUpdate, c.delta)
		frozen := c.delta == 0
		w.jobs.RunDue(frozen, (*Job).runTimer)
	case PhasePhysics:
		if c.delta > 0 {
			w.stepSystems(c.delta)
			w.physics.step(c.delta)
		}
	case PhaseLate:
		s.runList(OnLateUpdate, c.delta)
		w.bury()
		c.completed++
		s.FlushFaults()
	}
}

func (w *World) drain() {
	w.bury()
	if change := w.nextScene; change != nil {
		w.nextScene = nil
		change()
	}
	w.runQueuedSpawns()
	w.store.startNew()
}

// Frame runs the steps that seconds of real time are worth, then onRender, and
// returns how many steps it ran. Time beyond the catch-up cap is dropped.
func (w *World) Frame(seconds float64) (steps int) {
	if !finite(seconds) || seconds < 0 {
		seconds = 0
	}
	w.Sync()
	owed := w.clock.owed + seconds*w.options.StepRate
	for ; w.playing && owed >= 1-schedule.Tolerance && steps < w.options.MaxStepsPerFrame; steps++ {
		w.Step()
		owed--
	}
	if owed >= 1 {
		owed = 0
	}
	w.clock.owed = max(owed, 0)
	w.Render(seconds)
	return steps
}

// Blend says how far the frame lies between the last step and the next, from 0 to 1.
func (w *World) Blend() float64 { return w.clock.owed }

// Render runs onRender and hands the frame's drawing to the Canvas.
func (w *World) Render(seconds float64) {
	if !w.playing || w.store.depth > 0 {
		return
	}
	w.drawing.frame = append(w.drawing.frame[:0], w.drawing.step...)
	w.clock.frameDelta, w.rendering = seconds, true
	w.store.runList(OnRender, seconds)
	w.rendering = false
	w.store.FlushFaults()
	if w.options.Canvas != nil && !w.muted {
		w.options.Canvas.Present(w.drawing.frame)
	}
}
