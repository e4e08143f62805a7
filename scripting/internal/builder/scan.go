package builder

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filbert/filbert/storage/text"
)

func isEntry(name string) bool {
	return strings.HasSuffix(name, ".ts") && !strings.HasSuffix(name, ".d.ts") && !strings.HasSuffix(name, ".test.ts")
}

// Walk visits the files under dir that belong to a project: not dot-files, and
// nothing in node_modules or a dot-folder. It follows links, but not round a loop.
func Walk(files fs.FS, dir string, visit func(name string)) error {
	return walk(files, dir, nil, visit)
}

func walk(files fs.FS, dir string, above []fs.FileInfo, visit func(name string)) error {
	own, err := fs.Stat(files, dir)
	if err != nil || slices.ContainsFunc(above, func(info fs.FileInfo) bool { return os.SameFile(info, own) }) {
		return err
	}
	entries, err := fs.ReadDir(files, dir)
	for _, entry := range entries {
		name, mode := path.Join(dir, entry.Name()), entry.Type()
		if ignored(entry.Name()) {
			continue
		}
		if mode&fs.ModeSymlink != 0 {
			info, err := fs.Stat(files, name)
			if err != nil {
				continue // it dangles
			}
			mode = info.Mode()
		}
		if mode.IsDir() {
			_ = walk(files, name, append(above, own), visit) // a folder that has just gone, or is not ours to read
		} else if mode.IsRegular() {
			visit(name)
		}
	}
	return err
}

func ignored(base string) bool { return base == "node_modules" || strings.HasPrefix(base, ".") }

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
		if err := Walk(b.options.Files, ".", note); err != nil {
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
		_ = Walk(b.options.Files, hint, note) // it may be gone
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
