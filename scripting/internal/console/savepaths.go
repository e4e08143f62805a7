package console

// This file decides which files .save and .load may use.

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/filbert/filbert/internal/savefile"
)

const (
	prefabSuffix = ".prefab.json"
	sceneSuffix  = ".scene.json"
)

// A saved game with one of these endings or names would be read as something else.
var (
	reservedEndings = []string{".ts", prefabSuffix}
	reservedNames   = []string{"input.json", "package.json", "tsconfig.json"}
)

// pathToSave is pathOf for a file that is new, empty or a saved game.
func (c *Console) pathToSave(name string) (string, error) {
	path, err := c.pathOf(name)
	if err != nil {
		return "", err
	}
	base := strings.ToLower(filepath.Base(path))
	if slices.Contains(reservedNames, base) || slices.ContainsFunc(reservedEndings, func(ending string) bool { return strings.HasSuffix(base, ending) }) {
		return "", fmt.Errorf("%s is not a name for a saved game", name)
	}
	if _, err := os.Stat(filepath.Dir(path)); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("cannot save %s: there is no folder %s", name, filepath.Dir(path))
	}
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() && info.Size() == 0 {
		return path, nil //nolint:nilerr // there is nothing to lose, and the write says what else is wrong
	}
	old, err := savefile.KindOf(path, c.World.Options().Limits.SceneBytes)
	if err != nil {
		return "", fmt.Errorf("cannot tell whether %s is a saved game, so it is left alone: %w", name, err)
	}
	if !old.Game {
		return "", fmt.Errorf("%s is not a saved game, so it is left alone; choose another name", name)
	}
	return path, nil
}

// pathToLoad is pathOf for anything but a prefab.
func (c *Console) pathToLoad(name string) (string, error) {
	path, err := c.pathOf(name)
	if err == nil && strings.HasSuffix(strings.ToLower(path), prefabSuffix) {
		return "", fmt.Errorf("%s is a prefab, not a saved game; Scene.instantiate adds a copy of it", name)
	}
	return path, err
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
	// A file or a folder that is yet to be made lies where the nearest one above it does.
	for filepath.Dir(path) != path {
		if _, err := os.Lstat(path); err == nil {
			break
		}
		path = filepath.Dir(path)
	}
	realPath, err := filepath.EvalSymlinks(path)
	if err != nil {
		return false
	}
	relative, err := filepath.Rel(realDir, realPath)
	return err == nil && (relative == "." || filepath.IsLocal(relative))
}
