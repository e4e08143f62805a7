package filelock_test

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/filbert/filbert/internal/filelock"
)

func TestALockHasOneHolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	first, err := filelock.Acquire(path, 0)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := filelock.Acquire(path, 0); !errors.Is(err, filelock.ErrHeld) {
		t.Errorf("a second holder got %v", err)
	}
	first.Release()

	var holders atomic.Int32
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			for range 200 {
				lock, err := filelock.Acquire(path, time.Minute)
				if holders.Add(1) > 1 || err != nil {
					t.Errorf("it had two holders; %v", err)
				}
				_, _ = os.Stat(path) // gives the others a turn
				holders.Add(-1)
				lock.Release()
			}
		})
	}
	all.Wait()
	if _, err := os.Stat(path); err == nil {
		t.Error("the file is left")
	}
}
