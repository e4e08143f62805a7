package tools_test

import (
	"context"
	"fmt"
	"image"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools"
	"github.com/filbert/filbert/storage/diag"
)

// Maze stands for an object that a game has already.
type Maze struct{ nuts []image.Point }

func (m *Maze) EachNut(visit func(at image.Point) error) error {
	for _, at := range m.nuts {
		if err := visit(at); err != nil {
			return err
		}
	}
	return nil
}

func (m *Maze) Path(ctx context.Context, to image.Point) ([]image.Point, error) {
	return []image.Point{{X: to.X}, to}, ctx.Err()
}

// A game gives its scripts a class, a callback and an asynchronous call, and attaches the tools.
func Example() {
	level := &Maze{nuts: []image.Point{{X: 3, Y: 4}}}

	var calls glue.Registry
	must(glue.AddClass[*Maze](&calls, "Maze")) // scripts hold your objects
	must(calls.Add(
		glue.Call{Name: "Maze_Level", Func: func() *Maze { return level }},
		glue.Call{Name: "Maze_EachNut", Params: []string{"visit"}, Func: (*Maze).EachNut}, // takes a callback
		glue.Call{Name: "Maze_Path", Params: []string{"to"}, Func: (*Maze).Path},          // takes a context, so scripts await it
	))
	scripts, err := scripting.New(scripting.Options{Dir: "scripts", Watch: true, Calls: &calls})
	must(err)
	defer scripts.Close()
	world := scripts.NewWorld(scripting.WorldOptions{
		Report: func(problem *diag.Diagnostic) { fmt.Print(problem.Render()) },
	})
	defer world.Close()
	session, err := tools.Attach(world, tools.AttachOptions{}) // the inspector and the console, in a browser
	must(err)
	defer session.Close()
	fmt.Println(session.URL())

	must(world.Open("main.scene.json"))
	must(world.Play())
	for range 60 {
		session.Frame(1.0 / 60) // saved edits come in between steps
	}
}
