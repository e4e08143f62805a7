package console

import (
	"fmt"
	"regexp"

	"github.com/filbert/filbert/scripting"
)

// HostCommand is a command that a host adds. Package tools documents it, as Command.
type HostCommand struct {
	Name, Args, Help string
	Run              func(world *scripting.World, args string) (string, error)
}

var commandName = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

// CheckHostCommands refuses those that could not be typed or run.
func CheckHostCommands(commands []HostCommand) error {
	taken := map[string]bool{}
	for _, command := range commands {
		switch {
		case !commandName.MatchString(command.Name):
			return fmt.Errorf("console command %q: a name is a letter and then letters, digits, - or _, without the dot", command.Name)
		case command.Run == nil:
			return fmt.Errorf("console command %q: it has no Run", command.Name)
		case taken[command.Name]:
			return fmt.Errorf("console command %q: there are two of that name", command.Name)
		}
		taken[command.Name] = true
	}
	return nil
}

func (h HostCommand) run(c *Console, args string) (err error) {
	// A slip at the console must not end the game.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf(".%s panicked: %v", h.Name, cause)
		}
	}()
	text, err := h.Run(c.World, args)
	if text != "" {
		c.Print(text)
	}
	if err != nil {
		return fmt.Errorf(".%s: %w", h.Name, err)
	}
	return nil
}
