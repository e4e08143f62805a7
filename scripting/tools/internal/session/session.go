// Package session plays one world for the pages of a [web.Server].
//
// One goroutine owns the world: that of [Session.Run], or the host's, which calls [Session.Frame].
// It steps the world, does what the pages ask between steps, and shows them the result.
package session

import (
	"context"
	"math"
	"time"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/console"
	"github.com/filbert/filbert/scripting/tools/internal/web"
	"github.com/filbert/filbert/storage/diag"
)

// longestFrameMillis is how long one frame may spend on catching up.
const longestFrameMillis = 33

// Session is a world as the pages see it. Call [Session.Listen],
// and then either [Session.Run] or [Session.Attach].
type Session struct {
	// Project is the name that the page shows.
	Project string
	// Recording is set if the run is written to a file.
	Recording bool
	// Debugged is set if a debugger has launched the game. A replay then waits for no page.
	Debugged bool
	// BetweenFrames, if set, is called at the start of each frame, paused or not.
	BetweenFrames func()
	// TypeWarnings, if set, gives what the type checker last found.
	TypeWarnings func() diag.List
	// Commands are the host's own, for the console.
	Commands []console.HostCommand

	attached bool // the host has the loop, the input and the sound

	world   *scripting.World
	console console.Console
	viewers map[*web.Page]*viewer
	feed    web.Feed
	assets  web.Assets

	now        func() time.Time
	playedTo   time.Time // the moment that the world has been advanced to
	unwatched  bool      // a replay waits for its first page
	stepMillis float64   // a moving average of what a step costs
	problems   problems
	profiler   profiler
	stops      stops
	seek       seek
	events     <-chan web.Event // those of the latest frame

	// version goes up whenever the world may have changed, so that a still world costs nothing.
	version, captured int
	picture           web.Picture
	stage             *web.Stage
}

// viewer is what the session knows of one page.
type viewer struct {
	selection string
	held      map[string]bool
	profiling bool
	catalog   *web.Catalog // asked for, and yet to be sent
	version   int
	panelsAt  time.Time
}

// Run plays until ctx ends.
func (s *Session) Run(ctx context.Context, world *scripting.World, events <-chan web.Event) {
	s.begin(ctx, world, time.Now)
	ticker := time.NewTicker(s.period())
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-world.Pending():
			s.version++
		case <-ticker.C:
		}
		s.frame(events)
	}
}

// begin joins the session to its world. When ctx ends, a long command stops early.
func (s *Session) begin(ctx context.Context, world *scripting.World, now func() time.Time) {
	if s.world == nil { // or else a stop in the game's start has been here, and may have let pages in
		s.world, s.viewers, s.version = world, map[*web.Page]*viewer{}, 1
	}
	s.now, s.playedTo = now, now()
	s.unwatched = world.Timeline().Replaying && !s.Debugged
	s.console = console.Console{
		World:       world,
		Host:        s.Commands,
		Print:       func(text string) { s.feed.Log(web.Plain, text) },
		Note:        func(text string) { s.feed.Log(web.Note, text) },
		Confined:    true,
		Interrupted: func() bool { return ctx.Err() != nil || s.seek.cancelled },
		Progress:    s.whileSeeking,
		Speed:       1,
	}
}

// frame is one turn of the loop. It never waits.
func (s *Session) frame(events <-chan web.Event) {
	s.serveWaiting(events)
	s.advance(s.takeElapsed())
	s.publish()
}

// serveWaiting begins a turn: it takes up saves, and does what the pages have asked.
func (s *Session) serveWaiting(events <-chan web.Event) {
	s.events = events
	s.world.Sync()
	if s.BetweenFrames != nil {
		s.BetweenFrames()
	}
	// Only those that wait now, so that a page that floods cannot hold up the frame.
	for range len(s.stops.postponed) + len(events) {
		if event, found := s.nextEvent(events); found {
			s.handle(event)
		}
		s.world.Input().SetPaused(s.console.Paused) // the next request may be a key
	}
	if !s.world.Playing() {
		s.console.Paused = false
	}
	s.world.Input().SetPaused(s.console.Paused)
	if s.console.Paused {
		s.profiler.restart(s.world.Behaviors()) // a still world is drawn again and again, in no step
	}
}

// period is the length of a step.
func (s *Session) period() time.Duration {
	return time.Duration(float64(time.Second) / s.world.Options().StepRate)
}

// takeElapsed gives the time since the last frame in whole periods, and keeps the rest for
// the next. Otherwise the ticker's jitter would make frames of two steps and of none.
func (s *Session) takeElapsed() time.Duration {
	elapsed := s.now().Sub(s.playedTo).Round(s.period())
	s.playedTo = s.playedTo.Add(elapsed)
	return elapsed
}

func (s *Session) advance(elapsed time.Duration) {
	if !s.world.Playing() || s.console.Paused || s.unwatched || elapsed <= 0 {
		s.world.Sync() // for what other goroutines have posted
		return
	}
	// A world too heavy to keep up slows down smoothly, and does not lurch from one long frame to the next.
	affordable := max(1, math.Floor(longestFrameMillis/s.stepMillis)) / s.world.Options().StepRate
	s.play(min(elapsed.Seconds()*s.console.Speed, affordable))
}

// play is World.Frame, measured.
func (s *Session) play(seconds float64) (steps int) {
	began, stopped := s.now(), s.stops.total
	steps = s.world.Frame(seconds)
	s.version++
	if steps > 0 {
		took := s.now().Sub(began) - (s.stops.total - stopped)
		s.stepMillis += (millis(took)/float64(steps) - s.stepMillis) / 20
		s.profiler.count(s.world, steps)
	}
	return steps
}

func millis(d time.Duration) float64 { return d.Seconds() * 1000 }
