package history

import (
	"math/bits"
	"slices"

	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/diag"
)

const (
	// markSteps is the most that a crash can lose of a run in which nothing else happens.
	markSteps = 15
	// A digest costs time for each entity, so a crowded world has them less often.
	digestSteps, digestEntities = 60, 500
)

// recorder writes a history as it happens: to a recording, a kept session, both or neither.
type recorder struct {
	history  *History
	outputs  []output
	failures diag.List // of the outputs that have been dropped
	// sinceLine and untilDigest count steps.
	sinceLine, untilDigest int
	// uses counts those of each host's call in the run. partsDue is for countUse.
	uses     map[string]int
	partsDue bool
}

type output struct {
	eventWriter
	// failure begins the message for an output that cannot be written.
	failure string
}

type eventWriter interface {
	Write(event *recording.Event)
	// Flush gives the first error that there has been.
	Flush() error
}

func (r *recorder) write(event *recording.Event) {
	for _, out := range r.outputs {
		out.Write(event)
	}
	r.sinceLine = 0
	if !event.Answers() { // a step may have thousands, which go out before the next
		r.flush()
	}
}

// flush drops an output that has failed.
func (r *recorder) flush() {
	for i, out := range r.outputs {
		if err := out.Flush(); err != nil {
			r.outputs = slices.Delete(r.outputs, i, i+1)
			failure := diag.Errorf(diag.Place{}, "%s, since it cannot be written: %v", out.failure, err)
			r.failures = append(r.failures, failure)
			r.history.world.Report(failure)
			r.flush() // for the others
			return
		}
	}
}

// closingDigest is for the end of a stretch of steps. No rewind comes back through it, so it is nil if no output needs it.
func (r *recorder) closingDigest() *recording.Event {
	if len(r.outputs) == 0 || !r.history.world.Playing() {
		return nil
	}
	return new(r.history.digest(true))
}

func (r *recorder) writeDigest() {
	if digest := r.closingDigest(); digest != nil {
		r.write(digest)
	}
}

// countUse asks for a digest of the host's parts after the 1st, 2nd, 4th, 8th… use of each of its calls.
// So a call that a playback skips, and should not, is found out even by a rewind that ends before the next regular digest.
func (r *recorder) countUse(key string) {
	uses := r.uses[key] + 1
	r.uses[key] = uses
	r.partsDue = r.partsDue || bits.OnesCount(uint(uses)) == 1
}

func (r *recorder) beforeStep() {
	h := r.history
	switch {
	case r.untilDigest <= 0:
		r.untilDigest = digestSteps * (1 + h.world.EntityCount()/digestEntities)
		h.note(h.digest(true))
	case r.partsDue:
		if digest := h.digest(false); digest.Parts != nil {
			h.note(digest)
		}
	}
	if len(r.outputs) > 0 && r.sinceLine >= markSteps {
		r.write(&recording.Event{At: h.steps, Kind: recording.Mark})
	}
	r.flush()
	r.partsDue = false
	r.sinceLine++
	r.untilDigest--
}

func (r *recorder) finish() {
	r.writeDigest()
	r.write(&recording.Event{At: r.history.steps, Kind: recording.End})
	r.outputs = nil
}
