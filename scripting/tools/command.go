package tools

import (
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/console"
)

// Command is a host's own command for the console.
type Command struct {
	// Name is what follows the dot. It may be that of a built-in command, which it then replaces when typed.
	Name string
	// Args and Help are for .help, as in "ITEM [COUNT]" and "put things in the bag". With no Args, the command takes none.
	Args, Help string
	// Run gets the rest of the line, on the world's goroutine and between steps. The console
	// prints the text that it returns. An error or a panic goes to the world's Report.
	Run func(world *scripting.World, args string) (string, error)
}

func hostCommands(commands []Command) (converted []console.HostCommand) {
	for _, command := range commands {
		converted = append(converted, console.HostCommand(command))
	}
	return converted
}
