// Package builder turns a project's files into linked units, rebuilding only what changed.
package builder

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/filbert/filbert/scripting/internal/buildcache"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
)

// Options says what to build.
type Options struct {
	Files fs.FS
	// Dir is the folder behind Files, if there is one. Packages and tsconfig paths need it.
	Dir string
	// Prefix goes before every path that authors see, such as a mod's name and a slash.
	Prefix string
	// API lists the exports of the "filbert" module.
	API            map[string][]string
	MaxSourceBytes int64
	// Skip names folders of the project that are not part of it, such as a mod inside it.
	Skip []string
	// Extra names more entry files, such as a test.
	Extra []string
	// Modules gives TypeScript sources for specifiers that no file provides.
	Modules map[string]string
	// CacheDir, if set, is where the first build keeps esbuild's output for the next process. It needs Dir.
	CacheDir string
}

// Builder holds what the last build learnt. One goroutine uses it at a time.
type Builder struct {
	options  Options
	scanned  bool
	entries  map[string]bool
	sources  map[string]*source
	prepared map[string]*source // for the next build; see Prepare
	resolver *resolver
	configs  tsconfigs
	followed []string
	code     *unit.Code
	failure  error
	cache    *buildcache.Cache // nil after the first build, so that a save never waits for it
}

// source is one project file, as last read.
type source struct {
	content  string
	data     unit.Data
	compiled *unit.Compiled
	problems diag.List
	warnings diag.List
	linked   *unit.Unit // nil until its imports are resolved
}

// New makes a builder that has read nothing yet.
func New(options Options) *Builder {
	b := &Builder{options: options, entries: map[string]bool{}, sources: map[string]*source{}, prepared: map[string]*source{}}
	b.resolver = newResolver(b)
	return b
}

// maxProblems keeps a report readable when a whole tree is broken.
const maxProblems = 20

// Build brings the code up to date. hints are the project paths that may have
// changed; nil means any. If nothing has, it gives the same result as last time, and fresh is false.
func (b *Builder) Build(hints []string) (code *unit.Code, fresh bool, err error) {
	if !b.scanned {
		hints, b.cache = nil, b.openCache()
		defer func() {
			b.cache.Close()
			b.cache = nil
		}()
	}
	b.scanned = true
	suspects, layoutChanged, err := b.scan(hints)
	if err != nil {
		b.scanned = false
		return nil, true, err
	}
	changed := b.refresh(suspects)
	clear(b.prepared)
	defer b.checkConfigs(hints)
	defer b.resolver.closeExplorers()
	if b.resolver.refresh(hints, b.failure != nil) || layoutChanged {
		changed, layoutChanged = true, true
		for _, file := range b.sources {
			file.linked = nil
		}
	}
	if !changed && (b.code != nil || b.failure != nil) {
		return b.code, false, b.failure
	}
	if !layoutChanged {
		if code := b.patch(suspects); code != nil {
			b.code = code
			return code, true, nil
		}
	}
	previous, failure := b.code, b.failure
	b.code, b.failure = b.link()
	if previous != nil && b.code != nil && maps.EqualFunc(previous.Units, b.code.Units, func(a, b *unit.Unit) bool { return a.ID == b.ID }) {
		return b.code, false, nil
	}
	sameFailure := failure != nil && b.failure != nil && failure.Error() == b.failure.Error() && len(suspects) == 0
	return b.code, !sameFailure, b.failure
}

// Prepare compiles the files that seem to be being saved. It changes no result:
// the next build uses its work only for a file whose content is still the same.
func (b *Builder) Prepare(names []string) {
	for _, name := range names {
		if known := b.sources[name]; known != nil {
			if file := b.read(name, known); file != nil && file != known && len(file.problems) == 0 {
				b.prepared[name] = file
			}
		}
	}
}

// refresh reads files again, on every core, and reports whether any differs.
func (b *Builder) refresh(names []string) (changed bool) {
	results := make([]*source, len(names))
	inParallel(len(names), func(i int) { results[i] = b.read(names[i], b.sources[names[i]]) })
	for i, name := range names {
		changed = changed || results[i] != b.sources[name]
		if b.sources[name] = results[i]; results[i] == nil {
			delete(b.sources, name)
			delete(b.entries, name)
			for _, file := range b.sources {
				file.linked = nil
			}
		}
	}
	return changed
}

// inParallel calls do with each number below count, on every core.
func inParallel(count int, do func(i int)) {
	work := make(chan int)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) {
		workers.Go(func() {
			for i := range work {
				do(i)
			}
		})
	}
	for i := range count {
		work <- i
	}
	close(work)
	workers.Wait()
}

// read gives a file built, which is known itself if the content is the same, or nil if it is gone.
func (b *Builder) read(name string, known *source) *source {
	content, err := b.content(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		problems := diag.From(err)
		if problems[0].File == "" {
			problems[0].File = b.shown(name)
		}
		if known != nil && known.problems.Error() == problems.Error() {
			return known
		}
		return &source{content: "\x00", problems: problems}
	case known != nil && known.content == content:
		return known
	case b.prepared[name] != nil && b.prepared[name].content == content:
		return b.prepared[name]
	}
	file := &source{content: content}
	if file.data, file.problems = transform(b.shown(name), content, b.cache); len(file.problems) == 0 {
		file.compiled, err = unit.Compile(&file.data, rewrite.Live)
		file.problems, file.warnings = diag.From(err), unit.MissingRegExpFlags(&file.data)
	}
	return file
}

// shown gives the path that authors see, and that the unit goes by.
func (b *Builder) shown(name string) string { return b.options.Prefix + name }

// patch is the short way for the usual edit, whose cost must not depend on the size of the project.
func (b *Builder) patch(names []string) *unit.Code {
	var edited []*unit.Unit
	for _, name := range names {
		file := b.sources[name]
		if b.code == nil || file == nil || len(file.problems) > 0 || file.linked == nil && len(b.resolve(name, file)) > 0 {
			return nil
		}
		if old := b.code.Units[file.linked.Path]; old == nil || old.ID != file.linked.ID {
			edited = append(edited, file.linked)
		}
	}
	if len(edited) == 0 {
		return nil
	}
	return b.code.Replace(edited, b.options.API)
}

// link gathers the entries and all that they import.
func (b *Builder) link() (*unit.Code, error) {
	units := make(map[string]*unit.Unit, len(b.sources))
	var problems diag.List
	queue := slices.Sorted(maps.Keys(b.entries))
	reached := maps.Clone(b.entries)
	var follow func(u *unit.Unit)
	follow = func(u *unit.Unit) {
		units[u.Path] = u
		for _, required := range u.Requires {
			target := u.Imports[required.Specifier]
			next := strings.TrimPrefix(target, b.options.Prefix)
			if built := b.resolver.packages[next]; built != nil {
				if units[target] == nil {
					follow(built.unit)
				}
			} else if target != "" && !reached[next] {
				reached[next], queue = true, append(queue, next)
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if b.sources[name] == nil {
			b.refresh(queue[:1])
		}
		file := b.sources[name]
		if file == nil {
			continue // linking names the importer
		}
		if problems = append(problems, file.problems...); len(file.problems) == 0 && file.linked == nil {
			problems = append(problems, b.resolve(name, file)...)
		}
		if file.linked != nil {
			follow(file.linked)
		}
	}
	b.configs.stale = true
	b.findFollowed(reached)
	if len(b.sources) > len(reached) {
		maps.DeleteFunc(b.sources, func(name string, _ *source) bool { return !reached[name] })
	}
	if len(problems) > 0 {
		return nil, problems[:min(len(problems), maxProblems)]
	}
	return unit.Link(units, b.options.API)
}

func (b *Builder) resolve(name string, file *source) (problems diag.List) {
	data := file.data
	data.Entry, data.Imports = b.entries[name], map[string]string{}
	for _, required := range file.compiled.Requires {
		if required.Specifier == unit.API {
			continue
		}
		target, err := b.resolver.resolve(path.Dir(name), required.Specifier)
		for _, problem := range diag.From(err) {
			located := *problem
			if problem.File != "" {
				located.Notes = append(slices.Clone(problem.Notes), "in "+problem.Place.String())
			}
			located.Place = required.Place
			problems = append(problems, data.Explain(&located))
		}
		data.Imports[required.Specifier] = target
	}
	if len(problems) == 0 {
		file.linked = unit.New(data, file.compiled)
	}
	return problems
}
