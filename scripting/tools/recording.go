package tools

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/filbert/filbert/scripting"
)

type recordFlags struct {
	Record string `placeholder:"FILE" help:"Write a recording of the run."`
	Replay string `placeholder:"FILE" help:"Play a recording, which brings its own scene and seed."`
}

// readRecording gives nil without --replay.
func (f *recordFlags) readRecording() (*scripting.Recording, error) {
	if f.Replay == "" {
		return nil, nil
	}
	file, err := os.Open(f.Replay)
	if err != nil {
		return nil, fmt.Errorf("cannot read the recording: %w", err)
	}
	defer func() { _ = file.Close() }() // it was only read
	played, _ := file.Stat()
	if recorded, err := os.Stat(f.Record); err == nil && os.SameFile(played, recorded) {
		return nil, usageError{errors.New("--record and --replay cannot name the same file")}
	}
	return scripting.ReadRecording(f.Replay, file)
}

// createRecording replaces an earlier recording, and no other kind of file.
func (f *recordFlags) createRecording() (*os.File, error) {
	if info, err := os.Stat(f.Record); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		old, err := os.Open(f.Record)
		if err != nil {
			return nil, fmt.Errorf("cannot write the recording: %w", err)
		}
		head, _ := bufio.NewReader(old).Peek(64) // a shorter file gives what it has
		_ = old.Close()
		if !bytes.Contains(head, []byte(`"filbert recording"`)) {
			return nil, fmt.Errorf("%s is not a recording, so --record leaves it alone; choose another name", f.Record)
		}
	}
	file, err := os.Create(f.Record)
	if err != nil {
		return nil, fmt.Errorf("cannot write the recording: %w", err)
	}
	return file, nil
}
