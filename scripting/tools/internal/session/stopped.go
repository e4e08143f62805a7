package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools/internal/web"
	"github.com/filbert/filbert/storage/diag"
)

var errStopped = errors.New("the game is stopped in the debugger; continue there first")

// postponedRequests say how a page stands. They cannot be refused, or a key that was let go would stay down.
var postponedRequests = append([]string{"select", "profile"}, inputRequests...)

// stops is what the session knows of a debugger's stops.
type stops struct {
	at        string // "" unless the game is stopped
	since     time.Time
	total     time.Duration // of those that are over
	postponed []web.Event
	// calmFrames is how many of a host's frames may yet be given the time that a stop took.
	calmFrames int
}

// WhileStopped keeps the pages alive while a debugger holds the world's goroutine. Call it often, and then [Session.Resumed].
//
// The world is in the middle of a call, so this changes nothing in it and runs no script, not even for the inspector.
func (s *Session) WhileStopped(world *scripting.World, at diag.Place, events <-chan web.Event) {
	if s.world == nil { // the stop is in the game's start, before Run
		s.begin(context.Background(), world, time.Now)
	}
	if s.stops.at == "" {
		s.stops.at, s.stops.since = cmp.Or(at.String(), "an unknown place"), s.now()
		s.version++
		capture(s.world.World, &s.picture)
		s.stage, s.captured = stageOf(s.world.World), s.version
	}
	for range len(events) {
		s.handleWhileStopped(<-events)
	}
	for page, v := range s.viewers {
		if !page.Ready() {
			continue
		}
		state := web.State{Status: s.status(), Assets: &s.assets, Progress: &web.Progress{}}
		var picture *web.Picture
		if v.version != s.captured {
			picture, state.Stage, v.version = &s.picture, s.stage, s.captured
		}
		s.world.Report(page.Send(state, picture, &s.feed))
	}
}

func (s *Session) handleWhileStopped(event web.Event) {
	r := event.Request
	switch {
	case event.Kind == web.Joined:
		s.handle(event)
	case event.Kind == web.Left || slices.Contains(postponedRequests, r.Do):
		s.stops.postponed = slices.DeleteFunc(s.stops.postponed, func(older web.Event) bool {
			return older.Page == event.Page && older.Request.ID == 0 && older.Request.Do == r.Do && older.Request.Name == r.Name
		})
		s.stops.postponed = append(s.stops.postponed, event)
	case r.ID != 0:
		event.Page.Answer(web.Reply{ID: r.ID, Error: errStopped.Error()})
	}
}

// Resumed ends a stop. The time that it took is not played.
func (s *Session) Resumed() {
	if s.stops.at == "" {
		return
	}
	took := s.now().Sub(s.stops.since)
	s.playedTo = s.playedTo.Add(took)
	s.stops.at, s.stops.total = "", s.stops.total+took
	s.stops.calmFrames = 2 // a host may have read its clock just before the stop
	s.version++
}

// nextEvent gives what a page has asked, beginning with what a stop has postponed.
func (s *Session) nextEvent(events <-chan web.Event) (event web.Event, found bool) {
	if len(s.stops.postponed) > 0 {
		event, s.stops.postponed = s.stops.postponed[0], s.stops.postponed[1:]
		return event, true
	}
	select {
	case event = <-events:
		return event, true
	default: // a stop in an earlier request has taken it
		return event, false
	}
}

// withoutStops limits the time of a host's frame, if that may include a stop.
func (s *Session) withoutStops(seconds float64) float64 {
	if s.stops.calmFrames == 0 {
		return seconds
	}
	s.stops.calmFrames--
	return min(seconds, s.period().Seconds())
}
