package builder

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file finds all the package files that an entry point leads to.

// disabledPrefix is how esbuild names what a browser field sets to false.
const disabledPrefix = "(disabled):"

// metafile is esbuild's account of a build.
type metafile struct {
	Inputs map[string]struct {
		Imports []metaImport
		Format  string
	}
}

type metaImport struct {
	Path, Kind, Original string
	External             bool
}

// link is a specifier as a file uses it. A package may answer an import and a require differently.
type link struct {
	specifier string
	required  bool
}

// node is one package file.
type node struct {
	isModule bool
	links    map[link]string // the name of each file that it imports
}

// graph holds nodes by name. The project code that they import is not in it, nor are files that were read as outlines.
type graph map[string]node

// explore has esbuild bundle an entry point, for its account of what it read and for its errors.
func (r *resolver) explore(entry string, wanted flavour) (graph, error) {
	if strings.HasPrefix(entry, disabledPrefix) {
		return graph{entry: {}}, nil
	}
	if r.explorers[wanted] == nil {
		explorer, err := api.Context(r.exploreOptions(wanted))
		if err != nil {
			return nil, err
		}
		r.explorers[wanted] = explorer
	}
	r.exploring, r.outlined = entry, map[string]bool{}
	result := r.explorers[wanted].Rebuild()
	if len(result.Errors) > 0 && len(r.outlined) > 0 { // an outline may lack an export that its file has
		r.outlined = nil
		result = r.explorers[wanted].Rebuild()
	}
	if len(result.Errors) > 0 {
		return nil, r.packageError(result.Errors[0])
	}
	var meta metafile
	if err := json.Unmarshal([]byte(result.Metafile), &meta); err != nil {
		return nil, err
	}
	return r.graphOf(meta), nil
}

func (r *resolver) exploreOptions(wanted flavour) api.BuildOptions {
	// start imports unused, which imports the entry point. As unused claims to have no
	// side effects, esbuild reads and checks all that lies behind it, and prints none of that.
	const start, unused = "filbert-start", "filbert-unused"
	options := r.buildOptions(wanted)
	options.EntryPoints, options.TsconfigRaw, options.Metafile = []string{start}, pinnedConfig, true
	var lock sync.Mutex
	options.Plugins = []api.Plugin{{Name: "explore", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^(" + start + "|" + unused + ")$"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: args.Path, Namespace: start, SideEffects: api.SideEffectsFalse}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: start}, func(file api.OnLoadArgs) (api.OnLoadResult, error) {
			next := unused
			if file.Path == unused {
				next = r.fullPath(r.exploring)
			}
			return api.OnLoadResult{Contents: new("import " + strconv.Quote(next)), ResolveDir: r.realDir}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "file"}, func(file api.OnLoadArgs) (api.OnLoadResult, error) {
			lock.Lock()
			defer lock.Unlock()
			name := r.nameOf(file.Path)
			if r.isProjectCode(name) && filepath.Ext(file.Path) != ".json" {
				return api.OnLoadResult{Contents: new("module.exports = {}"), Loader: api.LoaderJS}, nil
			}
			if built := r.packages[name]; r.outlined != nil && built != nil && built.settled && built.isModule && r.isWhole(name, map[string]bool{}) {
				r.outlined[name] = true
				return api.OnLoadResult{Contents: new(built.outline()), Loader: api.LoaderJS}, nil
			}
			return api.OnLoadResult{}, nil
		})
	}}}
	return options
}

// outline stands in for an ES module that is built already, with enough to check the names that others
// import from it. esbuild's own cache misses every file of a package whose package.json has a "type",
// so without this each add-on of three would parse all of three again.
func (p *packageFile) outline() string {
	var text strings.Builder
	text.WriteString("var value; export {")
	for _, export := range p.unit.FixedExports {
		text.WriteString("value as " + jsonc.NewString(export.Name).String() + ",")
	}
	return text.String() + "}"
}

// closeExplorers frees the syntax trees that spared each entry point from parsing its package again.
func (r *resolver) closeExplorers() {
	for _, explorer := range r.explorers {
		explorer.Dispose()
	}
	clear(r.explorers)
}

func (r *resolver) graphOf(meta metafile) graph {
	names := map[string]string{}
	for input := range meta.Inputs {
		file, _, _ := strings.Cut(input, " with {") // an import's attributes
		if strings.HasPrefix(input, disabledPrefix) {
			names[input] = input
		} else if isFile(r.fullPath(file)) {
			names[input] = r.nameOf(r.fullPath(file))
		}
	}
	found := graph{}
	for input, name := range names {
		if r.outlined[name] || r.isProjectCode(name) && filepath.Ext(name) != ".json" {
			continue
		}
		file := node{isModule: meta.Inputs[input].Format == "esm" && !isData(name), links: map[link]string{}}
		for _, imported := range meta.Inputs[input].Imports {
			if !imported.External {
				// What is no file, such as a data: URL, gets no name, and is built into its importer.
				file.links[link{imported.Original, strings.HasPrefix(imported.Kind, "require")}] = r.jsonAsRequired(names[imported.Path])
			}
		}
		found[r.jsonAsRequired(name)] = file
	}
	return found
}

// requiredSuffix names the package file for a JSON file that is project code too. require gives the data itself, and not a module.
const requiredSuffix = " (required)"

func (r *resolver) jsonAsRequired(name string) string {
	if filepath.Ext(name) == ".json" && r.isProjectCode(name) {
		return name + requiredSuffix
	}
	return name
}

func (r *resolver) packageError(message api.Message) *diag.Diagnostic {
	problem := fromMessage(message)
	if missing, ok := strings.CutPrefix(problem.Message, "Could not resolve "); ok {
		if builtIn := nodeBuiltIn(strings.Trim(missing, `"`)); builtIn != nil {
			problem.Message, problem.Notes = "the package cannot be used: "+builtIn.Message, builtIn.Notes
		}
	}
	return problem
}

// entryPoint builds the package file that a browser would get, with all that it imports, and gives its name.
//
// Scripts have no DOM. So if the browser's files do not build, or need a DOM where the others do not, it
// takes the others, which plain finds. A package is then never worse off for having a browser build.
func (r *resolver) entryPoint(name string, plain func() string) (string, error) {
	if chosen := r.entryPoints[name]; chosen != "" && r.isWhole(chosen, map[string]bool{}) {
		return chosen, nil
	}
	chosen := name
	files, err := r.explore(name, forBrowser)
	settled := err == nil && !r.mayDifferInBrowser(files)
	if !settled {
		if other := plain(); other != "" && !r.isProjectCode(other) {
			others, otherErr := r.explore(other, forAnywhere)
			if otherErr == nil && (err != nil || r.addsNeedOfDOM(files, others)) {
				chosen, files, err = other, others, nil
			}
		}
	}
	if err == nil {
		err = r.buildPackages(files, settled)
	}
	if err != nil {
		return "", err
	}
	r.entryPoints[name] = chosen
	return chosen, nil
}

// isWhole reports whether a file is built, and so is all that it imports.
func (r *resolver) isWhole(name string, seen map[string]bool) bool {
	if seen[name] {
		return true
	}
	seen[name] = true
	built := r.packages[name]
	if built == nil {
		return r.isProjectCode(name) && r.builder.exists(name)
	}
	for _, target := range built.unit.Imports {
		if !r.isWhole(strings.TrimPrefix(target, r.builder.options.Prefix), seen) {
			return false
		}
	}
	return true
}

// mayDifferInBrowser spares the usual package a second exploration.
func (r *resolver) mayDifferInBrowser(files graph) bool {
	dirs := map[string]bool{}
	for name := range files {
		dirs[filepath.Dir(r.fullPath(name))] = true
	}
	read := map[string]bool{}
	for start := range dirs {
		for dir := range foldersUpFrom(start) {
			if read[dir] {
				break
			}
			read[dir] = true
			manifest, _ := os.ReadFile(filepath.Join(dir, "package.json")) // most folders have none
			if browserKey.Match(manifest) {
				return true
			}
		}
	}
	return false
}

var browserKey = regexp.MustCompile(`"(browser|worker)"\s*:`)

// browserGlobals are what a browser build is likely to rely on, and scripts lack.
var browserGlobals = strings.Fields(`window document navigator location localStorage crypto fetch XMLHttpRequest WebSocket Worker DOMParser`)

// addsNeedOfDOM reports whether a file that only a browser gets uses one of browserGlobals, and never tests for it with typeof.
func (r *resolver) addsNeedOfDOM(browser, plain graph) bool {
	// esbuild replaces only the uses that no declaration binds.
	const marker = "__filbertLacks_"
	marked := map[string]string{}
	for _, global := range browserGlobals {
		marked[global] = marker + global
	}
	for _, name := range slices.Sorted(maps.Keys(browser)) {
		if _, shared := plain[name]; shared {
			continue
		}
		content, err := os.ReadFile(r.fullPath(name))
		if err != nil {
			continue // it is disabled
		}
		code := string(api.Transform(string(content), api.TransformOptions{Define: marked}).Code)
		for _, use := range marked {
			if strings.Contains(code, use) && !strings.Contains(code, "typeof "+use) {
				return true
			}
		}
	}
	return false
}
