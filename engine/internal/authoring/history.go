package authoring

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/storage"
)

// The oldest steps are forgotten beyond these limits. The newest always stays.
const (
	maxSteps        = 200
	maxHistoryBytes = 64 << 20
)

// History holds the writes that can be undone, and those that can be done again. It keeps whole
// contents, so that a file comes back byte for byte. The zero value is empty.
type History struct {
	done, undone []step
	what         string // of the step that has begun
	open         bool   // that step has written something, and is the last in done
}

// step is one thing that the author did.
type step struct {
	what   string
	writes []Write
}

// Write is one change of a file.
type Write struct {
	File          string
	Before, After []byte
}

// Begin says that the writes from now on are one step. what describes it, as in `deleting "Door"`.
func (h *History) Begin(what string) { h.what, h.open = what, false }

// Note adds a write to the step that has begun.
func (h *History) Note(write Write) {
	if bytes.Equal(write.Before, write.After) {
		return
	}
	if !h.open || !h.done[len(h.done)-1].absorb(write) {
		h.done = append(h.done, step{what: h.what, writes: []Write{write}})
	}
	h.undone, h.open = nil, true
	size := 0
	for i, s := range slices.Backward(h.done) {
		for _, write := range s.writes {
			size += len(write.Before) + len(write.After)
		}
		if newer := len(h.done) - 1 - i; newer > 0 && (newer >= maxSteps || size > maxHistoryBytes) {
			h.done = slices.Delete(h.done, 0, i+1)
			break
		}
	}
}

// absorb refuses a write that follows someone else's, since undoing the two as one would undo theirs too.
func (s *step) absorb(write Write) bool {
	i := slices.IndexFunc(s.writes, func(earlier Write) bool { return earlier.File == write.File })
	switch {
	case i < 0:
		s.writes = append(s.writes, write)
	case bytes.Equal(s.writes[i].After, write.Before):
		s.writes[i].After = write.After
	default:
		return false
	}
	return true
}

// Counts gives how many steps can be undone, and how many redone.
func (h *History) Counts() (undo, redo int) { return len(h.done), len(h.undone) }

// Undo takes back the last step. It gives the step's description, and what it wrote, even with an error.
func (h *History) Undo(disk project.Disk) (what string, written []Write, err error) {
	h.Begin("")
	return revert(disk, "undo", &h.done, &h.undone)
}

// Redo takes back the last Undo.
func (h *History) Redo(disk project.Disk) (what string, written []Write, err error) {
	h.Begin("")
	return revert(disk, "redo", &h.undone, &h.done)
}

// revert takes back the last step of one list, and adds that as a step to the other.
func revert(disk project.Disk, verb string, from, to *[]step) (what string, written []Write, err error) {
	if len(*from) == 0 {
		return "", nil, fmt.Errorf("there is nothing to %s", verb)
	}
	last := &(*from)[len(*from)-1]
	what = last.what
	for _, write := range last.writes { // all or none, as far as that can be known beforehand
		err = errors.Join(err, write.checkRevertible(disk))
	}
	for err == nil && len(last.writes) > 0 {
		write := last.writes[0]
		err = write.revert(disk)
		if err == nil {
			written = append(written, Write{File: write.File, Before: write.After, After: write.Before})
			last.writes = last.writes[1:]
		}
	}
	if len(written) > 0 {
		*to = append(*to, step{what: what, writes: slices.Clone(written)})
	}
	if err != nil {
		return what, written, fmt.Errorf("cannot %s %s: %w", verb, what, err)
	}
	*from = (*from)[:len(*from)-1]
	return what, written, nil
}

func (w Write) checkRevertible(disk project.Disk) error {
	now, err := disk.Read(w.File)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, w.After) {
		return fmt.Errorf("%s has been changed elsewhere since, and that change would be lost", w.File)
	}
	return validate(disk, w.File, w.Before) // a prefab that it used may be gone
}

func (w Write) revert(disk project.Disk) error {
	lock, err := takeTurn(disk.Path(w.File))
	if err != nil {
		return err
	}
	defer lock.Release()
	if err := w.checkRevertible(disk); err != nil {
		return err
	}
	return storage.WriteFile(disk.Path(w.File), w.Before)
}
