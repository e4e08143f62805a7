package scripting_test

import (
	"context"
	"fmt"
	"os"
	"testing/fstest"

	"github.com/filbert/filbert/scripting"
)

func ExampleWorld_Resume() {
	sessionDir, err := os.MkdirTemp("", "session")
	must(err)
	defer func() { must(os.RemoveAll(sessionDir)) }()

	runHost := func() {
		scripts, err := scripting.New(scripting.Options{Files: fstest.MapFS{"main.scene.json": {Data: []byte(`{ "entities": [] }`)}}})
		must(err)
		defer scripts.Close()

		world := scripts.NewWorld(scripting.WorldOptions{History: true})
		defer world.Close() // with no Stop, which would end the session
		must(world.Open("main.scene.json"))
		resumed, err := world.Resume(context.Background(), scripting.ResumeOptions{Dir: sessionDir})
		must(err)

		fmt.Println(resumed == scripting.ResumedWhole, world.Time().Step)
		for range 60 {
			world.Step()
		}
	}
	runHost()
	runHost()
	// Output:
	// false 0
	// true 60
}
