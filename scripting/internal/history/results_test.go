package history_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

// tiles gives scripts Tiles.at.
func tiles(tb testing.TB, at func(x int) (string, error)) scripting.Options {
	calls := &glue.Registry{}
	if err := calls.Add(glue.Call{Name: "Tiles_At", Access: glue.Reads, Func: at}); err != nil {
		tb.Fatal(err)
	}
	return scripting.Options{Calls: calls}
}

// surveyor asks for some tiles in each step, and sums up all that it has been told, in order.
func surveyor(count string) map[string]string {
	return map[string]string{scripting.DefaultScene: scripttest.Crowd("Surveyor", 1), "surveyor.ts": `
		import { Tiles } from "filbert";
		export class Surveyor extends Script {
			@field sum = 0;
			onUpdate() { this.survey(` + count + `); }
			survey(count: number) {
				for (let x = 0; x < count; x++) {
					let tile: string;
					try { tile = Tiles.at(x); } catch { tile = "?!"; }
					this.sum = (this.sum * 31 + tile.length) % 1000003;
				}
			}
		}`}
}

func TestResultsThatRepeatAreNotedOnce(t *testing.T) {
	p := playTaped(t, tiles(t, func(x int) (string, error) { return strings.Repeat("#", x/50), nil }), surveyor("100"))
	p.advance(50)
	tape, _ := p.finish()
	if noted := bytes.Count(tape, []byte(`"call Tiles_At"`)); noted != 2 {
		t.Errorf("%d results are noted, for two different ones", noted)
	}
}

func TestEveryResultComesBack(t *testing.T) {
	for seed := range uint64(5) {
		random := rand.New(rand.NewPCG(seed, 0))
		var ground [6]int
		options := tiles(t, func(x int) (string, error) {
			if random.IntN(8) == 0 {
				ground[x] = random.IntN(4)
			}
			if ground[x] == 3 {
				return "", errors.New("a hole")
			}
			return strings.Repeat("#", ground[x]*150), nil // the longest is stored as a blob
		})
		files := surveyor("Math.floor(Random.value() * 7)")
		p := playTaped(t, options, files)
		hashes := []string{p.world.Hash()}
		for range 120 {
			switch random.IntN(10) {
			case 0:
				hashes = hashes[:len(hashes)-random.IntN(min(len(hashes), 6))]
				p.rewind(p.world.Timeline().Steps - (len(hashes) - 1))
				if p.world.Hash() != hashes[len(hashes)-1] {
					t.Fatalf("seed %d: a rewind to step %d gives another world", seed, len(hashes)-1)
				}
			case 1:
				p.eval(`$("E0").survey(3)`)
				hashes[len(hashes)-1] = p.world.Hash()
			default:
				p.advance(1)
				hashes = append(hashes, p.world.Hash())
			}
		}
		tape, want := p.finish()
		for _, when := range []string{"a replay", "a replay of that replay"} {
			p = openTaped(t, options, files)
			p.replay(tape, scripting.ReplayOptions{})
			var got string
			tape, got = p.finish()
			if got != want || p.world.Difference() != nil {
				t.Fatalf("seed %d: %s gives another world: %v", seed, when, p.world.Difference())
			}
		}
	}
}

// BenchmarkHistoryOfHostCalls gives what a minute of 100 calls a step adds to the heap.
func BenchmarkHistoryOfHostCalls(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	made := 0
	for name, width := range map[string]func(x int) int{
		"constant":         func(int) int { return 1 },
		"constant by tile": func(x int) int { return x % 7 },
		"new in each step": func(int) int { made++; return (made - 1) / 100 % 7 },
		"always new":       func(int) int { made++; return made % 7 },
	} {
		b.Run(name, func(b *testing.B) {
			made = 0
			p := openTaped(b, tiles(b, func(x int) (string, error) { return strings.Repeat("#", width(x)), nil }), surveyor("100"))
			p.newWorld(scripting.WorldOptions{History: true})
			p.check(errors.Join(p.world.Open(scripting.DefaultScene), p.world.Play()))
			p.advance(1)
			before := heap()
			for b.Loop() {
				p.advance(60 * 60)
			}
			b.ReportMetric((heap()-before)/1e6/float64(b.N), "MB/minute")
		})
	}
}
