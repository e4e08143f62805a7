package builder

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/filbert/filbert/scripting/internal/buildcache"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file makes a unit of each package file, so that all who import it share one copy.

// packageFile is a file that runs as it is, built.
type packageFile struct {
	node
	unit      *unit.Unit
	warnings  diag.List
	installed bool
	// settled is true if neither the file nor any that it leads to has a browser build to choose or refuse.
	settled bool
	stamps  map[string]string // of the file, and of the package.json that says how to read it
}

// stamp changes when a file does. An author's file goes by its content, since an edit may keep its size and time.
func stamp(file string, installed bool) string {
	if !installed {
		content, err := os.ReadFile(file)
		return fmt.Sprint(sha256.Sum256(content), err == nil)
	}
	info, err := os.Stat(file)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

func (p *packageFile) isCurrent() bool {
	for file, was := range p.stamps {
		if stamp(file, p.installed) != was {
			return false
		}
	}
	return true
}

// sourceOf gives the place of the file that a package file is built from.
func (r *resolver) sourceOf(name string) string {
	return r.fullPath(strings.TrimSuffix(name, requiredSuffix))
}

// buildPackages builds the files of a graph that are new, or whose imports no longer lead where they did.
func (r *resolver) buildPackages(files graph, settled bool) error {
	var names []string
	var fresh []*packageFile
	manifests := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if known := r.packages[name]; known != nil && (maps.Equal(known.links, files[name].links) || r.isWhole(name, map[string]bool{})) {
			continue
		}
		built := &packageFile{node: files[name], installed: r.isInstalled(name), settled: settled}
		if strings.HasPrefix(name, disabledPrefix) {
			built.installed = true
		} else {
			source := r.sourceOf(name)
			dir := filepath.Dir(source)
			if _, known := manifests[dir]; !known {
				manifests[dir] = nearestFile(dir, "package.json")
			}
			built.stamps = map[string]string{source: stamp(source, built.installed), manifests[dir]: stamp(manifests[dir], built.installed)}
		}
		names, fresh = append(names, name), append(fresh, built)
	}
	units, err := r.convert(names, files)
	if err != nil {
		return err
	}
	failures := make([]error, len(units))
	inParallel(len(units), func(i int) {
		var compiled *unit.Compiled
		compiled, failures[i] = unit.Compile(&units[i], rewrite.Live)
		fresh[i].unit = unit.New(units[i], compiled)
		if !fresh[i].installed {
			fresh[i].warnings = unit.MissingRegExpFlags(&units[i])
		}
	})
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	for i, name := range names {
		r.packages[name] = fresh[i]
	}
	return nil
}

// batchSize bounds the files of one esbuild build. It links each entry point with tables as long
// as the whole build, so one build of hundreds of files takes time by the square of their number.
const batchSize = 96

// convert turns each of some files into CommonJS, with each specifier replaced by the path of the unit that it means.
func (r *resolver) convert(names []string, files graph) ([]unit.Data, error) {
	results, err := r.resultsFor(names, files)
	if err != nil {
		return nil, err
	}
	targets := map[string]bool{}
	for _, file := range files {
		for _, name := range file.links {
			targets[r.builder.shown(name)] = true
		}
	}
	units := make([]unit.Data, len(names))
	for i, name := range names {
		result := results[name]
		units[i] = unit.Data{
			Path: r.builder.shown(name), Dialect: unit.Dialect, Package: true, ESModule: files[name].isModule,
			Code: result.Code, Map: result.Map, Imports: map[string]string{},
		}
		for _, specifier := range result.Imports {
			if target := strings.TrimPrefix(specifier, unit.ImportPrefix); targets[target] {
				units[i].Imports[specifier] = target
			}
		}
	}
	return units, nil
}

// resultsFor gives esbuild's output for each file, from the cache where it can. A disabled file has none.
func (r *resolver) resultsFor(names []string, files graph) (map[string]buildcache.Result, error) {
	results, keys := map[string]buildcache.Result{}, r.packageKeys(names, files)
	var missing []string
	for _, name := range names {
		if result, found := r.builder.cache.Get(keys[name]); found {
			results[name] = result
		} else if !strings.HasPrefix(name, disabledPrefix) {
			missing = append(missing, name)
		}
	}
	links := r.linkPlugin(files)
	batches := slices.Collect(slices.Chunk(missing, batchSize))
	outputs, failures := make([][]output, len(batches)), make([]error, len(batches))
	inParallel(len(batches), func(i int) { outputs[i], failures[i] = r.convertBatch(batches[i], links) })
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	keysNow := r.packageKeys(missing, files) // an install may have been under way
	for i, made := range slices.Concat(outputs...) {
		name := missing[i]
		results[name] = made.Result
		if key, cacheable := keys[name]; cacheable && key == keysNow[name] && made.alone {
			r.builder.cache.Put(key, made.Result)
		}
	}
	return results, nil
}

// output is a converted package file.
type output struct {
	buildcache.Result
	// alone is false if other files had a part in it. For require("./locale/" + name), esbuild builds in all that a folder holds.
	alone bool
}

// convertBatch is one esbuild build.
func (r *resolver) convertBatch(names []string, links api.Plugin) ([]output, error) {
	options := r.buildOptions(forBrowser)
	options.TsconfigRaw, options.KeepNames, options.Metafile = pinnedConfig, true, true
	options.Outdir, options.Sourcemap, options.SourcesContent = r.realDir, api.SourceMapExternal, api.SourcesContentExclude
	options.Plugins = []api.Plugin{links, dataPlugin}
	for i, name := range names {
		options.EntryPointsAdvanced = append(options.EntryPointsAdvanced, api.EntryPoint{InputPath: r.sourceOf(name), OutputPath: outputName(i)})
	}
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return nil, r.packageError(result.Errors[0])
	}
	var meta struct {
		Outputs map[string]struct {
			EntryPoint string
			Imports    []metaImport
		}
	}
	if err := json.Unmarshal([]byte(result.Metafile), &meta); err != nil {
		return nil, err
	}
	written := map[string]string{}
	for _, file := range result.OutputFiles {
		written[filepath.Base(file.Path)] = string(file.Contents)
	}
	outputs := make([]output, len(names))
	for i, name := range names {
		file, made := outputName(i)+".js", &outputs[i]
		made.Code, made.Map = written[file], written[file+".map"]
		made.alone = meta.Outputs[file].EntryPoint == name && !strings.Contains(made.Code, "var __glob")
		for _, imported := range meta.Outputs[file].Imports {
			made.Imports = append(made.Imports, imported.Path)
		}
	}
	return outputs, nil
}

// outputName names a result that is never written.
func outputName(i int) string { return "filbert-unit-" + strconv.Itoa(i) }

// linkPlugin keeps every import out of the file that is being built.
func (r *resolver) linkPlugin(files graph) api.Plugin {
	byPlace := make(map[string]node, len(files))
	for name, file := range files {
		place := r.sourceOf(name)
		if !r.isInstalled(name) {
			if real, err := filepath.EvalSymlinks(place); err == nil {
				place = real
			}
		}
		byPlace[place] = file
	}
	return api.Plugin{Name: "link", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.Kind == api.ResolveEntryPoint {
				return api.OnResolveResult{}, nil
			}
			required := args.Kind == api.ResolveJSRequireCall || args.Kind == api.ResolveJSRequireResolve
			specifier := args.Path // the API, or an optional package that is not there
			if target, found := byPlace[args.Importer].links[link{args.Path, required}]; target != "" {
				specifier = r.builder.shown(target)
			} else if found {
				return api.OnResolveResult{}, nil
			}
			if !required {
				specifier = unit.ImportPrefix + specifier
			}
			return api.OnResolveResult{Path: specifier, External: true}, nil
		})
	}}
}

func isData(name string) bool { return filepath.Ext(name) == ".json" || filepath.Ext(name) == ".txt" }

// dataPlugin makes CommonJS of a data file. As an entry point, esbuild would have it export nothing.
var dataPlugin = api.Plugin{Name: "data", Setup: func(build api.PluginBuild) {
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "file"}, func(file api.OnLoadArgs) (api.OnLoadResult, error) {
		if !isData(file.Path) {
			return api.OnLoadResult{}, nil
		}
		content, err := os.ReadFile(file.Path)
		value := jsonc.NewString(strings.TrimPrefix(string(content), "\ufeff")).String()
		if filepath.Ext(file.Path) == ".json" {
			value = "JSON.parse(" + value + ")"
		}
		return api.OnLoadResult{Contents: new("module.exports = " + value), Loader: api.LoaderJS}, err
	})
}}
