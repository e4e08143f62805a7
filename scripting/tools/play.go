package tools

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/pkg/browser"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools/internal/session"
)

type playCommand struct {
	Dir    string `arg:"" optional:"" help:"The project's folder, or a bundle. The default is ${project}."`
	Host   string `placeholder:"ADDRESS" default:"127.0.0.1" help:"Where to listen. Whoever can reach it and has the printed address can run code."`
	Port   uint16 `placeholder:"N" default:"7373" help:"The port to try first; 0 takes any."`
	NoOpen bool   `help:"Print the address, and do not open a browser."`
	playFlags
}

func (c *playCommand) Run(t *terminal, h *host) error {
	dir, err := c.project(h)
	if err != nil {
		return err
	}
	pages := c.newSession(h, dir)
	options := t.worldOptions()
	options.Audio = pages.Speakers()
	g, err := c.open(t, h, opening{dir: dir, watch: true, world: options})
	if err != nil {
		return err
	}
	defer g.close()
	server, err := servePage(t.ctx, pages, g.world, c.Host, c.Port)
	if err != nil {
		return err
	}
	defer server.close()

	// With a broken scene the page shows why, and the game starts once it is mended.
	if err := g.start(t); err != nil && !errors.Is(err, errReported) {
		return err
	}
	c.announce(t, fmt.Sprintf("Playing %s at %s\nSave a script to reload it. Ctrl-C stops.", pages.Project, server.URL()), server)
	pages.Run(t.ctx, g.world, server.Events())
	return nil
}

func (c *playCommand) newSession(h *host, dir string) *session.Session {
	return &session.Session{Project: projectName(dir), Recording: c.Record != "", Commands: hostCommands(h.Commands)}
}

// announce prints a greeting, and opens the page.
func (c *playCommand) announce(t *terminal, greeting string, server *pageServer) {
	t.note(greeting)
	if !server.Loopback() {
		t.note("warning: " + exposedWarning)
	}
	if !c.NoOpen && hasDesktop() {
		browser.Stdout, browser.Stderr = nil, nil
		go func() { _ = browser.OpenURL(server.URL()) }() // the address is printed either way
	}
}

func (c *playCommand) project(h *host) (string, error) {
	if c.Dir != "" {
		// Play is the default command, so a mistyped command arrives here as a folder.
		if _, err := os.Stat(c.Dir); errors.Is(err, fs.ErrNotExist) {
			return "", usageError{fmt.Errorf("%q is neither a command nor a project", c.Dir)}
		}
		return c.Dir, nil
	}
	if h.Scripting.Dir != "" {
		return h.Scripting.Dir, nil
	}
	for _, dir := range []string{".", "scripts"} {
		for _, scene := range []string{c.Scene, scripting.DefaultScene} {
			if exists(filepath.Join(dir, scene)) {
				return dir, nil
			}
		}
	}
	return "", usageError{fmt.Errorf("there is no %s here or in ./scripts; name a project's folder, or make one with \"%s new DIR\"", c.Scene, h.Name)}
}

func projectName(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return filepath.Base(dir)
}

// hasDesktop is false over SSH, where xdg-open would start a text browser in this terminal.
func hasDesktop() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
