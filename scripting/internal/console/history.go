package console

import (
	"fmt"
	"strconv"
)

func (c *Console) rewind(args string) error {
	steps, err := count(args)
	if err != nil || args == "" {
		return errUsage
	}
	went, err := c.World.Rewind(steps)
	if err == nil && went < steps {
		c.Note(fmt.Sprintf("went back %d step(s), to the start of Play", went))
	}
	return err
}

func (c *Console) loop(args string) error {
	if args == "off" {
		return c.World.Loop(0)
	}
	seconds, err := strconv.ParseFloat(args, 64)
	if err != nil {
		return errUsage
	}
	if err = c.World.Loop(seconds); err == nil && seconds > 0 {
		c.Note(fmt.Sprintf("each save will play the last %v s of input again; .loop off ends that", seconds))
	}
	return err
}
