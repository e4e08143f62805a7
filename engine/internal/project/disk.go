// Package project reads a project's files, and remembers the last good content of those in use.
package project

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/diag"
)

// Disk is a project's files as they are at this moment. A name is a clean path
// in the project, or else an absolute path that the host has chosen.
type Disk struct {
	Dir      string // where files are written; "" if they cannot be
	Files    fs.FS  // where they are read; nil if there are none
	MaxBytes int64  // for one file
	Limits   scenefile.Limits
}

// Path gives the place in the file system at which a name is written.
func (d Disk) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(d.Dir, filepath.FromSlash(name))
}

// Read gives a file's content, which is not nil even if the file is empty. The
// error for a missing file is an fs.ErrNotExist.
func (d Disk) Read(name string) ([]byte, error) {
	file, err := d.open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, d.Missing(name)
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", name)
	case info.Size() > d.MaxBytes:
		return nil, fmt.Errorf("%s has %d bytes, more than the limit of %d for a file", name, info.Size(), d.MaxBytes)
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(io.LimitReader(file, d.MaxBytes))
	return content.Bytes(), err
}

// ReadOptional is Read, but a missing file is no error, and gives nil.
func (d Disk) ReadOptional(name string) ([]byte, error) {
	data, err := d.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func (d Disk) open(name string) (fs.File, error) {
	switch {
	case filepath.IsAbs(name):
		return os.Open(name)
	case d.Files == nil:
		return nil, fs.ErrNotExist
	}
	return d.Files.Open(name)
}

// Find gives an error unless a path, as people write it, is that of a file. A world with no files has nothing to go by.
func (d Disk) Find(path string) error {
	name, err := scenefile.CleanPath(path)
	if err != nil || d.Files == nil {
		return err
	}
	if info, err := fs.Stat(d.Files, name); err != nil || info.IsDir() {
		return d.Missing(name)
	}
	return nil
}

// Missing gives the error for a file that is not there, with the name that was probably meant.
func (d Disk) Missing(name string) error { return missingFile{name: name, hint: d.hint(name)} }

type missingFile struct{ name, hint string }

func (m missingFile) Error() string { return fmt.Sprintf("there is no file %q%s", m.name, m.hint) }
func (m missingFile) Unwrap() error { return fs.ErrNotExist }

// hint ignores errors, since a folder that cannot be searched costs only the hint.
func (d Disk) hint(name string) string {
	if d.Files == nil || !fs.ValidPath(name) {
		return ""
	}
	// People leave out the ending, or the folder.
	folder, base := path.Dir(name), path.Base(name)
	for _, pattern := range []string{name + ".*", base, "*/" + base, "*/" + base + ".*"} {
		if found, _ := fs.Glob(d.Files, pattern); len(found) > 0 && found[0][0] != '.' {
			return fmt.Sprintf("; did you mean %q?", found[0])
		}
	}
	var neighbours []string
	entries, _ := fs.ReadDir(d.Files, folder)
	for _, entry := range entries {
		neighbours = append(neighbours, path.Join(folder, entry.Name()))
	}
	return diag.Hint(name, neighbours)
}

// Prefabs lists the project's prefabs, but not those of packages, or in hidden folders or ones that cannot be read.
func (d Disk) Prefabs() (names []string) {
	if d.Files == nil {
		return nil
	}
	_ = fs.WalkDir(d.Files, ".", func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil, name == ".":
		case entry.IsDir() && (entry.Name() == "node_modules" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case strings.HasSuffix(name, PrefabSuffix):
			names = append(names, name)
		}
		return nil
	})
	return names
}
