package slots

import (
	"fmt"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/internal/savefile"
	"github.com/filbert/filbert/storage"
)

// WriteFile writes a save atomically to any path, unless a newer Filbert wrote what is there.
// maxBytes bounds how much of that is read.
func WriteFile(path string, data []byte, maxBytes int64) error {
	// What cannot be read has no version to protect.
	if old, err := savefile.KindOf(path, maxBytes); err == nil && old.Version > scenefile.Version {
		return fmt.Errorf("%s has format version %v, newer than this Filbert writes (%d); it is left alone", path, old.Version, scenefile.Version)
	}
	return storage.WriteFile(path, data)
}
