package session

import (
	"errors"
	"slices"

	"github.com/filbert/filbert/cmd/sandbox/internal/web"
	"github.com/filbert/filbert/scripting"
)

const maxMarks = 200

// timeline remembers the steps at which code changed.
type timeline struct {
	reloads []int
}

func (t *timeline) mark(world *scripting.World) {
	if step := int(world.Time().Step); world.Playing() && !slices.Contains(t.reloads, step) {
		t.reloads = append(t.reloads[max(0, len(t.reloads)+1-maxMarks):], step)
	}
}

func (t *timeline) describe(world *scripting.World, status *web.Status) {
	t.reloads = slices.DeleteFunc(t.reloads, func(step int) bool { return step > status.Step || !world.Playing() })
	status.Reloads = t.reloads
}

var errNoHistory = errors.New("this world keeps no history")

func (s *Session) seek(int) error { return errNoHistory }

func (s *Session) loop(float64) error { return errNoHistory }
