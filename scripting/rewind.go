package scripting

import (
	"errors"
	"slices"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/recording"
)

// Rewind goes back some steps, or to the start of Play if that is nearer, and says how many.
//
// It simulates the run again in silence, each step with the code that it had. What
// came after is dropped, and the present code and files come in as a live reload.
// Entities and handles from before are stale. It ends a replay.
func (w *World) Rewind(steps int) (went int, err error) {
	h := w.history
	switch {
	case h == nil:
		return 0, ErrNoHistory
	case w.Behaviors().Busy() || h.redoing:
		return 0, engine.ErrBusy
	case !w.Playing():
		return 0, engine.ErrNotPlaying
	case steps < 0:
		return 0, errors.New("a rewind cannot go forward")
	}
	h.endReplay()
	went, h.loop = min(steps, h.steps), loop{seconds: h.loop.seconds}
	if went > 0 {
		h.rewindTo(h.steps - went)
	}
	return went, nil
}

func (h *history) rewindTo(step int) {
	present := slices.Clone(h.w.code)
	h.goBack(step)
	h.w.returnTo(present)
}

// progressInterval keeps a short rewind from being told of at all.
const progressInterval = 200 * time.Millisecond

// goBack leaves the world as it was just before the step after this one.
func (h *history) goBack(step int) {
	w := h.w
	h.recorder.writeDigest()
	h.recorder.write(&recording.Event{At: h.steps, Kind: recording.Rewind, To: step})
	h.events = recording.Until(h.events, step)
	h.reloads = slices.DeleteFunc(slices.Clone(h.reloads), func(at int) bool { return at > step })

	outer, muted := h.playback, w.Muted()
	h.playback, h.redoing = w.newPlayback(h.events), true
	w.SetMuted(true)
	release := w.HoldPosts()
	defer release()
	h.playback.catchUp()
	told, last := false, time.Now()
	for w.Playing() && h.steps < step {
		w.stepAndRender()
		h.playback.catchUp()
		if w.options.Progress != nil && (time.Since(last) >= progressInterval || told && h.steps == step) {
			w.options.Progress(h.steps, step)
			told, last = true, time.Now()
		}
	}
	w.SetMuted(muted)
	h.playback, h.redoing = outer, false
}

func (w *World) stepAndRender() {
	w.Step()
	w.Render(1 / w.Options().StepRate)
}

// returnTo brings in the code, the files and the input of the present.
func (w *World) returnTo(present []loaded) {
	for i, want := range present {
		// Reloading the same code would revive the scripts that were paused at the time.
		if running := w.code[i].good; want.good != nil && (running == nil || running.Digest() != want.good.Digest()) {
			if err := w.reload(i, &build{code: want.good}, false); err != nil {
				want.good, want.err = running, err
			}
		} else if want.good == nil {
			want.good = running
		}
		w.code[i] = want
	}
	w.Rescan(nil)
	w.Input().Resume()
}
