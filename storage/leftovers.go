package storage

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/filbert/filbert/internal/filelock"
)

// A writer fills .filbert-ID.tmp while it holds .filbert-ID.lock. So a temporary
// file whose lock is free belongs to a writer that was killed.
const (
	tempPrefix = ".filbert-"
	tempSuffix = ".tmp"
	lockSuffix = ".lock"
)

// tempName matches both files, and Filbert's other locks.
var tempName = regexp.MustCompile(`^(\.filbert-\w+)\.(tmp|lock)$`)

// abandonedAfter is for a writer with no lock: an older Filbert, or one on a disk that has none.
const abandonedAfter = 10 * time.Minute

// clearLeftovers removes what killed writers have left in a folder. It ignores
// errors, since the next write tries again.
func clearLeftovers(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if parts := tempName.FindStringSubmatch(entry.Name()); parts != nil {
			clearIfAbandoned(filepath.Join(folder, parts[1]), entry)
		}
	}
}

func clearIfAbandoned(stem string, entry fs.DirEntry) {
	if _, err := os.Lstat(stem + lockSuffix); err == nil {
		lock, err := filelock.Acquire(stem+lockSuffix, 0)
		if err == nil {
			_ = os.Remove(stem + tempSuffix)
			lock.Release()
		}
		if err == nil || errors.Is(err, filelock.ErrHeld) {
			return
		}
	}
	if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
		_ = os.Remove(stem + tempSuffix)
		_ = os.Remove(stem + lockSuffix)
	}
}
