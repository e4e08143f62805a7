package slots

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/internal/savefile"
	"github.com/filbert/filbert/storage"
)

const suffix = ".json"

// FileName gives the name of a slot's file in the folder.
func FileName(slot string) string { return slot + suffix }

// folder keeps a file for each slot.
type folder struct {
	dir      string // absolute
	maxBytes int64
}

func (f folder) path(slot string) string { return filepath.Join(f.dir, FileName(slot)) }

func (f folder) describe(slot string) string { return f.path(slot) }

func (f folder) Read(slot string) ([]byte, error) {
	return project.Disk{MaxBytes: f.maxBytes}.ReadOptional(f.path(slot))
}

func (f folder) exists(slot string) (bool, error) {
	info, err := os.Stat(f.path(slot))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, err
	case !info.Mode().IsRegular():
		return false, fmt.Errorf("%s is not a file", f.path(slot))
	}
	return true, nil
}

func (f folder) kind(slot string) (savefile.Kind, error) {
	kind, _ := savefile.KindOf(f.path(slot), f.maxBytes) // a file that cannot be read is of no kind
	return kind, nil
}

func (f folder) Write(slot string, data []byte) error {
	if err := os.MkdirAll(f.dir, 0o755); err != nil {
		return err
	}
	return storage.WriteFile(f.path(slot), data)
}

func (f folder) Remove(slot string) error { return unlessMissing(os.Remove(f.path(slot))) }

func (f folder) List() (slots []string, err error) {
	entries, err := os.ReadDir(f.dir)
	for _, entry := range entries {
		if slot, ok := strings.CutSuffix(entry.Name(), suffix); ok {
			slots = append(slots, slot)
		}
	}
	return slots, unlessMissing(err)
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
