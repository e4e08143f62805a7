package console

// These commands write and load saved games.

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

func (c *Console) save(name string) error {
	path, err := c.pathOf(name)
	if err != nil {
		return err
	}
	if strings.HasSuffix(path, ".ts") || strings.HasSuffix(path, ".prefab.json") {
		return fmt.Errorf("%s is not a name for a saved game", name)
	}
	if err := c.World.SaveGame(path); err != nil {
		return err
	}
	c.Note("saved " + name)
	return nil
}

func (c *Console) load(name string) error {
	path, err := c.pathOf(name)
	if err != nil {
		return err
	}
	if !c.playing() {
		// A mistyped name must not start the game.
		if _, err := os.Stat(path); err != nil {
			return err
		}
		if err := c.World.Play(); err != nil {
			return err
		}
	}
	if err := c.World.LoadGame(path); err != nil {
		return err
	}
	c.Note("loaded " + name)
	return nil
}

// pathOf gives the path for a typed name, which is relative to the project and may be quoted.
func (c *Console) pathOf(name string) (string, error) {
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	if name == "" {
		return "", ErrUsage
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
	realPath, err := filepath.EvalSymlinks(path)
	if err != nil {
		return false
	}
	relative, err := filepath.Rel(realDir, realPath)
	return err == nil && (relative == "." || filepath.IsLocal(relative))
}
