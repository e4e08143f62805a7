package builder_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting/internal/builder"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

// chainLength is enough files for several of esbuild's builds.
const chainLength = 200

// chainBuilder builds a project that imports a package whose files each pass on the next one's export.
func chainBuilder(t *testing.T, lastFile string) *builder.Builder {
	dir := t.TempDir()
	scripttest.Write(t, dir, "main.ts", `export { value } from "chain/0.js";`)
	for i := range chainLength {
		scripttest.Write(t, dir, fmt.Sprintf("node_modules/chain/%d.js", i), fmt.Sprintf(`export { value } from "./%d.js";`, i+1))
	}
	scripttest.Write(t, dir, fmt.Sprintf("node_modules/chain/%d.js", chainLength), lastFile)
	return builder.New(builder.Options{Files: os.DirFS(dir), Dir: dir, MaxSourceBytes: 1 << 20})
}

func TestEachFileOfALargePackageIsItsOwnUnit(t *testing.T) {
	code, _, err := chainBuilder(t, "export const value = 1;").Build(nil)
	if err != nil {
		t.Fatal(err)
	}
	for i := range chainLength {
		file, next := code.Units[fmt.Sprintf("node_modules/chain/%d.js", i)], fmt.Sprintf("node_modules/chain/%d.js", i+1)
		if file == nil || len(file.Requires) != 1 || file.Imports[file.Requires[0].Specifier] != next {
			t.Fatalf("file %d does not import just %s", i, next)
		}
	}
}

func TestAMissingExportDeepInAPackageFailsTheBuild(t *testing.T) {
	_, _, err := chainBuilder(t, "export const other = 1;").Build(nil)
	if err == nil || !strings.Contains(err.Error(), "No matching export") {
		t.Errorf("got %v", err)
	}
}

func TestAnAddOnIsCheckedAgainstFilesThatAreBuilt(t *testing.T) {
	for imported, exists := range map[string]bool{"fixed": true, "changing": true, "passedOn": true, "missing": false} {
		dir := t.TempDir()
		for name, content := range map[string]string{
			"main.ts":                        `import "core"; import "core/addon.js";`,
			"node_modules/core/package.json": `{ "type": "module" }`,
			"node_modules/core/index.js":     `export * from "./inner.js"; export let changing = 0; export function fixed() { changing++; }`,
			"node_modules/core/inner.js":     `export const passedOn = 1;`,
			"node_modules/core/addon.js":     `import { ` + imported + ` as value } from "./index.js"; globalThis.value = value;`,
		} {
			scripttest.Write(t, dir, name, content)
		}
		code, _, err := builder.New(builder.Options{Files: os.DirFS(dir), Dir: dir, MaxSourceBytes: 1 << 20}).Build(nil)
		switch {
		case exists && (err != nil || len(code.Units) != 4):
			t.Errorf("%s: want four units; %v", imported, err)
		case !exists && (err == nil || !strings.Contains(err.Error(), "No matching export")):
			t.Errorf("%s: got %v", imported, err)
		}
	}
}
