package slots

import (
	"fmt"
	"os"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// WriteFile writes a save atomically to any path, unless a newer Filbert wrote what is there.
func WriteFile(path string, data []byte) error {
	if version := versionOf(path); version > scenefile.Version {
		return fmt.Errorf("%s has format version %v, newer than this Filbert writes (%d); it is left alone", path, version, scenefile.Version)
	}
	return storage.WriteFile(path, data)
}

// versionOf gives 0 for what cannot be read as a save, since that has no version to protect.
func versionOf(path string) float64 {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return 0
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return 0
	}
	root, err := jsonc.Parse(path, data)
	if err != nil || root.Kind != jsonc.Object {
		return 0
	}
	if version, isNumber := root.Get("version").Float(); isNumber {
		return version
	}
	return 0
}
