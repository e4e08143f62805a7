package recording

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/filbert/filbert/scripting/internal/unit"
)

// Code is one version of a root's scripts, without its compiled programs.
type Code struct {
	Units []*unit.Data // sorted by path
	// Digest is the same for versions that run the same.
	Digest string
	// Problem says why the version did not build, in which case it has no units.
	Problem string
}

// Content is a file or an answer. A nil one stands for nil bytes, which differ from empty ones.
type Content struct {
	Text string `json:"text,omitempty"` // if it is short
	Blob string `json:"blob,omitempty"` // otherwise, its digest
	blob []byte
}

// Bytes gives a copy, since a script may write to what it is given.
func (c *Content) Bytes() []byte {
	if c == nil {
		return nil
	}
	return append(append([]byte{}, c.Text...), c.blob...)
}

// Holds reports whether Bytes would give the same as data.
func (c *Content) Holds(data []byte) bool {
	switch {
	case c == nil || data == nil:
		return c == nil && data == nil
	case c.Blob != "":
		return bytes.Equal(c.blob, data)
	}
	return c.Text == string(data)
}

// Library keeps each unit, version and blob once. The zero Library is empty.
type Library struct {
	units map[string]*unit.Data
	codes map[string]*Code
	blobs map[string]*Content
}

// DigestOf gives a short hash.
func DigestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}

func once[T any](known *map[string]*T, key string, create func() *T) *T {
	if *known == nil {
		*known = map[string]*T{}
	}
	if (*known)[key] == nil {
		(*known)[key] = create()
	}
	return (*known)[key]
}

const longestInlineText = 200

// Content stores a copy of data.
func (l *Library) Content(data []byte) *Content {
	if data == nil {
		return nil
	}
	if len(data) <= longestInlineText && utf8.Valid(data) {
		return &Content{Text: string(data)}
	}
	id := DigestOf(data)
	return once(&l.blobs, id, func() *Content { return &Content{Blob: id, blob: bytes.Clone(data)} })
}

// Code stores a version, or gives nil for nil.
func (l *Library) Code(code *unit.Code) *Code {
	if code == nil {
		return nil
	}
	id := code.Digest()
	return once(&l.codes, id, func() *Code {
		stored := &Code{Digest: id}
		for _, path := range slices.Sorted(maps.Keys(code.Units)) {
			built := code.Units[path]
			stored.Units = append(stored.Units, once(&l.units, built.ID, func() *unit.Data {
				data := built.Data // a pointer into the unit would keep its program alive
				return &data
			}))
		}
		return stored
	})
}
