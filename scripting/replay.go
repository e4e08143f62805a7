package scripting

import (
	"fmt"
	"io"
	"slices"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/diag"
)

// Recording is what [WorldOptions.Record] was given, read back. It never changes, so worlds may share it.
type Recording struct {
	name string
	file *recording.File
}

// ReadRecording reads and checks a recording. One that was cut short plays as far as it goes. name is for errors.
func ReadRecording(name string, in io.Reader) (*Recording, error) {
	file, err := recording.Read(name, in)
	if err != nil {
		return nil, err
	}
	return &Recording{name, file}, nil
}

// ReplayOptions configures a replay.
type ReplayOptions struct {
	// KeepCode leaves the world as the recording did. Without it, the project's
	// present code and files come in at the end as a live reload.
	KeepCode bool
}

// replay is the playback of a recording, and the checks on it.
type replay struct {
	*playback
	file    *recording.File
	options ReplayOptions
	played  int
	seen    int // the history's steps at the last sync
	matched int // the last step whose digest matched
	over    bool

	// witness runs the recorded code beside a world that runs edited code.
	witness    *World
	edited     bool
	difference *Difference
}

// Replay takes the place of Open and Play. Each step then has the recorded input,
// edits and code, and no save or scene is written, until [Timeline.Replaying] is
// false and live input takes over. Stop, Play, Rewind and Reload end it early.
//
// If the project's code is none of the recorded versions, it runs in place of the
// last of them, and [World.Difference] says where that first matters.
func (w *World) Replay(from *Recording, options ReplayOptions) error {
	switch {
	case w.history == nil:
		return ErrNoHistory
	case w.Behaviors().Busy() || w.history.redoing:
		return engine.ErrBusy
	}
	if err := from.fits(w.header()); err != nil {
		return err
	}
	w.Stop()
	r := w.newReplay(from.file, options)
	if err := w.scripts.Err(); err != nil {
		w.Report(diag.Warnf(diag.Place{}, "the project does not build, so the replay runs the recorded code: %v", diag.From(err)[0]))
	} else if r.edited = r.substituteEdits(); r.edited {
		w.Report(info("the code has been edited since the recording; replaying with the edits, beside the recorded code"))
		r.witness = w.scripts.NewWorld(WorldOptions{History: true, StepRate: from.file.StepRate})
		r.witness.SetMuted(true)
		r.witness.HoldPosts() // for good, since all its steps are past ones
		r.witness.newReplay(from.file, ReplayOptions{KeepCode: true})
	}
	if !from.file.Whole {
		w.Report(diag.Warnf(diag.Place{File: from.name}, "the recording was cut short; it plays as far as it goes"))
	}
	r.sync()
	return nil
}

func (r *Recording) fits(host recording.Header) error {
	at, made := diag.Place{File: r.name}, r.file.Header
	switch {
	case made.StepRate != host.StepRate:
		return diag.Errorf(at, "the recording was made at %v steps a second, and this world runs %v", made.StepRate, host.StepRate)
	case made.Physics != host.Physics:
		return diag.Errorf(at, "the recording was made with the physics %q, and this run has %q", made.Physics, host.Physics)
	case !slices.Equal(made.Mods, host.Mods):
		return diag.Errorf(at, "the recording was made with the mods %q, and this run has %q", made.Mods, host.Mods)
	}
	return nil
}

func (w *World) newReplay(file *recording.File, options ReplayOptions) *replay {
	h := w.history
	r := &replay{playback: w.newPlayback(file.Events), file: file, options: options, seen: h.steps}
	r.digest, h.replay, h.playback = r.checkDigest, r, r.playback
	return r
}

// substituteEdits reports whether any root's present code is one that the recording never ran.
func (r *replay) substituteEdits() (edited bool) {
	for root, present := range r.w.newestBuilds() {
		var versions []*recording.Code
		for _, event := range r.events {
			switch {
			case event.Kind == recording.Play:
				versions = append(versions, event.Fallback[root], event.Code[root])
			case event.Kind == recording.Full:
				versions = append(versions, event.Code[root])
			case event.Kind == recording.Reload && event.Root == root:
				versions = append(versions, event.Code[0])
			}
		}
		versions = slices.DeleteFunc(versions, func(code *recording.Code) bool { return code == nil || code.Problem != "" })
		digest := present.code.Digest()
		if len(versions) > 0 && !slices.ContainsFunc(versions, func(code *recording.Code) bool { return code.Digest == digest }) {
			r.builds[versions[len(versions)-1]], edited = present, true
		}
	}
	return edited
}

func (r *replay) sync() {
	if r.acting {
		return
	}
	h := r.w.history
	if h.steps != r.seen {
		if r.played++; r.witness != nil {
			r.witness.stepAndRender()
			r.compare()
		}
	}
	if r.catchUp() && r.witness != nil {
		r.witness.Sync()
		r.compare()
	}
	// A recorded scene that does not open leaves nothing to step.
	if r.seen = h.steps; !r.done() && r.w.Playing() {
		return
	}
	if !r.done() {
		r.differ(&Difference{Step: h.steps, Matched: r.matched})
	}
	switch {
	case r.difference != nil:
		r.w.Report(info(fmt.Sprintf("replayed %s", counted(r.played, "step"))))
	case r.edited:
		r.w.Report(info(fmt.Sprintf("replayed %s; the edits make no difference", counted(r.played, "step"))))
	default:
		r.w.Report(info(fmt.Sprintf("replayed %s; every digest matches", counted(r.played, "step"))))
	}
	if h.leaveReplay(); !r.options.KeepCode {
		r.w.returnToProject()
	}
}

func (r *replay) dropWitness() {
	if r.witness != nil {
		r.witness.Close()
		r.witness = nil
	}
}

func (h *history) leaveReplay() {
	h.replay.dropWitness()
	h.replay.over, h.replay.playback, h.playback = true, &playback{w: h.w}, nil
}

// interruptReplay ends a replay whose world the host is taking elsewhere, and reports whether there was one. h may be nil.
func (h *history) interruptReplay() bool {
	if h == nil || h.playback == nil || h.redoing || h.playback.acting {
		return false
	}
	h.w.Report(info(fmt.Sprintf("left the replay after %s", counted(h.replay.played, "step"))))
	h.leaveReplay()
	return true
}

// endReplay is interruptReplay for a world that plays on.
func (h *history) endReplay() {
	if h.interruptReplay() {
		h.w.returnToProject()
	}
}

func (w *World) returnToProject() {
	present := make([]loaded, len(w.code))
	for i, b := range w.newestBuilds() {
		present[i] = loaded{seen: b, good: b.code, err: b.err}
	}
	w.returnTo(present)
}
