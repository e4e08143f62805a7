package builder_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

// workspace is a folder that holds a project, "game", and whatever lies beside it.
type workspace struct {
	t     *testing.T
	dir   string
	world *scripting.World
}

func (w *workspace) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *workspace) place(name string) string {
	full := filepath.Join(w.dir, name)
	w.check(os.MkdirAll(filepath.Dir(full), 0o755))
	return full
}

func (w *workspace) write(name, content string) {
	w.check(os.WriteFile(w.place(name), []byte(content), 0o644))
}

func (w *workspace) link(name, target string) {
	if err := os.Symlink(w.place(target), w.place(name)); err != nil {
		w.t.Skip("links cannot be made here:", err)
	}
}

// shower gives a script file whose class shows an expression.
func shower(imports, expression string) string {
	return `import { Script } from "filbert"; ` + imports + `; export class Shower extends Script { static show() { return ` + expression + `; } }`
}

func (w *workspace) play(options scripting.Options) {
	options.Limits.Budget = time.Minute
	scripts, err := scripting.New(options)
	w.check(err)
	w.t.Cleanup(scripts.Close)
	w.world = scripts.NewWorld(scripting.WorldOptions{Report: func(problem *diag.Diagnostic) { w.t.Log(problem) }})
	w.t.Cleanup(w.world.Close)
	w.check(w.world.Play())
	w.check(w.world.Err())
}

func (w *workspace) watch() { w.play(scripting.Options{Dir: w.place("game"), Watch: true}) }

// await takes up saves until Shower shows a text.
func (w *workspace) await(want string) {
	w.t.Helper()
	for timeout := time.After(30 * time.Second); ; {
		w.world.Sync()
		got, _, err := w.world.Eval("Shower.show()")
		w.check(err)
		if got == want {
			return
		}
		select {
		case <-w.world.Pending():
		case <-timeout:
			w.t.Fatalf("it shows %q, want %q", got, want)
		}
	}
}

func TestALinkedPackageIsProjectCode(t *testing.T) {
	w := &workspace{t: t, dir: t.TempDir()}
	const rules = `import { Script } from "filbert"; export class NotAScript extends Script {} export const state = { n: 0 };`
	w.write("rules/package.json", `{ "main": "src/index.ts" }`)
	w.write("rules/src/index.ts", rules+`export const tag = "one";`)
	w.write("built/index.js", `exports.word = "a";`)
	w.write("loose.ts", `export const mark = "!";`)
	w.link("game/node_modules/rules", "rules")
	w.link("game/node_modules/built", "built")
	w.write("game/node_modules/peer/index.js", `export { state as viaPeer } from "rules";`)
	w.write("game/a.ts", shower(
		`import { state, tag } from "rules"; import { viaPeer } from "peer"; import { word } from "built"; import { mark } from "../loose"; globalThis.state = state`,
		`[tag, viaPeer.n, word, mark].join()`))
	w.watch()
	_, _, err := w.world.Eval("globalThis.state.n = 5")
	w.check(err)
	w.await("one,5,a,!")
	if w.world.Behaviors().Type("NotAScript") != nil {
		t.Error("a class of the package became a script")
	}

	w.write("rules/src/index.ts", rules+`export const tag = "two";`)
	w.await("two,5,a,!")
	w.write("built/index.js", `exports.word = "b";`)
	w.await("two,5,b,!")
	w.write("loose.ts", `export const mark = "?";`)
	w.await("two,5,b,?")

	w.write("rules/src/index.ts", rules+`export { tag } from "../more/tag.js";`)
	for timeout := time.After(30 * time.Second); w.world.Err() == nil; w.world.Sync() {
		select {
		case <-w.world.Pending():
		case <-timeout:
			t.Fatal("the missing file was never reported")
		}
	}
	w.write("rules/more/tag.js", `export const tag = "three";`)
	w.await("three,5,b,?")
}

func TestAPackageManagersLinksArePackages(t *testing.T) {
	for name, link := range map[string]struct{ from, to, file string }{
		"a store":             {"game/node_modules/dep", "game/node_modules/.pnpm/dep@1/node_modules/dep", "game/node_modules/.pnpm/dep@1/node_modules/dep/index.js"},
		"node_modules itself": {"game/node_modules", "cache", "cache/dep/index.js"},
	} {
		t.Run(name, func(t *testing.T) {
			w := &workspace{t: t, dir: t.TempDir()}
			w.write(link.file, `globalThis.runs = (globalThis.runs ?? 0) + 1; export const one = 1;`)
			w.link(link.from, link.to)
			w.write("game/a.ts", shower(`import { one } from "dep"`, `[one, globalThis.runs].join()`))
			w.watch()
			w.check(w.world.ReloadAll()) // it runs all project code again
			w.await("1,1")
		})
	}
}

func TestAFileReachedThroughTwoLinksIsOneModule(t *testing.T) {
	w := &workspace{t: t, dir: t.TempDir()}
	w.write("shared/index.ts", `export const state = {};`)
	w.link("game/lib", "shared")
	w.link("game/node_modules/shared", "shared")
	w.write("game/a.ts", shower(
		`import { state as a } from "./lib"; import { state as b } from "shared"; import { state as c } from "../shared"`, `String(a === b && b === c)`))
	w.watch()
	w.await("true")
}

func TestJavaScriptNeedsNoFolder(t *testing.T) {
	w := &workspace{t: t}
	w.play(scripting.Options{Files: fstest.MapFS{
		"a.ts":   {Data: []byte(shower(`import { word } from "./lib"`, "word"))},
		"lib.js": {Data: []byte(`export const word = "here";`)},
	}})
	w.await("here")
}
