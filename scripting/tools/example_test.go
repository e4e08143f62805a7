package tools_test

import (
	"log"
	"os"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools"
)

// This is the whole main function of a game's own command line.
func ExampleRun() {
	var calls glue.Registry
	if err := calls.Add(glue.Call{Name: "Weather_Wind", Func: func() float64 { return 7 }}); err != nil {
		log.Fatal(err)
	}
	os.Exit(tools.Run(os.Args[1:], tools.Options{Name: "mygame", Scripting: scripting.Options{Calls: &calls}}))
}
