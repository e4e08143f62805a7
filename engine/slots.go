package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

const slotSuffix = ".json"

// slotName allows nothing that could leave the folder, on any system.
var slotName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_ .-]{0,63}$`)

func (w *World) slotPath(slot string) (string, error) {
	if !slotName.MatchString(slot) || strings.Contains(slot, "..") || !filepath.IsLocal(slot) {
		return "", fmt.Errorf("%q is not a slot name: use up to 64 letters, digits, spaces, dots, - and _", slot)
	}
	return filepath.Join(w.options.SaveDir, slot+slotSuffix), nil
}

// useSlot goes through the tape, so that a replay neither reads nor writes the real slots.
func (w *World) useSlot(verb, slot string, do func(path string) ([]byte, error)) ([]byte, error) {
	path, err := w.slotPath(slot)
	if err != nil {
		return nil, err
	}
	return w.Exchange(verb+" slot "+slot, func() ([]byte, error) {
		if w.options.SaveDir == "" {
			return nil, errors.New("the host has set no folder for saves")
		}
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		return do(absolute)
	})
}

// ReadSlot gives what a slot holds, or nil if it is empty.
func (w *World) ReadSlot(slot string) ([]byte, error) {
	return w.useSlot("read", slot, func(path string) ([]byte, error) {
		data, err := w.readDisk(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		return data, err
	})
}

// WriteSlot replaces what a slot holds, atomically.
func (w *World) WriteSlot(slot string, data []byte) error {
	if limit := w.options.Limits.SceneBytes; int64(len(data)) > limit {
		return fmt.Errorf("the slot would have %d bytes, more than the limit of %d for a file", len(data), limit)
	}
	_, err := w.useSlot("write", slot, func(path string) ([]byte, error) {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return nil, err
		}
		return nil, writeSaved(path, data)
	})
	return err
}

// RemoveSlot empties a slot.
func (w *World) RemoveSlot(slot string) error {
	_, err := w.useSlot("remove", slot, func(path string) ([]byte, error) {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		return nil, nil
	})
	return err
}

// Slots lists the slots in use, sorted.
func (w *World) Slots() ([]string, error) {
	listing, err := w.useSlot("list", "all", func(path string) (listing []byte, err error) {
		entries, err := os.ReadDir(filepath.Dir(path))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		for _, entry := range entries {
			if slot, ok := strings.CutSuffix(entry.Name(), slotSuffix); ok && slotName.MatchString(slot) {
				listing = append(listing, slot+"/"...)
			}
		}
		return listing, err
	})
	return slices.Sorted(strings.FieldsFuncSeq(string(listing), func(r rune) bool { return r == '/' })), err
}

// LoadSlot loads the saved game in a slot at the next drain. A bad one is an error now.
func (w *World) LoadSlot(slot string) error {
	data, err := w.ReadSlot(slot)
	if err != nil {
		return err
	}
	if data == nil {
		return fmt.Errorf("the slot %q is empty", slot)
	}
	scene, err := w.parseSaved(slot+slotSuffix, data)
	if err == nil {
		w.nextScene = func() { w.enterSaved(scene) }
	}
	return err
}

// writeSaved writes a file, unless a newer Filbert wrote what is there.
func writeSaved(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		old, _ := os.ReadFile(path) // what cannot be read has no version to protect
		if root, err := jsonc.Parse(path, old); err == nil && root.Kind == jsonc.Object {
			if version, ok := root.Get("version").Float(); ok && version > scenefile.Version {
				return fmt.Errorf("%s has format version %v, newer than this Filbert writes (%d); it is left alone", path, version, scenefile.Version)
			}
		}
	}
	return storage.WriteFile(path, data)
}
