package buildcache

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"
)

// This file says where the cache is, and keeps it small.

const (
	// Variable is the one in the environment by which a user moves the cache, or turns it off.
	Variable = "FILBERT_CACHE"
	// Off is the name of a folder that means no cache.
	Off = "off"
)

// Folder gives the folder to use, or "" for none. The host's choice comes first, then the user's.
func Folder(chosen string) string {
	if chosen == "" {
		chosen = os.Getenv(Variable)
	}
	if chosen == Off {
		return ""
	}
	if chosen != "" {
		return chosen
	}
	// A test's projects are mostly gone when it ends, and must not push real ones out.
	if userDir, err := os.UserCacheDir(); err == nil && !testing.Testing() {
		return filepath.Join(userDir, "filbert", "build")
	}
	return ""
}

const (
	maxBytes = 256 << 20 // of all projects together
	maxAge   = 30 * 24 * time.Hour
	// prefix starts with a dot, so that even in a project's folder the watcher and bundles leave the file out.
	prefix = ".filbert-build-"
)

// ownName keeps trim away from anything else in a folder that the user chose.
var ownName = regexp.MustCompile(`^` + regexp.QuoteMeta(prefix) + `[0-9a-f]{32}$`)

func markUsed(path string) {
	_ = os.Chtimes(path, time.Time{}, time.Now()) // it may be missing, or read-only
}

// trim removes the files that have been unused for longest, until the rest are recent and fit in room.
func trim(folder string, room int64) {
	entries, _ := os.ReadDir(folder) // the next write tries again
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && ownName.MatchString(info.Name()) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		room -= file.Size()
		if room < 0 || time.Since(file.ModTime()) > maxAge {
			_ = os.Remove(filepath.Join(folder, file.Name())) // another process may have done it
		}
	}
}
