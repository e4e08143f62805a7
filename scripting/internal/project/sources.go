//go:build !filbert_release

package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/filbert/filbert/scripting/internal/buildcache"
	"github.com/filbert/filbert/scripting/internal/builder"
	"github.com/filbert/filbert/scripting/internal/testrun"
	"github.com/filbert/filbert/scripting/internal/watcher"
	"github.com/filbert/filbert/storage/diag"
)

func gameBuilder(options Options) sourceBuilder {
	building := builderOptions(options, options.Files, options.Dir)
	for _, mod := range options.Mods {
		if relative, err := filepath.Rel(options.Dir, mod); err == nil && filepath.IsLocal(relative) {
			building.Skip = append(building.Skip, filepath.ToSlash(relative))
		}
	}
	if options.TestFile != "" {
		building.Extra, building.Modules = []string{options.TestFile}, testrun.Modules()
	}
	return builder.New(building)
}

func modBuilder(options Options, name, dir string) sourceBuilder {
	building := builderOptions(options, os.DirFS(dir), dir)
	building.Prefix = name + "/"
	return builder.New(building)
}

func builderOptions(options Options, files fs.FS, dir string) builder.Options {
	return builder.Options{Files: files, Dir: dir, API: options.API, MaxSourceBytes: options.MaxSourceBytes, CacheDir: buildcache.Folder(options.CacheDir)}
}

func (p *Project) watch(r *Root, poll time.Duration) error {
	warn := func(err error) {
		r.warning.Store(diag.Warnf(diag.Place{}, "%v", err))
		p.post([]string{})
	}
	early := func(paths []string) {
		r.preparing.Go(func() {
			r.building.Lock()
			defer r.building.Unlock()
			if r.builder != nil { // a bundle never changes
				r.builder.Prepare(paths)
			}
		})
	}
	// The lock holds back a build for an early save until r.watcher is set.
	r.building.Lock()
	defer r.building.Unlock()
	started, err := watcher.New(r.dir, watcher.Options{Poll: poll, Warn: warn, Early: early}, func(paths []string) { p.rebuild(r, paths) })
	if err == nil {
		r.watcher = started
	}
	return err
}
