package tools

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/filbert/filbert/scripting"
)

type testCommand struct {
	Dir      string `arg:"" help:"The project's folder."`
	Filter   string `short:"f" placeholder:"TEXT" help:"Run only the tests whose file, group or name has this text in it."`
	Watch    bool   `help:"Run again after each save, until Ctrl-C."`
	MaxSteps int    `placeholder:"N" default:"36000" help:"Fail a test that takes more steps than this."`
	worldFlags
}

func (c *testCommand) Run(t *terminal, h *host) error {
	if c.MaxSteps < 1 {
		return usageError{errors.New("--max-steps must be 1 or more")}
	}
	// This world never plays. It hears of saves, and each test gets one of its own.
	g, err := (&playFlags{worldFlags: c.worldFlags}).open(t, h, opening{dir: c.Dir, watch: c.Watch})
	if err != nil {
		return err
	}
	defer g.close()
	for {
		err := c.runAll(t, g.world.Engine())
		if !c.Watch {
			return err
		}
		if err != nil && !errors.Is(err, errReported) {
			t.note(err.Error())
		}
		t.print("Waiting for a save. Ctrl-C stops.")
		select {
		case <-g.world.Pending():
			t.print("")
		case <-t.ctx.Done():
			return nil
		}
	}
}

func (c *testCommand) runAll(t *terminal, scripts *scripting.ScriptEngine) error {
	var passed, failed, skipped int
	file, began := "", time.Now()
	err := scripts.Test(t.ctx, scripting.TestOptions{Filter: c.Filter, Seed: c.Seed, MaxSteps: c.MaxSteps}, func(result scripting.TestResult) {
		if result.File != file {
			file = result.File
			t.print(file)
		}
		verdict, count := "ok  ", &passed
		if result.Problems.Err() != nil {
			verdict, count = "FAIL", &failed
		} else if result.Skipped {
			verdict, count = "skip", &skipped
		}
		*count++
		t.print(fmt.Sprintf("  %s %s (%d ms)", verdict, cmp.Or(result.Name, "loading the file"), result.Took.Milliseconds()))
		details := result.Log
		for _, problem := range result.Problems {
			details = append(details, strings.TrimSuffix(problem.Render(), "\n"))
		}
		for _, text := range details {
			t.print("       " + strings.ReplaceAll(text, "\n", "\n       "))
		}
	})
	switch {
	case t.interrupted():
		return errReported
	case err != nil:
		return err
	case file == "" && c.Filter != "":
		return fmt.Errorf("no test matches %q", c.Filter)
	case file == "":
		return fmt.Errorf("there is no *.test.ts file in %s", c.Dir)
	}
	t.print(fmt.Sprintf("\n%d passed, %d failed, %d skipped in %.2f s", passed, failed, skipped, time.Since(began).Seconds()))
	if failed > 0 {
		return errReported
	}
	return nil
}
