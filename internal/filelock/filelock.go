// Package filelock lets processes take turns. A lock is a file that exists while
// it is held. The system frees it when its holder dies, and the next holder removes the file.
package filelock

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// ErrHeld means that someone else had the lock for all of the wait.
var ErrHeld = errors.New("another process holds the lock")

const retryInterval = 5 * time.Millisecond

// Lock is a lock that is held.
type Lock struct{ file *flock.Flock }

// Acquire takes the lock at path, and waits for it if need be. Any error but
// ErrHeld means that there can be no lock there, as on some network disks.
func Acquire(path string, wait time.Duration) (*Lock, error) {
	for deadline := time.Now().Add(wait); ; time.Sleep(retryInterval) {
		lock, err := try(path)
		// Windows denies access to a file for a moment while it is being removed.
		mayPass := errors.Is(err, ErrHeld) || runtime.GOOS == "windows" && errors.Is(err, fs.ErrPermission)
		if !mayPass || !time.Now().Before(deadline) {
			return lock, err
		}
	}
}

func try(path string) (*Lock, error) {
	// NFS locks only a file that is open for writing.
	file := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	locked, err := file.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, ErrHeld
	}
	// The last holder may have removed the file after it was opened here. A lock on that keeps no one out.
	opened, openedErr := file.Stat()
	present, presentErr := os.Stat(path)
	if openedErr != nil || presentErr != nil || !os.SameFile(opened, present) {
		_ = file.Unlock() // it was never really held
		return nil, ErrHeld
	}
	return &Lock{file}, nil
}

// Release frees the lock, and does nothing for a nil one. A file that it fails to remove does no harm.
func (l *Lock) Release() {
	if l == nil {
		return
	}
	if runtime.GOOS == "windows" {
		// An open file cannot be removed there, so this cannot take the next holder's away.
		_ = l.file.Unlock()
		_ = os.Remove(l.file.Path())
		return
	}
	_ = os.Remove(l.file.Path())
	_ = l.file.Unlock()
}
