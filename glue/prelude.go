package glue

import (
	"embed"
	"fmt"
	"sync"

	"github.com/dop251/goja"
	"github.com/evanw/esbuild/pkg/api"
)

//go:embed module/*.ts
var moduleFiles embed.FS

// decorationsKey is where module/filbert.ts keeps its list in a class's metadata.
const decorationsKey = "filbert.decorations"

// preludeExports are the parts of the module that are written in TypeScript.
var preludeExports = []string{"field", "transient", "Cancelled"}

// PreludeName is the file name that stack frames in the module's own code have.
const PreludeName = "<filbert>"

var preludePrograms = sync.OnceValues(func() (programs []*goja.Program, err error) {
	for _, name := range []string{"globals", "platform", "filbert"} {
		source, err := moduleFiles.ReadFile("module/" + name + ".ts")
		if err != nil {
			return nil, err
		}
		built := api.Transform(string(source), api.TransformOptions{Loader: api.LoaderTS, Format: api.FormatCommonJS, Target: api.ES2022})
		if len(built.Errors) > 0 {
			return nil, fmt.Errorf("module/%s.ts: %s", name, built.Errors[0].Text)
		}
		program, err := goja.Compile(PreludeName, "(function (module) {"+string(built.Code)+"})", true)
		if err != nil {
			return nil, err
		}
		programs = append(programs, program)
	}
	return programs, nil
})

func (b *Bindings) runPrelude() error {
	programs, err := preludePrograms()
	if err != nil {
		return err
	}
	module := b.vm.NewObject()
	for _, program := range programs {
		wrapper, err := b.vm.RunProgram(program)
		if err != nil {
			return err
		}
		run, _ := goja.AssertFunction(wrapper)
		if _, err := run(goja.Undefined(), module); err != nil {
			return err
		}
	}
	for _, name := range preludeExports {
		b.constant(b.Module, name, module.Get("exports").(*goja.Object).Get(name))
	}
	b.prototypes["Cancelled"] = b.Module.Get("Cancelled").(*goja.Object).Get("prototype").(*goja.Object)
	b.metadata = b.vm.Get("Symbol").(*goja.Object).Get("metadata").(*goja.Symbol)
	b.stringify = b.vm.Get("JSON").(*goja.Object).Get("stringify")
	return nil
}
