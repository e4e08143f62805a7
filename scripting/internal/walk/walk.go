// Package walk finds the files of a project.
package walk

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// Project visits the files under dir that belong to a project: not dot-files, and
// nothing in node_modules or a dot-folder. It follows links, but not round a loop.
func Project(files fs.FS, dir string, visit func(name string)) error {
	return walk(files, dir, nil, visit)
}

func walk(files fs.FS, dir string, above []fs.FileInfo, visit func(name string)) error {
	own, err := fs.Stat(files, dir)
	if err != nil || slices.ContainsFunc(above, func(info fs.FileInfo) bool { return os.SameFile(info, own) }) {
		return err
	}
	entries, err := fs.ReadDir(files, dir)
	for _, entry := range entries {
		name, mode := path.Join(dir, entry.Name()), entry.Type()
		if Ignores(entry.Name()) {
			continue
		}
		if mode&fs.ModeSymlink != 0 {
			info, err := fs.Stat(files, name)
			if err != nil {
				continue // it dangles
			}
			mode = info.Mode()
		}
		if mode.IsDir() {
			_ = walk(files, name, append(above, own), visit) // a folder that has just gone, or is not ours to read
		} else if mode.IsRegular() {
			visit(name)
		}
	}
	return err
}

// Ignores reports whether a file or folder of that name is no part of a project.
func Ignores(base string) bool { return base == "node_modules" || strings.HasPrefix(base, ".") }
