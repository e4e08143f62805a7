package tools

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// typesFolder is where a project's generated typings and schemas go.
const typesFolder = "types"

type typesCommand struct {
	projectFlags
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

func (f *projectFlags) writeTypes(h *host) (paths []string, err error) {
	scripts, err := f.build(h)
	if err != nil {
		return nil, err
	}
	defer scripts.Close()
	return scripts.WriteTypes(filepath.Join(f.Dir, typesFolder))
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
