package builder

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filbert/filbert/scripting/internal/walk"
	"github.com/filbert/filbert/storage/text"
)

func isEntry(name string) bool {
	return strings.HasSuffix(name, ".ts") && !strings.HasSuffix(name, ".d.ts") && !strings.HasSuffix(name, ".test.ts")
}

func under(name, dir string) bool { return name == dir || strings.HasPrefix(name, dir+"/") }

// scan updates the list of entries, and gives the files to read again.
func (b *Builder) scan(hints []string) (suspects []string, layoutChanged bool, err error) {
	found := map[string]bool{}
	note := func(name string) {
		if isEntry(name) && !slices.ContainsFunc(b.options.Skip, func(dir string) bool { return under(name, dir) }) {
			found[name] = true
		}
	}
	suspect := map[string]bool{}
	if hints == nil {
		if err := walk.Project(b.options.Files, ".", note); err != nil {
			return nil, false, fmt.Errorf("cannot read the project: %w", err)
		}
		for name := range b.sources {
			suspect[name] = true
		}
		for _, name := range b.options.Extra {
			found[name] = true
		}
	}
	for _, hint := range hints {
		info, err := fs.Stat(b.options.Files, hint)
		if err == nil && !info.IsDir() {
			if note(hint); b.sources[hint] != nil {
				suspect[hint] = true
			}
			continue
		}
		_ = walk.Project(b.options.Files, hint, note) // it may be gone
		for name := range b.sources {
			if under(name, hint) {
				suspect[name] = true
			}
		}
	}
	for name := range found {
		layoutChanged = layoutChanged || !b.entries[name]
		b.entries[name], suspect[name] = true, true
	}
	return slices.Sorted(maps.Keys(suspect)), layoutChanged, nil
}

// locate gives the file system that holds a path, which may lie outside the project.
func (b *Builder) locate(name string) (fs.FS, string) {
	if fs.ValidPath(name) || b.options.Dir == "" {
		return b.options.Files, name
	}
	full := b.resolver.fullPath(name)
	return os.DirFS(filepath.Dir(full)), filepath.Base(full)
}

func (b *Builder) exists(name string) bool {
	info, err := fs.Stat(b.locate(name))
	return err == nil && info.Mode().IsRegular()
}

func (b *Builder) content(name string) (string, error) {
	if source, virtual := b.options.Modules[name]; virtual {
		return source, nil
	}
	info, err := fs.Stat(b.locate(name))
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fs.ErrNotExist
	case info.Size() > b.options.MaxSourceBytes:
		return "", fmt.Errorf("the file has %d bytes, more than the limit of %d for a source file", info.Size(), b.options.MaxSourceBytes)
	}
	data, err := fs.ReadFile(b.locate(name))
	if err != nil {
		return "", err
	}
	return text.Decode(b.shown(name), data)
}
