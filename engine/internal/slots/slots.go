// Package slots keeps what a game saves: a file for each slot, in one folder.
package slots

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/internal/savefile"
	"github.com/filbert/filbert/storage/diag"
)

const suffix = ".json"

// slotName allows nothing that could leave the folder, on any system.
var slotName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_ .-]{0,63}$`)

// Folder is a set of slots.
type Folder struct {
	Dir      string // "" if the host has given none
	MaxBytes int64  // for one slot
	// Exchange runs each use of the disk, or stands in for it, so that a replay neither
	// reads nor writes the real slots. Recordings store the keys, so they must not change.
	Exchange func(key string, do func() ([]byte, error)) ([]byte, error)
	// Report, which may be nil, takes warnings.
	Report func(error)
}

// FileName gives the name of a slot's file in the folder.
func FileName(slot string) string { return slot + suffix }

// Read gives what a slot holds, or nil if it is empty.
func (f Folder) Read(slot string) ([]byte, error) {
	return f.use("read", slot, project.Disk{MaxBytes: f.MaxBytes}.ReadOptional)
}

// Exists reports whether a slot holds anything. It does not read the slot, since a history would keep the copy.
func (f Folder) Exists(slot string) (bool, error) {
	found, err := f.use("exists", slot, func(path string) ([]byte, error) {
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, nil
		case err != nil:
			return nil, err
		case !info.Mode().IsRegular():
			return nil, fmt.Errorf("%s is not a file", path)
		}
		return []byte("yes"), nil
	})
	return found != nil, err
}

// Write replaces what a slot holds, as WriteFile does.
func (f Folder) Write(slot string, data []byte) error {
	if int64(len(data)) > f.MaxBytes {
		return fmt.Errorf("the slot would have %d bytes, more than the limit of %d for a file", len(data), f.MaxBytes)
	}
	_, err := f.use("write", slot, func(path string) ([]byte, error) {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return nil, err
		}
		old, _ := savefile.KindOf(path, f.MaxBytes) // what cannot be read is of no kind
		if err := WriteFile(path, data, f.MaxBytes); err != nil {
			return nil, err
		}
		f.warnOfOtherKind(slot, old, savefile.KindOfOwn(data))
		return nil, nil
	})
	return err
}

// warnOfOtherKind does not refuse, since a game may mean it, as when it writes null over a saved game that is over.
func (f Folder) warnOfOtherKind(slot string, old, now savefile.Kind) {
	const message = "the slot %q held %s, which %s has replaced; if that is meant, call Save.remove first"
	switch {
	case f.Report == nil:
	case old.Game && now.Data:
		f.Report(diag.Warnf(diag.Place{}, message, slot, "a saved game", "data"))
	case old.Data && now.Game:
		f.Report(diag.Warnf(diag.Place{}, message, slot, "data", "a saved game"))
	}
}

// Remove empties a slot, if it is not empty already.
func (f Folder) Remove(slot string) error {
	_, err := f.use("remove", slot, func(path string) ([]byte, error) {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		return nil, nil
	})
	return err
}

// List names the slots in use, sorted.
func (f Folder) List() ([]string, error) {
	// An exchange gives bytes, so the names cross it as "one/two/". No name holds a slash.
	const separator = '/'
	listing, err := f.use("list", "all", func(path string) (listing []byte, err error) {
		entries, err := os.ReadDir(filepath.Dir(path))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		for _, entry := range entries {
			if slot, ok := strings.CutSuffix(entry.Name(), suffix); ok && slotName.MatchString(slot) {
				listing = append(listing, slot+string(separator)...)
			}
		}
		return listing, err
	})
	return slices.Sorted(strings.FieldsFuncSeq(string(listing), func(r rune) bool { return r == separator })), err
}

// use checks a slot's name, and gives do the absolute path of its file.
func (f Folder) use(verb, slot string, do func(path string) ([]byte, error)) ([]byte, error) {
	if !slotName.MatchString(slot) || strings.Contains(slot, "..") || !filepath.IsLocal(slot) {
		return nil, fmt.Errorf("%q is not a slot name: use up to 64 letters, digits, spaces, dots, - and _", slot)
	}
	return f.Exchange(verb+" slot "+slot, func() ([]byte, error) {
		if f.Dir == "" {
			return nil, errors.New("the host has set no folder for saves")
		}
		path, err := filepath.Abs(filepath.Join(f.Dir, FileName(slot)))
		if err != nil {
			return nil, err
		}
		return do(path)
	})
}
