package scenefile

import (
	"slices"

	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage/jsonc"
)

// The versions of the format. A file is written as the oldest one that can hold it,
// so that a game which uses nothing newer still opens in an older Filbert.
const (
	Version1 = 1
	Version2 = 2
	// Version is the newest that this package reads.
	Version = Version2
)

// version gives the oldest version that can hold a saved game. A key that an older reader can keep and ignore needs no new version.
func (s *Scene) version() int {
	if len(s.Saved.Statics) > 0 || s.hasTags() {
		return Version2
	}
	return Version1
}

// RaiseVersion marks a parsed scene or prefab as version 2, if an edit has given it a value that needs that.
func RaiseVersion(root, value *jsonc.Node) {
	if version, _ := root.Get("version").Float(); version >= Version2 || !tags.Within(value) {
		return
	}
	if root.Get("version") == nil {
		root.Keys, root.Items = slices.Insert(root.Keys, 0, "version"), slices.Insert(root.Items, 0, jsonc.NewNull())
	}
	root.Set("version", jsonc.NewNumber(Version2))
}
