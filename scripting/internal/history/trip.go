package history

import (
	"errors"
	"fmt"
	"slices"

	"github.com/filbert/filbert/scripting/internal/project"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/diag"
)

// This file takes a debugger into the past, and brings it back.
//
// Unlike a rewind, a trip drops nothing. It plays the run again from Play, as often as the debugger asks, and the debugger stops
// wherever it likes on the way. The trip ends when a pass comes to the present, where the world carries on as if it had never left.
// All of it happens at the end of one step, or in one Sync, so the host never sees the past. Only a change or a saved script ends it sooner: see changes.go.
//
// The present may be in the middle of a step. The rest of that step is then abandoned: it is cut off from
// the outside and noted nowhere, and it runs in earnest when a pass has come back to that statement.

// Guide is the debugger, as a trip sees it.
type Guide interface {
	// PassBegins is told just before the run is played from its start.
	PassBegins()
	// PassEnded is told that a pass has played all that there is. It may ask for another.
	PassEnded() (again bool)
	// TakesSave is asked between steps, while a saved script waits. If it says yes, the past becomes the present there.
	TakesSave() bool
	// Astray is told why the past is not, or cannot be, as it was.
	Astray(why string)
	// TripEnded is told that the world is in its present again.
	TripEnded()
}

// travel is what a history keeps for trips.
type travel struct {
	trip *trip // nil unless one has been asked for, and has not ended
	// underWay is true while goOnTrip is running.
	underWay bool
	// present is where each root's code stood before that.
	present []project.Loaded
	// forked and leftReplay say what a change has done, until the world is at rest and can follow that up.
	forked, leftReplay bool

	starts int // how often a run has begun, or begun again
	// inStep is true from a step's input to its end, and synced once what it posted has had its turn.
	inStep, synced bool
}

type trip struct {
	guide Guide
	// play and step say which present it left, and midStep that it abandoned that step.
	play    *recording.Event
	step    int
	midStep bool
	// These are as they were in the present.
	mode  mode
	outer *playback
	muted bool

	pass  *playback // nil until the first has begun
	again bool      // that pass is to be given up for another
}

// Clock names the stretch of a run in which a debugger counts statements: a step, and all up to the next.
func (h *History) Clock() (start, step int) { return h.travel.starts, h.steps }

// CanGoBack says why a trip could not find the run as it was, or gives nil.
func (h *History) CanGoBack() error {
	switch {
	case h == nil:
		return errors.New("this world keeps no history; its host must set WorldOptions.History")
	case !h.world.Playing() || len(h.events) == 0 || h.events[len(h.events)-1].Kind == recording.Stop:
		return errors.New("the game is not in Play, or is leaving it")
	case h.unkept != nil:
		return fmt.Errorf("playing the run again would leave out %s, at step %d", h.unkept.what, h.unkept.step)
	}
	return nil
}

// InPast reports whether a trip is playing the run again.
func (h *History) InPast() bool { return h != nil && h.travel.trip != nil && h.travel.trip.pass != nil }

// MayAbandon reports whether the running code is a step's, and no one outside waits for what comes of it.
func (h *History) MayAbandon() bool { return h.travel.inStep && (h.turn.level == 0 || h.InPast()) }

// GoBack asks for a trip, or in the past for another pass. That begins once the running code has ended.
// With abandon, the guide must call Arrive when a pass comes back here. Without, the present is wherever the world next comes to rest.
func (h *History) GoBack(guide Guide, abandon bool) {
	if h.InPast() {
		h.travel.trip.again = true
		return
	}
	t := &trip{guide: guide, play: h.events[0], step: h.steps, midStep: abandon}
	h.travel.trip = t
	if abandon {
		h.leavePresent(t)
	}
}

func (h *History) leavePresent(t *trip) {
	t.mode, t.outer, t.muted = h.mode, h.playback, h.world.Muted()
	h.mode, h.playback = rewinding, h.newPlayback(nil)
	h.world.SetMuted(true)
}

// Arrive ends the trip, so that what runs next is news again.
func (h *History) Arrive() {
	t := h.travel.trip
	h.mode, h.playback, h.travel.trip = t.mode, t.outer, nil
	h.world.SetMuted(t.muted)
	t.guide.TripEnded()
}

// StepEnded is told by the world.
func (h *History) StepEnded() {
	h.travel.inStep = false
	h.goOnTrip()
}

// goOnTrip takes any trip that has been asked for, if the world is at rest. It then brings back the code and the files of the present.
func (h *History) goOnTrip() {
	v := &h.travel
	if v.trip == nil && !v.leftReplay || v.underWay || v.inStep || h.playback != nil && h.playback.acting {
		return
	}
	v.underWay, v.present = true, slices.Clone(h.scripts.Loaded())
	releasePosts := h.world.HoldPosts()
	for v.trip != nil { // the user may go back again in the step in which one trip ends
		h.take(v.trip)
	}
	releasePosts()
	v.underWay = false
	h.settleAfterTrip(v.present)
}

func (h *History) settleAfterTrip(present []project.Loaded) {
	forked, leftReplay := h.travel.forked, h.travel.leftReplay
	h.travel.forked, h.travel.leftReplay = false, false
	if forked && h.options.Rewound != nil {
		h.options.Rewound(h.steps)
	}
	switch {
	case !h.world.Playing():
	case leftReplay:
		h.replay.sayWhatHostLacks()
		h.returnToProject()
	case h.mode == replaying:
		copy(h.scripts.Loaded(), present)
	default:
		h.returnTo(present)
	}
}

func (h *History) take(t *trip) {
	if !t.midStep {
		if !h.world.Playing() || h.events[0] != t.play || h.steps != t.step || h.mode == rewinding {
			h.travel.trip = nil
			t.guide.Astray("the run ended or was rewound before it could be played again")
			t.guide.TripEnded()
			return
		}
		h.leavePresent(t)
	}
	postsHaveRun := h.travel.synced
	for t.again = true; t.again && h.travel.trip == t; {
		h.playPass(t)
	}
	if h.travel.trip == t {
		if postsHaveRun {
			h.world.DropHookPosts()
		}
		h.Arrive()
	}
}

func (h *History) playPass(t *trip) {
	p := h.newPlayback(h.events)
	going := func() bool { return h.travel.trip == t && !t.again }
	p.digest = func(event *recording.Event) {
		if part := differing(event, new(h.digestLike(event))); part != "" && going() {
			why := fmt.Sprintf("%s differs by step %d from what it was", part, event.At)
			h.inexact = diag.Warnf(diag.Place{}, "going back in the debugger was not exact: %s", why)
			t.guide.Astray(why)
		}
	}
	h.playback, t.pass, t.again = p, p, false
	h.world.DropHookPosts()
	t.guide.PassBegins()
	p.catchUp()
	for going() && h.world.Playing() && h.steps < t.step {
		if h.SaveIsDue() && t.guide.TakesSave() {
			h.fork()
			return
		}
		h.world.DropHookPosts() // what they did is among the events
		h.world.Step()
		if going() {
			h.render()
		}
		if going() {
			p.catchUp()
		}
	}
	if going() && p.failure != nil {
		t.guide.Astray(p.failure.Error())
	}
	if going() {
		t.again = t.guide.PassEnded()
	}
}
