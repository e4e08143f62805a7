// Package slots keeps what a game saves: in a folder, with a file for each slot, or in a host's own store.
package slots

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/filbert/filbert/internal/savefile"
	"github.com/filbert/filbert/storage/diag"
)

// slotName allows nothing that could leave the folder, on any system.
var slotName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_ .-]{0,63}$`)

// Set is the slots of one world.
type Set struct {
	Store    Store  // if it is nil, they are in Dir
	Dir      string // "" if the host has given none
	MaxBytes int64  // for one slot
	// Exchange runs each use of the store, or stands in for it, so that a replay neither
	// reads nor writes the real slots. Recordings store the keys, so they must not change.
	Exchange func(key string, do func() ([]byte, error)) ([]byte, error)
	// Report, which may be nil, takes warnings.
	Report func(error)
}

// Read gives what a slot holds, or nil if it is empty.
func (s Set) Read(slot string) ([]byte, error) {
	return s.use("read", slot, func(p place) ([]byte, error) { return p.Read(slot) })
}

// Exists reports whether a slot holds anything. It is not a Read, since a history would keep the copy.
func (s Set) Exists(slot string) (bool, error) {
	found, err := s.use("exists", slot, func(p place) ([]byte, error) {
		if exists, err := p.exists(slot); !exists {
			return nil, err
		}
		return []byte("yes"), nil
	})
	return found != nil, err
}

// Write replaces what a slot holds, unless a newer Filbert wrote that.
func (s Set) Write(slot string, data []byte) error {
	if int64(len(data)) > s.MaxBytes {
		return fmt.Errorf("the slot would have %d bytes, more than the limit of %d for a file", len(data), s.MaxBytes)
	}
	_, err := s.use("write", slot, func(p place) ([]byte, error) {
		old, err := p.kind(slot)
		if err != nil {
			return nil, err
		}
		if err := checkNotNewer(p.describe(slot), old); err != nil {
			return nil, err
		}
		if err := p.Write(slot, data); err != nil {
			return nil, err
		}
		s.warnOfOtherKind(slot, old, savefile.KindOfOwn(data))
		return nil, nil
	})
	return err
}

// warnOfOtherKind does not refuse, since a game may mean it, as when it writes null over a saved game that is over.
func (s Set) warnOfOtherKind(slot string, old, now savefile.Kind) {
	const message = "the slot %q held %s, which %s has replaced; if that is meant, call Save.remove first"
	switch {
	case s.Report == nil:
	case old.Game && now.Data:
		s.Report(diag.Warnf(diag.Place{}, message, slot, "a saved game", "data"))
	case old.Data && now.Game:
		s.Report(diag.Warnf(diag.Place{}, message, slot, "data", "a saved game"))
	}
}

// Remove empties a slot, if it is not empty already.
func (s Set) Remove(slot string) error {
	_, err := s.use("remove", slot, func(p place) ([]byte, error) { return nil, p.Remove(slot) })
	return err
}

// List names the slots in use, sorted.
func (s Set) List() ([]string, error) {
	// An exchange gives bytes, so the names cross it as "one/two/". No name holds a slash.
	const separator = '/'
	listing, err := s.use("list", "all", func(p place) (listing []byte, err error) {
		names, err := p.List()
		for _, slot := range names {
			if slotName.MatchString(slot) {
				listing = append(listing, slot+string(separator)...)
			}
		}
		return listing, err
	})
	return slices.Sorted(strings.FieldsFuncSeq(string(listing), func(r rune) bool { return r == separator })), err
}

// use checks a slot's name, and gives do the place where the slots are.
func (s Set) use(verb, slot string, do func(place) ([]byte, error)) ([]byte, error) {
	if !slotName.MatchString(slot) || strings.Contains(slot, "..") || !filepath.IsLocal(slot) {
		return nil, fmt.Errorf("%q is not a slot name: use up to 64 letters, digits, spaces, dots, - and _", slot)
	}
	return s.Exchange(verb+" slot "+slot, func() ([]byte, error) {
		if s.Store != nil {
			return do(hosted{s.Store, s.MaxBytes})
		}
		if s.Dir == "" {
			return nil, errors.New("the host has set no folder for saves")
		}
		dir, err := filepath.Abs(s.Dir)
		if err != nil {
			return nil, err
		}
		return do(folder{dir, s.MaxBytes})
	})
}
