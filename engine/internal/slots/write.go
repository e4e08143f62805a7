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
	old, _ := savefile.KindOf(path, maxBytes) // what cannot be read has no version to protect
	if err := checkNotNewer(path, old); err != nil {
		return err
	}
	return storage.WriteFile(path, data)
}

func checkNotNewer(name string, old savefile.Kind) error {
	newest := scenefile.Version
	if old.Data {
		newest = savefile.DataVersion
	}
	if old.Version > float64(newest) {
		return fmt.Errorf("%s has format version %v, newer than this Filbert writes (%d); it is left alone", name, old.Version, newest)
	}
	return nil
}
