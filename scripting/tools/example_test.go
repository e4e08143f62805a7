package tools_test

import (
	"fmt"
	"log"
	"os"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools"
)

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A game with its own loop serves the page beside it.
func ExampleAttach() {
	scripts, err := scripting.New(scripting.Options{Dir: "scripts", Watch: true})
	must(err)
	defer scripts.Close()
	world := scripts.NewWorld(scripting.WorldOptions{History: true})
	defer world.Close()
	session, err := tools.Attach(world, tools.AttachOptions{Address: "127.0.0.1:0"})
	must(err)
	defer session.Close()
	fmt.Println(session.URL())

	must(world.Open("main.scene.json"))
	must(world.Play())
	for range 60 {
		session.Frame(1.0 / 60) // in place of world.Frame
	}
}

func ExampleCommand() {
	where := tools.Command{
		Name: "where", Args: "ENTITY", Help: "print an entity's position",
		Run: func(world *scripting.World, name string) (string, error) {
			entity := world.Find(name)
			if entity == nil {
				return "", fmt.Errorf("nothing is called %q", name)
			}
			return fmt.Sprint(entity.WorldPosition()), nil
		},
	}
	os.Exit(tools.Run(os.Args[1:], tools.Options{Commands: []tools.Command{where}}))
}

// This is the whole main function of a game's own command line.
func ExampleRun() {
	var calls glue.Registry
	must(calls.Add(glue.Call{Name: "Weather_Wind", Func: func() float64 { return 7 }}))
	os.Exit(tools.Run(os.Args[1:], tools.Options{Name: "mygame", Scripting: scripting.Options{Calls: &calls}}))
}
