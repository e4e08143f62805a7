package adapter

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/filbert/filbert/storage/diag"
)

// root is a folder of scripts: the game's own, or a mod's.
type root struct {
	// dir is spelt as the editor last did. With links, one folder has many paths,
	// and an editor that is given another one opens the file a second time.
	dir    string
	prefix string // of its files' names in diagnostics
}

// sources translates between the editor's paths, lines and columns, and those of diagnostics.
type sources struct {
	client dap.InitializeRequestArguments
	roots  []*root
	// spellings holds the editor's own path for each file that it has named.
	spellings map[string]string
}

// newSources takes a dir of "" for a project that is in no folder, such as a bundle.
func newSources(client dap.InitializeRequestArguments, dir string, mods []string) *sources {
	s := &sources{client: client, spellings: map[string]string{}}
	add := func(dir string, isMod bool) {
		absolute, err := filepath.Abs(dir)
		if dir == "" || err != nil {
			return
		}
		added := &root{dir: absolute}
		if isMod {
			added.prefix = filepath.Base(absolute) + "/"
		}
		s.roots = append(s.roots, added)
	}
	for _, mod := range mods { // first, since one may be inside the game's folder
		add(mod, true)
	}
	add(dir, false)
	return s
}

// fileOf gives the name that diagnostics have for an editor's path, or "". loaded holds the names of the game's scripts.
func (s *sources) fileOf(spelling string, loaded []string) (file string) {
	local := localPath(spelling)
	for _, r := range s.roots {
		if dir, inside := r.spellingIn(local); inside {
			relative, _ := filepath.Rel(dir, local) // dir is above it
			r.dir, file = dir, r.prefix+filepath.ToSlash(relative)
			break
		}
	}
	// A link, or an import from outside the project, gives a file a name that its path does not tell.
	if wanted, err := os.Stat(local); err == nil && !slices.Contains(loaded, file) {
		for _, name := range loaded {
			if _, info := s.find(name); info != nil && os.SameFile(info, wanted) {
				file = name
			}
		}
	}
	if file != "" {
		s.spellings[file] = spelling
	}
	return file
}

// spellingIn finds the root among the folders above a file, by what they are and not by their names.
func (r *root) spellingIn(file string) (dir string, inside bool) {
	own, err := os.Stat(r.dir)
	if err != nil || !filepath.IsAbs(file) {
		return "", false
	}
	for below := file; below != filepath.Dir(below); below = dir {
		dir = filepath.Dir(below)
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, own) {
			return dir, true
		}
	}
	return "", false
}

// find gives nil for a file that is not on the disk.
func (s *sources) find(file string) (local string, info fs.FileInfo) {
	for _, r := range s.roots {
		relative, inside := strings.CutPrefix(file, r.prefix)
		if !inside {
			continue
		}
		local = filepath.FromSlash(relative)
		if filepath.IsLocal(local) {
			local = filepath.Join(r.dir, local)
		} else if dir, err := filepath.EvalSymlinks(r.dir); err == nil && !filepath.IsAbs(local) {
			local = filepath.Join(dir, local) // ".." leads out of the real folder
		}
		if info, err := os.Stat(local); err == nil {
			return local, info
		}
	}
	return "", nil
}

// sourceOf gives a file as the editor knows it. One that is not on the disk has only a name.
func (s *sources) sourceOf(file string) *dap.Source {
	source := &dap.Source{Name: path.Base(file), Path: s.spellings[file]}
	if source.Path == "" {
		if local, info := s.find(file); info != nil {
			source.Path = s.spell(local)
		}
	}
	return source
}

func (s *sources) spell(local string) string {
	if s.client.PathFormat != "uri" {
		return local
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(local), "/")}).String()
}

// localPath takes a path or a file: URI.
func localPath(spelling string) string {
	if uri, err := url.Parse(spelling); err == nil && uri.Scheme == "file" {
		spelling = uri.Path
		if drive := strings.TrimPrefix(spelling, "/"); filepath.VolumeName(drive) != "" {
			spelling = drive
		}
	}
	if absolute, err := filepath.Abs(spelling); err == nil {
		return absolute
	}
	return spelling
}

// placeOf leaves out what is unknown.
func (s *sources) placeOf(at diag.Place) (p place) {
	if at.File != "" {
		p.Source = s.sourceOf(at.File)
	}
	if at.Line > 0 {
		p.Line = new(at.Line - shift(s.client.LinesStartAt1))
	}
	if at.Column > 0 {
		p.Column = new(at.Column - shift(s.client.ColumnsStartAt1))
	}
	return p
}

// lineAndColumn gives those of a breakpoint, counted from 1. The column is 0 for the start of the line.
func (s *sources) lineAndColumn(wanted dap.SourceBreakpoint) (line, column int) {
	if wanted.Column > 0 {
		column = wanted.Column + shift(s.client.ColumnsStartAt1)
	}
	return wanted.Line + shift(s.client.LinesStartAt1), column
}

func shift(startsAt1 bool) int {
	if startsAt1 {
		return 0
	}
	return 1
}
