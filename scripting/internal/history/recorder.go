package history

import (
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
	history *History
	outputs []output
	// sinceLine and untilDigest count steps.
	sinceLine, untilDigest int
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
			r.history.world.Report(diag.Errorf(diag.Place{}, "%s, since it cannot be written: %v", out.failure, err))
			r.flush() // for the others
			return
		}
	}
}

func (r *recorder) writeDigest() {
	if len(r.outputs) > 0 && r.history.world.Playing() {
		r.untilDigest = digestSteps * (1 + len(r.history.world.Entities())/digestEntities)
		r.write(&recording.Event{At: r.history.steps, Kind: recording.Digest, Text: r.history.world.Hash()})
	}
}

func (r *recorder) beforeStep() {
	switch {
	case len(r.outputs) == 0:
		return
	case r.untilDigest <= 0:
		r.writeDigest()
	case r.sinceLine >= markSteps:
		r.write(&recording.Event{At: r.history.steps, Kind: recording.Mark})
	default:
		r.flush()
	}
	r.sinceLine++
	r.untilDigest--
}

func (r *recorder) finish() {
	r.writeDigest()
	r.write(&recording.Event{At: r.history.steps, Kind: recording.End})
	r.outputs = nil
}
