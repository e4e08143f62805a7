package session

import (
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools/internal/web"
)

// maxMarks is more reloads than the timeline has room to tell apart.
const maxMarks = 200

func describeTimeline(timeline scripting.Timeline, status *web.Status) {
	status.Step, status.Reloads = timeline.Steps, timeline.Reloads[max(0, len(timeline.Reloads)-maxMarks):]
	status.Loop, status.Looping = timeline.Loop, timeline.Looping
	if status.Replaying = timeline.Replaying; status.Replaying {
		status.ReplayEnd = timeline.Steps + timeline.ReplaySteps - timeline.Replayed
	}
}

// seek rewinds to a step, or in a replay runs ahead to it.
func (s *Session) seek(step int) error {
	from := s.world.Timeline().Steps
	if step < from {
		_, err := s.world.Rewind(from - max(step, 0))
		return err
	}
	for at := s.world.Timeline(); at.Replaying && at.Steps < step && !s.console.Interrupted(); at = s.world.Timeline() {
		s.world.Step()
		s.world.Render(1 / s.world.Options().StepRate)
		s.showProgress(at.Steps-from, step-from)
	}
	return nil
}

// showProgress runs in the middle of a rewind, and so must not read the world.
func (s *Session) showProgress(done, total int) {
	for page := range s.viewers {
		_ = page.Send(web.State{Progress: &web.Progress{Done: done, Total: total}}, nil, &s.feed) // two numbers always encode
	}
}
