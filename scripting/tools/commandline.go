package tools

import (
	"errors"
	"fmt"

	"github.com/alecthomas/kong"

	"github.com/filbert/filbert/scripting/internal/console"
	"github.com/filbert/filbert/storage/diag"
)

// commandLine lists the commands. Each is a struct of its arguments and flags,
// whose Run method takes the *terminal and the *host.
type commandLine struct {
	Play    playCommand    `cmd:"" default:"withargs" help:"Play in the browser, with live reload. This is the default."`
	Run     runCommand     `cmd:"" help:"Run a project with no window. Exits 1 if a script faulted."`
	Console consoleCommand `cmd:"" help:"Enter Play, paused, and read console lines until the end of input."`
	Dap     dapCommand     `cmd:"" help:"Be an editor's debugger: speak the Debug Adapter Protocol on standard input and output."`
	New     newCommand     `cmd:"" help:"Make a small project to start from."`
	Types   typesCommand   `cmd:"" help:"Write typings and JSON Schemas for an editor."`
	Check   checkCommand   `cmd:"" help:"Look for mistakes in scripts, scenes and prefabs, without playing. Exits 1 if there are any."`
	Build   buildCommand   `cmd:"" help:"Pack a project into one file, which play, run and console take in place of the folder."`
	Test    testCommand    `cmd:"" help:"Run the *.test.ts files. Exits 1 if one fails."`
}

// errReported ends a command with exit code 1 when it has already said why.
var errReported = errors.New("reported")

// usageError ends a command with exit code 2.
type usageError struct{ error }

// run is Run on any terminal.
func run(t *terminal, options Options, args []string) (code int) {
	h := newHost(options)
	err := parseAndRun(t, h, args)
	switch {
	case err == nil:
		return 0
	case errors.As(err, &usageError{}):
		t.note(fmt.Sprintf("%s: %v\nRun \"%s --help\" for usage.", h.Name, err, h.Name))
		return 2
	case !errors.Is(err, errReported):
		for _, problem := range diag.From(err) {
			t.report(problem)
		}
	}
	return 1
}

func parseAndRun(t *terminal, h *host, args []string) error {
	if err := console.CheckHostCommands(hostCommands(h.Commands)); err != nil {
		return err
	}
	parsed, err := parse(t, h, &commandLine{}, args)
	if parsed == nil {
		return err
	}
	return parsed.Run(t, h)
}

// parse fills in line. It gives nil and no error if it has printed the help.
func parse(t *terminal, h *host, line *commandLine, args []string) (*kong.Context, error) {
	helped := false
	settings := []kong.Option{
		kong.Name(h.Name),
		kong.Description("Play a Filbert project while you edit its TypeScript."),
		kong.Writers(t.out, t.err),
		kong.Exit(func(int) { helped = true }), // kong would end the process after --help
		h.flagVariables(),
	}
	if h.MuJoCo == nil {
		settings = append(settings, kong.IgnoreFields(`\.MuJoCo$`))
	}
	parser, err := kong.New(line, settings...)
	if err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(args)
	switch {
	case helped:
		return nil, nil
	case err != nil:
		return nil, usageError{err}
	}
	return parsed, nil
}
