// Package prelude is the part of the "filbert" module, and of the globals, that is written in TypeScript.
package prelude

import (
	"embed"
	"fmt"
	"sync"

	"github.com/dop251/goja"
	"github.com/evanw/esbuild/pkg/api"
)

//go:embed filbert.ts globals.ts platform.ts
var sources embed.FS

// Types declares what the prelude adds, and the option types of the internal calls.
//
//go:embed types.d.ts
var Types string

// Exports are the names that the prelude adds to the module.
var Exports = []string{"field", "transient", "Cancelled"}

// FileName is the file name that stack frames in the prelude have.
const FileName = "<filbert>"

// DecorationsKey is where filbert.ts keeps its list in a class's metadata.
const DecorationsKey = "filbert.decorations"

var compiled = sync.OnceValues(func() (programs []*goja.Program, err error) {
	for _, name := range []string{"globals", "platform", "filbert"} {
		source, err := sources.ReadFile(name + ".ts")
		if err != nil {
			return nil, err
		}
		built := api.Transform(string(source), api.TransformOptions{Loader: api.LoaderTS, Format: api.FormatCommonJS, Target: api.ES2022})
		if len(built.Errors) > 0 {
			return nil, fmt.Errorf("%s.ts: %s", name, built.Errors[0].Text)
		}
		program, err := goja.Compile(FileName, "(function (module) {"+string(built.Code)+"})", true)
		if err != nil {
			return nil, err
		}
		programs = append(programs, program)
	}
	return programs, nil
})

// Run adds the globals to a runtime, and gives an object that holds the [Exports].
func Run(vm *goja.Runtime) (*goja.Object, error) {
	programs, err := compiled()
	if err != nil {
		return nil, err
	}
	module := vm.NewObject()
	for _, program := range programs {
		wrapper, err := vm.RunProgram(program)
		if err != nil {
			return nil, err
		}
		run, _ := goja.AssertFunction(wrapper)
		if _, err := run(goja.Undefined(), module); err != nil {
			return nil, err
		}
	}
	return module.Get("exports").(*goja.Object), nil // of the last file, filbert.ts
}
