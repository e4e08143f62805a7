package main

import (
	"cmp"
	"errors"
	"math"

	"github.com/filbert/filbert/storage/diag"
)

type runCommand struct {
	Dir   string `arg:"" help:"The project's folder, or a bundle."`
	Steps *int   `placeholder:"N" help:"How many steps to run. A replay needs none, and runs to its end."`
	Hash  bool   `help:"Print a digest of the final state."`
	playFlags
	profileFlags
}

func (c *runCommand) Run(t *terminal) (err error) {
	if c.Steps == nil && c.Replay == "" {
		return usageError{errors.New("missing flags: --steps=N")}
	}
	steps := *cmp.Or(c.Steps, new(math.MaxInt))
	if steps < 0 {
		return usageError{errors.New("--steps cannot be negative")}
	}
	failed, options := false, t.worldOptions()
	options.History = false // nothing here can rewind
	options.Report = func(problem *diag.Diagnostic) {
		// A broken save in the recorded run is no fault of the replay.
		failed = failed || problem.IsError() && (c.Replay == "" || problem.Script != "")
		t.report(problem)
	}
	s, err := c.open(t, c.Dir, false, options)
	if err != nil {
		return err
	}
	defer s.close()
	finishProfile, err := c.startProfile(t, s.world)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(finishProfile(), err) }()
	s.headless = true
	if err := s.start(); err != nil {
		return err
	}
	for step := 0; step < steps && t.ctx.Err() == nil && (c.Replay == "" || s.world.Timeline().Replaying); step++ {
		s.world.Step()
		s.world.Render(1 / s.world.Options().StepRate)
		s.world.Sync() // a replay learns here that it is over
	}
	if c.Hash {
		t.print(s.world.Hash())
	}
	if failed || s.world.Difference() != nil || t.ctx.Err() != nil {
		return errReported
	}
	return nil
}
