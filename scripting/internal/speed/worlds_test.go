package speed

import (
	"testing"
	"testing/fstest"
	"time"

	"github.com/filbert/filbert/scripting"
)

// smallWorlds plays many worlds of one engine, each with one scripted entity, and gives what each costs.
func smallWorlds(count int) (bytes float64, starting time.Duration) {
	scripts := must(scripting.New(scripting.Options{Files: fstest.MapFS{
		scripting.DefaultScene: {Data: sceneOf(group{script: "Counter", count: 1})},
		"counter.ts":           {Data: []byte(`import { Script } from "filbert"; export class Counter extends Script { n = 0; onUpdate() { this.n++; } }`)},
	}}))
	var worlds []*scripting.World
	add := func() {
		world := newWorld(scripts, scripting.WorldOptions{})
		check(world.Open(scripting.DefaultScene))
		check(world.Play())
		world.Step()
		worlds = append(worlds, world)
	}
	add() // the first pays for what they all share
	before := liveHeap()
	starting = medianOf(count, func() time.Duration { return timed(add) })
	bytes = (liveHeap() - before) / float64(count)
	for _, world := range worlds {
		world.Close()
	}
	return bytes, starting
}

func BenchmarkSmallWorlds(*testing.B) {
	bytes, starting := smallWorlds(200)
	row("a world with one script: its memory; the time to open and play it | %.0f KB; %s", bytes/1000, millis(starting))
}

// One call that reads every global, or a new built-in that is made up front, is enough to undo this.
func TestSmallWorldStaysSmall(t *testing.T) {
	if bytes, _ := smallWorlds(20); bytes > 300_000 {
		t.Errorf("a world with one script takes %.0f bytes; make what it does not use lazy, with gojaprivate.Lazy", bytes)
	}
}
