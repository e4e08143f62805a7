// Command example is Nut Maze. The maze and its path search are Go, and the rules are the scripts in ./game.
//
//	go run .             plays in a window, with the tools attached
//	go run . test game   or any other of Filbert's commands
package main

//go:generate go run paint.go

import (
	"fmt"
	"log"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/ebitengine"
	"github.com/filbert/filbert/scripting/tools"
	"github.com/filbert/filbert/storage/diag"
)

func main() {
	var calls glue.Registry
	must(glue.AddClass[*Maze](&calls, "Maze"))
	must(calls.Add(
		glue.Call{Name: "Maze_Level", Func: func() *Maze { return level }, Access: glue.Reads},
		glue.Call{Name: "Maze_IsOpen", Params: []string{"tile"}, Func: (*Maze).IsOpen, Access: glue.Reads},
		glue.Call{Name: "Maze_Each", Params: []string{"mark", "visit"}, Func: (*Maze).Each},
		glue.Call{Name: "Maze_Path", Params: []string{"from", "to"}, Func: (*Maze).Path},
	))
	options := scripting.Options{Dir: "game", Watch: true, Calls: &calls, NoPhysics: true}
	if len(os.Args) > 1 {
		os.Exit(tools.Run(os.Args[1:], tools.Options{Scripting: options}))
	}

	scripts, err := scripting.New(options)
	must(err)
	defer scripts.Close()
	game := ebitengine.New(scripts, scripting.WorldOptions{History: true, Report: func(problem *diag.Diagnostic) { fmt.Print(problem.Render()) }})
	defer game.Close()
	session, err := tools.Attach(game.World, tools.AttachOptions{Address: "127.0.0.1:0", Name: "Nut Maze"})
	must(err)
	defer session.Close()
	game.Frame = session.Frame
	fmt.Println("The tools are at", session.URL())

	game.World.Report(game.World.Open("main.scene.json")) // a broken scene starts once it is mended
	must(game.World.Play())
	ebiten.SetWindowTitle("Nut Maze")
	ebiten.SetWindowSize(960, 600)
	must(ebiten.RunGame(window{game}))
}

// window puts the maze under what the scripts show.
type window struct{ *ebitengine.Game }

func (w window) Draw(screen *ebiten.Image) {
	w.DrawBackground(screen)
	level.Draw(screen, w.WorldToScreen(screen))
	w.DrawSprites(screen)
	w.DrawFigures(screen)
	w.DrawErrors(screen)
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
