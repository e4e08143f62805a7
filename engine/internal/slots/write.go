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
	old, err := savefile.KindOf(path, maxBytes)
	newest := scenefile.Version
	if old.Data {
		newest = savefile.DataVersion
	}
	// What cannot be read has no version to protect.
	if err == nil && old.Version > float64(newest) {
		return fmt.Errorf("%s has format version %v, newer than this Filbert writes (%d); it is left alone", path, old.Version, newest)
	}
	return storage.WriteFile(path, data)
}
