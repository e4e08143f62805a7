package storage

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/filbert/filbert/internal/filelock"
)

const maxLinks = 40

var (
	errReadOnly     = fmt.Errorf("the file is read-only: %w", fs.ErrPermission)
	errNotAFile     = errors.New("it is not a regular file")
	errTooManyLinks = errors.New("too many levels of symbolic links")
)

// WriteFile replaces the file at path, or creates it, all at once: after a crash
// or an error it is the whole old file or the whole new one, and after success
// it is on the disk. It keeps the file's mode and writes through symbolic links.
// It refuses a read-only file and makes no folders. It clears away the temporary
// files that killed writers have left beside it. The error is an *fs.PathError.
func WriteFile(path string, data []byte) error {
	err := replaceFile(path, data)
	if err == nil {
		return nil
	}
	// The cause matters, but the name of a temporary file would only confuse.
	var pathErr *fs.PathError
	var linkErr *os.LinkError
	if errors.As(err, &pathErr) {
		err = pathErr.Err
	} else if errors.As(err, &linkErr) {
		err = linkErr.Err
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

func replaceFile(path string, data []byte) error {
	target, old, err := followLinks(path)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		// A rename asks only for the folder's permission, so check the file's.
		mode = old.Mode()
		switch {
		case !mode.IsRegular():
			return errNotAFile
		case mode&0o200 == 0:
			return errReadOnly
		}
	}
	folder := filepath.Dir(target)
	clearLeftovers(folder)
	stem := filepath.Join(folder, tempPrefix+rand.Text())
	// The lock only shows that this writer is alive, so the write goes on without one.
	lock, _ := filelock.Acquire(stem+lockSuffix, time.Second)
	defer lock.Release()
	temp, err := os.OpenFile(stem+tempSuffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return err
	}
	if old != nil {
		// This undoes the umask. It fails only on disks that keep no modes.
		_ = temp.Chmod(mode)
	}
	_, err = temp.Write(data)
	if err == nil {
		err = temp.Sync()
	}
	if closeErr := temp.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		// On Windows a rename fails while anyone reads the target, so this one retries for two seconds.
		err = robustio.Rename(temp.Name(), target)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
		return err
	}
	return syncFolder(folder)
}

// followLinks returns the file that path leads to, and nil for its details if
// it does not exist yet, which filepath.EvalSymlinks would refuse.
func followLinks(path string) (string, fs.FileInfo, error) {
	for range maxLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", nil, err
		}
		path = filepath.Join(folder, name)
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return path, nil, nil
		}
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, info, err
		}
		path, err = os.Readlink(path)
		if err != nil {
			return "", nil, err
		}
		if !filepath.IsAbs(path) {
			path = folder + string(filepath.Separator) + path // Join would cancel ".." against a link
		}
	}
	return "", nil, errTooManyLinks
}

// syncFolder makes a rename durable, where the system can.
func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	err = folder.Sync()
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}
