package debug_test

import (
	"errors"
	"testing"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/debug"
)

func TestACancelledRewindLeavesHitCountsAndTheWayBack(t *testing.T) {
	var s *session
	calls := &glue.Registry{}
	if err := calls.Add(glue.Call{Name: "Host_Pulse", Simulated: true, Func: func(n int) { _ = n == 2 && s.world.CancelRewind() }}); err != nil {
		t.Fatal(err)
	}
	s = launch(t, `import { Host } from "filbert";
		export class Hero extends Script {
			n = 0;
			onUpdate() {
				Host.pulse(this.n); // pulse
				this.n++; // count
			}
		}`, setup{calls: calls})
	s.SetBreakpoints(heroFile, []debug.Request{{Line: s.line("count"), Hits: "10"}})
	s.step(8)
	if _, err := s.world.Rewind(1); !errors.Is(err, scripting.ErrRewindCancelled) {
		t.Fatal(err)
	}
	s.resumeWith(debug.StepBack)
	s.step(1)
	sameWords(t, s.stops, "")
	s.step(1)
	sameWords(t, s.stops, "count pulse")
	sameWords(t, s.output, "")
}
