// Command sandbox plays, checks and ships Filbert projects. It is package tools with every optional part plugged in.
package main

import (
	"log"
	"os"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/movers"
	"github.com/filbert/filbert/engine/physics/rapier"
	"github.com/filbert/filbert/glue/mujoco"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools"
)

func main() {
	var natives engine.Registry
	if err := movers.Register(&natives); err != nil {
		log.Fatal(err)
	}
	os.Exit(tools.Run(os.Args[1:], tools.Options{
		Name:      "sandbox",
		Scripting: scripting.Options{Natives: &natives, CancellableRewinds: true},
		Physics:   map[string]tools.PhysicsLoader{"rapier": loadRapier},
		MuJoCo:    mujoco.Register,
	}))
}

func loadRapier(dir string, notify func(string)) (tools.PhysicsLibrary, error) {
	return rapier.Load(dir, rapier.Options{Notify: notify})
}
