package speed

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/filbert/filbert/scripting"
)

// shipped is filbert from a bundle, whose code has no hand-over checks.
func shipped(tb testing.TB, groups ...group) contender {
	packed := must(must(scripting.New(scripting.Options{Dir: workProject(tb, groups...)})).Pack())
	bundle := must(scripting.OpenBundle(fstest.MapFS{"game": {Data: packed}}, "game"))
	world := newWorld(must(scripting.New(scripting.Options{Bundle: bundle, Limits: scripting.Limits{Budget: 10 * time.Second}})), scripting.WorldOptions{})
	check(world.Open(scripting.DefaultScene))
	check(world.Play())
	return contender{step: world.Step, close: world.Close}
}

func BenchmarkHandOverChecks(b *testing.B) {
	for _, script := range []string{"Empty", "Translate", "Nudge", "Steer", "Talker", "Resumer", "Closures"} {
		scripts := group{script: script, count: crowd}
		live, bundled := filbert(b, scripts), shipped(b, scripts)
		t := race(100, live, bundled)
		row("hand-over checks in %s | %s | %.2f × the same from a bundle", script, t[0].each(crowd), t[0].over(t[1]))
		closeAll(live, bundled)
	}
}

// edited is a world whose one file has been saved some times.
func edited(tb testing.TB, script string, count, saves int) contender {
	dir := workProject(tb, group{script: script, count: count})
	world, file := play(dir), filepath.Join(dir, "work.ts")
	source := string(must(os.ReadFile(file)))
	for save := range saves {
		world.Step()
		check(os.WriteFile(file, []byte(strings.Repeat("\n", save+1)+source), 0o644))
		check(world.Reload())
	}
	return contender{step: world.Step, close: world.Close}
}

func BenchmarkAfterEdits(b *testing.B) {
	const count = 200
	for _, script := range []string{"Closures", "Resumer"} {
		contenders := []contender{edited(b, script, count, 0), edited(b, script, count, 1), edited(b, script, count, 1000)}
		t := race(1000, contenders...)
		row("%s after one save; after 1,000 | %s; %s | %.2f × before any; %.2f × after one", script, t[1].each(count), t[2].each(count), t[1].over(t[0]), t[2].over(t[1]))
		closeAll(contenders...)
	}
}

// stallOf gives the median stall for editing one file of a project. source is given the number of the save.
func stallOf(tb testing.TB, files map[string]string, edited string, source func(save int) string, groups ...group) time.Duration {
	dir := tb.TempDir()
	files[edited], files[scripting.DefaultScene] = source(0), string(sceneOf(groups...))
	for name, content := range files {
		check(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	var last *scripting.ReloadReport
	scripts := must(scripting.New(scripting.Options{Dir: dir, Limits: scripting.Limits{Budget: time.Minute}}))
	world := newWorld(scripts, scripting.WorldOptions{Reloaded: func(report *scripting.ReloadReport) { last = report }})
	defer world.Close()
	check(world.Open(scripting.DefaultScene))
	check(world.Play())
	save := 0
	return medianOf(7, func() time.Duration {
		save++
		check(os.WriteFile(filepath.Join(dir, edited), []byte(source(save)), 0o644))
		check(world.Reload())
		return last.Commit
	})
}

func BenchmarkUntouchedState(b *testing.B) {
	var table strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&table, "{ id: \"item%d\", power: %[1]d, tags: [\"a\"] },\n", i)
	}
	constantUnder := func(field string) time.Duration {
		files, groups := map[string]string{"table.ts": "export const TABLE = [" + table.String() + "];"}, []group{}
		for i := range 100 {
			files[fmt.Sprintf("s%d.ts", i)] = fmt.Sprintf(`import { Script } from "filbert"; import { SPEED } from "./tuning"; import { TABLE } from "./table";
				export class S%d extends Script { speed = SPEED; %s }`, i, field)
			groups = append(groups, group{script: fmt.Sprint("S", i), count: 1})
		}
		return stallOf(b, files, "tuning.ts", func(save int) string { return fmt.Sprintf("export const SPEED = %d;", save) }, groups...)
	}
	alone, inMethod, inField := constantUnder(""), constantUnder("best() { return TABLE[0]; }"), constantUnder("best = TABLE[0];")
	row("edit a constant under 100 scripts | %s |", millis(alone))
	row("the same, if their methods use a 5,000-row table | %s | %.1f × that", millis(inMethod), float64(inMethod)/float64(alone))
	row("the same, if their defaults use it | %s | %.1f ×", millis(inField), float64(inField)/float64(alone))

	grid := func(side int, edit string) time.Duration {
		return stallOf(b, map[string]string{}, "board.ts", func(save int) string {
			return fmt.Sprintf(`import { Script } from "filbert";
				function link(side: number) {
					const cells = Array.from({ length: side }, () => Array.from({ length: side }, () => ({ near: [] as object[] })));
					cells.forEach((line, y) => line.forEach((cell, x) => { cell.near = [line[x - 1], line[x + 1], cells[y - 1]?.[x], cells[y + 1]?.[x]].filter(Boolean); }));
					return cells;
				}
				export class Board extends Script { cells = link(%d); `+edit+` }`, side, save)
		}, group{script: "Board", count: 1})
	}
	for _, edit := range [][2]string{{"a method", "cost() { return %d; }"}, {"another default", "cost = %d;"}} {
		small, large := grid(50, edit[1]), grid(100, edit[1])
		row("edit %s beside a field of 50×50 linked cells; 100×100 | %s; %s | %.1f × for four times the cells", edit[0], millis(small), millis(large), float64(large)/float64(small))
	}
}

func BenchmarkReloadMemory(b *testing.B) {
	dir := b.TempDir()
	save := func(version int) {
		var source strings.Builder
		for i := range 1000 {
			fmt.Fprintf(&source, "export function f%d(x: number) { return [x].map((y) => y + %d); }\n", i, i*(version%3))
		}
		fmt.Fprintf(&source, "export const version = %d;", version)
		check(os.WriteFile(filepath.Join(dir, "many.ts"), []byte(source.String()), 0o644))
	}
	save(0)
	check(os.WriteFile(filepath.Join(dir, scripting.DefaultScene), sceneOf(), 0o644))
	world := play(dir)
	defer world.Close()
	after := func(from, to int) float64 {
		for version := from; version < to; version++ {
			save(version)
			check(world.Reload())
		}
		return liveHeap()
	}
	early := after(1, 11)
	row("memory kept by each reload of a 1,000-function file | %.1f KB |", (after(11, 61)-early)/50/1000)
}
