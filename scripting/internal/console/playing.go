package console

// These commands start, stop and pace the game, and give it input.

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// maxSpeed is within the steps that one frame may catch up.
const maxSpeed = 4

func (c *Console) playing() bool { return c.World.Playing() }

func (c *Console) play(string) error { return c.World.Play() }

func (c *Console) stop(string) error {
	c.World.Stop()
	return nil
}

func (c *Console) pause(string) error {
	c.Paused = true
	return nil
}

// resume is the Play button. Unlike .play, it does not start a running game again.
func (c *Console) resume(string) error {
	c.Paused = false
	return c.enterPlay()
}

func (c *Console) enterPlay() error {
	if c.playing() {
		return nil
	}
	return c.World.Play()
}

func (c *Console) step(args string) error {
	steps, err := stepCount(args)
	if err != nil {
		return err
	}
	if !c.playing() {
		c.Note("not playing; .play starts")
		return nil
	}
	for i := 0; i < steps && !c.interrupted(); i++ {
		c.stepAndRender()
	}
	return nil
}

// pauseAndStep is the Step button. It does not render, since the page renders a paused world after each change.
func (c *Console) pauseAndStep(args string) error {
	steps, err := stepCount(args)
	if err != nil {
		return err
	}
	c.Paused = true
	if err := c.enterPlay(); err != nil {
		return err
	}
	for i := 0; i < steps && !c.interrupted(); i++ {
		c.World.Step()
	}
	return nil
}

func (c *Console) stepAndRender() {
	c.World.Step()
	c.World.Render(1 / c.World.Options().StepRate)
}

// stepCount reads a number of steps, which is 1 if it is left out.
func stepCount(args string) (int, error) {
	if args == "" {
		return 1, nil
	}
	steps, err := strconv.Atoi(args)
	if err != nil || steps < 0 {
		return 0, ErrUsage
	}
	return steps, nil
}

func finiteNumber(text string) (float64, error) {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, ErrUsage
	}
	return number, nil
}

func (c *Console) setSpeed(args string) error {
	speed, err := finiteNumber(args)
	if err != nil {
		return err
	}
	if speed <= 0 || speed > maxSpeed {
		return fmt.Errorf("the speed must be above 0 and at most %d, not %v", maxSpeed, speed)
	}
	c.Speed = speed
	return nil
}

// input takes the last word as the value, since an action's name may hold spaces.
func (c *Console) input(args string) error {
	cut := strings.LastIndexAny(args, " \t")
	if cut < 0 {
		return ErrUsage
	}
	value, err := finiteNumber(args[cut+1:])
	if err != nil {
		return err
	}
	action := strings.TrimSpace(args[:cut])
	c.World.Input().Hold(action, value)
	if warning := c.World.CheckHold(action); warning != nil && value != 0 {
		c.World.Report(warning)
	}
	return nil
}
