package history

import (
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/diag"
)

const (
	// markSteps is the most that a crash can lose of a run in which nothing else happens.
	markSteps = 15
	// A digest costs time for each entity, so a crowded world has them less often.
	digestSteps, digestEntities = 60, 500
)

// recorder writes a history to a file as it happens. A nil one writes nothing.
type recorder struct {
	history *History
	out     *recording.Writer
	// sinceLine and untilDigest count steps.
	sinceLine, untilDigest int
}

func (r *recorder) write(event *recording.Event) {
	if r == nil {
		return
	}
	r.out.Write(event)
	r.sinceLine = 0
	if event.Kind != recording.Answer { // a step may have thousands, which go out before the next
		r.flush()
	}
}

func (r *recorder) flush() {
	if err := r.out.Flush(); err != nil && r.history.recorder != nil {
		r.history.recorder = nil
		r.history.world.Report(diag.Errorf(diag.Place{}, "the recording ends here, since it cannot be written: %v", err))
	}
}

func (r *recorder) writeDigest() {
	if r != nil && r.history.world.Playing() {
		r.untilDigest = digestSteps * (1 + len(r.history.world.Entities())/digestEntities)
		r.write(&recording.Event{At: r.history.steps, Kind: recording.Digest, Text: r.history.world.Hash()})
	}
}

func (r *recorder) beforeStep() {
	switch {
	case r == nil:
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
	if r != nil {
		r.writeDigest()
		r.write(&recording.Event{At: r.history.steps, Kind: recording.End})
		r.history.recorder = nil
	}
}
