package console

// These commands move along the run so far.

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/filbert/filbert/scripting"
)

func (c *Console) rewind(args string) error {
	steps, err := stepCount(args)
	if err != nil || args == "" {
		return ErrUsage
	}
	went, err := c.World.Rewind(steps)
	if errors.Is(err, scripting.ErrRewindCancelled) {
		return nil // the world has said so
	}
	if err == nil && went < steps {
		c.Note(fmt.Sprintf("went back %d step(s), to the start of Play", went))
	}
	return err
}

// seek rewinds to a step, or in a replay runs ahead to it.
func (c *Console) seek(args string) error {
	step, err := strconv.Atoi(args)
	if err != nil {
		return ErrUsage
	}
	from := c.World.Timeline().Steps
	if step < from {
		return c.rewind(strconv.Itoa(from - max(step, 0)))
	}
	// The recording may have rewound meanwhile, and so no longer get that far.
	step = min(step, c.World.Timeline().ReplayReach)
	for at := c.World.Timeline(); at.Replaying && at.Steps < step && !c.interrupted(); at = c.World.Timeline() {
		c.stepAndRender()
		if c.Progress != nil {
			c.Progress(at.Steps-from, step-from)
		}
	}
	return nil
}

func (c *Console) loop(args string) error {
	if args == "off" {
		return c.World.Loop(0)
	}
	seconds, err := strconv.ParseFloat(args, 64)
	if err != nil {
		return ErrUsage
	}
	if err := c.World.Loop(seconds); err != nil {
		return err
	}
	if seconds > 0 {
		c.Note(fmt.Sprintf("each save will play the last %v s of input again; .loop off ends that", seconds))
	}
	return nil
}
