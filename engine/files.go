package engine

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// fileCache holds the last good content of each scene, prefab and input file in
// use, so that a broken save changes nothing and the world's own writes are not news.
type fileCache struct {
	good    map[string][]byte
	seen    map[string][]byte // the last content met, good or not; nil if the file was missing
	prefabs map[string]*scenefile.Scene
	warned  map[string]bool
	unread  bool // the authored scene has never been read successfully
}

func (c *fileCache) reset(files map[string][]byte) {
	*c = fileCache{good: map[string][]byte{}, seen: map[string][]byte{}, prefabs: map[string]*scenefile.Scene{}, warned: map[string]bool{}}
	for name, data := range files {
		if c.seen[name] = data; data != nil {
			c.good[name] = data
		}
	}
}

// warnOfFile tells of a slip once, however often Play, Stop and spawning build the file's entities.
func (w *World) warnOfFile(warning *diag.Diagnostic) {
	if text := warning.Error(); !w.files.warned[text] {
		w.files.warned[text] = true
		w.Report(warning)
	}
}

func (c *fileCache) forget(name string) {
	clear(c.warned)
	delete(c.good, name)
	delete(c.seen, name)
}

func (c *fileCache) snapshot() map[string][]byte {
	files := map[string][]byte{}
	for name := range c.seen {
		files[name] = c.good[name]
	}
	return files
}

// readDisk reads a project file, or a file named by the host with an absolute path.
func (w *World) readDisk(name string) ([]byte, error) {
	var file fs.File
	err := fs.ErrNotExist
	if filepath.IsAbs(name) {
		file, err = os.Open(name)
	} else if w.options.Files != nil {
		file, err = w.options.Files.Open(name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, missingFile{name, w.nearestFile(name)}
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	limit := w.options.Limits.SceneBytes
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", name)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s has %d bytes, more than the limit of %d for a file", name, info.Size(), limit)
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(io.LimitReader(file, limit))
	return content.Bytes(), err
}

// diskPath places a relative path in the project's folder.
func (w *World) diskPath(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.options.Dir, filepath.FromSlash(name))
}

type missingFile struct{ name, hint string }

func (m missingFile) Error() string { return fmt.Sprintf("there is no file %q%s", m.name, m.hint) }
func (m missingFile) Unwrap() error { return fs.ErrNotExist }

func (w *World) nearestFile(name string) string {
	if w.options.Files == nil || !fs.ValidPath(name) {
		return ""
	}
	// People leave out the ending, or the folder.
	for _, pattern := range []string{name + ".*", path.Base(name), "*/" + path.Base(name), "*/" + path.Base(name) + ".*"} {
		if found, _ := fs.Glob(w.options.Files, pattern); len(found) > 0 && found[0][0] != '.' {
			return fmt.Sprintf("; did you mean %q?", found[0])
		}
	}
	var names []string
	entries, _ := fs.ReadDir(w.options.Files, path.Dir(name))
	for _, entry := range entries {
		names = append(names, path.Join(path.Dir(name), entry.Name()))
	}
	return diag.Hint(name, names)
}

// ReadAsset reads any file inside the project.
func (w *World) ReadAsset(name string) ([]byte, error) {
	name, err := scenefile.CleanPath(name)
	if err != nil {
		return nil, err
	}
	return w.Exchange("file "+name, func() ([]byte, error) { return w.readDisk(name) })
}

// readScene expands a file from the cache, reading what is not there. What it
// reads counts as good only if the whole expansion works.
func (w *World) readScene(name string, asPrefab bool) (*scenefile.Scene, error) {
	fresh := map[string][]byte{}
	scene, err := w.expand(name, asPrefab, func(name string) (data []byte, err error) {
		if data = w.files.good[name]; data == nil {
			data, err = w.Exchange("file "+name, func() ([]byte, error) { return w.readDisk(name) })
			fresh[name], w.files.seen[name] = data, data
		}
		return data, err
	})
	if err == nil {
		for name, data := range fresh {
			w.files.good[name] = data
		}
	}
	return scene, err
}

func (w *World) expand(name string, asPrefab bool, read func(string) ([]byte, error)) (*scenefile.Scene, error) {
	parsed := map[string]*jsonc.Node{}
	limits := w.options.Limits
	return scenefile.Read(name, asPrefab, func(name string) (*jsonc.Node, error) {
		if parsed[name] != nil {
			return parsed[name], nil
		}
		data, err := read(name)
		if err == nil {
			parsed[name], err = jsonc.Parse(name, data)
		}
		return parsed[name], err
	}, scenefile.Limits{ValueDepth: limits.ValueDepth, HierarchyDepth: limits.HierarchyDepth, Entities: limits.Entities})
}

func (w *World) prefab(name string) (*scenefile.Scene, error) {
	if prefab := w.files.prefabs[name]; prefab != nil {
		return prefab, nil
	}
	clean, err := scenefile.CleanPath(name)
	if err != nil {
		return nil, err
	}
	prefab, err := w.readScene(clean, true)
	if err == nil {
		w.files.prefabs[name] = prefab
	}
	return prefab, err
}

// Rescan applies the edits to the scene, prefab and input files in use. With
// hints, it looks only at those project paths and what is under them.
func (w *World) Rescan(hints []string) {
	for _, name := range sortedKeys(w.files.seen) {
		hinted := slices.ContainsFunc(hints, func(hint string) bool { return name == hint || strings.HasPrefix(name, hint+"/") })
		if hints != nil && !hinted {
			continue
		}
		data, err := w.readDisk(name)
		if seen := w.files.seen[name]; bytes.Equal(data, seen) && (data == nil) == (seen == nil) {
			continue
		}
		if err != nil && name != inputFile {
			w.files.seen[name] = nil
			w.Report(diag.Warnf(diag.Place{File: name}, "%v; its last good content stays in use", err))
			continue
		}
		w.Report(w.Apply(Edit{Op: EditFile, File: name, Data: data}))
	}
}

// replaceFile takes a file's new content if it is good. With quiet, live values are left alone.
func (w *World) replaceFile(name string, data []byte, quiet bool) error {
	if w.files.seen[name] = data; name == inputFile {
		return w.replaceInputMap(data)
	}
	if !quiet {
		clear(w.files.warned)
	}
	before, wasGood := w.files.good[name]
	w.files.good[name] = data
	authored, playing, err := w.rereadUsers(name)
	if err != nil {
		if w.files.good[name] = before; !wasGood {
			delete(w.files.good, name)
		}
		return err
	}
	clear(w.files.prefabs)
	old, unread := w.scene, w.files.unread
	if authored != nil {
		w.authored, w.files.unread = authored, false
	}
	switch {
	case !w.playing && authored != nil:
		w.showAuthored()
	case playing != nil && unread:
		w.switchTo(playing)
	case playing != nil:
		w.scene = playing
		w.applySceneEdits(old, playing, quiet)
	}
	return nil
}

// rereadUsers expands the authored and the playing scene again if they use a file.
func (w *World) rereadUsers(name string) (authored, playing *scenefile.Scene, err error) {
	uses := func(scene *scenefile.Scene) bool { return scene.Path == name || slices.Contains(scene.Uses, name) }
	if uses(w.authored) || w.files.unread {
		if authored, err = w.readScene(w.authored.Path, false); err != nil {
			return nil, nil, err
		}
	}
	switch {
	case w.scene.Path == w.authored.Path:
		playing = authored
	case uses(w.scene):
		playing, err = w.readScene(w.scene.Path, false)
	}
	if err == nil && authored == nil && playing == nil {
		_, err = w.readScene(name, !strings.HasSuffix(name, ".scene.json"))
	}
	return authored, playing, err
}
