package slots

import (
	"fmt"

	"github.com/filbert/filbert/internal/savefile"
)

// Store is described by package engine.
type Store interface {
	Read(slot string) ([]byte, error)
	Write(slot string, data []byte) error
	Remove(slot string) error
	List() ([]string, error)
}

// place is a Store with what a folder can tell without reading a whole slot.
type place interface {
	Store
	exists(slot string) (bool, error)
	kind(slot string) (savefile.Kind, error)
	// describe names a slot in a message.
	describe(slot string) string
}

// hosted is a host's own Store.
type hosted struct {
	Store
	maxBytes int64
}

func (hosted) describe(slot string) string { return fmt.Sprintf("the slot %q", slot) }

func (h hosted) Read(slot string) ([]byte, error) {
	data, err := h.Store.Read(slot)
	switch {
	case err != nil:
		return nil, unlessMissing(err)
	case int64(len(data)) > h.maxBytes:
		return nil, fmt.Errorf("%s has %d bytes, more than the limit of %d", h.describe(slot), len(data), h.maxBytes)
	}
	return data, nil
}

func (h hosted) Remove(slot string) error { return unlessMissing(h.Store.Remove(slot)) }

func (h hosted) exists(slot string) (bool, error) {
	data, err := h.Store.Read(slot)
	return data != nil && err == nil, unlessMissing(err)
}

// kind fails if the store does. That may be for a moment only, and the slot may hold a newer format.
func (h hosted) kind(slot string) (savefile.Kind, error) {
	data, err := h.Store.Read(slot)
	return savefile.KindOfData(data), unlessMissing(err)
}
