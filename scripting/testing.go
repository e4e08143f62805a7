package scripting

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"github.com/filbert/filbert/scripting/internal/testrun"
	"github.com/filbert/filbert/storage/diag"
)

// TestOptions configures [ScriptEngine.Test].
type TestOptions struct {
	// Filter keeps the tests whose "file > group > name" has this text in it, in any case.
	Filter string
	Seed   uint64
	// MaxSteps ends a test that would not end. The default is 36,000.
	MaxSteps int
	// CallWait is how long a step waits for the host's asynchronous calls. The default is 5 s.
	// A call that takes longer is not waited for again, and fails a test that awaits it itself.
	CallWait time.Duration
}

// TestResult is the outcome of one test. With no Name, it is of a file that did not load.
type TestResult struct {
	File, Name string
	Skipped    bool
	// Problems holds the failure, script faults and warnings. The test failed if Problems.Err() is not nil.
	Problems diag.List
	// Log is what the test and the scripts logged.
	Log  []string
	Took time.Duration
}

// Test runs the project's *.test.ts files as they are on disk, and gives done each
// outcome. Every test has a new world and a temporary save folder. The error is
// for a run that could not be finished, and not for a test that failed.
func (e *ScriptEngine) Test(ctx context.Context, options TestOptions, done func(TestResult)) error {
	options.MaxSteps = cmp.Or(max(options.MaxSteps, 0), 36_000)
	options.CallWait = cmp.Or(max(options.CallWait, 0), 5*time.Second)
	files, err := e.projectFiles()
	for _, file := range files {
		err = cmp.Or(err, ctx.Err())
		if err == nil && strings.HasSuffix(file, ".test.ts") {
			err = e.testFile(ctx, file, options, done)
		}
	}
	return err
}

// testFile builds the file into the game, so that both have the same classes and module variables.
func (e *ScriptEngine) testFile(ctx context.Context, file string, options TestOptions, done func(TestResult)) error {
	engineOptions := e.options
	engineOptions.Watch, engineOptions.testFile = false, file
	built, err := New(engineOptions)
	if err != nil {
		return err
	}
	defer built.Close()

	var cases []testrun.Case
	loading := built.inTestWorld(options, func(driver *testrun.Driver) (err error) {
		cases, err = driver.Cases()
		return err
	})
	if loading.Problems.Err() == nil && len(cases) == 0 {
		loading.Problems = append(loading.Problems, diag.Errorf(diag.Place{File: file}, `the file has no tests; add one with test() from "filbert/test"`))
	}
	if loading.Problems.Err() != nil {
		done(loading)
		return nil
	}
	for i, each := range cases {
		if !strings.Contains(strings.ToLower(file+" > "+each.Name), strings.ToLower(options.Filter)) {
			continue
		}
		result := TestResult{File: file, Skipped: true}
		if !each.Skipped {
			result = built.inTestWorld(options, func(driver *testrun.Driver) error { return driver.Run(ctx, i) })
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		result.Name = each.Name
		done(result)
	}
	return nil
}

func (e *ScriptEngine) inTestWorld(options TestOptions, use func(*testrun.Driver) error) TestResult {
	result, began := TestResult{File: e.options.testFile}, time.Now()
	saves, err := os.MkdirTemp("", "filbert-test-")
	if err != nil {
		result.Problems = diag.From(err)
		return result
	}
	defer func() { _ = os.RemoveAll(saves) }() // the system clears what is left

	sounds := &testrun.Sounds{}
	w := e.NewWorld(WorldOptions{
		Seed: options.Seed, SaveDir: saves, Audio: sounds,
		Log:    func(_, text string) { result.Log = append(result.Log, text) },
		Report: func(problem *diag.Diagnostic) { result.Problems = append(result.Problems, new(*problem)) },
	})
	defer w.Close()
	w.Report(w.Play())
	if result.Problems.Err() == nil {
		w.Report(w.Err()) // an earlier test's world may have been the one to report it
	}
	driver := &testrun.Driver{World: w.World, Machine: w.loader.Runtime().Machine, Sounds: sounds, MaxSteps: options.MaxSteps, CallWait: options.CallWait}
	w.loader.KeepRuntime(func(path string) bool { return path == e.options.testFile || testrun.Modules()[path] != "" })
	if result.Problems.Err() == nil {
		w.Report(use(driver))
	}
	if result.Problems.Err() == nil {
		w.Stop() // a fault in onDestroy counts too
	}
	for _, problem := range result.Problems {
		driver.Relocate(problem)
	}
	result.Took = time.Since(began)
	return result
}
