// Package savefile tells what is in a file that a save is about to replace.
package savefile

import (
	"io"
	"os"
	"regexp"
	"strconv"

	"github.com/filbert/filbert/storage/jsonc"
)

// DataVersion is the newest format of a slot that Save.write fills. Saved games are numbered apart from it.
const DataVersion = 1

// Kind is what a file says of itself. It is zero for one that is not a JSON object.
type Kind struct {
	// Version is that of its format, or 0 if it gives none.
	Version float64
	// Game is true for a saved game, and false for a scene, a prefab or a slot of data.
	Game bool
	// Data is true for a slot of data.
	Data bool
}

// ownStart matches the way that Filbert begins a saved game or a slot of data.
var ownStart = regexp.MustCompile(`^\s*\{\s*"version"\s*:\s*(\d+)\s*,\s*(?:("saved")\s*:\s*\{|"data"\s*:)`)

const startBytes = 256

// KindOf reads only the start of a file that Filbert wrote, so a large one costs
// nothing, and one that was cut short is still known. It parses any other, up to maxBytes.
func KindOf(path string, maxBytes int64) (Kind, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return Kind{}, err // opening a pipe would block
	}
	file, err := os.Open(path)
	if err != nil {
		return Kind{}, err
	}
	defer func() { _ = file.Close() }() // it was only read
	start, err := io.ReadAll(io.LimitReader(file, startBytes))
	if err != nil {
		return Kind{}, err
	}
	if kind := KindOfOwn(start); kind != (Kind{}) {
		return kind, nil
	}
	rest, err := io.ReadAll(io.LimitReader(file, maxBytes))
	if err != nil {
		return Kind{}, err
	}
	return parse(append(start, rest...)), nil
}

// KindOfData is KindOf for what is in memory.
func KindOfData(data []byte) Kind {
	if kind := KindOfOwn(data); kind != (Kind{}) {
		return kind
	}
	return parse(data)
}

// KindOfOwn knows a saved game or a slot of data that Filbert wrote by its start. It is zero for anything else.
func KindOfOwn(data []byte) Kind {
	parts := ownStart.FindSubmatch(data[:min(len(data), startBytes)])
	if parts == nil {
		return Kind{}
	}
	version, _ := strconv.ParseFloat(string(parts[1]), 64) // so few digits always fit
	return Kind{Version: version, Game: parts[2] != nil, Data: parts[2] == nil}
}

func parse(data []byte) (kind Kind) {
	root, err := jsonc.Parse("", data)
	if err != nil || root.Kind != jsonc.Object {
		return Kind{}
	}
	if version, isNumber := root.Get("version").Float(); isNumber {
		kind.Version = version
	}
	saved := root.Get("saved")
	kind.Game = saved != nil && saved.Kind == jsonc.Object && root.Get("entities") != nil
	kind.Data = root.Get("data") != nil && root.Get("entities") == nil
	return kind
}
