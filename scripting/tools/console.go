package tools

import (
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/filbert/filbert/scripting/internal/console"
)

type consoleCommand struct {
	Dir   string `arg:"" help:"The project's folder, or a bundle."`
	Watch bool   `help:"Reload whenever a file is saved."`
	playFlags
}

func (c *consoleCommand) Run(t *terminal, h *host) error {
	g, err := c.open(t, h, opening{dir: c.Dir, watch: c.Watch || c.Poll > 0, world: t.worldOptions()})
	if err != nil {
		return err
	}
	defer g.close()
	if err := g.start(t); err != nil && !errors.Is(err, errReported) {
		return err
	}
	shell := &console.Console{World: g.world, Host: hostCommands(h.Commands), Print: t.print, Note: t.note, Interrupted: t.interrupted}
	prompt := func() {}
	if file, ok := t.in.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		t.note("Playing, and paused. Try .step 60, or .help")
		prompt = func() { _, _ = io.WriteString(t.err, "> ") }
	}
	var idle <-chan time.Time
	if g.resumes {
		ticker := time.NewTicker(idleSync)
		defer ticker.Stop()
		idle = ticker.C
	}
	lines := t.lines()
	prompt()
	for {
		select {
		case line, open := <-lines:
			if !open && g.world.Difference() != nil {
				return errReported
			} else if !open {
				return nil
			}
			shell.Run(line)
			if g.resumes {
				g.world.Sync() // the line is then safe from a crash
			}
			prompt()
		case <-idle:
			g.world.Sync()
		case <-g.world.Pending():
			g.world.Sync()
		case <-t.ctx.Done():
			return nil
		}
	}
}
