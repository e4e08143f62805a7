// Package kept is the folder in which a session waits for the next process.
//
//	session.jsonl   a recording of the present run, which grows as play goes on
//	state.json      a recent saved game, for when the recording does not play exactly
//	attempts        a byte for each resume that began and did not end
//	previous/       the two files of the last session that could not be resumed
//	lock            held by the one process that uses the folder
package kept

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/filbert/filbert/internal/filelock"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage"
)

const (
	recordingName = "session.jsonl"
	stateName     = "state.json"
	attemptsName  = "attempts"
	previousName  = "previous"
	lockName      = "lock"
)

// lockWait is for a host that is started again while its last process is still closing.
const lockWait = 3 * time.Second

// ErrInUse means that another world has the folder.
var ErrInUse = errors.New("another process is keeping its session there")

// Folder is the folder of one session, locked. It belongs to one goroutine.
type Folder struct {
	dir  string
	lock *filelock.Lock

	file *os.File          // the recording; nil between runs
	out  *recording.Writer // writes to file
	// writing gives the outcome of the state that is being written. It is nil if none is.
	writing chan error
}

// Open makes the folder if need be, and locks it.
func Open(dir string) (*Folder, error) {
	dir, err := filepath.Abs(dir) // the host may change its working folder
	if err != nil {
		return nil, err
	}
	_, err = os.Stat(dir)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	lock, err := filelock.Acquire(filepath.Join(dir, lockName), lockWait)
	if errors.Is(err, filelock.ErrHeld) {
		return nil, ErrInUse
	}
	if err != nil {
		return nil, err
	}
	f := &Folder{dir: dir, lock: lock}
	if isNew {
		if err := storage.WriteFile(f.path(".gitignore"), []byte("*\n")); err != nil {
			lock.Release()
			return nil, err
		}
	}
	return f, nil
}

// Close waits until all is on the disk, and frees the folder.
func (f *Folder) Close() error {
	defer f.lock.Release()
	return f.closeRecording()
}

func (f *Folder) path(name string) string { return filepath.Join(f.dir, name) }

// ReadRecording gives nil if there is none.
func (f *Folder) ReadRecording() (*recording.File, error) {
	file, err := os.Open(f.path(recordingName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return recording.Read(recordingName, file)
}

// ReadState gives nil if there is none.
func (f *Folder) ReadState() ([]byte, error) { return readOptional(f.path(stateName)) }

func readOptional(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// BeginRecording replaces the recording, all at once, with one that begins with these events.
func (f *Folder) BeginRecording(header recording.Header, events ...*recording.Event) error {
	if err := f.closeRecording(); err != nil {
		return err
	}
	var start bytes.Buffer
	out := recording.NewWriter(&start, header)
	for _, event := range events {
		out.Write(event)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	if err := storage.WriteFile(f.path(recordingName), start.Bytes()); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path(recordingName), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	out.ContinueIn(file)
	f.file, f.out = file, out
	return nil
}

// Write adds an event to the recording, if there is one.
func (f *Folder) Write(event *recording.Event) {
	if f.out != nil {
		f.out.Write(event)
	}
}

// Flush hands the events to the system, where they outlast this process.
func (f *Folder) Flush() error {
	if f.out == nil {
		return nil
	}
	return f.out.Flush()
}

func (f *Folder) closeRecording() error {
	err := f.awaitState()
	if f.file != nil {
		err = errors.Join(err, f.out.Flush(), f.file.Sync(), f.file.Close())
		f.file, f.out = nil, nil
	}
	return err
}

// Busy reports whether WriteState would have to wait.
func (f *Folder) Busy() bool { return f.writing != nil && len(f.writing) == 0 }

// WriteState replaces the saved game, and puts the recording so far safely on the disk. It
// does that on another goroutine, so the error is that of the call before.
func (f *Folder) WriteState(game []byte) error {
	err := f.awaitState()
	file, outcome := f.file, make(chan error, 1)
	f.writing = outcome
	go func() {
		err := storage.WriteFile(f.path(stateName), game)
		if err == nil && file != nil {
			err = file.Sync()
		}
		outcome <- err
	}()
	return err
}

func (f *Folder) awaitState() error {
	if f.writing == nil {
		return nil
	}
	err := <-f.writing
	f.writing = nil
	return err
}

// Clear forgets the session. The state goes first, since a recording with no state still resumes rightly.
func (f *Folder) Clear() error {
	return errors.Join(f.closeRecording(), f.remove(stateName), f.remove(recordingName))
}

func (f *Folder) remove(name string) error {
	if err := os.Remove(f.path(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// SetAside copies a session that is about to be replaced, and says where to.
func (f *Folder) SetAside() (dir string, err error) {
	dir = f.path(previousName)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	for _, name := range []string{recordingName, stateName} {
		data, err := readOptional(f.path(name))
		switch {
		case err != nil:
		case data == nil:
			err = f.remove(filepath.Join(previousName, name))
		default:
			err = storage.WriteFile(filepath.Join(dir, name), data)
		}
		if err != nil {
			return "", fmt.Errorf("cannot set the old session aside: %w", err)
		}
	}
	return dir, nil
}

// BeginAttempt notes that a resume begins, and counts the earlier ones that never reached EndAttempt.
func (f *Folder) BeginAttempt() (unfinished int, err error) {
	tally, err := readOptional(f.path(attemptsName))
	if err != nil {
		return 0, err
	}
	return len(tally), storage.WriteFile(f.path(attemptsName), append(tally, '.'))
}

// EndAttempt notes that the process has outlived a resume.
func (f *Folder) EndAttempt() error { return f.remove(attemptsName) }
