package main

import (
	"cmp"
	"errors"

	"github.com/filbert/filbert/storage/diag"
)

type runCommand struct {
	Dir   string `arg:"" help:"The project's folder."`
	Steps int    `placeholder:"N" required:"" help:"How many steps to run."`
	Hash  bool   `help:"Print a digest of the final state."`
	playFlags
	profileFlags
}

func (c *runCommand) Run(t *terminal) (err error) {
	if c.Steps < 0 {
		return usageError{errors.New("--steps cannot be negative")}
	}
	failed, options := false, t.worldOptions()
	options.Report = func(problem *diag.Diagnostic) {
		failed = failed || problem.IsError()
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
	if err := s.start(); err != nil {
		return err
	}
	for step := 0; step < c.Steps && t.ctx.Err() == nil; step++ {
		s.world.Step()
		s.world.Render(1 / s.world.Options().StepRate)
	}
	if c.Hash {
		t.print(s.world.Hash())
	}
	if failed || t.ctx.Err() != nil {
		return errReported
	}
	return nil
}
