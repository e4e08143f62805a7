package engine_test

import (
	"errors"
	"testing"

	"github.com/filbert/filbert/engine"
)

func TestMutedWorldRunsPosts(t *testing.T) {
	var j journal
	f := newFixture(t, engine.Options{}, nil, hooks(func(hook engine.Hook, tick engine.Tick) {
		if hook == engine.OnUpdate {
			tick.World.Stop() // from a hook, this is posted
		}
	})).play()
	f.spawn("A", "Hooked")
	f.SetMuted(true)
	f.Post(func() {
		j.note("posted")
		f.Report(errors.New("unheard"))
	})
	f.steps(2)
	j.expect(t, "posted")
	if f.Playing() || len(f.reports) > 0 {
		t.Errorf("playing: %v; reports: %q", f.Playing(), f.reports)
	}
}

func TestHeldPostsWaitForTheLastRelease(t *testing.T) {
	var j journal
	f := newFixture(t, engine.Options{}, nil, nil).play()
	f.Post(func() { j.note("first") })
	outer, inner := f.HoldPosts(), f.HoldPosts()
	f.Post(func() { j.note("second") })
	inner()
	inner() // a second release must not undo the other hold
	f.Step()
	j.expect(t, "")
	outer()
	f.Step()
	j.expect(t, "first second")
}
