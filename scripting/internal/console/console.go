// Package console runs the lines that an author types, for the terminal and the page alike.
package console

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// Console runs lines against one world, on that world's goroutine. Errors go to the world's Report.
type Console struct {
	World *scripting.World
	// Print receives what a line evaluates to, and Note what a command has to say of its work.
	Print, Note func(text string)
	// Confined keeps .save and .load inside the project.
	Confined bool
	// Interrupted, if set, is asked between steps whether a long .step should stop.
	Interrupted func() bool
}

type command struct {
	name, args, help string
	run              func(c *Console, args string) error
}

func commands() []command {
	return []command{
		{"step", "[N]", "run N steps, one frame each", (*Console).step},
		{"reload", "[full]", "rescan and reload now; with full, in a fresh runtime", (*Console).reload},
		{"restart", "SCRIPT", "create one script's instances anew", (*Console).restart},
		{"set", "ENTITY.SCRIPT.FIELD JSON", "tune a field", (*Console).set},
		{"keep", "", "write the tuned values to the scene or prefab", (*Console).keep},
		{"save", "FILE", "write a saved game", (*Console).save},
		{"load", "FILE", "load a saved game", (*Console).load},
		{"input", "ACTION VALUE", "hold an action from the next step on; 0 releases", (*Console).input},
		{"stop", "", "leave Play", func(c *Console, _ string) error { c.World.Stop(); return nil }},
		{"play", "", "start again from the authored scene", func(c *Console, _ string) error { return c.World.Play() }},
		{"rewind", "N", "go back N steps, keeping the current code", (*Console).rewind},
		{"loop", "SECONDS|off", "after each save, play the last seconds of input again", (*Console).loop},
		{"hash", "", "print a digest of entities, transforms and @field values", func(c *Console, _ string) error { c.Print(c.World.Hash()); return nil }},
		{"echo", "TEXT", "print TEXT", func(c *Console, text string) error { c.Print(text); return nil }},
		{"help", "", "print this", (*Console).help},
	}
}

var (
	commandLine = regexp.MustCompile(`(?s)^\.([A-Za-z]\S*)\s?(.*)$`)
	errUsage    = errors.New("usage")
)

// Run runs one line: a dot command, or else TypeScript.
func (c *Console) Run(line string) {
	c.World.Sync()
	c.World.Report(c.run(strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))))
}

func (c *Console) run(line string) error {
	parts := commandLine.FindStringSubmatch(line)
	if line == "" {
		return nil
	} else if parts == nil {
		text, shown, err := c.World.Eval(line)
		if shown && err == nil {
			c.Print(text)
		}
		return err
	}
	var names []string
	for _, known := range commands() {
		if names = append(names, "."+known.name); known.name != parts[1] {
			continue
		}
		args, err := strings.TrimSpace(parts[2]), errUsage
		if known.args != "" || args == "" {
			err = known.run(c, args)
		}
		if errors.Is(err, errUsage) {
			return errors.New(strings.TrimSpace(fmt.Sprintf("usage: .%s %s", known.name, known.args)))
		}
		return err
	}
	return diag.Errorf(diag.Place{}, "unknown command .%s (.help lists them)", parts[1]).Suggest("."+parts[1], names)
}

func (c *Console) help(string) error {
	for _, known := range commands() {
		c.Print(fmt.Sprintf("%-32s %s", "."+known.name+" "+known.args, known.help))
	}
	c.Print(fmt.Sprintf("%-32s %s", "anything else", `TypeScript; $("Door") is the first script on that entity`))
	return nil
}

func count(args string) (int, error) {
	if args == "" {
		return 1, nil
	}
	n, err := strconv.Atoi(args)
	if err != nil || n < 0 {
		return 0, errUsage
	}
	return n, nil
}

func (c *Console) step(args string) error {
	steps, err := count(args)
	if err == nil && !c.World.Playing() {
		c.Note("not playing; .play starts")
		return nil
	}
	for i := 0; i < steps && (c.Interrupted == nil || !c.Interrupted()); i++ {
		c.World.Step()
		c.World.Render(1 / c.World.Options().StepRate)
	}
	return err
}

func (c *Console) reload(args string) error {
	// A reload reports its own errors.
	switch args {
	case "":
		_ = c.World.Reload()
	case "full":
		_ = c.World.ReloadFull()
	default:
		return errUsage
	}
	return nil
}

func (c *Console) restart(script string) error {
	if script == "" {
		return errUsage
	}
	return c.World.Apply(engine.Edit{Op: engine.EditRestart, Script: script})
}

// target matches ENTITY.SCRIPT.FIELD and the rest. A name may hold spaces and dots, and so may the value.
var target = regexp.MustCompile(`(?s)^(.+?)\.([^.\s"]+)\.([^.\s"]+)\s+(.+)$`)

func (c *Console) set(args string) error {
	parts := target.FindStringSubmatch(args)
	if parts == nil {
		return errUsage
	}
	value, err := jsonc.Parse("", []byte(parts[4]))
	if err != nil {
		return fmt.Errorf("the value is not JSON: %s", diag.From(err)[0].Message)
	}
	if dot := strings.LastIndex(parts[1], "."); dot > 0 && c.World.Find(parts[1]) == nil && c.World.Find(parts[1][:dot]) != nil {
		return fmt.Errorf(".set takes a whole field, not a member: give %s.%s all its JSON", parts[1], parts[2])
	}
	return c.World.Apply(engine.Edit{Op: engine.EditSetField, Entity: parts[1], Script: parts[2], Field: parts[3], Value: value})
}

func (c *Console) keep(string) error {
	kept, err := c.World.Keep()
	if kept > 0 || err == nil {
		c.Note(fmt.Sprintf("kept %d tuned value(s)", kept))
	}
	return err
}

// file gives the path for a typed name, which is relative to the project.
func (c *Console) file(name string) (string, error) {
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	if name == "" {
		return "", errUsage
	}
	dir := c.World.Options().Dir
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	path, err := filepath.Abs(name)
	if err == nil && c.Confined && !inside(dir, path) {
		err = fmt.Errorf("%s is outside the project", name)
	}
	return path, err
}

// inside follows links, so that one cannot lead out of the folder.
func inside(dir, path string) bool {
	realDir, err := filepath.EvalSymlinks(dir)
	if err != nil || dir == "" {
		return false
	}
	if _, err := os.Lstat(path); err != nil {
		path = filepath.Dir(path) // the file is yet to be made
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return false
	}
	relative, err := filepath.Rel(realDir, path)
	return err == nil && (relative == "." || filepath.IsLocal(relative))
}

func (c *Console) save(name string) error {
	path, err := c.file(name)
	if err == nil && slices.ContainsFunc([]string{".ts", ".prefab.json"}, func(suffix string) bool { return strings.HasSuffix(path, suffix) }) {
		err = fmt.Errorf("%s is not a name for a saved game", name)
	}
	if err == nil {
		err = c.World.SaveGame(path)
	}
	if err == nil {
		c.Note("saved " + name)
	}
	return err
}

func (c *Console) load(name string) error {
	path, err := c.file(name)
	if err == nil && !c.World.Playing() {
		if _, err = os.Stat(path); err == nil {
			err = c.World.Play()
		}
	}
	if err == nil {
		err = c.World.LoadGame(path)
	}
	if err == nil {
		c.Note("loaded " + name)
	}
	return err
}

func (c *Console) input(args string) error {
	cut := strings.LastIndexAny(args, " \t")
	if cut < 0 {
		return errUsage
	}
	value, err := strconv.ParseFloat(args[cut+1:], 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return errUsage
	}
	c.World.Input().Hold(strings.TrimSpace(args[:cut]), value)
	return nil
}
