package engine

import (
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

// stepTape is a Tape that wants to know when a step is over. It may then play the run again, as a debugger does to go back.
type stepTape interface{ StepEnded() }

// Step advances a playing world by one fixed step.
func (w *World) Step() {
	for phase := PhaseInput; phase <= PhaseLate; phase++ {
		w.run.store.RunPhase(phase)
	}
}

// RunPhase runs one part of a step. It does nothing from inside a hook, and only syncs outside Play.
func (s *BehaviorStore) RunPhase(phase Phase) {
	w := s.world
	if phase == PhaseInput {
		w.Sync()
	}
	if !w.run.playing || s.Busy() {
		return
	}
	if phase == PhaseLate && w.stepEnds != nil {
		defer w.stepEnds.StepEnded()
	}
	defer w.posts.leavePlay(w.posts.enterPlay())
	c := &w.run.clock
	switch phase {
	case PhaseInput:
		w.input.takeSample(w.options.Tape)
		w.run.drawing.beginStep()
		c.begun++
	case PhaseDrain:
		w.drain()
	case PhaseUpdate:
		c.advance()
		s.runList(OnUpdate, c.delta)
		frozen := c.delta == 0
		w.run.jobs.RunDue(frozen, (*Job).runTimer)
	case PhasePhysics:
		if c.delta > 0 {
			w.run.systems.step(c.delta, s)
			w.run.physics.step(c.delta)
		}
	case PhaseLate:
		s.runList(OnLateUpdate, c.delta)
		w.buryDoomed()
		w.warnIfClickMissed()
		c.completed++
		s.FlushFaults()
	}
}

// drain does what has been put off until no hook is running.
func (w *World) drain() {
	w.reviveMended(false)
	w.buryDoomed()
	if change := w.run.nextScene; change != nil {
		w.run.nextScene = nil
		change()
	}
	w.runQueuedSpawns()
	w.run.store.startQueued()
}

// Frame runs the steps that seconds of real time are worth, then onRender, and
// returns how many steps it ran. Time beyond the catch-up cap is dropped.
func (w *World) Frame(seconds float64) (steps int) {
	if !finite(seconds) || seconds < 0 {
		seconds = 0
	}
	w.Sync()
	owed := w.run.clock.owed + seconds*w.options.StepRate
	for w.run.playing && owed >= 1-schedule.Tolerance && steps < w.options.MaxStepsPerFrame {
		w.Step()
		steps++
		owed--
	}
	if owed >= 1 {
		owed = 0
	}
	w.run.clock.owed = max(owed, 0)
	w.Render(seconds)
	return steps
}

// Blend says how far the frame lies between the last step and the next, from 0 to 1.
func (w *World) Blend() float64 { return w.run.clock.owed }

// Render runs onRender and hands the frame's drawing to the Canvas.
func (w *World) Render(seconds float64) {
	if !w.run.playing || w.run.store.Busy() {
		return
	}
	w.run.drawing.frame = append(w.run.drawing.frame[:0], w.run.drawing.step...)
	w.run.clock.frameDelta, w.run.rendering = seconds, true
	outermost := w.posts.enterPlay()
	w.run.store.runList(OnRender, seconds)
	w.posts.leavePlay(outermost)
	w.run.rendering = false
	w.drawButtons()
	w.run.store.FlushFaults()
	if w.options.Canvas != nil && !w.muted {
		w.options.Canvas.Present(w.run.drawing.frame)
	}
}
