// Package tools gives a host Filbert's whole command line: play in the browser,
// run, console, dap, new, types, check, build and test. Every command knows the
// host's own calls, behaviours, limits and physics.
//
// A host's tool is one call:
//
//	func main() {
//		os.Exit(tools.Run(os.Args[1:], tools.Options{Name: "mygame", Scripting: scripting.Options{Calls: &calls}}))
//	}
//
// A host with a window and a loop of its own puts the page beside them with [Attach].
package tools

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
)

// Options is what a host brings to the commands. The zero value gives them with only what is built in.
type Options struct {
	// Name is what help and messages call the program. The default is the name that it was started by.
	Name string

	// Scripting is what every command opens its project with.
	//
	// The command line names that project, so Files and Bundle are not used, and Dir
	// is only what play opens when it is given none. Each command decides whether to Watch.
	// Limits.Budget, Poll and the physics are the defaults of their flags, and --mod adds to Mods.
	Scripting scripting.Options

	// Commands adds to the console of play and of console.
	Commands []Command

	// Physics offers more back ends for --physics, by name. Only the chosen one is loaded.
	Physics map[string]PhysicsLoader

	// MuJoCo, if set, gives the commands the --mujoco flag. It is called once, with the flag's
	// value, to add to the registries of Scripting. Set it to Register of package glue/mujoco.
	MuJoCo func(natives *engine.Registry, calls *glue.Registry, library string) error
}

// PhysicsLoader loads a physics back end for the project in dir. notify tells the user of a load that will take a while.
type PhysicsLoader func(dir string, notify func(message string)) (PhysicsLibrary, error)

// PhysicsLibrary is a loaded physics back end, such as the Library of package rapier.
type PhysicsLibrary interface {
	// New makes the back end of one world.
	New() (physics.Backend, error)
	// Close is called when the command ends, after its worlds are closed.
	Close() error
}

// Run runs one command on the process's standard streams. args does not include the program's name.
// It returns the exit code: 0 if all is well, 1 if the command found a problem, and 2 for wrong usage.
//
// While it runs, Ctrl-C or SIGTERM ends the command cleanly, and a second one ends the process.
// While --resume plays a session again, the first Ctrl-C only cuts that short, and during a rewind it only cancels that.
func Run(args []string, options Options) int {
	ctx, end := context.WithCancel(context.Background())
	defer end()
	t := &terminal{ctx: ctx, in: os.Stdin, out: os.Stdout, err: os.Stderr}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	go func() {
		for ctx.Err() == nil {
			select {
			case got := <-signals:
				if got != os.Interrupt || !t.takeInterrupt() {
					signal.Stop(signals) // the next signal then has its usual effect
					end()
				}
			case <-ctx.Done():
			}
		}
	}()
	return run(t, options, args)
}
