package session

import (
	"time"

	"github.com/filbert/filbert/scripting/internal/console"
	"github.com/filbert/filbert/scripting/tools/internal/web"
)

const (
	// panelInterval is how often the inspector and the problems follow the game.
	panelInterval = 100 * time.Millisecond
	// maxMarks is more reloads than the timeline has room to tell apart.
	maxMarks = 200
)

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
		if now := s.now(); now.Sub(v.panelsAt) >= panelInterval {
			v.panelsAt = now
			state.Status, state.Assets = s.status(), &s.assets
			state.Progress = &web.Progress{} // any rewind is over
			state.Inspection = inspect(s.world, v.selection)
			state.Problems = s.listProblems()
			state.Profile = &s.profiler.latest
		}
		v.version, v.catalog = s.version, nil
		s.world.Report(page.Send(state, picture, &s.feed))
	}
}

// capture reads the world once for each version, however many pages there are.
func (s *Session) capture() {
	if s.captured == s.version {
		return
	}
	if s.console.Paused && !s.attached {
		s.world.Render(0) // an edit shows in what the scripts draw, with no step
	}
	capture(s.world.World, &s.picture)
	s.stage, s.captured = stageOf(s.world.World), s.version
}

func (s *Session) status() *web.Status {
	timeline := s.world.Timeline()
	status := &web.Status{
		Project:    s.Project,
		Scene:      s.world.ScenePath(),
		Playing:    s.world.Playing(),
		Paused:     s.console.Paused,
		Stopped:    s.stops.at,
		Step:       timeline.Steps,
		Rate:       s.world.Options().StepRate,
		Speed:      s.console.Speed,
		StepMillis: s.stepMillis,
		Recording:  s.Recording,
		Attached:   s.attached,
		History:    s.world.KeepsHistory(),
		Replaying:  timeline.Replaying,
		ReplayEnd:  timeline.ReplayReach,
		Loop:       timeline.Loop,
		Looping:    timeline.Looping,
		Reloads:    timeline.Reloads[max(0, len(timeline.Reloads)-maxMarks):],
	}
	if status.Stopped == "" { // these read the scripts' fields
		status.Tuned, status.Disabled = s.world.TunedCount(), s.console.Disabled()
	} else {
		status.Disabled = console.Names()
	}
	if !status.History {
		status.Step = int(s.world.Time().Step)
	}
	return status
}
