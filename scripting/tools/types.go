package tools

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/registered"
)

// typesFolder is where a project's generated typings and schemas go.
const typesFolder = "types"

type typesCommand struct {
	projectFlags
	Force bool `help:"Replace typings that have another program's calls, behaviours or components."`
}

func (c *typesCommand) Run(t *terminal, h *host) error {
	paths, err := c.writeTypes(h)
	if len(paths) > 0 && !underTSConfig(c.Dir) {
		if err := writeTSConfig(c.Dir); err != nil {
			return err
		}
		paths = append(paths, filepath.Join(c.Dir, "tsconfig.json"))
	}
	for _, path := range paths {
		t.print("Wrote " + path)
	}
	return err
}

func (c *typesCommand) writeTypes(h *host) (paths []string, err error) {
	scripts, err := c.build(h)
	if err != nil {
		return nil, err
	}
	defer scripts.Close()
	dir := filepath.Join(c.Dir, typesFolder)
	if h.isPlain && !c.Force {
		if err := spareHostsTypings(filepath.Join(dir, "filbert.d.ts"), scripts, h.Name); err != nil {
			return nil, err
		}
	}
	return scripts.WriteTypes(dir)
}

// spareHostsTypings fails if the typings at path have what only a game's own command line could write again.
func spareHostsTypings(path string, scripts *scripting.ScriptEngine, program string) error {
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	lost := registered.Lost(string(old), scripts.Declarations()+registered.Comment(scripts.Options().Natives))
	if len(lost) == 0 {
		return nil
	}
	named := lost[0]
	if len(lost) > 1 {
		named += fmt.Sprintf(" and %d more", len(lost)-1)
	}
	return fmt.Errorf("%s has a host's own %s, which %s does not know, so nothing was written; run that host's types command, or add --force", path, named, program)
}

// underTSConfig looks above dir too, since a new tsconfig.json would hide the paths of one there.
func underTSConfig(dir string) bool {
	for dir, _ = filepath.Abs(dir); ; dir = filepath.Dir(dir) { // the project has been opened by this path
		if _, err := os.Lstat(filepath.Join(dir, "tsconfig.json")); !errors.Is(err, fs.ErrNotExist) {
			return true
		}
		if dir == filepath.Dir(dir) {
			return false
		}
	}
}

func writeTSConfig(dir string) error {
	files, err := templateFiles("common")
	if err != nil {
		return err
	}
	return writeNewFile(filepath.Join(dir, "tsconfig.json"), files["tsconfig.json"])
}
