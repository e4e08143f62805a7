package history

import (
	"slices"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/scripting/internal/state"
)

// valuesPerStep is how much private state is worth reading at every step. More is read less often.
const valuesPerStep = 20_000

// witness runs the recorded code in a world of its own, in step with the world that
// runs edited code. A recording holds only digests, which cannot say what differs.
type witness struct {
	recorded, edited *History
	closeWorld       func()

	comparer state.Comparer
	skip     int  // the steps before private state is due again
	thinned  bool // the host has been told that some steps are skipped
	partial  bool // some private state was beyond the limits
}

func (r *replay) addWitness(file *recording.File) {
	twin, closeTwin := r.history.scripts.Twin()
	twin.world.SetMuted(true)
	twin.world.HoldPosts() // for good: what it posts must not act a second time
	twin.beginReplay(file, true).comparing = true
	r.comparing, r.witness = true, &witness{recorded: twin, edited: r.history, closeWorld: closeTwin}
}

func (r *replay) dropWitness() {
	if r.witness != nil {
		r.witness.closeWorld()
		r.witness, r.comparing, r.asLoaded = nil, false, nil
	}
}

// NoteLoaded is told that a runtime has just run the top level of some files.
func (h *History) NoteLoaded() {
	if h == nil {
		return
	}
	h.calls = 0 // a playback may try a build that the run already knew to be bad
	if h.replay != nil && h.replay.comparing {
		h.replay.asLoaded = h.scripts.State(nil)
	}
}

// afterStep runs the step that the edited world has just run, and gives any difference.
func (w *witness) afterStep() *Difference {
	w.recorded.world.Step()
	if w.skip > 0 && !w.edited.playback.atDigestOrReload() {
		w.skip--
		w.recorded.render()
		return w.compare(nil)
	}
	// The host draws the edited world at its own rate, so what onRender stores says nothing about the edit.
	var undrawn *state.Snapshot
	if w.recorded.hasRenderHooks() {
		undrawn = w.recorded.state()
	}
	w.recorded.render()
	drawn := w.recorded.state()
	if undrawn != nil {
		w.comparer.IgnoreChanges(undrawn, drawn)
	}
	return w.compare(drawn)
}

// afterEvents plays the events that the edited world has just played, and gives any difference.
func (w *witness) afterEvents() *Difference {
	w.recorded.world.Sync()
	if !w.recorded.world.Playing() || w.skip > 0 && !w.edited.playback.done() {
		return w.compare(nil)
	}
	return w.compare(w.recorded.state())
}

// compare leaves private state out if it is not given the recorded world's.
func (w *witness) compare(private *state.Snapshot) *Difference {
	// The witness is trusted only while its own digests match.
	if difference := w.recorded.Difference(); difference != nil || !w.edited.world.Playing() {
		return difference
	}
	difference := firstDifference(facts(w.recorded.world), facts(w.edited.world))
	if difference == nil && private != nil {
		difference = w.comparePrivate(private)
	}
	if difference != nil {
		difference.Step = w.edited.steps
	}
	return difference
}

func (w *witness) comparePrivate(recorded *state.Snapshot) *Difference {
	found, whole := w.comparer.Compare(
		state.Run{Now: recorded, AsLoaded: w.recorded.replay.asLoaded},
		state.Run{Now: w.edited.state(), AsLoaded: w.edited.replay.asLoaded},
	)
	if found != nil {
		return &Difference{Entity: found.Entity, Field: found.Path, Recorded: found.Was, Replayed: found.Now}
	}
	w.partial = w.partial || !whole
	w.skip = recorded.Size() / valuesPerStep
	if w.skip > 0 && !w.thinned {
		w.thinned = true
		w.edited.inform("the scripts hold %d values, too many to compare at every step; a difference in private state may be named some steps late", recorded.Size())
	}
	return nil
}

func (h *History) state() *state.Snapshot { return h.scripts.State(h.world.Behaviors().All(nil)) }

func (h *History) hasRenderHooks() bool {
	return slices.ContainsFunc(h.world.Behaviors().All(nil), func(instance *engine.Instance) bool {
		return instance.Behavior() != nil && instance.Behavior().Hooks().Has(engine.OnRender)
	})
}

// atDigestOrReload reports whether a digest or a reload follows this step. A digest comes
// before each stop, rewind and end, so these are all the places where a difference could vanish.
func (p *playback) atDigestOrReload() bool {
	for event := range p.ahead(p.history.steps) {
		if event.Kind == recording.Digest || event.Kind == recording.Reload || event.Kind == recording.Full {
			return true
		}
	}
	return p.done()
}
