package scripting

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/filbert/filbert/scripting/internal/builder"
	"github.com/filbert/filbert/scripting/internal/testrun"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/scripting/internal/watcher"
	"github.com/filbert/filbert/storage/diag"
)

// root is the game's own scripts, or one mod's. Each is built and loaded on its own.
type root struct {
	name, dir string // the name is "" for the game
	building  sync.Mutex
	builder   *builder.Builder
	watcher   *watcher.Watcher
	stop      sync.Once
	warning   atomic.Pointer[diag.Diagnostic]
	newest    atomic.Pointer[build]
}

// build is one outcome of building a root. It never changes.
type build struct {
	code *unit.Code // nil if err is not
	err  error
	took time.Duration
}

func (e *ScriptEngine) openRoots() error {
	e.roots = []*root{{dir: e.options.Dir}}
	var inside []string
	for _, mod := range e.options.Mods {
		dir, err := folder(mod, "mod")
		if err != nil {
			return err
		}
		for _, other := range e.roots {
			if other.name == filepath.Base(dir) {
				return fmt.Errorf("two mods are called %q: %s and %s", other.name, other.dir, dir)
			}
		}
		e.roots = append(e.roots, &root{name: filepath.Base(dir), dir: dir})
		if relative, err := filepath.Rel(e.options.Dir, dir); err == nil && filepath.IsLocal(relative) {
			inside = append(inside, filepath.ToSlash(relative))
		}
	}
	for _, r := range e.roots {
		if r.name == "" && e.options.Bundle != nil {
			r.newest.Store(e.options.Bundle.build(e.options.Calls.Exports()))
			continue
		}
		options := e.builderOptions(e.options.Files, r.dir)
		if options.Skip = inside; r.name != "" {
			options.Files, options.Prefix, options.Skip = os.DirFS(r.dir), r.name+"/", nil
		}
		if r.name == "" && e.options.testFile != "" {
			options.Extra, options.Modules = []string{e.options.testFile}, testrun.Modules()
		}
		r.builder = builder.New(options)
	}
	// Watching starts before the first build, so that no save can fall between the two.
	for _, r := range e.roots {
		if err := e.watch(r); err != nil {
			return err
		}
	}
	return nil
}

func (e *ScriptEngine) builderOptions(files fs.FS, dir string) builder.Options {
	return builder.Options{Files: files, Dir: dir, API: e.options.Calls.Exports(), MaxSourceBytes: e.options.Limits.SourceBytes}
}

func (e *ScriptEngine) watch(r *root) (err error) {
	if !e.options.Watch || r.dir == "" {
		return nil
	}
	r.watcher, err = watcher.New(r.dir, watcher.Options{Poll: e.options.Poll, Warn: func(err error) {
		r.warning.Store(diag.Warnf(diag.Place{}, "%v", err))
		e.eachWorld(func(w *World) { w.inbox.post([]string{}) })
	}}, func(paths []string) { e.rebuild(r, paths) })
	return err
}

func (r *root) stopWatching() {
	if r.watcher != nil {
		r.stop.Do(func() { _ = r.watcher.Close() }) // nothing can be done about a watch that will not close
	}
}

// rebuild runs off the worlds' goroutines. The lock makes the newest save the last to be published.
func (e *ScriptEngine) rebuild(r *root, hints []string) {
	if r.builder == nil {
		return // a bundle never changes
	}
	r.building.Lock()
	defer r.building.Unlock()
	began := time.Now()
	if code, fresh, err := r.builder.Build(hints); fresh {
		r.newest.Store(&build{code, err, time.Since(began)})
	}
	if r.name != "" {
		hints = []string{} // scenes and prefabs are the game's
	}
	e.eachWorld(func(w *World) { w.inbox.post(hints) })
}

// inbox is how a build reaches a world.
type inbox struct {
	waiting atomic.Bool
	signal  chan struct{}

	lock  sync.Mutex
	hints []string
	all   bool
}

// maxHints bounds the inbox of a world that is not being stepped.
const maxHints = 1024

func (in *inbox) post(hints []string) {
	in.lock.Lock()
	if in.hints = append(in.hints, hints...); hints == nil || len(in.hints) > maxHints {
		in.all, in.hints = true, nil
	}
	in.waiting.Store(true)
	in.lock.Unlock()
	select {
	case in.signal <- struct{}{}:
	default:
	}
}

// take gives the paths that may have changed, which are nil if any may have.
func (in *inbox) take() (hints []string, posted bool) {
	if !in.waiting.Load() {
		return nil, false
	}
	in.lock.Lock()
	defer in.lock.Unlock()
	in.waiting.Store(false)
	if !in.all {
		hints = append([]string{}, in.hints...)
	}
	in.hints, in.all = nil, false
	return hints, true
}
