package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine"
)

// command is one thing that an author can ask for, by typing .name or through a control of the page.
//
// To add one, add a row to the table. It can then be typed, and .help lists it. To give it
// a control, add an element to the page's index.html, whose value, if any, is the arguments:
//
//	<button data-command="rewind" value="60">Back a second</button>
type command struct {
	name string
	args string // for .help. If it is empty, the command takes none
	help string
	// run does the typed command. It is nil for one that only the page has.
	run action
	// press, if set, is what the page's control does in place of run.
	press action
	// enabled, if set, says whether the page's control can be used. The command still checks for itself.
	enabled func(*Console) bool
}

// action returns ErrUsage for arguments that it cannot take.
type action func(c *Console, args string) error

// commands is in the order of .help. init fills it in, since help refers back to it.
var commands []command

func init() {
	commands = []command{
		{name: "step", args: "[N]", help: "run N steps, one frame each", run: (*Console).step, press: (*Console).pauseAndStep},
		{name: "reload", args: "[full]", help: "rescan and reload now; with full, in a fresh runtime", run: (*Console).reload},
		{name: "restart", args: "SCRIPT[.METHOD]", help: "create one script's instances anew, or start its tasks of one method over", run: (*Console).restart},
		{name: "set", args: "ENTITY.SCRIPT.FIELD JSON", help: "tune a field", run: (*Console).set},
		{name: "reset", args: "ENTITY.SCRIPT.FIELD", help: "give a field its prefab's value, or its default", run: onMember(engine.EditResetField)},
		{name: "press", args: "ENTITY.SCRIPT.METHOD", help: "call a @button method", run: onMember(engine.EditPressButton)},
		{name: "keep", help: "write what you changed in Play to the scene or prefab", run: (*Console).keep, enabled: (*Console).hasTuned},
		{name: "discard", args: "[ENTITY]", help: "take back what was changed in Play and not kept", run: (*Console).discard, enabled: (*Console).hasTuned},
		{name: "duplicate", args: "ENTITY", help: "copy an entity, with all that is under it", run: (*Console).duplicate},
		{name: "parent", args: "ENTITY [under PARENT]", help: "give an entity another parent, or none; it stays where it is", run: (*Console).reparent},
		{name: "undo", help: "in edit mode, take back the last write to the scene", run: (*Console).undo, enabled: (*Console).canUndo},
		{name: "redo", help: "take back the last undo", run: (*Console).redo, enabled: (*Console).canRedo},
		{name: "save", args: "FILE", help: "write a saved game", run: (*Console).save},
		{name: "load", args: "FILE [update]", help: "load a saved game; with update, what play had not changed follows the edits since", run: (*Console).load},
		{name: "input", args: "ACTION VALUE", help: "hold an action from the next step on; 0 releases", run: (*Console).input},
		{name: "point", args: "X Y", help: "move the pointer, from 0 to 1, from the top left", run: (*Console).point},
		{name: "click", args: "[X Y|LABEL]", help: "click in the next step: where the pointer is, at a place, or on a button", run: (*Console).click},
		{name: "stop", help: "leave Play", run: (*Console).stop, enabled: (*Console).playing},
		{name: "play", help: "start again from the authored scene", run: (*Console).play, press: (*Console).resume},
		{name: "rewind", args: "N", help: "go back N steps, keeping the current code", run: (*Console).rewind},
		{name: "loop", args: "SECONDS|off", help: "after each save, play the last seconds of input again", run: (*Console).loop},
		{name: "hash", help: "print a digest of entities, transforms and @field values", run: (*Console).hash},
		{name: "echo", args: "TEXT", help: "print TEXT", run: (*Console).echo},
		{name: "help", help: "print this", run: (*Console).help},

		{name: "pause", press: (*Console).pause},
		{name: "speed", args: "FACTOR", press: (*Console).setSpeed},
		{name: "seek", args: "STEP", press: (*Console).seek},
	}
}

// Has reports whether there is a command of that name.
func Has(name string) bool { return find(name) != nil }

func find(name string) *command { return findIn(commands, name) }

func findIn(table []command, name string) *command {
	if i := slices.IndexFunc(table, func(c command) bool { return c.name == name }); i >= 0 {
		return &table[i]
	}
	return nil
}

// typedCommands lets a host's command take a built-in one's name, so that a new built-in breaks no host.
func (c *Console) typedCommands() []command {
	var own []command
	for _, host := range c.Host {
		own = append(own, command{name: host.Name, args: host.Args, help: host.Help, run: host.run})
	}
	builtIn := slices.DeleteFunc(slices.Clone(commands), func(c command) bool { return c.run == nil || findIn(own, c.name) != nil })
	return append(builtIn, own...)
}

func (c *command) usage() string { return strings.TrimSpace("." + c.name + " " + c.args) }

func (c *command) call(do action, console *Console, args string) error {
	if c.args == "" && args != "" {
		return ErrUsage
	}
	return do(console, args)
}

func (c *Console) help(string) error {
	const layout = "%-32s %s"
	for _, command := range c.typedCommands() {
		c.Print(fmt.Sprintf(layout, command.usage(), command.help))
	}
	c.Print(fmt.Sprintf(layout, "anything else", `TypeScript; $("Door") is the first script on that entity, and $file("a.ts") has that file's variables`))
	return nil
}

func (c *Console) echo(text string) error {
	c.Print(text)
	return nil
}

func (c *Console) hash(string) error {
	c.Print(c.World.Hash())
	return nil
}
