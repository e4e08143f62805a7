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
