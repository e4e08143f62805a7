package builder

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
)

// resolver finds what a specifier means, and bundles the npm packages among those.
type resolver struct {
	builder  *Builder
	realDir  string
	found    map[[2]string]string // by folder and specifier, for those that esbuild had to find
	packages map[string]*bundled
}

type bundled struct {
	unit   *unit.Unit
	inputs map[string]string // each file's size and time
}

func newResolver(b *Builder) *resolver {
	r := &resolver{builder: b, found: map[[2]string]string{}, packages: map[string]*bundled{}}
	if b.options.Dir != "" {
		// esbuild answers with real paths.
		r.realDir, _ = filepath.Abs(b.options.Dir)
		if real, err := filepath.EvalSymlinks(r.realDir); err == nil {
			r.realDir = real
		}
	}
	return r
}

func stamp(file string) string {
	info, err := os.Stat(file)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// refresh forgets what the hinted files may have made stale, and reports whether imports need resolving again.
func (r *resolver) refresh(hints []string, failing bool) bool {
	matters := func(hint string) bool {
		base := path.Base(hint)
		return strings.HasPrefix(base, "tsconfig") || strings.HasPrefix(base, "package") || strings.HasSuffix(base, "js") ||
			failing && (path.Ext(base) == ".json" || path.Ext(base) == ".ts")
	}
	if hints != nil && !slices.ContainsFunc(hints, matters) {
		return false
	}
	clear(r.found)
	maps.DeleteFunc(r.packages, func(_ string, built *bundled) bool {
		for file, was := range built.inputs {
			if stamp(file) != was {
				return true
			}
		}
		return false
	})
	return true
}

// resolve gives the path of the unit that a file in dir means by a specifier.
func (r *resolver) resolve(dir, specifier string) (string, error) {
	b := r.builder
	if _, virtual := b.options.Modules[specifier]; virtual {
		return b.shown(specifier), nil
	}
	relative := strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../") || specifier == "." || specifier == ".."
	if relative {
		stem := path.Join(dir, specifier)
		for _, name := range []string{stem + ".ts", stem, strings.TrimSuffix(stem, ".js") + ".ts", path.Join(stem, "index.ts"), stem + ".json"} {
			if isProjectFile(name) && (b.entries[name] || b.exists(name)) {
				return b.shown(name), nil
			}
		}
	}
	key := [2]string{dir, specifier}
	if target := r.found[key]; target != "" && (r.packages[target] != nil || b.exists(strings.TrimPrefix(target, b.options.Prefix))) {
		return target, nil
	}
	full := r.ask(dir, specifier)
	if full == "" {
		return "", r.notFound(dir, specifier, relative)
	}
	name, err := filepath.Rel(r.realDir, full)
	if err != nil {
		return "", err
	}
	name = filepath.ToSlash(name)
	if !isProjectFile(name) || strings.Contains(name, "node_modules/") {
		if r.packages[b.shown(name)] == nil {
			if err := r.bundle(full, b.shown(name)); err != nil {
				return "", err
			}
		}
	}
	r.found[key] = b.shown(name)
	return b.shown(name), nil
}

func isProjectFile(name string) bool {
	return strings.HasSuffix(name, ".ts") && !strings.HasSuffix(name, ".d.ts") || strings.HasSuffix(name, ".json")
}

func (r *resolver) buildOptions() api.BuildOptions {
	return api.BuildOptions{
		AbsWorkingDir: r.realDir, Bundle: true, Platform: api.PlatformNeutral, MainFields: []string{"module", "main"},
		Format: api.FormatCommonJS, Target: api.ES2022, Supported: beyondGoja, Define: defines, External: []string{unit.API},
	}
}

// ask has esbuild resolve a specifier, with the project's tsconfig paths. It gives "" if nothing matches.
func (r *resolver) ask(dir, specifier string) (full string) {
	if r.realDir == "" {
		return ""
	}
	options := r.buildOptions()
	options.Stdin = &api.StdinOptions{}
	options.Plugins = []api.Plugin{{Name: "resolve", Setup: func(build api.PluginBuild) {
		build.OnStart(func() (api.OnStartResult, error) {
			result := build.Resolve(specifier, api.ResolveOptions{ResolveDir: filepath.Join(r.realDir, filepath.FromSlash(dir)), Kind: api.ResolveJSImportStatement})
			if len(result.Errors) == 0 && !result.External && result.Namespace == "file" {
				full = result.Path
			}
			return api.OnStartResult{}, nil
		})
	}}}
	api.Build(options)
	return full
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

// bundle makes one unit of a package's entry point and all that it imports.
func (r *resolver) bundle(full, name string) error {
	options := r.buildOptions()
	options.EntryPoints, options.Outfile = []string{full}, "package.js"
	options.TsconfigRaw, options.KeepNames, options.Metafile = pinnedConfig, true, true
	options.Sourcemap, options.SourcesContent = api.SourceMapExternal, api.SourcesContentExclude
	result := api.Build(options)
	if len(result.Errors) > 0 {
		problem := fromMessage(result.Errors[0])
		if missing, ok := strings.CutPrefix(problem.Message, "Could not resolve "); ok {
			if builtIn := nodeBuiltIn(strings.Trim(missing, `"`)); builtIn != nil {
				problem.Message, problem.Notes = "the package cannot be used: "+builtIn.Message, builtIn.Notes
			}
		}
		return problem
	}
	data := unit.Data{Path: name, Package: true}
	for _, output := range result.OutputFiles {
		if strings.HasSuffix(output.Path, ".js.map") {
			data.Map = string(output.Contents)
		} else if strings.HasSuffix(output.Path, ".js") {
			data.Code = string(output.Contents)
		}
	}
	compiled, err := unit.Compile(&data)
	if err != nil {
		return err
	}
	var meta struct{ Inputs map[string]json.RawMessage }
	if err := json.Unmarshal([]byte(result.Metafile), &meta); err != nil {
		return err
	}
	built := &bundled{unit.New(data, compiled), map[string]string{}}
	for input := range meta.Inputs {
		file := filepath.Join(r.realDir, filepath.FromSlash(input))
		built.inputs[file] = stamp(file)
	}
	r.packages[name] = built
	return nil
}
