package builder

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/filbert/filbert/scripting/internal/walk"
)

// This file gives each file one name, and tells project code, which is reloaded live, from package files, which run as they are.

func isJavaScript(name string) bool { return path.Ext(name) == ".js" || path.Ext(name) == ".mjs" }

func loaderFor(name string) api.Loader {
	if isJavaScript(name) {
		return api.LoaderJS
	}
	return api.LoaderTS
}

// isProjectCode goes by a file's real place, so a workspace package that is linked into node_modules counts.
func (r *resolver) isProjectCode(name string) bool {
	switch {
	case r.isInstalled(name) || strings.HasPrefix(name, disabledPrefix):
		return false
	case isJavaScript(name):
		if _, known := r.scripts[name]; !known {
			r.scripts[name] = r.classify(name, script{})
		}
		return r.scripts[name].isModule
	}
	return slices.Contains([]string{".ts", ".mts", ".json"}, path.Ext(name)) && !strings.HasSuffix(name, ".d.ts")
}

// isInstalled reports whether a package manager put a file where it is. Its own links, such as pnpm's, lead into a node_modules too.
func (r *resolver) isInstalled(name string) bool {
	if strings.HasPrefix(name, "node_modules/") || strings.Contains(name, "/node_modules/") {
		return true
	}
	full := filepath.ToSlash(r.fullPath(name))
	return slices.ContainsFunc(r.stores, func(store string) bool {
		return under(full, store) && (strings.HasPrefix(name, "../") || !under(filepath.ToSlash(r.realDir), store))
	})
}

// findStores allows for a node_modules that is itself a link, to a folder of any name.
func (r *resolver) findStores() {
	r.stores = nil
	if r.realDir == "" {
		return
	}
	for dir := range foldersUpFrom(r.realDir) {
		if real, err := filepath.EvalSymlinks(filepath.Join(dir, "node_modules")); err == nil {
			r.stores = append(r.stores, filepath.ToSlash(real))
		}
	}
}

func foldersUpFrom(dir string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for yield(dir) && filepath.Dir(dir) != dir {
			dir = filepath.Dir(dir)
		}
	}
}

// nearestFile finds a file in a folder or the closest one above it, or gives "".
func nearestFile(from, base string) string {
	for dir := range foldersUpFrom(from) {
		if isFile(filepath.Join(dir, base)) {
			return filepath.Join(dir, base)
		}
	}
	return ""
}

func isFile(full string) bool {
	info, err := os.Stat(full)
	return err == nil && info.Mode().IsRegular()
}

// relative gives the slash path to a place from the project's real folder.
func (r *resolver) relative(full string) string {
	name, err := filepath.Rel(r.realDir, full)
	if err != nil {
		name = full // it is on another drive
	}
	return filepath.ToSlash(name)
}

// nameOf gives the name of the file at a real place. If the project holds a link to its folder, the name goes through the link, as an entry's does.
func (r *resolver) nameOf(full string) string {
	name := r.relative(full)
	if r.builder.entries[name] || r.isInstalled(name) {
		return name
	}
	if r.linked == nil {
		r.findLinked()
	}
	if dir, found := r.linked[filepath.Dir(full)]; found {
		return path.Join(dir, filepath.Base(full))
	}
	return name
}

func (r *resolver) findLinked() {
	r.linked = map[string]string{}
	dirs := map[string]bool{}
	for name := range r.builder.entries {
		dirs[path.Dir(name)] = true
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		real, err := filepath.EvalSymlinks(r.fullPath(dir))
		if _, taken := r.linked[real]; err == nil && !taken && !dirs[r.relative(real)] {
			r.linked[real] = dir
		}
	}
}

// realName gives the one name of a file that a path may reach through links.
func (r *resolver) realName(name string) string {
	if r.realDir == "" {
		return name
	}
	dir, err := filepath.EvalSymlinks(r.fullPath(path.Dir(name)))
	if err != nil {
		return name
	}
	return r.nameOf(filepath.Join(dir, path.Base(name)))
}

// script is a JavaScript file outside node_modules, as last read.
type script struct {
	content  string
	isModule bool
}

// reclassify reports whether an edit has made project code of a package file, or the reverse.
func (r *resolver) reclassify(hints []string) (changed bool) {
	for name, was := range r.scripts {
		switch {
		case !isHinted(name, hints):
		case !r.builder.exists(name):
			delete(r.scripts, name)
			changed = true
		default:
			r.scripts[name] = r.classify(name, was)
			changed = changed || r.scripts[name].isModule != was.isModule
		}
	}
	return changed
}

// classify takes a file for project code if it is an ES module whose imports are all declarations.
// One that calls require or import(), or is too large for a source file, needs the package loader.
func (r *resolver) classify(name string, was script) script {
	content, err := r.builder.content(name)
	switch {
	case err != nil:
		return script{}
	case content == was.content && content != "":
		return was
	case strings.TrimSpace(content) == "" || checkNesting(name, content) != nil:
		return script{content, true} // half saved, or for the project's build to refuse
	}
	result := api.Build(api.BuildOptions{
		Stdin:  &api.StdinOptions{Contents: content, Sourcefile: path.Base(name), Loader: api.LoaderJS},
		Bundle: true, External: []string{"*"}, Format: api.FormatCommonJS, Metafile: true, // as an ES module, sloppy code such as `with` would be a mistake
	})
	var meta metafile
	if json.Unmarshal([]byte(result.Metafile), &meta) != nil {
		return script{content, was.isModule || was.content == ""} // it has a mistake, which either build will name
	}
	isModule := false
	for _, input := range meta.Inputs {
		isModule = input.Format == "esm" && !slices.ContainsFunc(input.Imports, func(i metaImport) bool { return i.Kind != "import-statement" })
	}
	return script{content, isModule}
}

// Followed lists the places, outside what a watcher of the project sees, that the last build read editable files from.
func (b *Builder) Followed() []string { return b.followed }

func (b *Builder) findFollowed(projectCode map[string]bool) {
	r := b.resolver
	if r.realDir == "" {
		return
	}
	names := slices.Collect(maps.Keys(projectCode))
	for name, built := range r.packages {
		if !built.installed {
			names = append(names, name)
		}
	}
	followed := map[string]bool{}
	for _, name := range names {
		if slices.ContainsFunc(strings.Split(name, "/"), walk.Ignores) { // ".." is among those
			followed[r.placeToWatch(name)] = true
		}
	}
	b.followed = slices.Sorted(maps.Keys(followed))
}

// placeToWatch gives a file's whole package, so that a new file in it is seen. It never gives a folder
// that holds the project, which may be as large as a home folder.
func (r *resolver) placeToWatch(name string) string {
	dir := path.Dir(name)
	places := []string{dir}
	if manifest := nearestFile(r.fullPath(dir), "package.json"); manifest != "" {
		places = []string{r.relative(filepath.Dir(manifest)), dir}
	}
	for _, place := range places {
		holdsProject := place == "." || path.Base(place) == ".."
		if !holdsProject && (place == dir || !slices.ContainsFunc(strings.Split(name[len(place)+1:], "/"), walk.Ignores)) {
			return place
		}
	}
	return name
}
