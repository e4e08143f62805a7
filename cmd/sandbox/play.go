package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/pkg/browser"

	"github.com/filbert/filbert/cmd/sandbox/internal/web"
	pages "github.com/filbert/filbert/cmd/sandbox/internal/web/session"
	"github.com/filbert/filbert/scripting"
)

type playCommand struct {
	Dir    string `arg:"" optional:"" help:"The project's folder, or a bundle. The default is the project here, or else ./scripts."`
	Host   string `placeholder:"ADDRESS" default:"127.0.0.1" help:"Where to listen. Whoever can reach it and has the printed address can run code."`
	Port   uint16 `placeholder:"N" default:"7373" help:"The port to try first; 0 takes any."`
	NoOpen bool   `help:"Print the address, and do not open a browser."`
	playFlags
}

func (c *playCommand) Run(t *terminal) error {
	dir, err := c.project()
	if err != nil {
		return err
	}
	game := &pages.Session{Project: projectName(dir), Recording: c.Record != ""}
	var types typeWarnings
	s, err := c.open(t, dir, true, types.listen(game.Listen(t.worldOptions())))
	if err != nil {
		return err
	}
	defer s.close()
	assets, err := s.confinedFiles()
	if err != nil {
		return err
	}
	server, err := web.Listen(web.Options{Host: c.Host, Port: int(c.Port), Assets: assets})
	if err != nil {
		return err
	}
	defer func() { _ = server.Close() }() // the process is about to end

	// With a broken scene the page shows why, and the game starts once it is mended.
	if err := s.start(); err != nil && !errors.Is(err, errReported) {
		return err
	}
	t.note(fmt.Sprintf("Playing %s at %s\nSave a script to reload it. Ctrl-C stops.", game.Project, server.URL()))
	if !server.Loopback() {
		t.note("warning: other machines can connect, unencrypted, and that address lets them run code and write files")
	}
	if !c.NoOpen && hasDesktop() {
		browser.Stdout, browser.Stderr = nil, nil
		go func() { _ = browser.OpenURL(server.URL()) }() // the address is printed either way
	}
	if types.start(s); types.background != nil {
		game.TypeWarnings = types.background.Latest
	}
	game.Run(t.ctx, s.world, server.Events())
	return nil
}

func (c *playCommand) project() (string, error) {
	if c.Dir != "" {
		// Play is the default command, so a mistyped command arrives here as a folder.
		if _, err := os.Stat(c.Dir); errors.Is(err, fs.ErrNotExist) {
			return "", usageError{fmt.Errorf("%q is neither a command nor a project", c.Dir)}
		}
		return c.Dir, nil
	}
	for _, dir := range []string{".", "scripts"} {
		for _, scene := range []string{c.Scene, scripting.DefaultScene} {
			if _, err := os.Stat(filepath.Join(dir, scene)); err == nil {
				return dir, nil
			}
		}
	}
	return "", usageError{fmt.Errorf("there is no %s here or in ./scripts; name a project's folder, or make one with \"sandbox new DIR\"", c.Scene)}
}

func projectName(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return filepath.Base(dir)
}

// confinedFiles gives the project's files, with no way out through a link.
func (s *session) confinedFiles() (fs.FS, error) {
	options := s.world.Options()
	if options.Dir == "" {
		return options.Files, nil
	}
	root, err := os.OpenRoot(options.Dir)
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, func() { _ = root.Close() }) // it was only read
	return root.FS(), nil
}

// hasDesktop is false over SSH, where xdg-open would start a text browser in this terminal.
func hasDesktop() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
