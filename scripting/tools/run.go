package tools

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

type runCommand struct {
	Dir   string `arg:"" help:"The project's folder, or a bundle."`
	Steps *int   `placeholder:"N" help:"How many steps to run. A replay needs none, and runs to its end."`
	Hash  bool   `help:"Print a digest of the final state."`
	playFlags
	profileFlags
}

func (c *runCommand) Run(t *terminal, h *host) (err error) {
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
	g, err := c.open(t, h, opening{dir: c.Dir, world: options})
	if err != nil {
		return err
	}
	defer g.close()
	finishProfile, err := c.startProfile(t, g.world)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(finishProfile(), err) }()
	g.headless = true
	if err := g.start(t); err != nil {
		return err
	}
	waits := true
	for step := 0; step < steps && !t.interrupted() && (c.Replay == "" || g.world.Timeline().Replaying); step++ {
		waits = waits && waitForCalls(t, g.world)
		stepUnwatched(g.world)
	}
	if c.Hash {
		t.print(g.world.Hash())
	}
	if failed || g.world.Difference() != nil || t.interrupted() {
		return errReported
	}
	return nil
}

// stepUnwatched is one frame of a world that has no window.
func stepUnwatched(world *scripting.World) {
	world.Step()
	world.Render(1 / world.Options().StepRate)
	world.Sync() // a replay learns here that it is over
}

// waitForCalls keeps a run, whose steps take no real time, from outrunning the host's asynchronous calls.
// It reports false if one took too long, as a call that waits for a player does.
func waitForCalls(t *terminal, world *scripting.World) bool {
	const patience = 5 * time.Second
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	if errors.Is(world.WaitForCalls(ctx), context.DeadlineExceeded) {
		t.report(diag.Warnf(diag.Place{}, "an asynchronous call has not returned after %v, so the run goes on without waiting for such calls", patience))
		return false
	}
	return true
}
