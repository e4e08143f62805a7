// Package buildcache keeps the results of a build on the disk, for the next process.
//
// Each project has one file, which holds results by a hash of all that went into them. So a result is never out of
// date, only unused. The cache is a mere saving: any trouble with it is a miss, and never an error.
package buildcache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/filbert/filbert/storage"
)

// Key stands for all that went into a result.
type Key [sha256.Size]byte

// KeyOf hashes each input with its length, so that "ab", "c" is not "a", "bc".
func KeyOf(inputs ...string) Key {
	sum := sha256.New()
	for _, input := range inputs {
		_, _ = sum.Write(binary.AppendUvarint(nil, uint64(len(input)))) // a hash cannot fail
		_, _ = io.WriteString(sum, input)
	}
	return Key(sum.Sum(nil))
}

// Result is what esbuild made of one file.
type Result struct {
	Code, Map string
	Imports   []string
}

func (r Result) size() int { return len(r.Code) + len(r.Map) }

// Cache is one project's results, for the length of one build. It is safe on any goroutine, and a nil one holds nothing.
type Cache struct {
	path  string
	maker Key

	lock    sync.Mutex
	results map[Key]Result
	used    map[Key]bool
	added   int // bytes
}

// entry is a result as it is stored. A file holds a checksum of the rest, the maker, and then each entry.
type entry struct {
	Key    Key
	Result Result
}

// Open reads a project's results from a folder. It leaves out those of another maker, which stands for the code that builds.
func Open(folder, project string, maker Key) *Cache {
	name := KeyOf(project, string(maker[:])) // so that two programs which build one project do not undo each other's work
	c := &Cache{path: filepath.Join(folder, fmt.Sprintf("%s%x", prefix, name[:16])), maker: maker, results: map[Key]Result{}, used: map[Key]bool{}}
	if !c.read() {
		clear(c.results)
	}
	return c
}

// read gives false for a file that is missing or damaged.
func (c *Cache) read() bool {
	if info, err := os.Stat(c.path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return false
	}
	data, err := os.ReadFile(c.path)
	if err != nil || len(data) < sha256.Size || sha256.Sum256(data[sha256.Size:]) != [sha256.Size]byte(data) {
		return false
	}
	data, sameMaker := bytes.CutPrefix(data[sha256.Size:], c.maker[:])
	for decoder := gob.NewDecoder(bytes.NewReader(data)); sameMaker; {
		var stored entry
		if err := decoder.Decode(&stored); err != nil {
			return errors.Is(err, io.EOF)
		}
		c.results[stored.Key] = stored.Result
	}
	return false
}

// Get gives the result for a key, if there is one.
func (c *Cache) Get(key Key) (result Result, found bool) {
	if c == nil {
		return result, false
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	result, found = c.results[key]
	if found {
		c.used[key] = true
	}
	return result, found
}

// Put adds a result.
func (c *Cache) Put(key Key, result Result) {
	if c == nil {
		return
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.results[key], c.used[key] = result, true
	c.added += result.size()
}

// worthWriting is about 25 scripts of 100 lines. Fewer are built again in less time than a write may take, so a small project leaves no file at all.
const worthWriting = 256 << 10

// Close writes the results, if enough of them are new. The file is replaced whole, so of two processes the later one wins.
func (c *Cache) Close() {
	if c == nil {
		return
	}
	if c.added < worthWriting {
		markUsed(c.path)
		return
	}
	c.dropUnused()
	file := bytes.NewBuffer(append(make([]byte, sha256.Size), c.maker[:]...))
	encoder := gob.NewEncoder(file)
	for key, result := range c.results {
		if encoder.Encode(entry{key, result}) != nil || file.Len() > maxBytes {
			return
		}
	}
	data := file.Bytes()
	checksum := sha256.Sum256(data[sha256.Size:])
	copy(data, checksum[:])
	folder := filepath.Dir(c.path)
	if os.MkdirAll(folder, 0o700) == nil && storage.WriteFile(c.path, data) == nil {
		trim(folder, maxBytes)
	}
}

// dropUnused keeps no more of what this build did not use than of what it did. That much is for another branch, or for a package that only a test imports.
func (c *Cache) dropUnused() {
	room := 0
	for key := range c.used {
		room += c.results[key].size()
	}
	for key, result := range c.results {
		switch {
		case c.used[key]:
		case result.size() <= room:
			room -= result.size()
		default:
			delete(c.results, key)
		}
	}
}
