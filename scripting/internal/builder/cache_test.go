package builder

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/filbert/filbert/scripting/internal/buildcache"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/scripting/internal/walk"
)

// outcome is all that a new process learns from its first build.
type outcome struct {
	Units         map[string]unit.Data
	Err, Warnings string
}

func builderFor(dir, cache string) *Builder {
	return New(Options{Files: os.DirFS(dir), Dir: dir, MaxSourceBytes: 1 << 20, CacheDir: cache})
}

func start(dir, cache string) outcome {
	b := builderFor(dir, cache)
	code, _, err := b.Build(nil)
	got := outcome{Units: map[string]unit.Data{}, Err: fmt.Sprint(err), Warnings: fmt.Sprint(b.Warnings())}
	if code != nil {
		for name, built := range code.Units {
			got.Units[name] = built.Data
		}
	}
	return got
}

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	place := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(place), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(place, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// padding makes a build worth caching.
var padding = `export const text = "` + strings.Repeat("x", 300_000) + `";`

func cachedProject(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"padding.ts":                     padding,
		"main.ts":                        `import { value } from "kit"; export abstract class Base {} export const pattern = /a/d, all = value;`,
		"node_modules/kit/package.json":  `{}`,
		"node_modules/kit/index.js":      `import old from "./old.cjs"; import { part } from "./part"; import "./mapped.js"; export const value = old + part;`,
		"node_modules/kit/old.cjs":       `module.exports = require("./data.json") + require("./words.cjs"); try { require("extra"); } catch {}`,
		"node_modules/kit/words.cjs":     `module.exports = (name) => require("./words/" + name);`,
		"node_modules/kit/words/en.js":   `module.exports = "yes";`,
		"node_modules/kit/data.json":     `1`,
		"node_modules/kit/part/index.js": `export const part = 1;`,
		"node_modules/kit/mapped.js":     "globalThis.mapped = 1;\n//# sourceMappingURL=mapped.js.map\n",
		"node_modules/kit/mapped.js.map": `{"version":3,"sources":["before.ts"],"mappings":"AAAA"}`,
	} {
		write(t, dir, name, content)
	}
	return dir
}

func TestACachedBuildIsTheSameAsAFreshOne(t *testing.T) {
	for _, edit := range []struct{ what, file, content string }{
		{"a script", "main.ts", `export const pattern = /b/v;`},
		{"a mistake", "main.ts", `export const = 1;`},
		{"a file of the same content", "copy.ts", padding},
		{"a tsconfig", "tsconfig.json", `{"compilerOptions":{"experimentalDecorators":true,"paths":{"kit":["./node_modules/kit/old.cjs"]}}}`},
		{"a package file", "node_modules/kit/part/index.js", `export const part = 2;`},
		{"a package's lost export", "node_modules/kit/part/index.js", `export const other = 1;`},
		{"a package's data", "node_modules/kit/data.json", `2`},
		{"a package's type", "node_modules/kit/package.json", `{"type":"module"}`},
		{"a browser field", "node_modules/kit/package.json", `{"browser":{"./mapped.js":false}}`},
		{"where an import leads", "node_modules/kit/part.js", `export const part = 1;`},
		{"an optional package", "node_modules/extra/index.js", `module.exports = 1;`},
		{"a source map", "node_modules/kit/mapped.js.map", `{"version":3,"sources":["after.ts"],"mappings":"AAAA"}`},
		{"a file that a pattern matches", "node_modules/kit/words/en.js", `module.exports = "aye";`},
		{"a new file that a pattern matches", "node_modules/kit/words/fr.js", `module.exports = "oui";`},
	} {
		t.Run(edit.what, func(t *testing.T) {
			dir, cache := cachedProject(t), t.TempDir()
			before := start(dir, cache)
			if before.Err != "<nil>" || !strings.Contains(before.Warnings, `flag "d"`) {
				t.Fatal(before.Err, before.Warnings)
			}
			write(t, dir, edit.file, edit.content)
			fresh := start(dir, "")
			if cmp.Equal(before, fresh) {
				t.Fatal("the edit changes nothing")
			}
			if difference := cmp.Diff(fresh, start(dir, cache)); difference != "" {
				t.Error(difference)
			}
		})
	}
}

// Only a false result shows that the cache was read.
func TestTheSecondBuildReadsTheCache(t *testing.T) {
	dir, cache := cachedProject(t), t.TempDir()
	first := start(dir, cache)
	if difference := cmp.Diff(first, start(dir, cache)); difference != "" {
		t.Fatal(difference)
	}
	const part = "node_modules/kit/part/index.js"
	b := builderFor(dir, cache)
	b.cache = b.openCache()
	for name, key := range map[string]buildcache.Key{
		"padding.ts": projectKey("padding.ts", padding),
		part:         b.resolver.packageKeys([]string{part}, graph{})[part],
	} {
		result, found := b.cache.Get(key)
		if !found {
			t.Fatalf("%s was not kept", name)
		}
		result.Code += "// planted"
		b.cache.Put(key, result)
	}
	b.cache.Close()
	second := start(dir, cache)
	for _, name := range []string{"padding.ts", part} {
		if !strings.HasSuffix(second.Units[name].Code, "// planted") {
			t.Errorf("%s was built again", name)
		}
	}
}

func TestACacheInsideTheProjectIsNoPartOfIt(t *testing.T) {
	dir := cachedProject(t)
	start(dir, filepath.Join(dir, "cache"))
	if kept, err := os.ReadDir(filepath.Join(dir, "cache")); len(kept) != 1 || !walk.Ignores(kept[0].Name()) {
		t.Errorf("want one file that the watcher and bundles leave out; got %v, %v", kept, err)
	}
}
