// Package project keeps a game's scripts and its mods' built, and tells the worlds when a save comes in.
package project

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/filbert/filbert/scripting/internal/bundle"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/release"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
)

// Options says where the scripts are, and how to build them.
type Options struct {
	// Dir is the absolute path of Files, or "" if they are not on a disk.
	Dir   string
	Files fs.FS
	// Bundle, if set, holds the game's scripts, built already.
	Bundle *bundle.Bundle
	// Mods holds the absolute path of each mod's folder.
	Mods []string
	// TestFile, if set, is built in with the game's scripts.
	TestFile string

	Watch bool
	Poll  time.Duration

	// API lists what the "filbert" module exports.
	API            map[string][]string
	MaxSourceBytes int64
	// CacheDir is the host's choice of a folder for the build cache, if it has made one.
	CacheDir string
}

// sourceBuilder and folderWatcher are interfaces so that a release build can leave out packages builder and watcher.
type (
	sourceBuilder interface {
		Build(hints []string) (code *unit.Code, fresh bool, err error)
		Prepare(names []string)
		Warnings() diag.List
		Followed() []string
	}
	folderWatcher interface {
		Follow(paths []string)
		Close() error
	}
)

// Project is safe to use on any goroutine.
type Project struct {
	// Roots holds the game, and then its mods.
	Roots []*Root
	// API lists what the "filbert" module exports.
	API map[string][]string

	lock             sync.Mutex
	inboxes          []*Inbox
	saves, jsonSaves atomic.Uint64
}

// Root is the game's own scripts, or one mod's. Each is built and loaded on its own.
type Root struct {
	Name  string // "" for the game
	dir   string
	files fs.FS // nil for a bundle

	preparing sync.WaitGroup
	building  sync.Mutex
	builder   sourceBuilder // nil for a bundle
	watcher   folderWatcher
	warning   atomic.Pointer[diag.Diagnostic]
	newest    atomic.Pointer[Build]
	fallbacks fallbacks
	// buildWarnings is apart from newest, since a tsconfig can change them and leave the code alone.
	buildWarnings atomic.Pointer[diag.List]
}

// Build is one outcome of building a root. Its code and its error never change.
type Build struct {
	Code *unit.Code // nil if Err is not
	Err  error
	Took time.Duration

	reporters sync.Map // see Claim
}

// Loaded is where one root's code stands in one world.
type Loaded struct {
	Seen *Build     // the newest build that the world has tried
	Good *unit.Code // the last code that loaded
	Err  error      // why Seen is not running
}

// Open builds a project. A mistake in a script is not an error here, but that of its root's Build.
func Open(options Options) (*Project, error) {
	switch {
	case release.Build && options.Bundle == nil:
		return nil, fmt.Errorf("cannot build the project: %w; give it a bundle that `build` or Pack has made", release.ErrNoCompiler)
	case release.Build && len(options.Mods) > 0:
		return nil, fmt.Errorf("cannot build the mod %s: %w", options.Mods[0], release.ErrNoCompiler)
	}
	p := &Project{Roots: []*Root{gameRoot(options)}, API: options.API}
	for _, dir := range options.Mods {
		name := filepath.Base(dir)
		for _, other := range p.Roots {
			if other.Name == name {
				return nil, fmt.Errorf("two mods are called %q: %s and %s", name, other.dir, dir)
			}
		}
		p.Roots = append(p.Roots, &Root{Name: name, dir: dir, files: os.DirFS(dir), builder: modBuilder(options, name, dir)})
	}
	// Watching starts before the first build, so that no save can fall between the two.
	for _, r := range p.Roots {
		if !options.Watch || r.dir == "" {
			continue
		}
		if err := p.watch(r, options.Poll); err != nil {
			p.Close()
			return nil, err
		}
	}
	p.Rebuild()
	return p, nil
}

func gameRoot(options Options) *Root {
	r := &Root{dir: options.Dir}
	if options.Bundle != nil {
		code, err := unit.Restore(options.Bundle.Units, rewrite.Shipped, options.API, func(string) *unit.Unit { return nil })
		r.newest.Store(&Build{Code: code, Err: err})
		return r
	}
	r.files, r.builder = options.Files, gameBuilder(options)
	return r
}

// Close stops watching. Closing again does nothing.
func (p *Project) Close() {
	for _, r := range p.Roots {
		if r.watcher != nil {
			_ = r.watcher.Close() // nothing can be done about a watch that will not close
			r.preparing.Wait()
		}
	}
}

// Rebuild looks at every file now, and builds what has changed.
func (p *Project) Rebuild() {
	for _, r := range p.Roots {
		p.rebuild(r, nil)
	}
}

// rebuild may run on any goroutine. The lock makes the newest save the last to be published.
func (p *Project) rebuild(r *Root, hints []string) {
	if r.builder == nil {
		return // a bundle never changes
	}
	r.building.Lock()
	defer r.building.Unlock()
	began := time.Now()
	if code, fresh, err := r.builder.Build(hints); fresh {
		if err == nil {
			r.fallbacks.built(code)
		}
		r.newest.Store(&Build{Code: code, Err: err, Took: time.Since(began)})
	}
	r.buildWarnings.Store(new(r.builder.Warnings()))
	if r.watcher != nil {
		r.watcher.Follow(r.builder.Followed())
	}
	if r.Name != "" {
		hints = []string{} // scenes and prefabs are the game's
	}
	p.post(hints)
}

// Newest gives the latest build of each root.
func (p *Project) Newest() []*Build {
	builds := make([]*Build, len(p.Roots))
	for i, r := range p.Roots {
		builds[i] = r.newest.Load()
	}
	return builds
}

// Err gives the errors of the newest builds, or nil.
func (p *Project) Err() error {
	var problems diag.List
	for _, build := range p.Newest() {
		problems = append(problems, diag.From(build.Err)...)
	}
	return problems.Err()
}

// Warnings gives those of the newest builds.
func (p *Project) Warnings() (warnings diag.List) {
	for _, r := range p.Roots {
		if found := r.buildWarnings.Load(); found != nil {
			warnings = append(warnings, *found...)
		}
	}
	return warnings
}

// TakeWarning gives the watcher's latest trouble, to one caller only, or nil.
func (r *Root) TakeWarning() *diag.Diagnostic { return r.warning.Swap(nil) }

// Subscribe gives an inbox that hears of each build from now on.
func (p *Project) Subscribe() *Inbox {
	p.lock.Lock()
	defer p.lock.Unlock()
	in := &Inbox{signal: make(chan struct{}, 1)}
	p.inboxes = append(p.inboxes, in)
	return in
}

// Unsubscribe undoes Subscribe.
func (p *Project) Unsubscribe(in *Inbox) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.inboxes = slices.DeleteFunc(p.inboxes, func(other *Inbox) bool { return other == in })
}

// Saves gives a number that goes up whenever any of the files may have changed, and one for the JSON files alone.
func (p *Project) Saves() (all, ofJSON uint64) { return p.saves.Load(), p.jsonSaves.Load() }

// IsJSON reports whether a file may be a scene, a prefab or the input map.
func IsJSON(path string) bool { return strings.HasSuffix(path, ".json") }

func (p *Project) post(hints []string) {
	p.saves.Add(1)
	if hints == nil || slices.ContainsFunc(hints, IsJSON) {
		p.jsonSaves.Add(1)
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	for _, in := range p.inboxes {
		in.post(hints)
	}
}
