package watcher

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// maxSettles bounds the wait for quiet, so that a busy file cannot put off delivery.
const maxSettles = 10

// batch gathers changes until they are worth delivering. They go together, since
// half of a rename would look like a duplicate script.
type batch struct {
	paths     map[string]bool // whether each existed before the batch; "." is everything
	grew      bool            // since the last schedule
	started   time.Time
	heldSince time.Time
	timer     *time.Timer
}

func (b *batch) add(rel string, existed bool) {
	if b.paths == nil {
		b.paths, b.started = map[string]bool{}, time.Now()
	}
	b.paths[rel] = b.paths[rel] || existed
	b.grew = true
}

func (b *batch) dropIfNew(rel string) {
	if !b.paths[rel] {
		delete(b.paths, rel)
	}
}

// early gives the paths of a batch that has just begun and is no bigger than one save, or nil.
func (b *batch) early(settle time.Duration) []string {
	const oneSave = 4 // an editor may write a temporary file and a backup too
	if !b.grew || len(b.paths) > oneSave || time.Since(b.started) > settle {
		return nil
	}
	return slices.Sorted(maps.Keys(b.paths))
}

// due fires when it is time to try a delivery.
func (b *batch) due() <-chan time.Time {
	if b.timer == nil {
		return nil
	}
	return b.timer.C
}

func (b *batch) schedule(settle time.Duration) {
	if !b.grew {
		return
	}
	b.grew = false
	if b.timer == nil {
		b.timer = time.NewTimer(settle)
	} else if time.Since(b.started) < maxSettles*settle {
		b.timer.Reset(settle)
	}
}

// hold reports whether a save looks half done, and if so sets the next try.
func (b *batch) hold(root string, settle, grace time.Duration) bool {
	if b.heldSince.IsZero() {
		b.heldSince = time.Now()
	}
	left := grace - time.Since(b.heldSince)
	if left <= 0 {
		return false
	}
	for rel, existed := range b.paths {
		// A file that came and went is an editor's temporary one: nothing to wait for.
		info, err := os.Stat(filepath.Join(root, rel))
		if err != nil && existed || err == nil && info.Mode().IsRegular() && info.Size() == 0 {
			b.timer.Reset(min(settle, left))
			return true
		}
	}
	return false
}

// take empties the batch. It gives nil paths for everything, and false for nothing.
func (b *batch) take() ([]string, bool) {
	paths := b.paths
	*b = batch{}
	if _, everything := paths["."]; everything {
		return nil, true
	}
	return slices.Sorted(maps.Keys(paths)), len(paths) > 0
}
