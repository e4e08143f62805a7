// Package session plays one world for the pages of a [web.Server].
//
// One goroutine, that of [Session.Run], owns the world. It steps it, does what
// the pages ask between steps, and shows them the result.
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

const (
	// panelInterval is how often the inspector and the problems follow the game.
	panelInterval = 100 * time.Millisecond
	// longestFrameMillis is how long one frame may spend on catching up.
	longestFrameMillis = 33
)

// Session is a world as the pages see it. Make the world with the options of
// [Session.Listen], then call [Session.Run].
type Session struct {
	// Project is the name that the page shows.
	Project string
	// Recording is set if the run is written to a file.
	Recording bool
	// TypeWarnings, if set, gives what the type checker last found.
	TypeWarnings func() diag.List

	world   *scripting.World
	console console.Console
	viewers map[*web.Page]*viewer
	feed    web.Feed

	paused     bool
	unwatched  bool // a replay waits for its first page
	speed      float64
	stepMillis float64
	problems   problems
	profiler   profiler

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
	s.world, s.viewers, s.speed, s.version = world, map[*web.Page]*viewer{}, 1, 1
	s.unwatched = world.Timeline().Replaying
	s.console = console.Console{
		World: world, Confined: true, Interrupted: func() bool { return ctx.Err() != nil },
		Print: func(text string) { s.feed.Log(web.Plain, text) },
		Note:  func(text string) { s.feed.Log(web.Note, text) },
	}
	period := time.Duration(float64(time.Second) / world.Options().StepRate)
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for played := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case <-world.Pending():
			s.version++
		case <-ticker.C:
		}
		world.Sync()
		// Only those that wait now, so that a page that floods cannot hold up the frame.
		for range len(events) {
			s.handle(<-events)
		}
		// Whole periods, or the ticker's jitter would make frames of two steps and of none.
		elapsed := time.Duration(math.Round(float64(time.Since(played))/float64(period))) * period
		played = played.Add(elapsed)
		s.advance(elapsed)
		s.publish()
	}
}

func (s *Session) advance(elapsed time.Duration) {
	s.problems.refresh(s.world.Options().Files, false)
	s.problems.round++
	s.paused = s.paused && s.world.Playing()
	if !s.world.Playing() || s.paused || s.unwatched || elapsed <= 0 {
		s.world.Sync() // for what other goroutines have posted
		return
	}
	// A world too heavy to keep up slows down smoothly, and does not lurch from one long frame to the next.
	affordable := max(1, math.Floor(longestFrameMillis/s.stepMillis)) / s.world.Options().StepRate
	began := time.Now()
	steps := s.world.Frame(min(elapsed.Seconds()*s.speed, affordable))
	s.version++
	if steps > 0 {
		s.stepMillis += (millis(time.Since(began))/float64(steps) - s.stepMillis) / 20
		s.profiler.count(s.world.Behaviors(), steps)
	}
}

func millis(d time.Duration) float64 { return d.Seconds() * 1000 }

// publish updates the pages that have room. With none, it does no work.
func (s *Session) publish() {
	for page, v := range s.viewers {
		if !page.Ready() {
			continue
		}
		state := web.State{Catalog: v.catalog}
		var picture *web.Picture
		if v.version != s.version {
			s.capture()
			picture, state.Stage = &s.picture, s.stage
		}
		if time.Since(v.panelsAt) >= panelInterval {
			v.panelsAt = time.Now()
			state.Status, state.Progress = s.status(), &web.Progress{}
			state.Inspection = inspect(s.world, v.selection)
			state.Problems = s.problems.list(s.world, s.TypeWarnings)
			state.Profile = &s.profiler.latest
		}
		v.version, v.catalog = s.version, nil
		s.world.Report(page.Send(state, picture, &s.feed))
	}
}

func (s *Session) capture() {
	if s.captured == s.version {
		return
	}
	if s.paused {
		s.world.Render(0) // an edit shows in what the scripts draw, with no step
	}
	capture(s.world.World, &s.picture)
	s.stage, s.captured = stageOf(s.world.World), s.version
}

func (s *Session) status() *web.Status {
	status := &web.Status{
		Project: s.Project, Scene: s.world.ScenePath(),
		Playing: s.world.Playing(), Paused: s.paused, Speed: s.speed,
		Rate: s.world.Options().StepRate, StepMillis: s.stepMillis,
		Tuned: s.world.TunedCount(), Recording: s.Recording,
	}
	describeTimeline(s.world.Timeline(), status)
	return status
}
