package scripting_test

import (
	"fmt"
	"testing/fstest"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
)

// A server puts a room away, and later brings it back. Its script fails now and then, and plays on.
func ExampleWorld_restore() {
	project := fstest.MapFS{
		"main.scene.json": {Data: []byte(`{ "entities": [{ "id": "clock", "scripts": [{ "type": "Clock" }] }] }`)},
		"clock.ts": {Data: []byte(`import { Script, field } from "filbert";
			export class Clock extends Script {
				@field ticks = 0;
				onUpdate(): void {
					if (++this.ticks % 7 === 0) throw new Error("unlucky");
				}
			}`)},
	}
	scripts, err := scripting.New(scripting.Options{Files: project, Faults: engine.FaultPolicy{GoOn: true, Limit: 20}})
	must(err)
	defer scripts.Close()

	store := &table{rows: map[string][]byte{}}
	room := scripts.NewWorld(scripting.WorldOptions{Slots: store})
	must(room.Open("main.scene.json"))
	must(room.Play())
	for range 30 {
		room.Step()
	}

	game, err := room.SavedGame()
	must(err)
	room.Close()

	room = scripts.NewWorld(scripting.WorldOptions{Slots: store})
	must(room.Restore(game))
	defer room.Close()
	room.Step()
	ticks, _, err := room.Eval(`$("clock").ticks`)
	must(err)
	fmt.Println(ticks)
	// Output: 31
}
