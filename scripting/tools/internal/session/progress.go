package session

import (
	"slices"

	"github.com/filbert/filbert/scripting/tools/internal/web"
)

// This file keeps the pages in touch while a rewind or a seek holds the world's goroutine. It must not read the world.

const (
	cancelRequest = "cancel"
	// maxPostponed is far more than a user can ask during a rewind. Beyond it, a page is slowed as it is at any other time.
	maxPostponed = 1 << 14
)

// seek is a run ahead in a replay. It lasts for one request.
type seek struct{ underWay, cancelled bool }

func (s *Session) whileSeeking(done, total int) {
	s.seek.underWay = true
	s.whileBusy(web.Progress{Done: done, Total: total, Ahead: true, Cancellable: true})
}

func (s *Session) whileRewinding(done, total int) {
	if s.world == nil { // a replay has begun with a rewind, before Run
		return
	}
	// To cancel a recording's own rewind would end the replay, which is more than the user of a seek means.
	s.whileBusy(web.Progress{Done: done, Total: total, Ahead: s.seek.underWay, Cancellable: s.seek.underWay || s.world.CanCancelRewinds()})
}

// whileBusy looks for a cancel among what the pages have asked, and leaves the rest for later.
func (s *Session) whileBusy(progress web.Progress) {
	for range min(len(s.events), maxPostponed-len(s.stops.postponed)) {
		switch event := <-s.events; {
		case event.Kind == web.Joined:
			s.handle(event)
		case event.Request.Do == cancelRequest:
			s.cancel()
		default:
			s.stops.postponed = append(s.stops.postponed, event)
		}
	}
	for page := range s.viewers {
		_ = page.Send(web.State{Progress: new(progress)}, nil, &s.feed) // it always encodes
	}
}

// cancel also drops the seeks that wait their turn, as after several clicks on the same button.
func (s *Session) cancel() {
	if s.seek.underWay {
		s.seek.cancelled = true
	} else if !s.world.CancelRewind() {
		return
	}
	s.stops.postponed = slices.DeleteFunc(s.stops.postponed, func(event web.Event) bool {
		isSeek := event.Request.Do == "seek"
		if isSeek && event.Request.ID != 0 {
			event.Page.Answer(web.Reply{ID: event.Request.ID})
		}
		return isSeek
	})
}
