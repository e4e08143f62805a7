package scripting

import (
	"io"

	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/diag"
)

const (
	// markSteps is the most that a crash can lose of a run in which nothing else happens.
	markSteps = 15
	// A digest costs time for each entity, so a crowded world has them less often.
	digestSteps, digestEntities = 60, 500
)

// recorder writes a history to [WorldOptions.Record] as it happens. A nil one writes nothing.
type recorder struct {
	w   *World
	out *recording.Writer
	// sinceLine and untilDigest count steps.
	sinceLine, untilDigest int
}

func newRecorder(w *World, out io.Writer) *recorder {
	if out == nil {
		return nil
	}
	return &recorder{w: w, out: recording.NewWriter(out, w.header())}
}

func (w *World) header() recording.Header {
	header := recording.Header{StepRate: w.Options().StepRate, Physics: w.scripts.options.PhysicsName}
	for _, r := range w.scripts.roots[1:] {
		header.Mods = append(header.Mods, r.name)
	}
	return header
}

func (r *recorder) write(event *recording.Event) {
	if r == nil {
		return
	}
	r.out.Write(event)
	if r.sinceLine = 0; event.Kind != recording.Answer { // a step may have thousands, which go out before the next
		r.flush()
	}
}

func (r *recorder) flush() {
	if err := r.out.Flush(); err != nil && r.w.history.recorder != nil {
		r.w.history.recorder = nil
		r.w.Report(diag.Errorf(diag.Place{}, "the recording ends here, since it cannot be written: %v", err))
	}
}

func (r *recorder) writeDigest() {
	if r != nil && r.w.Playing() {
		r.untilDigest = digestSteps * (1 + len(r.w.Entities())/digestEntities)
		r.write(&recording.Event{At: r.w.history.steps, Kind: recording.Digest, Text: r.w.Hash()})
	}
}

func (r *recorder) beforeStep() {
	switch {
	case r == nil:
		return
	case r.untilDigest <= 0:
		r.writeDigest()
	case r.sinceLine >= markSteps:
		r.write(&recording.Event{At: r.w.history.steps, Kind: recording.Mark})
	default:
		r.flush()
	}
	r.sinceLine++
	r.untilDigest--
}

func (r *recorder) finish() {
	if r != nil {
		r.writeDigest()
		r.write(&recording.Event{At: r.w.history.steps, Kind: recording.End})
		r.w.history.recorder = nil
	}
}
