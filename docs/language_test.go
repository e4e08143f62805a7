package docs_test

import (
	"flag"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

var askNode = flag.Bool("update", false, "ask Node for its built-ins again")

// newerBuiltIns are standard, but newer than the Node whose names are recorded.
var newerBuiltIns = strings.Fields(`Array.fromAsync Error.isError Float16Array Iterator Map.groupBy Math.f16round Object.groupBy
	Promise.try Promise.withResolvers RegExp.escape Set.prototype.difference Set.prototype.intersection Set.prototype.isDisjointFrom
	Set.prototype.isSubsetOf Set.prototype.isSupersetOf Set.prototype.symmetricDifference Set.prototype.union
	ArrayBuffer.prototype.transfer ArrayBuffer.prototype.transferToFixedLength ArrayBuffer.prototype.detached
	DataView.prototype.getFloat16 DataView.prototype.setFloat16`)

func nodeBuiltIns(t *testing.T, lister string) []string {
	const path = "testdata/node-builtins.txt"
	if *askNode {
		names, err := exec.Command("node", "--print", "require('vm').runInNewContext(process.argv[1])", lister+"builtIns()").Output()
		check(t, err)
		check(t, os.WriteFile(path, []byte(strings.ReplaceAll(string(names), " ", "\n")), 0o644))
	}
	names, err := os.ReadFile(path)
	check(t, err)
	return strings.Fields(string(names))
}

func scriptBuiltIns(t *testing.T, lister string) (names []string) {
	source := lister + "console.log(builtIns());"
	scripts, err := scripting.New(scripting.Options{Files: fstest.MapFS{"list.ts": {Data: []byte(source)}}})
	check(t, err)
	world := scripts.NewWorld(scripting.WorldOptions{
		Report: func(problem *diag.Diagnostic) { t.Error(problem.Render()) },
		Log:    func(_, text string) { names = strings.Fields(text) },
	})
	defer world.Close()
	check(t, world.Play())
	return names
}

func TestTheListOfMissingBuiltInsIsTrue(t *testing.T) {
	lister, err := os.ReadFile("testdata/builtins.js")
	check(t, err)
	present := scriptBuiltIns(t, string(lister))
	var missing []string
	for _, name := range slices.Concat(nodeBuiltIns(t, string(lister)), newerBuiltIns) {
		// The members of a missing global go without saying.
		global := name[:strings.IndexAny(name+".", ".[")]
		if !slices.Contains(present, name) && (name == global || slices.Contains(present, global)) {
			missing = append(missing, name)
		}
	}

	page, err := os.ReadFile("language.md")
	check(t, err)
	_, section, _ := strings.Cut(string(page), "## Built-ins that are missing")
	section, _, _ = strings.Cut(section, "\n## ")
	var listed []string
	for line := range strings.Lines(section) {
		// A row is | `Math` | `f16round` |, or | globals | `Intl` |.
		if cells := strings.Split(line, "|"); len(cells) == 4 {
			owner := strings.Trim(codeSpan.FindString(cells[1]), "`")
			for _, span := range codeSpan.FindAllString(cells[2], -1) {
				name := owner + "." + strings.Trim(span, "`")
				listed = append(listed, strings.Replace(strings.TrimPrefix(name, "."), ".[", "[", 1))
			}
		}
	}
	for _, name := range missing {
		if !slices.Contains(listed, name) {
			t.Errorf("scripts lack %s, and language.md does not say so", name)
		}
	}
	for _, name := range listed {
		if !slices.Contains(missing, name) {
			t.Errorf("language.md lists %s, which is not missing", name)
		}
	}
}
