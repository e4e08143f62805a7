package engine

import (
	"fmt"

	"github.com/filbert/filbert/engine/internal/slots"
)

// SlotStore keeps the slots that scripts save, as in a database or a browser. The world checks
// names and sizes first, and calls it on its own goroutine. An error is thrown in the script.
type SlotStore interface {
	// Read gives nil, or an error that is [io/fs.ErrNotExist], for an empty slot.
	Read(slot string) ([]byte, error)
	// Write replaces what a slot holds, wholly or not at all.
	Write(slot string, data []byte) error
	// Remove empties a slot, which may be empty already.
	Remove(slot string) error
	// List names the slots in use, in any order.
	List() ([]string, error)
}

// ReadSlot gives what a slot holds, or nil if it is empty.
func (w *World) ReadSlot(slot string) ([]byte, error) { return w.slots.Read(slot) }

// SlotExists reports whether a slot holds anything.
func (w *World) SlotExists(slot string) (bool, error) { return w.slots.Exists(slot) }

// WriteSlot replaces what a slot holds, atomically.
func (w *World) WriteSlot(slot string, data []byte) error { return w.slots.Write(slot, data) }

// RemoveSlot empties a slot.
func (w *World) RemoveSlot(slot string) error { return w.slots.Remove(slot) }

// Slots lists the slots in use, sorted.
func (w *World) Slots() ([]string, error) { return w.slots.List() }

// LoadSlot loads the saved game in a slot at the next drain. A bad one is an error now.
func (w *World) LoadSlot(slot string) error { return w.LoadSlotWith(slot, LoadOptions{}) }

// LoadSlotWith is LoadSlot with options.
func (w *World) LoadSlotWith(slot string, options LoadOptions) error {
	w.noteChange("LoadSlot")
	data, err := w.slots.Read(slot)
	if err != nil {
		return err
	}
	if data == nil {
		return fmt.Errorf("the slot %q is empty", slot)
	}
	game, err := w.parseSaved(slots.FileName(slot), data)
	if err != nil {
		return err
	}
	w.run.nextScene = func() { w.enterSaved(game, options) }
	return nil
}
