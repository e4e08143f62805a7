// Host is about the least that plays a bundle. Given that and a folder for saves, it prints the world's digest after 120 steps.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

func main() {
	bundle, err := scripting.OpenBundle(os.DirFS(filepath.Dir(os.Args[1])), filepath.Base(os.Args[1]))
	check(err)
	scripts, err := scripting.New(scripting.Options{Bundle: bundle})
	check(err)
	world := scripts.NewWorld(scripting.WorldOptions{SaveDir: os.Args[2], Report: func(problem *diag.Diagnostic) { check(diag.List{problem}.Err()) }})
	check(world.Open(scripting.DefaultScene))
	check(world.Play())
	for range 120 {
		world.Step()
	}
	fmt.Print(world.Hash())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
