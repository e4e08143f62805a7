package scripting_test

import (
	"embed"
	"fmt"

	"github.com/filbert/filbert/scripting"
)

//go:embed testdata/v1/game.filbert
var shipped embed.FS

func ExampleOpenBundle() {
	bundle, err := scripting.OpenBundle(shipped, "testdata/v1/game.filbert")
	must(err)
	scripts, err := scripting.New(scripting.Options{Bundle: bundle})
	must(err)
	defer scripts.Close()

	world := scripts.NewWorld(scripting.WorldOptions{})
	defer world.Close()
	must(world.Open(scripting.DefaultScene))
	must(world.Play())
	fmt.Println(world.Entities()[0].Name())
	// Output: Chest
}
