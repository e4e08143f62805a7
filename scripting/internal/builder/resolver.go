package builder

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
)

// resolver finds what a specifier means, and builds the package files among those.
// A file's name is its slash path from the project's real folder.
type resolver struct {
	builder *Builder
	realDir string
	found   map[[2]string]string // names by folder and specifier, for those that esbuild had to find

	stores   []string          // the real places of the node_modules folders in and above the project
	linked   map[string]string // the project's names for the folders that it has links to, by real place; nil until needed
	scripts  map[string]script // what is known of JavaScript files outside node_modules
	packages map[string]*packageFile
	// entryPoints gives the file that was built for the one that a browser would get. See [resolver.entryPoint].
	entryPoints map[string]string

	explorers map[flavour]api.BuildContext // during one build
	exploring string                       // the name of the entry point that one of them is to read
	// outlined holds the files that the exploration read as outlines. It is nil if it must read all in full.
	outlined map[string]bool
}

func newResolver(b *Builder) *resolver {
	r := &resolver{
		builder: b, found: map[[2]string]string{}, scripts: map[string]script{},
		packages: map[string]*packageFile{}, entryPoints: map[string]string{}, explorers: map[flavour]api.BuildContext{},
	}
	if b.options.Dir != "" {
		// esbuild answers with real paths.
		r.realDir, _ = filepath.Abs(b.options.Dir)
		if real, err := filepath.EvalSymlinks(r.realDir); err == nil {
			r.realDir = real
		}
	}
	return r
}

func (r *resolver) fullPath(name string) string {
	return filepath.Join(r.realDir, filepath.FromSlash(name))
}

func isHinted(name string, hints []string) bool {
	return hints == nil || slices.ContainsFunc(hints, func(hint string) bool { return under(name, hint) })
}

// refresh forgets what the hinted files may have made stale, and reports whether imports need resolving again.
func (r *resolver) refresh(hints []string, failing bool) bool {
	r.linked = nil
	stale := r.reclassify(hints)
	matters := func(hint string) bool {
		base := path.Base(hint)
		_, known := r.scripts[hint]
		return strings.HasPrefix(base, "tsconfig") || strings.HasPrefix(base, "package") || strings.HasSuffix(base, "js") && !known ||
			failing && slices.Contains([]string{".json", ".ts", ".mts", ".cts", ".tsx", ".jsx", ""}, path.Ext(base)) // it may be what was missing
	}
	stale = stale || hints == nil || slices.ContainsFunc(hints, matters)
	for name, built := range r.packages {
		stale = stale || !built.installed && isHinted(name, hints) && !built.isCurrent()
	}
	if stale {
		clear(r.found)
		r.findStores()
		maps.DeleteFunc(r.packages, func(name string, built *packageFile) bool { return !built.isCurrent() || r.isProjectCode(name) })
	}
	return stale
}

// resolve gives the path of the unit that a project file in dir means by a specifier.
func (r *resolver) resolve(dir, specifier string) (string, error) {
	b := r.builder
	if _, virtual := b.options.Modules[specifier]; virtual {
		return b.shown(specifier), nil
	}
	relative := strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../") || specifier == "." || specifier == ".."
	if relative {
		if name := r.nearby(path.Join(dir, specifier)); name != "" {
			return b.shown(name), nil
		}
	}
	key := [2]string{dir, specifier}
	if name := r.found[key]; name != "" && (r.packages[name] != nil || b.exists(name)) {
		return b.shown(name), nil
	}
	name := r.ask(dir, specifier, forBrowser)
	if name == "" {
		name = r.ask(dir, specifier, forAnywhere) // the browser's file may be missing
	}
	if name == "" {
		return "", r.notFound(dir, specifier, relative)
	}
	if !r.isProjectCode(name) {
		var err error
		name, err = r.entryPoint(name, func() string { return r.ask(dir, specifier, forAnywhere) })
		if err != nil {
			return "", err
		}
	}
	r.found[key] = name
	return b.shown(name), nil
}

// nearby finds project code by a relative path without the cost of asking esbuild. It gives "" for anything else.
func (r *resolver) nearby(stem string) string {
	names := []string{stem + ".ts", stem, strings.TrimSuffix(stem, ".js") + ".ts", path.Join(stem, "index.ts"), stem + ".json"}
	if r.realDir == "" { // there is no folder for esbuild to look in
		names = append(names, stem+".js", strings.TrimSuffix(stem, ".mjs")+".mts", path.Join(stem, "index.js"))
	}
	for _, name := range names {
		if r.builder.entries[name] {
			return name
		}
		if isJavaScript(name) && r.realDir != "" {
			continue // a browser field may replace it
		}
		if r.builder.exists(name) {
			name = r.realName(name)
			if r.isProjectCode(name) {
				return name
			}
		}
	}
	return ""
}

// flavour says which of a package's builds is wanted.
type flavour bool

const (
	forBrowser  flavour = true
	forAnywhere flavour = false
)

func (r *resolver) buildOptions(wanted flavour) api.BuildOptions {
	options := api.BuildOptions{
		AbsWorkingDir: r.realDir, Bundle: true, Platform: api.PlatformNeutral, MainFields: []string{"module", "main"},
		Format: api.FormatCommonJS, Target: api.ES2022, Supported: beyondGoja, Define: defines, External: []string{unit.API},
		Loader: map[string]api.Loader{".css": api.LoaderEmpty, ".module.css": api.LoaderEmpty},
	}
	if wanted == forBrowser {
		// A worker is a browser with no DOM, as scripts are.
		options.Platform, options.Conditions = api.PlatformBrowser, []string{"worker", "module"}
		options.MainFields = []string{"browser", "module", "main"}
	}
	return options
}

// ask has esbuild resolve a specifier, with the project's tsconfig paths. It gives "" if nothing matches.
func (r *resolver) ask(dir, specifier string, wanted flavour) (name string) {
	if r.realDir == "" {
		return ""
	}
	options := r.buildOptions(wanted)
	options.Stdin = &api.StdinOptions{}
	options.Plugins = []api.Plugin{{Name: "resolve", Setup: func(build api.PluginBuild) {
		build.OnStart(func() (api.OnStartResult, error) {
			result := build.Resolve(specifier, api.ResolveOptions{ResolveDir: r.fullPath(dir), Kind: api.ResolveJSImportStatement})
			switch {
			case len(result.Errors) > 0 || result.External:
			case result.Namespace == "file":
				name = r.nameOf(result.Path)
			case result.Namespace == "":
				name = disabledPrefix + result.Path
			}
			return api.OnStartResult{}, nil
		})
	}}}
	api.Build(options)
	return name
}

var nodeModules = strings.Fields(`assert async_hooks buffer child_process cluster crypto dgram dns events fs http http2 https module net os
	path perf_hooks process querystring readline stream string_decoder timers tls tty url util v8 vm worker_threads zlib`)

func nodeBuiltIn(specifier string) *diag.Diagnostic {
	if first, _, _ := strings.Cut(specifier, "/"); !strings.HasPrefix(specifier, "node:") && !slices.Contains(nodeModules, first) {
		return nil
	}
	problem := diag.Errorf(diag.Place{}, "%q is built into Node, and scripts do not run in Node", specifier)
	problem.Notes = []string{"use Assets and Save for files, or a package that works in a browser"}
	return problem
}

func (r *resolver) notFound(dir, specifier string, relative bool) error {
	if problem := nodeBuiltIn(specifier); problem != nil {
		return problem
	}
	problem := diag.Errorf(diag.Place{}, "cannot find %q", specifier)
	if !relative {
		if problem.Suggest(specifier, []string{unit.API}).Suggestion == "" {
			problem.Notes = []string{"if it is a package, run `npm install` for it in the project's folder"}
		}
		return problem
	}
	var siblings []string
	for name := range r.builder.entries {
		if path.Dir(name) == path.Join(dir, path.Dir(specifier)) {
			siblings = append(siblings, strings.TrimSuffix(path.Base(name), ".ts"))
		}
	}
	slices.Sort(siblings)
	if nearest := diag.Nearest(path.Base(specifier), siblings); nearest != "" {
		problem.Suggestion = strings.TrimSuffix(specifier, path.Base(specifier)) + nearest
	}
	return problem
}
