package scripting_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A host with its own loop and one call of its own, which scripts reach as Weather.windAt.
func Example() {
	var calls glue.Registry
	must(calls.Add(glue.Call{
		Name: "Weather_WindAt", Params: []string{"height"}, Doc: "Gives the wind's speed.",
		Func: func(height float64) float64 { return 1 + height/10 },
	}))
	scripts, err := scripting.New(scripting.Options{Dir: "testdata/example", Watch: true, Calls: &calls})
	must(err)
	defer scripts.Close()

	world := scripts.NewWorld(scripting.WorldOptions{
		Report: func(problem *diag.Diagnostic) { fmt.Print(problem.Render()) },
	})
	defer world.Close()
	must(world.Open("main.scene.json"))
	must(world.Play())
	for range 60 {
		world.Frame(1.0 / 60) // saved edits come in between steps
	}
	fmt.Printf("%.2f\n", world.Find("Kite").Position().Y())
	// Output: 3.49
}

// Spinner is a native behaviour. Scenes attach it by name, like a script.
type Spinner struct {
	Speed float64 `field:"speed,min=0" doc:"Turns a second."`
	Turns float64 `field:"turns"`
}

func (s *Spinner) OnUpdate(t engine.Tick) { s.Turns += s.Speed * t.Delta }

func Example_nativeBehaviorsAndEvents() {
	project := fstest.MapFS{
		"main.scene.json": {Data: []byte(`{ "entities": [{ "name": "Mill", "scripts": [{ "type": "Spinner" }, { "type": "Miller" }] }] }`)},
		"miller.ts": {Data: []byte(`import { Script, field } from "filbert";
			export class Miller extends Script { @field sacks = 0; onDelivery(sacks: number) { return (this.sacks += sacks); } }`)},
	}
	var natives engine.Registry
	must(natives.AddBehavior("Spinner", &Spinner{Speed: 2}))
	scripts, err := scripting.New(scripting.Options{Files: project, Natives: &natives})
	must(err)
	world := scripts.NewWorld(scripting.WorldOptions{})
	defer world.Close()
	must(world.Open("main.scene.json"))
	must(world.Play())
	for range 30 {
		world.Step()
	}

	mill := world.Find("Mill")
	total, handled, err := mill.Event("onDelivery", 3)
	must(err)
	miller, err := world.Script(mill.ID(), "Miller")
	must(err)
	sacks, err := miller.Field("sacks") // ErrStaleHandle after a reload or a destroy
	must(err)

	fmt.Printf("%v %v %v %.1f\n", total, handled, sacks, world.Behaviors().Get(mill, "Spinner").Native().(*Spinner).Turns)
	// Output: 3 true 3 1.0
}
