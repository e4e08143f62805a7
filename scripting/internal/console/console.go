// Package console does what an author asks of a running world: the lines typed in
// the terminal or the page, and the page's controls. Both go through the table in commands.go.
package console

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

// Console runs commands against one world, on that world's goroutine.
type Console struct {
	World *scripting.World
	// Print receives what a line evaluates to, and Note what a command has to say of its work.
	Print, Note func(text string)
	// Host holds the host's own commands, which [CheckHostCommands] has passed.
	Host []HostCommand
	// Confined keeps .save and .load inside the project.
	Confined bool
	// Interrupted, if set, is asked between steps whether a long run of them should stop.
	Interrupted func() bool
	// Progress, if set, is told how far a seek has run ahead.
	Progress func(done, total int)

	// Paused and Speed are how the page's controls want the world to run. They are for
	// whoever calls World.Frame to follow. In the terminal nobody does: time passes only at .step.
	Paused bool
	Speed  float64
}

// ErrUsage says that a command cannot take the arguments that it was given.
var ErrUsage = errors.New("usage")

// Run runs one typed line: a dot command, or else TypeScript. Errors go to the world's Report.
func (c *Console) Run(line string) { c.World.Report(c.Try(line)) }

// Try is Run, for a caller that shows the error itself.
func (c *Console) Try(line string) error {
	c.World.Sync()
	return c.runLine(strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")))
}

// IsCommand reports whether a line is a dot command.
func IsCommand(line string) bool { return dotCommand.MatchString(line) }

// dotCommand needs a letter after the dot, so that ".5 * 2" is TypeScript.
var dotCommand = regexp.MustCompile(`(?s)^\.([A-Za-z]\S*)\s?(.*)$`)

func (c *Console) runLine(line string) error {
	if line == "" {
		return nil
	}
	if parts := dotCommand.FindStringSubmatch(line); parts != nil {
		return c.runTyped(parts[1], strings.TrimSpace(parts[2]))
	}
	text, shown, err := c.World.Eval(line)
	if shown && err == nil {
		c.Print(text)
	}
	return err
}

func (c *Console) runTyped(name, args string) error {
	typed := c.typedCommands()
	command := findIn(typed, name)
	if command == nil {
		var names []string
		for _, known := range typed {
			names = append(names, "."+known.name)
		}
		return diag.Errorf(diag.Place{}, "unknown command .%s (.help lists them)", name).Suggest("."+name, names)
	}
	err := command.call(command.run, c, args)
	if errors.Is(err, ErrUsage) {
		return fmt.Errorf("usage: %s", command.usage())
	}
	return err
}

// Press does a command for a control of the page. args is the control's value, as it would be typed.
// The command's notes are dropped, since the panels show what it did.
func (c *Console) Press(name, args string) error {
	command := find(name)
	if command == nil {
		return fmt.Errorf("no command is called %q", name)
	}
	note := c.Note
	c.Note = func(string) {}
	defer func() { c.Note = note }()
	if command.press != nil {
		return command.call(command.press, c, args)
	}
	return command.call(command.run, c, args)
}

// Disabled names the commands that have nothing to do now, whose controls the page greys out.
func (c *Console) Disabled() (names []string) {
	for _, command := range commands {
		if command.enabled != nil && !command.enabled(c) {
			names = append(names, command.name)
		}
	}
	return names
}

// Names gives those of all the built-in commands.
func Names() (names []string) {
	for _, command := range commands {
		names = append(names, command.name)
	}
	return names
}

func (c *Console) interrupted() bool { return c.Interrupted != nil && c.Interrupted() }
