package builder

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/filbert/filbert/scripting/internal/buildcache"
	"github.com/filbert/filbert/scripting/internal/unit"
)

// This file says what esbuild's output for a file depends on, so that the next process can use it again.
//
// Only that output is kept. Imports are resolved, and files are compiled and checked, in every
// process, so errors and warnings never come from the cache.

// ownSource holds every option and plugin that esbuild is given. A version number would not do: it stays the
// same while someone works on Filbert. Nor would the executable, which changes with each edit to a host.
//
//go:embed *.go
var ownSource embed.FS

// maker stands for the code that builds. known is false if there is no telling which that is.
var maker = sync.OnceValues(func() (key buildcache.Key, known bool) {
	esbuild := esbuildVersion()
	inputs := []string{esbuild, runtime.Version(), runtime.GOOS, runtime.GOARCH, unit.API, unit.ImportPrefix}
	names, err := fs.Glob(ownSource, "*.go")
	for _, name := range names {
		content, _ := ownSource.ReadFile(name) // it has just been listed
		inputs = append(inputs, string(content))
	}
	return buildcache.KeyOf(inputs...), esbuild != "" && err == nil
})

// esbuildVersion gives its module's checksum. A copy in a folder has none and may have been edited, so the executable stands for it.
func esbuildVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			if module.Path == "github.com/evanw/esbuild" && module.Replace == nil && module.Sum != "" {
				return module.Sum
			}
		}
	}
	if executable, err := os.Executable(); err == nil && isFile(executable) {
		return executable + " " + stamp(executable, true)
	}
	return ""
}

// openCache gives nil if there is to be none.
func (b *Builder) openCache() *buildcache.Cache {
	if b.options.CacheDir == "" || b.resolver.realDir == "" {
		return nil
	}
	key, known := maker()
	if !known {
		return nil
	}
	return buildcache.Open(b.options.CacheDir, b.shown(b.resolver.realDir), key)
}

func projectKey(name, content string) buildcache.Key {
	return buildcache.KeyOf("project", name, content)
}

// packageKeys gives the key of each package file that can be cached, by name.
func (r *resolver) packageKeys(names []string, files graph) map[string]buildcache.Key {
	if r.builder.cache == nil {
		return nil
	}
	keys, above := map[string]buildcache.Key{}, manifests{}
	for _, name := range names {
		// The others are few, and may be behind a link. A data file is not read by esbuild, but by dataPlugin.
		if !r.isInstalled(name) || isData(name) {
			continue
		}
		place := r.sourceOf(name)
		content, err := os.ReadFile(place)
		if err != nil {
			continue
		}
		links, allFiles := r.linksAsText(files[name])
		sourceMaps, allFound := sourceMapsOf(filepath.Dir(place), string(content))
		if allFiles && allFound {
			keys[name] = buildcache.KeyOf(slices.Concat([]string{"package", r.realDir, name, string(content), above.from(filepath.Dir(place)), links}, sourceMaps)...)
		}
	}
	return keys
}

// linksAsText says where each import leads. allFiles is false if esbuild is left to deal with one of them.
func (r *resolver) linksAsText(file node) (text string, allFiles bool) {
	var lines []string
	for link, target := range file.links {
		if target == "" {
			return "", false
		}
		lines = append(lines, fmt.Sprintf("%q %t %q\n", link.specifier, link.required, r.builder.shown(target)))
	}
	slices.Sort(lines)
	return strings.Join(lines, ""), true
}

// manifests holds, by folder, a hash of the package.json in it and of those above it. They say what kind of module a file is.
type manifests map[string]string

func (m manifests) from(dir string) string {
	if m[dir] == "" {
		inputs := []string{contentOrError(filepath.Join(dir, "package.json"))}
		if parent := filepath.Dir(dir); parent != dir {
			inputs = append(inputs, m.from(parent))
		}
		key := buildcache.KeyOf(inputs...)
		m[dir] = string(key[:])
	}
	return m[dir]
}

func contentOrError(place string) string {
	if !isFile(place) {
		return "no file"
	}
	content, err := os.ReadFile(place)
	return fmt.Sprintf("%v %s", err, content)
}

// plainPath matches a relative URL that is the same as a path.
var plainPath = regexp.MustCompile(`^[\w.@-][\w.@/-]*$`)

// sourceMapsOf gives the content of each source map that a file may name, since esbuild builds it into its own. A mention
// that is no comment does no harm. allFound is false if there is one that only esbuild could follow.
func sourceMapsOf(dir, content string) (sourceMaps []string, allFound bool) {
	for _, rest := range strings.Split(content, "sourceMappingURL=")[1:] {
		url, _, _ := strings.Cut(rest, "\n")
		url = strings.TrimRight(url, " \r")
		switch {
		case strings.HasPrefix(url, "data:"):
		case plainPath.MatchString(url):
			sourceMaps = append(sourceMaps, contentOrError(filepath.Join(dir, url)))
		default:
			return nil, false
		}
	}
	return sourceMaps, true
}
