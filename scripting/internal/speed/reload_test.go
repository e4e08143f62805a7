package speed

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/filbert/filbert/scripting"
)

// hundredLines gives a script of 100 lines. version changes a method, and speed a default.
func hundredLines(index, version int, extra string) []byte {
	var source strings.Builder
	fmt.Fprintf(&source, `import { Script, Vec3, field } from "filbert";
import { SCALE } from "./tuning";
let count = 0;
export class Actor%d extends Script {
  @field hp = 10;
  @field home = new Vec3();
  stats = { armor: 1, reach: 2 };
  #heat = 0; %s
  onUpdate(dt: number) { this.#heat += dt * %d; count++; }
`, index, extra, version)
	for method := range 18 {
		fmt.Fprintf(&source, "  move%d(by: number): number {\n    const next = this.hp * by + SCALE;\n    if (next > %[1]d) count += this.stats.reach;\n    return next;\n  }\n", method)
	}
	return []byte(source.String() + "}\n")
}

type editedProject struct {
	dir     string
	scripts *scripting.ScriptEngine
	world   *scripting.World
	last    *scripting.ReloadReport
	whole   time.Duration // to build and load it all
	version int
}

func writeProject(tb testing.TB, files, instances int) (dir string) {
	dir = tb.TempDir()
	check(os.WriteFile(filepath.Join(dir, "tuning.ts"), []byte("export const SCALE = 2;"), 0o644))
	check(os.WriteFile(filepath.Join(dir, scripting.DefaultScene), sceneOf(group{script: "Actor0", count: instances}), 0o644))
	for i := range files - 1 {
		check(os.WriteFile(filepath.Join(dir, fmt.Sprintf("actor%d.ts", i)), hundredLines(i, 0, ""), 0o644))
	}
	return dir
}

func watchProject(tb testing.TB, files, instances int) *editedProject {
	p := &editedProject{dir: writeProject(tb, files, instances)}
	p.whole = timed(func() {
		p.scripts = must(scripting.New(scripting.Options{Dir: p.dir, Watch: true}))
		p.world = newWorld(p.scripts, scripting.WorldOptions{Reloaded: func(report *scripting.ReloadReport) { p.last = report }})
		check(p.world.Open(scripting.DefaultScene))
		check(p.world.Play())
	})
	p.world.Step()
	return p
}

func (p *editedProject) close() {
	p.world.Close()
	p.scripts.Close()
}

// save edits one file, and returns once the world runs the edit.
func (p *editedProject) save(extra string) {
	p.version++
	p.last = nil
	check(os.WriteFile(filepath.Join(p.dir, "actor0.ts"), hundredLines(0, p.version, extra), 0o644))
	for p.last == nil {
		<-p.world.Pending()
		p.world.Sync()
	}
}

func BenchmarkSaveToRunning(b *testing.B) {
	small, large := watchProject(b, 20, 10), watchProject(b, 1000, 10)
	defer small.close()
	defer large.close()
	t := race(50, contender{step: func() { small.save("") }}, contender{step: func() { large.save("") }})
	row("save to running, 20 files; 1,000 files | %s; %s | %.2f × the small; %.0f times faster than the large whole (%s)",
		millis(t[0].median()), millis(t[1].median()), t[1].over(t[0]), float64(large.whole)/float64(t[1].median()), millis(large.whole))
}

func BenchmarkReloadStall(b *testing.B) {
	p := watchProject(b, 20, 1000)
	defer p.close()
	for _, edit := range []struct{ name, extra string }{
		{"a method", ""}, {"a default", "speed = %d;"}, {"a new field", "added%d = [1];"},
		{"a new field that reads another", "sum%d = this.hp + 1;"},
	} {
		stall := medianOf(31, func() time.Duration {
			p.save(strings.ReplaceAll(edit.extra, "%d", fmt.Sprint(p.version)))
			return p.last.Commit
		})
		row("stall for 1,000 instances, editing %s | %s | %.2f of a 60 Hz step", edit.name, millis(stall), stall.Seconds()*60)
	}
}
