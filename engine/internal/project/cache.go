package project

import (
	"bytes"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// Cache holds the scene, prefab and input files that a world has in use. It keeps
// two contents for each. The good one is what the world runs on, so a broken save
// changes nothing. The seen one is the last met, good or not, so a broken save is
// reported once, and the world's own writes are not taken for edits.
type Cache struct {
	fetch  Reader
	limits scenefile.Limits

	good     map[string][]byte
	seen     map[string][]byte           // nil for a file that was missing
	prefabs  map[string]*scenefile.Scene // by the name as it was asked for, so that a spawn need not clean it
	expanded map[string]*scenefile.Scene
	warned   map[string]bool
}

// NewCache makes a cache that begins with the files of a Snapshot, or empty, and gets any others from fetch.
func NewCache(snapshot map[string][]byte, fetch Reader, limits scenefile.Limits) *Cache {
	c := &Cache{
		fetch: fetch, limits: limits,
		good: map[string][]byte{}, seen: map[string][]byte{}, prefabs: map[string]*scenefile.Scene{}, warned: map[string]bool{},
		expanded: map[string]*scenefile.Scene{},
	}
	for name, data := range snapshot {
		c.seen[name], c.good[name] = data, data
	}
	return c
}

// Snapshot gives the good content of each file in use, which is nil for one that has none.
func (c *Cache) Snapshot() map[string][]byte {
	files := map[string][]byte{}
	for name := range c.seen {
		files[name] = c.good[name]
	}
	return files
}

// Good gives a file's last good content, or nil.
func (c *Cache) Good(name string) []byte { return c.good[name] }

// Parsed gives a file's good content as a new tree, which the caller may change.
func (c *Cache) Parsed(name string) (*jsonc.Node, error) { return jsonc.Parse(name, c.Good(name)) }

// GoodOr gives a reader of the good contents, which turns to another for a file that has none.
func (c *Cache) GoodOr(otherwise Reader) Reader {
	return func(name string) ([]byte, error) {
		if good := c.good[name]; good != nil {
			return good, nil
		}
		return otherwise(name)
	}
}

// Seen gives the content that a file had when it was last met, and whether it is in use at all.
func (c *Cache) Seen(name string) (data []byte, inUse bool) {
	data, inUse = c.seen[name]
	return data, inUse
}

// Forget takes a file out of use, so that it is fetched again and its warnings are given again.
func (c *Cache) Forget(name string) {
	c.ForgetWarnings()
	clear(c.expanded)
	delete(c.good, name)
	delete(c.seen, name)
}

// Expand gives a file with its prefabs expanded, from their good content. What it
// has to fetch is in use from then on, but is good only if the whole expansion works.
func (c *Cache) Expand(name string, kind scenefile.Kind) (*scenefile.Scene, error) {
	fetched := map[string][]byte{}
	read := c.GoodOr(func(name string) ([]byte, error) {
		data, err := c.fetch(name)
		fetched[name], c.seen[name] = data, data
		return data, err
	})
	scene, err := read.Expand(name, kind, c.limits)
	if err != nil {
		return nil, err
	}
	maps.Copy(c.good, fetched)
	return scene, nil
}

// Prefab is Expand for a path as people write it. It gives the same Scene until a file is replaced.
func (c *Cache) Prefab(path string) (*scenefile.Scene, error) {
	if prefab := c.prefabs[path]; prefab != nil {
		return prefab, nil
	}
	name, err := scenefile.CleanPath(path)
	if err != nil {
		return nil, err
	}
	prefab, err := c.Expand(name, scenefile.AsPrefab)
	if err != nil {
		return nil, err
	}
	c.prefabs[path] = prefab
	return prefab, nil
}

// Expanded is Expand for a file that is in use. It fetches nothing, and gives the same Scene until a file is replaced.
func (c *Cache) Expanded(name string, kind scenefile.Kind) (*scenefile.Scene, error) {
	if scene := c.expanded[name]; scene != nil {
		return scene, nil
	}
	read := c.GoodOr(func(name string) ([]byte, error) { return nil, missingFile{name: name} })
	scene, err := read.Expand(name, kind, c.limits)
	c.expanded[name] = scene
	return scene, err
}

// Replace offers a file's new content. It is the good content while try runs, and
// stays so if try succeeds. Either way it has been seen.
func (c *Cache) Replace(name string, data []byte, try func() error) error {
	before := c.good[name]
	c.seen[name], c.good[name] = data, data
	if err := try(); err != nil {
		c.good[name] = before
		return err
	}
	clear(c.prefabs) // any of them may hold this file
	clear(c.expanded)
	return nil
}

// Refused lists, in order of name, the files whose last seen content is not their good one.
func (c *Cache) Refused() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.seen)), func(name string) bool {
		return c.seen[name] == nil || bytes.Equal(c.seen[name], c.good[name])
	})
}

// SaysTheSame reports whether some content differs from a file's good content in no more than comments and layout.
func (c *Cache) SaysTheSame(name string, data []byte) bool {
	good, goodErr := c.Parsed(name)
	other, otherErr := jsonc.Parse(name, data)
	return goodErr == nil && otherErr == nil && good.Equal(other)
}

// NoteMissing records that a file in use cannot be read. Its good content stays.
func (c *Cache) NoteMissing(name string) { c.seen[name] = nil }

// Deleted lists, in order, the files that are missing, and whose good content is still in use.
func (c *Cache) Deleted() (names []string) {
	for name, data := range c.seen {
		if data == nil && c.good[name] != nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Change is a file in use that is not as it was last seen.
type Change struct {
	Name string
	Data []byte
	Err  error // why it can no longer be read
}

// Changes reads the files in use, in order of name, and gives those that have changed.
// It records nothing: that is for Replace or NoteMissing. With hints, it reads only
// those paths and what is under them.
func (c *Cache) Changes(read Reader, hints []string) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for _, name := range slices.Sorted(maps.Keys(c.seen)) {
			hinted := slices.ContainsFunc(hints, func(hint string) bool { return name == hint || strings.HasPrefix(name, hint+"/") })
			if hints != nil && !hinted {
				continue
			}
			data, err := read(name)
			seen := c.seen[name]
			// An empty file is not the same as a missing one, though bytes.Equal says so.
			if bytes.Equal(data, seen) && (data == nil) == (seen == nil) {
				continue
			}
			if !yield(Change{Name: name, Data: data, Err: err}) {
				return
			}
		}
	}
}

// FirstWarning is true the first time that it is asked about a warning. With it, a
// mistake in a file is told of once, however often the file's entities are built.
func (c *Cache) FirstWarning(warning *diag.Diagnostic) bool {
	text := warning.Error()
	first := !c.warned[text]
	c.warned[text] = true
	return first
}

// ForgetWarnings makes every warning new again.
func (c *Cache) ForgetWarnings() { clear(c.warned) }
