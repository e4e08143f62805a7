package speed

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

// startVariable names the project that [BenchmarkOneStart] is to start.
const startVariable = "FILBERT_SPEED_START"

// BenchmarkOneStart is the process that coldStart measures. Run it by hand for a profile.
func BenchmarkOneStart(b *testing.B) {
	dir := os.Getenv(startVariable)
	if dir == "" {
		b.Skip("it needs a project in " + startVariable)
	}
	scripts := must(scripting.New(scripting.Options{Dir: dir}))
	defer scripts.Close()
	world := newWorld(scripts, scripting.WorldOptions{})
	defer world.Close()
	check(world.Open(scripting.DefaultScene))
	check(world.Play())
	world.Step()
	check(scripts.Err())
}

// coldStart gives the CPU time of a new process that builds a project and plays one step of it.
func coldStart(b *testing.B, dir, cache string) time.Duration {
	process := exec.Command(must(os.Executable()), "-test.run=^$", "-test.bench=^BenchmarkOneStart$", "-test.benchtime=1x")
	process.Env = append(os.Environ(), startVariable+"="+dir, "FILBERT_CACHE="+cache)
	if output, err := process.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return process.ProcessState.UserTime() + process.ProcessState.SystemTime()
}

// compareStarts takes the two kinds of start in turns, so that a change in the machine's mood reaches both.
func compareStarts(b *testing.B, what, dir string) {
	var first, second timing
	for range 3 {
		cache := b.TempDir()
		first = append(first, coldStart(b, dir, cache))
		second = append(second, coldStart(b, dir, cache))
	}
	slices.Sort(first)
	slices.Sort(second)
	row("cold start of %s, in CPU time: the first; the second | %.2f s; %.2f s | %.2f × the first",
		what, first.median().Seconds(), second.median().Seconds(), second.over(first))
}

func BenchmarkColdStartOfManyFiles(b *testing.B) {
	compareStarts(b, "1,000 files", writeProject(b, 1000, 10))
}

// Opening this scene loads the scripts, to see whether the text is an entity's id. Play then loads them again.
func BenchmarkColdStartWithTextInTheScene(b *testing.B) {
	dir := writeProject(b, 1000, 10)
	scripttest.Write(b, dir, "actor0.ts", string(hundredLines(0, 0, `@field label = "";`)))
	scripttest.Write(b, dir, scripting.DefaultScene, `{"entities":[{"id":"a","scripts":[{"type":"Actor0","fields":{"label":"gate"}}]}]}`)
	compareStarts(b, "1,000 files, with text in the scene", dir)
}

// The package is shaped like lodash-es: an index, and a file for each function.
func BenchmarkColdStartOfALargePackage(b *testing.B) {
	dir := writeProject(b, 2, 10)
	var index strings.Builder
	for i := range 600 {
		source := fmt.Sprintf("import base from './f%d.js';\nexport default function f%d(n) { return n > 0 ? base(n - 1) + 1 : 0; }\n", i/2, i)
		scripttest.Write(b, dir, filepath.Join("node_modules", "large", fmt.Sprintf("f%d.js", i)), source)
		fmt.Fprintf(&index, "export { default as f%d } from './f%[1]d.js';\n", i)
	}
	scripttest.Write(b, dir, "node_modules/large/index.js", index.String())
	scripttest.Write(b, dir, "tuning.ts", `import { f599 } from "large"; export const SCALE = f599(2);`)
	compareStarts(b, "a package of 600 files", dir)
}
