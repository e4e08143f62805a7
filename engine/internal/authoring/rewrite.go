// Package authoring changes scene and prefab files, as an editor does: it writes
// single edits, keeps the values tuned in Play, and says how two versions of a
// scene differ. It works on files alone; package engine brings the result to life.
package authoring

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/internal/filelock"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// Patch changes a parsed file in place. The text of whatever it does not touch stays as it is.
type Patch func(root *jsonc.Node) error

// Rewrite patches a file as it is on disk at this moment, so that someone else's
// edit survives, and gives its content before and after. It writes nothing unless
// the file reads both before and after, and the patch changes something.
func Rewrite(disk project.Disk, name string, patch Patch) (before, after []byte, err error) {
	if name == "" || disk.Dir == "" && !filepath.IsAbs(name) {
		return nil, nil, errors.New("this world has no scene file that it can write")
	}
	lock, err := takeTurn(disk.Path(name))
	if err != nil {
		return nil, nil, err
	}
	defer lock.Release()
	before, err = disk.Read(name)
	if err != nil {
		return nil, nil, err
	}
	if err := validate(disk, name, before); err != nil {
		return nil, nil, err
	}
	after, err = jsonc.Edit(name, before, patch)
	if err != nil {
		return nil, nil, err
	}
	if bytes.Equal(after, before) {
		return before, before, nil
	}
	if err := validate(disk, name, after); err != nil {
		return nil, nil, err
	}
	if err := storage.WriteFile(disk.Path(name), after); err != nil {
		return nil, nil, err
	}
	return before, after, nil
}

// takeTurn keeps other processes from rewriting a file between this one's read and its write,
// which would lose their change. One lock serves a folder, so a file's spelling does not matter.
// It is nil where there can be no lock: the read or the write says if more is wrong.
func takeTurn(path string) (*filelock.Lock, error) {
	const patience = 30 * time.Second
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	lock, err := filelock.Acquire(filepath.Join(filepath.Dir(path), ".filbert-edit.lock"), patience)
	if errors.Is(err, filelock.ErrHeld) {
		return nil, fmt.Errorf("another process has been writing beside %s for %v, so the file is left alone; try again", path, patience)
	}
	return lock, nil
}

// validate expands a file as it would be with some content.
func validate(disk project.Disk, name string, data []byte) error {
	kind := scenefile.AsScene
	if strings.HasSuffix(name, project.PrefabSuffix) {
		kind = scenefile.AsPrefab
	}
	_, err := project.Reader(disk.Read).With(name, data).Expand(name, kind, disk.Limits)
	return err
}
