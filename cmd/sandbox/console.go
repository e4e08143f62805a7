package main

import (
	"bufio"
	"errors"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/filbert/filbert/cmd/sandbox/internal/console"
)

type consoleCommand struct {
	Dir   string `arg:"" help:"The project's folder, or a bundle."`
	Watch bool   `help:"Reload whenever a file is saved."`
	playFlags
}

func (c *consoleCommand) Run(t *terminal) error {
	s, err := c.open(t, c.Dir, c.Watch || c.Poll > 0, t.worldOptions())
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.start(); err != nil && !errors.Is(err, errReported) {
		return err
	}
	shell := &console.Console{World: s.world, Print: t.print, Note: t.note, Interrupted: func() bool { return t.ctx.Err() != nil }}
	prompt := func() {}
	if file, ok := t.in.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		t.note("Playing, paused before the first step. Try .step 60, or .help")
		prompt = func() { _, _ = io.WriteString(t.err, "> ") }
	}
	lines := t.lines()
	for prompt(); ; {
		select {
		case line, open := <-lines:
			if !open && s.world.Difference() != nil {
				return errReported
			} else if !open {
				return nil
			}
			shell.Run(line)
			prompt()
		case <-s.world.Pending():
			s.world.Sync()
		case <-t.ctx.Done():
			return nil
		}
	}
}

// lines reads on its own goroutine, so that a save is taken up while the console waits.
func (t *terminal) lines() <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for reader := bufio.NewReader(t.in); ; {
			line, err := reader.ReadString('\n')
			select {
			case lines <- line:
			case <-t.ctx.Done():
				return
			}
			if err != nil {
				return
			}
		}
	}()
	return lines
}
