package history

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/scripting/internal/project"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/diag"
)

// progressInterval keeps a short rewind from being told of at all.
const progressInterval = 200 * time.Millisecond

// Rewind goes back some steps, or to the start of Play if that is nearer, and says how many.
func (h *History) Rewind(steps int) (went int, err error) {
	switch {
	case h.busy():
		return 0, engine.ErrBusy
	case !h.world.Playing():
		return 0, engine.ErrNotPlaying
	case steps < 0:
		return 0, errors.New("a rewind cannot go forward")
	}
	went = min(steps, h.steps)
	if went == 0 {
		h.EndReplay()
		h.endLoop()
		return 0, nil
	}
	if !h.rewindTo(h.steps-went, h.endLoop) {
		return 0, ErrCancelled
	}
	return went, nil
}

func (h *History) busy() bool { return h.world.Behaviors().Busy() || h.mode == rewinding }

// rewindTo goes back, ends any replay, and keeps the code and the files of the present. arrived is as for goBack.
func (h *History) rewindTo(step int, arrived func()) (went bool) {
	present, lostChanges := slices.Clone(h.scripts.Loaded()), h.world.WatchUnkept()
	went = h.goBack(step, func() {
		if h.interruptReplay() {
			h.replay.sayWhatHostLacks()
			for root, newest := range h.options.Project.Newest() {
				present[root] = project.Loaded{Seen: newest, Good: cmp.Or(newest.Code, present[root].Good), Err: newest.Err}
			}
		}
		arrived()
	})
	if !went {
		return false
	}
	h.returnTo(present)
	if lost := lostChanges(); len(lost) > 0 {
		warning := diag.Warnf(diag.Place{}, "the rewind to step %d took back %s", step, plural.Count(len(lost), "unkept change"))
		warning.Notes = lost
		h.world.Report(warning)
	}
	return true
}

// goBack leaves the world as it was just before the step after this one, and calls arrived before the host hears of that.
// If it is cancelled, all is as it was.
func (h *History) goBack(step int, arrived func()) (went bool) {
	leaving, from := h.recorder.closingDigest(), h.steps
	settle := h.setAside()
	past := h.playPast(step)
	cancelled := h.cancellation.finish()
	settle(past.playback, cancelled)
	if cancelled {
		if h.options.Progress != nil {
			h.options.Progress(step, step) // so that whatever shows it goes away
		}
		h.inform("the rewind to step %d was cancelled; the game is still at step %d", step, from)
		return false
	}
	if leaving != nil {
		h.recorder.write(leaving)
	}
	h.recorder.write(&recording.Event{At: from, Kind: recording.Rewind, To: step})
	h.events = recording.Until(h.events, step)
	h.results = resultsOf(h.events)
	h.reloads = slices.DeleteFunc(slices.Clone(h.reloads), func(at int) bool { return at > step })
	for event, now := range past.digests {
		*event = now // play goes on from this, so the next rewind must agree with it
	}
	arrived()
	h.loop.keepCompiled(past.playback)
	h.judgeRewind(step, past.playback.failure, past.firstDifference)
	if h.options.Rewound != nil {
		h.options.Rewound(h.steps)
	}
	return true
}

// past is what came of playing a run again.
type past struct {
	playback *playback
	// digests gives those that have come out differently.
	digests         map[*recording.Event]recording.Event
	firstDifference string
}

// playPast plays the run again as far as a step, or until it is cancelled. It leaves the events as they are.
func (h *History) playPast(step int) past {
	p := past{playback: h.newPlayback(recording.Until(h.events, step)), digests: map[*recording.Event]recording.Event{}}
	p.playback.hasty = true
	p.playback.digest = func(event *recording.Event) {
		now := h.digestLike(event)
		if part := differing(event, &now); part != "" {
			p.firstDifference = cmp.Or(p.firstDifference, fmt.Sprintf("%s differs by step %d from what it was", part, event.At))
			p.digests[event] = now
		}
	}
	h.silently(p.playback, func() {
		h.simulateUntil(step, h.options.Progress, func() bool { return p.playback.misled || h.cancellation.asked() })
	})
	if p.playback.misled && !h.cancellation.asked() {
		return h.playPast(step) // without that shortcut
	}
	return p
}

// judgeRewind warns if the world has not come out as it was, with the cause if that is known.
func (h *History) judgeRewind(step int, failure error, difference string) {
	why := h.takeUnkept(step)
	switch {
	case failure != nil:
		why = failure.Error()
	case why == "" && difference != "":
		why = difference + "; something that history does not keep has changed it, such as a host's call that is not Simulated"
	}
	h.inexact = nil
	if why != "" {
		h.inexact = diag.Warnf(diag.Place{}, "the rewind to step %d is not exact: %s", step, why)
		h.world.Report(h.inexact)
	}
	h.warnOfUncheckedSystems()
}

// silently runs simulate with a playback standing in for the outside, and with no output.
func (h *History) silently(p *playback, simulate func()) {
	releasePosts := h.world.HoldPosts()
	h.unnoted(p, simulate)
	h.world.DropHookPosts() // what they did is among the events, or belongs to a step that is undone
	releasePosts()
}

// unnoted is silently, for work that takes no step.
func (h *History) unnoted(p *playback, do func()) {
	outerMode, outerPlayback, muted := h.mode, h.playback, h.world.Muted()
	h.mode, h.playback = rewinding, p
	h.world.SetMuted(true)
	do()
	h.world.SetMuted(muted)
	h.mode, h.playback = outerMode, outerPlayback
}

// simulateUntil asks giveUp before each step. progress may be nil.
func (h *History) simulateUntil(step int, progress func(done, total int), giveUp func() bool) {
	h.playback.catchUp()
	told, last := false, time.Now()
	for h.world.Playing() && h.steps < step && !giveUp() {
		h.world.Step()
		h.render()
		h.playback.catchUp()
		if progress != nil && (time.Since(last) >= progressInterval || told && h.steps == step) {
			progress(h.steps, step)
			told, last = true, time.Now()
		}
	}
}

// render stands in for the frames of a step, which are not recorded.
func (h *History) render() { h.world.Render(1 / h.header.StepRate) }

// returnTo brings in the code, the files and the input of the present.
func (h *History) returnTo(present []project.Loaded) {
	loaded := h.scripts.Loaded()
	for root, want := range present {
		switch running := loaded[root].Good; {
		case want.Good == nil:
			want.Good = running
		case running != nil && running.Digest() == want.Good.Digest():
			// Reloading the same code would revive the scripts that were paused at the time.
		default:
			if err := h.scripts.Load(root, &project.Build{Code: want.Good}, false); err != nil {
				want.Good, want.Err = running, err
			}
			if last := h.events[len(h.events)-1]; last.Kind == recording.Reload {
				h.shortcuts.plain[last] = h.scripts.LastLoadWasPlain(root)
			}
		}
		loaded[root] = want
	}
	h.world.Rescan(nil)
	h.world.Input().Resume()
}
