// Package memo shares what has been worked out from a text between all the files that hold that text.
package memo

import (
	"strings"
	"sync"
)

// maxBytes bounds the texts of one table. A project has a few dozen, of up to 10 KB each.
const maxBytes = 1 << 20

// Table holds a value for each text. It is safe on any goroutine, and its zero value is ready.
type Table[T any] struct {
	lock   sync.Mutex
	values map[string]T
	bytes  int
}

// Get gives the value for a text, and calls work for one that is not known. A table that is full starts over.
func (t *Table[T]) Get(text string, work func() (T, error)) (T, error) {
	t.lock.Lock()
	value, known := t.values[text]
	t.lock.Unlock()
	if known {
		return value, nil
	}
	value, err := work()
	if err != nil || len(text) > maxBytes {
		return value, err
	}
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.values == nil || t.bytes+len(text) > maxBytes {
		t.values, t.bytes = map[string]T{}, 0
	}
	t.values[strings.Clone(text)] = value // or the key would keep a whole file alive
	t.bytes += len(text)
	return value, nil
}
