// Command sandbox plays, checks and ships Filbert projects.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/filbert/filbert/storage/diag"
)

type commandLine struct {
	Play    playCommand    `cmd:"" default:"withargs" help:"Play in the browser, with live reload. This is the default."`
	Run     runCommand     `cmd:"" help:"Run a project with no window. Exits 1 if a script faulted."`
	Console consoleCommand `cmd:"" help:"Enter Play, paused, and read console lines until the end of input."`
	New     newCommand     `cmd:"" help:"Make a small project to start from."`
	Types   typesCommand   `cmd:"" help:"Write typings and JSON Schemas for an editor."`
	Check   checkCommand   `cmd:"" help:"Look for mistakes in scripts, scenes and prefabs, without playing. Exits 1 if there are any."`
	Build   buildCommand   `cmd:"" help:"Pack a project into one file, which play, run and console take in place of the folder."`
	Test    testCommand    `cmd:"" help:"Run the *.test.ts files. Exits 1 if one fails."`
}

// terminal is where a command reads and writes. ctx ends at Ctrl-C.
type terminal struct {
	ctx      context.Context
	in       io.Reader
	out, err io.Writer
}

// errReported ends a command with status 1 when it has already said why.
var errReported = errors.New("reported")

// usageError ends a command with status 2.
type usageError struct{ error }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	status := run(&terminal{ctx, os.Stdin, os.Stdout, os.Stderr}, os.Args[1:])
	stop()
	os.Exit(status)
}

func run(t *terminal, args []string) (status int) {
	helped := false
	parser, err := kong.New(&commandLine{}, kong.Name("sandbox"), kong.Writers(t.out, t.err), kong.Exit(func(int) { helped = true }),
		kong.Description("Play a Filbert project while you edit its TypeScript."))
	if err != nil {
		panic(err) // a mistake in the tags above
	}
	parsed, err := parser.Parse(args)
	if helped {
		return 0
	}
	if err != nil {
		err = usageError{err}
	} else {
		err = parsed.Run(t)
	}
	switch {
	case err == nil:
		return 0
	case errors.As(err, &usageError{}):
		t.note(fmt.Sprintf("sandbox: %v\nRun \"sandbox --help\" for usage.", err))
		return 2
	case !errors.Is(err, errReported):
		for _, problem := range diag.From(err) {
			t.report(problem)
		}
	}
	return 1
}

// print, note and report ignore errors, since a closed terminal leaves nowhere to tell of one.
func (t *terminal) print(text string) { _, _ = io.WriteString(t.out, text+"\n") }

func (t *terminal) note(text string) { _, _ = io.WriteString(t.err, text+"\n") }

func (t *terminal) report(problem *diag.Diagnostic) { _, _ = io.WriteString(t.err, problem.Render()) }
