package speed

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/movers"
	"github.com/filbert/filbert/scripting"
)

// loopedEdit is a number in the sample game that each save changes.
type loopedEdit struct{ name, file, was, format string }

// loopedGame is the sample game after ten seconds of play, with the last three looped.
type loopedGame struct {
	scripts *scripting.ScriptEngine
	world   *scripting.World
	path    string
	source  []byte
	edit    loopedEdit
	saves   int
}

func loopSampleGame(b *testing.B, edit loopedEdit) *loopedGame {
	dir, natives := b.TempDir(), &engine.Registry{}
	check(os.CopyFS(dir, os.DirFS("../../../scripts")))
	check(movers.Register(natives))
	g := &loopedGame{scripts: must(scripting.New(scripting.Options{Dir: dir, Natives: natives})), path: dir + "/" + edit.file, edit: edit}
	g.source = must(os.ReadFile(g.path))
	if !bytes.Contains(g.source, []byte(edit.was)) {
		b.Fatalf("the sample game's %s no longer has %q", edit.file, edit.was)
	}
	g.world = g.scripts.NewWorld(scripting.WorldOptions{History: true})
	check(g.world.Open(scripting.DefaultScene))
	check(g.world.Play())
	check(g.world.Loop(3))
	g.world.Input().Hold("MoveX", 1)
	for range 600 {
		g.world.Step()
	}
	g.world.Input().Hold("MoveX", 0)
	return g
}

// save gives the time until the loop's first step can run, and then plays a little of it.
func (g *loopedGame) save() time.Duration {
	g.saves++
	edited := bytes.Replace(g.source, []byte(g.edit.was), fmt.Appendf(nil, g.edit.format, g.saves), 1)
	check(os.WriteFile(g.path, edited, 0o644))
	took := timed(func() { check(g.world.Reload()) })
	if !g.world.Timeline().Looping {
		panic("the save did not loop")
	}
	for range 10 {
		g.world.Step()
	}
	return took
}

func (g *loopedGame) close() {
	g.world.Close()
	g.scripts.Close()
}

// The first saves of several games take turns with the fiftieth and following saves of one.
func BenchmarkLoopedSave(b *testing.B) {
	for _, edit := range []loopedEdit{
		{"a method", "player.ts", "14 * dt", "14.%02d1 * dt"},
		{"a default", "player.ts", "bounce = 10;", "bounce = 10.%02d1;"},
		{"a field in the scene", scripting.DefaultScene, `"jumpSpeed": 9.5`, `"jumpSpeed": 9.5%02d1`},
		{"a new field", "player.ts", "private combo = 0;", "private combo = 0; added%d = [%[1]d];"},
	} {
		b.Run(edit.name, func(b *testing.B) {
			old := loopSampleGame(b, edit)
			defer old.close()
			for range 49 {
				old.save()
			}
			var first, fiftieth timing
			for range 9 {
				fresh := loopSampleGame(b, edit)
				first, fiftieth = append(first, fresh.save()), append(fiftieth, old.save())
				fresh.close()
			}
			slices.Sort(first)
			slices.Sort(fiftieth)
			row("a looped save of %s: the first; the fiftieth | %s; %s | %.2f ×", edit.name, millis(first.median()), millis(fiftieth.median()), fiftieth.over(first))
		})
	}
}
