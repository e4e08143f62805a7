// Package assets says which of a project's images, sounds and other data files have changed.
package assets

import (
	"crypto/sha256"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/filbert/filbert/scripting/internal/walk"
)

// notAssets holds the endings of the files that a world takes up by itself.
var notAssets = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".scene.json", ".prefab.json"}

const (
	// coarsestClock is the longest that a file system goes on giving saves the same time.
	coarsestClock = 2 * time.Second
	// maxDigestBytes keeps large files from being read on the game's goroutine.
	maxDigestBytes = 1 << 20
)

// Tracker remembers each asset as it last saw it.
type Tracker struct {
	files fs.FS
	seen  map[string]stamp
}

// stamp tells one version of a file from another, mostly without reading it.
type stamp struct {
	size     int64
	modified time.Time
	// digest is taken only of a file so new that another save could still get the same time. Otherwise it is zero.
	digest [sha256.Size]byte
}

// NewTracker notes the assets as they are now.
func NewTracker(files fs.FS) *Tracker {
	t := &Tracker{files: files, seen: map[string]stamp{}}
	t.Changes(nil)
	return t
}

// Changes gives, sorted, the assets that have been saved, added or deleted since it last looked.
// With hints, it looks only at those paths and what is under them.
func (t *Tracker) Changes(hints []string) (changed []string) {
	if hints == nil {
		hints = []string{"."}
	}
	suspects := map[string]bool{}
	for _, hint := range hints {
		suspects[hint] = true
		// An error means that it is a file, or has gone.
		_ = walk.Project(t.files, hint, func(name string) { suspects[name] = true })
	}
	for name := range t.seen {
		if slices.ContainsFunc(hints, func(hint string) bool { return hint == "." || strings.HasPrefix(name, hint+"/") }) {
			suspects[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(suspects)) {
		if isAsset(name) && t.look(name) {
			changed = append(changed, name)
		}
	}
	return changed
}

func isAsset(name string) bool {
	hidden := strings.Contains("/"+name, "/.") || strings.Contains("/"+name, "/node_modules/")
	ends := func(ending string) bool { return strings.HasSuffix(strings.ToLower(path.Base(name)), ending) }
	return !hidden && name != "input.json" && !slices.ContainsFunc(notAssets, ends)
}

// look stamps a file afresh, and reports whether it has changed.
func (t *Tracker) look(name string) (changed bool) {
	old, known := t.seen[name]
	info, err := fs.Stat(t.files, name)
	if err != nil || !info.Mode().IsRegular() {
		delete(t.seen, name)
		return known
	}
	now := stamp{size: info.Size(), modified: info.ModTime()}
	if now.size <= maxDigestBytes && (now.modified.IsZero() || time.Since(now.modified) < coarsestClock) {
		now.digest = t.digest(name)
	}
	t.seen[name] = now
	if !known || now.size != old.size || !now.modified.Equal(old.modified) {
		return true
	}
	return old.digest != stamp{}.digest && old.digest != t.digest(name)
}

// digest takes a file that cannot be read for an empty one. Whoever uses the asset gets the error.
func (t *Tracker) digest(name string) [sha256.Size]byte {
	content, _ := fs.ReadFile(t.files, name)
	return sha256.Sum256(content)
}
