package session

import (
	"context"
	"time"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools/internal/web"
)

// Attach takes the place of Run for a host that has its own loop, input and sound. That loop calls [Session.Frame].
func (s *Session) Attach(world *scripting.World) {
	s.begin(context.Background(), world, time.Now)
	s.attached = true
	if world.ScenePath() != "" {
		s.feed.Log(web.Note, "The tools were attached after the scene was opened. Earlier logs are not shown here.")
	}
}

// Frame is World.Frame at the pace that the pages have set. It never waits.
func (s *Session) Frame(seconds float64, events <-chan web.Event) (steps int) {
	seconds = s.withoutStops(seconds)
	s.serveWaiting(events)
	if s.console.Paused {
		s.world.Render(0) // the host's window still needs its picture
	} else {
		steps = s.play(seconds * s.console.Speed)
	}
	s.version++ // the host may have changed the world, paused or not
	s.publish()
	return steps
}

// Detach turns off what the pages have turned on, since no one is left to do it.
func (s *Session) Detach() {
	clear(s.viewers)
	s.adjustProfiler()
	s.world.Input().SetPaused(false)
	if s.world.Timeline().Loop > 0 {
		s.world.Report(s.world.Loop(0))
	}
}
