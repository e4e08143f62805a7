package session

import (
	"testing"
	"time"

	"github.com/filbert/filbert/storage/diag"
)

func TestTheTimeOfAStopIsNotPlayed(t *testing.T) {
	for name, frame := range map[string]func(s *Session, elapsed time.Duration){
		"play": func(s *Session, _ time.Duration) { s.frame(nil) },
		"host": func(s *Session, elapsed time.Duration) { s.Frame(elapsed.Seconds(), nil) },
	} {
		s, world := open(t, `{"id": "walker", "scripts": [{"type": "Walker"}]}`)
		now := time.Now()
		s.begin(t.Context(), world, func() time.Time { return now })
		s.WhileStopped(world, diag.Place{File: "walker.ts", Line: 4}, nil)
		now = now.Add(time.Minute)
		s.Resumed()
		now = now.Add(s.period())
		frame(s, time.Minute+s.period())
		if steps := world.Timeline().Steps; steps != 1 {
			t.Errorf("%s: the frame after a stop ran %d steps", name, steps)
		}
	}
}
