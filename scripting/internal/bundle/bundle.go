// Package bundle writes and opens a built project as one zip file.
package bundle

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/filbert/filbert/scripting/internal/unit"
)

// Version is the newest format that this package reads, and the one that it writes.
// Version 2 has units of dialect 2.
const Version = 2

const (
	format       = "filbert bundle"
	manifestName = "filbert.json"
	filesFolder  = "files"
)

type manifest struct {
	Format  string      `json:"format"`
	Version int         `json:"version"`
	Units   []unit.Data `json:"units"`
}

// Bundle is a built project.
type Bundle struct {
	Units []unit.Data
	Files fs.FS
}

// mostUnpacked bounds what an archive of some size may unpack to, so that a small file cannot cost a great deal.
func mostUnpacked(size int) uint64 { return 32<<20 + 100*uint64(size) }

// Is reports whether data begins as a bundle does: with a zip entry for the manifest.
func Is(data []byte) bool {
	const nameAt = 30
	return len(data) > nameAt && bytes.HasPrefix(data, []byte("PK\x03\x04")) && bytes.HasPrefix(data[nameAt:], []byte(manifestName))
}

// Pack gives the same bytes for the same units and files.
func Pack(units []unit.Data, files map[string][]byte) ([]byte, error) {
	described, err := json.Marshal(manifest{format, Version, units})
	if err != nil {
		return nil, err
	}
	unpacked := uint64(len(described))
	for name, data := range files {
		if unpacked += uint64(len(data)); !isSafe(name) {
			return nil, fmt.Errorf("%q cannot go in a bundle: its name would not be a plain path on every system", name)
		}
	}
	packed, err := pack(described, files, zip.Deflate)
	if err == nil && unpacked > mostUnpacked(len(packed)) {
		return pack(described, files, zip.Store) // or Open would take it for a bomb
	}
	return packed, err
}

func pack(described []byte, files map[string][]byte, method uint16) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	add := func(name string, data []byte) error {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: method, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err == nil {
			_, err = entry.Write(data)
		}
		return err
	}
	err := add(manifestName, described)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		err = errors.Join(err, add(path.Join(filesFolder, name), files[name]))
	}
	err = errors.Join(err, archive.Close())
	return out.Bytes(), err
}

func isSafe(name string) bool {
	return fs.ValidPath(name) && name != "." && !strings.Contains(name, `\`)
}

// Open checks every entry, so that damage shows now and not in the middle of play. It keeps data.
func Open(data []byte) (*Bundle, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	switch {
	case archive == nil && Is(data):
		return nil, errors.New("the bundle is damaged or cut short")
	case archive == nil:
		return nil, errors.New("this is not a Filbert bundle")
	case err != nil && !errors.Is(err, zip.ErrInsecurePath): // checkEntries names that path
		return nil, err
	}
	if err := checkEntries(archive.File, mostUnpacked(len(data))); err != nil {
		return nil, err
	}
	units, err := readManifest(archive)
	if err != nil {
		return nil, err
	}
	for _, file := range archive.File {
		if err := checkContent(file); err != nil {
			return nil, fmt.Errorf("the bundle is damaged: %s: %w", file.Name, err)
		}
	}
	files, err := fs.Sub(archive, filesFolder)
	return &Bundle{units, files}, err
}

func checkEntries(files []*zip.File, limit uint64) error {
	seen, room := map[string]bool{}, limit
	for _, file := range files {
		switch name := strings.TrimSuffix(file.Name, "/"); {
		case !isSafe(name) || file.Mode()&fs.ModeSymlink != 0:
			return fmt.Errorf("the bundle's entry %q leads outside it", file.Name)
		case seen[name]:
			return fmt.Errorf("the bundle is damaged: it holds %q twice", name)
		case file.UncompressedSize64 > room:
			return fmt.Errorf("the bundle would unpack to more than the limit of %d bytes for one of its size", limit)
		default:
			seen[name], room = true, room-file.UncompressedSize64
		}
	}
	return nil
}

// checkContent relies on package zip, which fails on a wrong checksum or a size other than the declared one.
func checkContent(file *zip.File) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, content)
	return errors.Join(err, content.Close())
}

func readManifest(archive fs.FS) ([]unit.Data, error) {
	data, err := fs.ReadFile(archive, manifestName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("this is not a Filbert bundle: the zip file has no %s", manifestName)
	}
	var read manifest
	if err == nil {
		err = json.Unmarshal(data, &read) // it fills in what it can, so a newer manifest still gives its version
	}
	switch {
	case read.Format == format && read.Version > Version:
		return nil, fmt.Errorf("the bundle has format version %d, and this Filbert reads up to %d", read.Version, Version)
	case err != nil:
		return nil, fmt.Errorf("the bundle is damaged: %s: %w", manifestName, err)
	case read.Format != format || read.Version < 1:
		return nil, fmt.Errorf("this is not a Filbert bundle: its %s does not give the format and version", manifestName)
	}
	return read.Units, nil
}
