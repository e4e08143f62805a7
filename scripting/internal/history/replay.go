package history

import (
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/project"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/scripting/internal/state"
	"github.com/filbert/filbert/storage/diag"
)

// replay is the playback of a recording, and the checks on it.
type replay struct {
	history  *History
	playback *playback // nil once it is over
	keepCode bool
	version  int // the recording's format
	maker    recording.Maker
	builds   []*project.Build // the project's, when it began
	// superseded is true once a run of the host's own has taken the place of the one that it played.
	superseded bool

	played, steps int   // so far, and in all
	reach         []int // for each event, the highest step from there on
	seen          int   // the history's steps at the last sync
	matched       int   // the last step whose digest matched
	difference    *Difference

	edited  bool     // the project's code stands in for the last recorded version
	witness *witness // set for edited code, until the first difference
	// comparing is true for both worlds while there is a witness. Then asLoaded
	// holds their module variables and statics as the last load left them.
	comparing bool
	asLoaded  *state.Snapshot
}

// Replay stops the world and plays a recording in it, a step for each of the world's.
// Unless keepCode is set, the project's code and files come in at the end. name is for errors.
func (h *History) Replay(name string, file *recording.File, keepCode bool) error {
	if h.busy() {
		return engine.ErrBusy
	}
	if err := h.checkHeader(name, file.Header); err != nil {
		return err
	}
	h.world.Stop()
	r := h.beginReplay(file, keepCode)
	if err := h.options.Project.Err(); err != nil {
		h.world.Report(diag.Warnf(diag.Place{}, "the project does not build, so the replay runs the recorded code: %v", diag.From(err)[0]))
	} else {
		r.edited = r.substituteEdits()
		r.playback.edited = r.edited
	}
	if r.edited {
		h.inform("the code has been edited since the recording; replaying with the edits, beside the recorded code")
		r.addWitness(file)
	}
	if !file.Whole {
		h.world.Report(diag.Warnf(diag.Place{File: name}, "the recording was cut short; it plays as far as it goes"))
	}
	r.sync()
	return nil
}

func (h *History) checkHeader(name string, made recording.Header) error {
	at, host := diag.Place{File: name}, h.header
	switch {
	case made.StepRate != host.StepRate:
		return diag.Errorf(at, "the recording was made at %v steps a second, and this world runs %v", made.StepRate, host.StepRate)
	case made.Physics != host.Physics:
		return diag.Errorf(at, "the recording was made with the physics %q, and this run has %q", made.Physics, host.Physics)
	case !slices.Equal(made.Mods, host.Mods):
		return diag.Errorf(at, "the recording was made with the mods %q, and this run has %q", made.Mods, host.Mods)
	case made.FaultLimit != host.FaultLimit:
		return diag.Errorf(at, "the recording was made with a fault policy that %s, and this run has one that %s", policyOf(made), policyOf(host))
	}
	return nil
}

func policyOf(header recording.Header) string {
	if header.FaultLimit == 0 {
		return "pauses"
	}
	return fmt.Sprintf("goes on, with a limit of %d", header.FaultLimit)
}

func (h *History) beginReplay(file *recording.File, keepCode bool) *replay {
	if h.replay != nil {
		h.replay.dropWitness()
	}
	r := &replay{history: h, playback: h.newPlayback(file.Events), keepCode: keepCode, version: file.Version, maker: file.Maker, steps: file.Steps, seen: h.steps}
	r.playback.digest, r.builds = r.checkDigest, h.options.Project.Newest()
	r.reach = make([]int, len(file.Events)+1)
	for i, event := range slices.Backward(file.Events) {
		r.reach[i] = max(event.At, r.reach[i+1])
	}
	h.mode, h.replay, h.playback = replaying, r, r.playback
	return r
}

// substituteEdits puts a root's present code in place of its last recorded
// version, if the recording never ran that code. It reports whether it did so for any.
func (r *replay) substituteEdits() (edited bool) {
	for root, present := range r.history.options.Project.Newest() {
		versions, digest := versionsOf(root, r.playback.events), present.Code.Digest()
		if len(versions) > 0 && !slices.ContainsFunc(versions, func(code *recording.Code) bool { return code.Digest == digest }) {
			r.playback.builds[versions[len(versions)-1]] = present
			edited = true
		}
	}
	return edited
}

// versionsOf lists the code of one root that built, in the order that it came.
func versionsOf(root int, events []*recording.Event) (versions []*recording.Code) {
	for _, event := range events {
		switch {
		case event.Kind == recording.Play:
			versions = append(versions, event.Fallback[root], event.Code[root])
		case event.Kind == recording.Full:
			versions = append(versions, event.Code[root])
		case event.Kind == recording.Reload && event.Root == root:
			versions = append(versions, event.Code[0])
		}
	}
	return slices.DeleteFunc(versions, func(code *recording.Code) bool { return code == nil || code.Problem != "" })
}

// sync checks the step that has just run, plays the events after it, and ends the replay if they were the last.
// The host may end the replay itself from any report, so it asks again whether there still is one.
func (r *replay) sync() {
	h, p := r.history, r.playback
	if p == nil || p.acting {
		return
	}
	if h.steps != r.seen {
		r.played++
		r.seen = h.steps
		if r.witness != nil {
			r.differ(r.witness.afterStep())
		}
	}
	if r.playback != nil && p.catchUp() && r.witness != nil {
		r.differ(r.witness.afterEvents())
	}
	r.seen = h.steps
	// The events just played hold what the hooks' posts did, but version 1 left out their messages.
	if r.playback != nil && r.version > 1 {
		h.world.DropHookPosts()
	}
	// A recorded scene that does not open leaves nothing to step.
	if r.playback != nil && (p.done() || !h.world.Playing()) {
		r.finish()
	}
}

func (r *replay) finish() {
	h := r.history
	if !r.playback.done() {
		r.differ(&Difference{Step: h.steps, Matched: r.matched})
	}
	switch played := countedSteps(r.played); {
	case r.difference != nil:
		h.inform("replayed %s", played)
	case r.witness != nil && r.witness.partial:
		h.inform("replayed %s; no difference was found, but the scripts hold too much to compare it all", played)
	case r.edited:
		h.inform("replayed %s; the edits make no difference", played)
	default:
		h.inform("replayed %s; every digest matches", played)
	}
	h.leaveReplay()
	if !r.keepCode {
		r.sayWhatHostLacks()
		h.returnToProject()
	}
}

// sayWhatHostLacks is for when play is to go on from the replay.
func (r *replay) sayWhatHostLacks() {
	if err := r.history.lackedByHost(); err != nil {
		r.history.inform("play goes on, but %v; `.reload full` starts the scripts again", err)
	}
}

func (r *replay) checkDigest(event *recording.Event) {
	switch step := r.history.steps; {
	case r.edited || r.difference != nil:
	case differing(event, new(r.history.digestLike(event))) != "":
		r.differ(&Difference{Step: step, Matched: min(r.matched, step)})
	case event.Text != "":
		r.matched = step
	}
}

// differ reports the first difference. It does nothing for nil.
func (r *replay) differ(difference *Difference) {
	if difference != nil && r.difference == nil {
		difference.OlderVersion = r.version < recording.Version
		other := r.maker.Unlike(recording.ThisMaker())
		difference.OtherCPU, difference.OtherFilbert = other.CPU, other.Filbert
		r.difference = difference
		r.dropWitness()
		r.history.world.Report(difference)
	}
}

// Difference is nil while the latest replay agrees with its recording.
func (h *History) Difference() *Difference {
	if h == nil || h.replay == nil {
		return nil
	}
	return h.replay.difference
}

func (h *History) leaveReplay() {
	h.replay.dropWitness()
	h.mode, h.playback, h.replay.playback = live, nil, nil
}

// interruptReplay ends a replay whose world the host is taking elsewhere, and reports whether there was one.
func (h *History) interruptReplay() bool {
	if h == nil || h.mode != replaying || h.playback.acting {
		return false
	}
	h.leaveReplay()
	h.inform("left the replay after %s", countedSteps(h.replay.played))
	return true
}

// abandonReplay ends a replay in the middle of a step or an event. The project's code comes in once the world is at rest.
func (h *History) abandonReplay() {
	h.playback.end()
	h.leaveReplay()
	h.inform("left the replay after %s", countedSteps(h.replay.played))
	h.travel.leftReplay = true
}

// EndReplay ends any replay early, and lets the world play on with the project's code.
func (h *History) EndReplay() {
	if h.interruptReplay() {
		h.replay.sayWhatHostLacks()
		h.returnToProject()
	}
}

func (h *History) returnToProject() {
	var present []project.Loaded
	for _, build := range h.options.Project.Newest() {
		present = append(present, project.Loaded{Seen: build, Good: build.Code, Err: build.Err})
	}
	h.returnTo(present)
}

func (h *History) inform(format string, args ...any) {
	h.world.Report(&diag.Diagnostic{Severity: diag.Info, Message: fmt.Sprintf(format, args...)})
}

func countedSteps(n int) string {
	if n == 1 {
		return "1 step"
	}
	return fmt.Sprintf("%d steps", n)
}
