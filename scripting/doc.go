// Package scripting embeds hot-reloading TypeScript in a Go game.
//
// A [ScriptEngine] builds and watches one project. Each [World] made from it has
// its own runtime, and takes up saved edits between two steps:
//
//	scripts, err := scripting.New(scripting.Options{Dir: "scripts", Watch: true})
//	world := scripts.NewWorld(scripting.WorldOptions{Report: show})
//	err = world.Open("main.scene.json")
//	err = world.Play()
//	for running {
//		world.Frame(secondsSinceLastFrame)
//	}
//
// The package never prints or exits: logs, diagnostics and reload reports go to
// the functions in [WorldOptions]. Filbert guards against mistakes in scripts.
// It is not a security sandbox for hostile code.
package scripting
